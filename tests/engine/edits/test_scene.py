"""The GM's plain changes to who is in the sample's raid, and where."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import Seat
from combat.engine.edits import (
    by_hand,
    figure_edits,
    lifetime,
    roster,
    vehicles,
)
from combat.engine.state.figure import FigureRole
from combat.engine.state.sides import Side
from combat.engine.upkeep import reserves
from combat.geometry.hexes import Hex, Terrain
from tests.engine.field import paint
from tests.engine.gm import KILL
from tests.engine.stock import ARMOURY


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


def test_the_ending_counts_shots_and_wounds_and_clears_stun(gm):
    gm.roll(KILL, target="Guard 1")
    gm.wound("Okafor", "serious", "leg", stunning=True)
    gm.wound("Okafor", "light", "hand")
    gm.edit(lifetime.end, gm.fight.entries)
    scores = {
        score.name: (score.fate, score.shots, score.hits, score.wounds_dealt, score.wounds_taken)
        for score in gm.last.story.summary
    }
    assert scores["Vasquez"] == ("", 1, 1, 1, 0)
    assert (scores["Guard 1"], scores["Okafor"]) == (("dead", 0, 0, 0, 1), ("unconscious", 0, 0, 0, 2))
    okafor = gm["Okafor"]
    assert (okafor.sheet.stun, okafor.sheet.wounded, okafor.posture) == (0, ("hand",), "standing")
    with pytest.raises(RefusedError, match="has ended"):
        gm.next()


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


def test_a_wreck_stops_until_it_is_repaired(gm, truck):
    def set_state(damage):
        gm.edit(vehicles.set_state, truck, Decimal(20), hull=Decimal(4), structure=Decimal(30), damage=damage)

    set_state(None)
    with pytest.raises(RefusedError, match="only 30 structure"):
        set_state(Decimal(31))
    set_state(Decimal(30))
    assert (truck.speed_m, gm["Okafor"].speed_m) == (0, 0)
    with pytest.raises(RefusedError, match="is wrecked"):
        set_state(None)
    gm.edit(vehicles.repair, truck)
    set_state(None)
    assert (truck.structure, gm["Okafor"].speed_m) == (30, 20)


def test_a_rider_reloads_the_vehicles_weapon_from_its_spares_and_lets_go_when_it_is_unmounted(gm, truck):
    gm.edit(vehicles.mount, truck, ARMOURY["Assault rifle"])
    okafor, gun = gm["Okafor"], truck.weapons[0]
    gm.edit(figure_edits.service, okafor, gun.number, rounds=0, mq=5, dam=0, jammed=False, spare=7)
    gm.do(Reload, "Okafor", weapon=gun.number)
    assert (okafor.in_hand, gun.loaded, gun.spare_rounds) == (gun, 7, 0)
    gm.edit(vehicles.unmount, truck, gun.number)
    assert (truck.weapons, okafor.weapon) == ([], 0)
