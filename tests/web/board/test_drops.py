"""What the map says of a token's drop before it is made, on a bare map of 2 m hexes."""

import pytest

from campaign.locations import Location
from campaign.terms import WoundLevel
from combat.engine.edits import by_hand
from combat.engine.play import play
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex, Terrain
from combat.web.board.routes import dropped, fire_warning
from tests.engine.board.test_ground import DOORWAY, cover, truck_at
from tests.engine.field import add, call, paint


@pytest.fixture
def soldier(field):
    return add(field, "Soldier", "party", (10, 5))


@pytest.fixture
def guard(field):
    return add(field, "Guard", "enemies", (20, 0))


def test_the_walk_after_opening_fire_warns_that_it_ends_the_fire(field, soldier, guard):
    cover(field, soldier)
    step = [soldier.hex, Hex(10, 6)]
    assert fire_warning(field, soldier, step) == "Moving ends Soldier 1's covering fire."
    call(field, soldier)
    assert fire_warning(field, soldier, step) == ""


def test_a_drive_is_measured_round_a_wall_and_a_closed_door_is_pointed_out(field, guard):
    lorry = truck_at(field, (20, 1), guard)
    paint(field, [Hex(24, row) for row in range(11)], Terrain.WALL)
    close(field)
    assert dropped(field, [guard, lorry], Hex(28, 1))["label"] == "Drive 48 m"
    paint(field, [Hex(24, 11)], Terrain.DOOR)
    close(field)
    assert dropped(field, [lorry], Hex(28, 1))["warning"] == "A wall is in the way. Opening a door would give a way."


def test_ramming_warns_of_the_fire_on_the_way(field, soldier, guard):
    lorry, beyond = truck_at(field, (20, 1), guard), add(field, "Thug", "party", (20, 10))
    cover(field, soldier)
    shown = dropped(field, [lorry], beyond.hex)
    assert (shown["label"], shown["warning"]) == ("Ram Thug 1, 14 m", "Lorry would cross Soldier 1's fire.")


def test_getting_off_in_an_area_warns_of_the_fire(field, soldier, guard):
    truck_at(field, (20, 2), guard, size_m=4)
    cover(field, soldier)
    call(field, guard)
    assert dropped(field, [guard], Hex(20, 4))["warning"] == f"{guard.label} would come under Soldier 1's fire."


def test_a_drag_out_of_turn_into_an_area_needs_dice(field, soldier, guard):
    cover(field, soldier)
    call(field, soldier)
    assert dropped(field, [guard], DOORWAY)["rolls"]


def test_a_drop_on_the_fallen_is_refused(field, soldier, guard):
    play(field, by_hand.Injure(actor=guard.number, location=Location.HEAD, level=WoundLevel.KILL))
    assert dropped(field, [soldier], guard.hex)["kind"] == "refused"
