"""What a duplicate of an encounter starts from."""

import pytest

from combat.engine.actions.door import swing_door
from combat.engine.edits import by_hand, duplication, lifetime, maps, placing
from combat.engine.play import play
from combat.engine.state.encounter import Fog
from combat.engine.state.fight import Fight
from combat.geometry.hexes import Hex, Terrain
from tests.engine.field import paint
from tests.engine.gm import GM
from tests.engine.raid import planned_raid, quay


@pytest.fixture
def gm():
    """With Start in the log, which is where a duplicate is wound back to."""
    gm = GM(planned_raid())
    gm.edit(maps.set_fog, Fog.NONE)
    play(gm.fight, placing.FollowMap(on=False))
    gm.edit(lifetime.start)
    return gm


def duplicate(gm):
    source = duplication.as_set_up(gm.fight, gm.fight.entries)
    encounter = duplication.planned_like(source.encounter, rehearse=False)
    fight = Fight(source.campaign, source.counters, encounter, source.book, source.book_digest, maps=source.maps)
    duplication.bring_figures(fight, source, rehearse=False)
    return GM(fight)


def test_it_has_latecomers_as_they_arrived(gm):
    gm.add("Guard")
    gm.place("Vasquez", 5, 5)
    gm.place("Guard 4", 2, 5)
    gm.do(by_hand.SetPosture, "Guard 4", posture="lying")
    twin = duplicate(gm)
    assert (twin["Vasquez"].hex, twin["Guard 4"].posture) == ((2, 5), "standing")
    assert twin["Guard 4"].hex not in (None, twin["Vasquez"].hex)


def test_it_keeps_what_was_painted_but_not_what_was_explored(gm):
    gm.edit(maps.set_fog, Fog.SIGHT)
    gm.edit(paint, [Hex(0, 0)], Terrain.WALL)
    gm.edit(paint, [Hex(0, 2)], Terrain.DOOR)
    gm.edit(swing_door, Hex(0, 2))
    twin = duplicate(gm).fight.encounter
    assert gm.fight.encounter.explored
    assert (twin.terrain["0,0"], twin.terrain["0,2"], twin.fog, twin.explored) == ("wall", "door", "sight", 0)


def test_it_has_figures_where_they_were_put_on_a_later_map(gm):
    gm.fight.maps = {**gm.fight.maps, 2: quay(2)}
    gm.edit(maps.use, 2)
    gm.place("Vasquez", 3, 3)
    gm.place("Vasquez", 4, 4)
    twin = duplicate(gm)
    assert (twin["Vasquez"].hex, twin["Okafor"].hex) == ((3, 3), None)
