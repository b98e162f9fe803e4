"""The GM's plain changes to who is in the sample's raid, and where."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.ride import Seat
from combat.engine.edits import (
    by_hand,
    figure_edits,
    lifetime,
    roster,
)
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.geometry.hexes import Hex, Terrain
from tests.engine.field import paint


@pytest.fixture
def truck(gm):
    """With Okafor aboard."""
    gm.do(Seat, "Okafor", vehicle="Truck")
    return gm["Truck"]


def test_a_full_encounter_takes_nobody_new_and_nobody_back(gm, monkeypatch):
    gm.do(by_hand.Withdraw, "Okafor")
    monkeypatch.setattr(roster, "MAX_COMBATANTS", len(gm.labels))
    with pytest.raises(RefusedError, match="holds at most 8 figures"):
        roster.add_extra(gm.fight, FigureRole.BYSTANDER, "")
    with pytest.raises(RefusedError, match="holds at most 8 figures"):
        roster.add_characters(gm.fight, [gm["Okafor"].sheet])


def test_a_figure_cannot_go_into_a_wall_or_onto_another(gm):
    gm.edit(paint, [Hex(10, 3)], Terrain.WALL)
    for place, obstacle in (((10, 3), "a wall"), ((3, 2), "Okafor")):
        with pytest.raises(RefusedError, match=f"{obstacle} is in the way"):
            gm.place("Vasquez", *place)


def test_a_reserve_that_never_came_is_not_in_the_summary(gm):
    gm.add("Thug", 2, hidden=True)
    gm.edit(reserves.hold_back, [gm["Thug A"], gm["Thug B"]])
    gm.edit(lifetime.end, gm.fight.entries)
    assert ("Guard" in str(gm.last.story.summary), "Thug" in str(gm.last.story.summary)) == (True, False)


def test_riders_go_into_reserve_and_arrive_with_their_vehicle(gm, truck):
    gm.edit(reserves.hold_back, [truck])
    assert gm["Okafor"].reserve
    with pytest.raises(RefusedError, match="is in reserve"):
        gm.do(Seat, "Vasquez", vehicle="Truck")
    gm.edit(reserves.bring_in, [gm["Okafor"]])
    assert not truck.hidden


def test_speed_starts_and_stops_a_vehicle_and_its_riders(gm, truck):
    for speed, movement in ((30, "vehicle"), (0, "stationary")):
        gm.edit(figure_edits.set_details, truck, "Truck", Side.NEUTRAL, Decimal(7), Decimal(speed))
        for figure in (truck, gm["Okafor"]):
            assert (figure.speed_m, figure.movement) == (speed, movement)
