from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.exploring import AdvancePatrols, StartCount
from combat.engine.edits import maps
from combat.engine.forecast import forecast
from combat.engine.forecast.endings import DRAW
from combat.engine.play import play
from combat.engine.state.encounter import Fog
from combat.engine.tactics import autoplay
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from tests.engine.field import Always, paint
from tests.engine.sentries.outpost import NORTH, outpost, patrol


def advance(gm, face=1):
    play(gm.fight, AdvancePatrols(), Dice(rng=Always(face)))
    return [tuple(figure.hex) for figure in gm.fight.present[2:]]


def test_a_group_walks_its_route_round_and_round_as_turns_pass():
    gm = outpost((30, 2, NORTH), (30, 1, NORTH))
    patrol(gm.fight, gm.fight.present[2:], (30, 2), (30, 9))
    # The second finds the first in his hex as they pass, and stops short of it.
    assert [advance(gm) for _ in range(3)] == [[(30, 7), (30, 6)], [(30, 7), (30, 8)], [(30, 2), (30, 3)]]
    assert (gm.fight.encounter.turn, gm.fight.encounter.count) == (4, None)


def test_he_stops_where_he_notices_someone():
    gm = outpost((5, 12, NORTH))
    gm.edit(maps.set_fog, Fog.NONE, Decimal(10))
    patrol(gm.fight, [gm["Guard 1"]], (5, 12), (5, 18))
    assert advance(gm, face=10) == [(5, 15)]
    assert (gm["Guard 1"].unaware, gm.fight.encounter.exploring) == (False, False)


def test_he_stops_where_he_comes_upon_a_body():
    gm = outpost((30, 2, NORTH), (30, 9, NORTH))
    gm.edit(maps.set_fog, Fog.NONE, Decimal(8))
    gm.wound("Guard 2", "kill", "head")
    patrol(gm.fight, [gm["Guard 1"]], (30, 2), (30, 12))
    assert advance(gm)[0] == (30, 5)
    assert not gm["Guard 1"].unaware


def test_a_standing_sentry_takes_another_look_as_time_passes():
    gm = outpost((5, 12, 3))
    advance(gm)
    assert gm.fight.rolls_made == 2


def test_patrols_walk_under_the_count_and_under_play_npcs():
    gm = outpost((30, 2, NORTH))
    gm.rng = Always(1)
    patrol(gm.fight, [gm["Guard 1"]], (30, 2), (60, 2))
    autoplay.play_npcs(gm.fight, gm.rng)
    assert gm["Guard 1"].hex.column == 35
    play(gm.fight, StartCount(held=True))
    for _ in range(4):
        gm.next()
    assert gm["Guard 1"].hex.column == 40


@pytest.mark.parametrize(
    ("route", "why"),
    [
        ([(30, 2), (30, 2)], "two different waypoints"),
        ([(30, 2), (40, 2)], "waypoint 2 is no place to stand: a wall is there"),
        ([(30, 2), (99, 2)], "the edge of the map"),
        ([(30, 2), (45, 2)], "no way on foot from waypoint 1 to waypoint 2"),
    ],
)
def test_a_route_that_cannot_be_walked_is_refused(route, why):
    gm = outpost((30, 2, NORTH))
    gm.edit(paint, [Hex(40, row) for row in range(24)], Terrain.WALL)
    with pytest.raises(RefusedError, match=why):
        patrol(gm.fight, [gm["Guard 1"]], *route)


def test_a_forecast_of_a_raid_on_a_garrison_that_nobody_sees_comes_to_a_result():
    gm = outpost((30, 2, NORTH), (60, 4, NORTH), (65, 20, 1), start=False)
    gm.edit(maps.set_fog, Fog.SIGHT, Decimal(10))
    patrol(gm.fight, [gm["Guard 1"]], (30, 2), (50, 2))
    tally = forecast.play_runs(forecast.opening(gm.fight), seed=1, runs=range(10))
    assert tally.runs == 10
    assert tally.wins(DRAW) == 0
