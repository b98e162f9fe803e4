"""The log's sentences for what happens on a bare map of 2 m hexes."""

from decimal import Decimal

import pytest

from combat.engine.actions.blast import Blast
from combat.engine.actions.collision import Collision
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.place import Place
from combat.engine.edits import placing
from combat.engine.play import play
from combat.geometry.hexes import Hex
from combat.knowledge.visibility import EntryView
from combat.rules.dice import Dice
from combat.web.log.narration import card_for
from tests.engine.board.test_ground import DOORWAY, cover, truck_at, wall_with_door
from tests.engine.field import Always, add, call


@pytest.fixture
def soldier(field):
    return add(field, "Soldier", "party", (20, 11))


@pytest.fixture
def guard(field):
    return add(field, "Guard", "enemies", (20, 1))


def sentence(entry):
    return str(card_for(EntryView.for_gm(entry)))


def test_a_charge_is_told_with_its_run(field, soldier, guard):
    call(field, guard)
    entry = play(field, Collision(actor=guard.number, target=soldier.number), Dice(rng=Always(99)))
    assert f"{guard.label} charges 18 m and collides with Soldier 1" in sentence(entry)


def test_a_vehicle_is_told_as_a_thing(field, soldier, guard):
    lorry = truck_at(field, (22, 1), guard)
    play(field, Place(actor=lorry.number, place=Hex(20, 1)))
    cover(field, soldier)
    play(field, placing.dragged(field, lorry, Hex(20, 9)), Dice(rng=Always(1)))
    assert "Lorry, which crosses" in sentence(field.entries[-4])


def test_whoever_opens_a_covered_door_is_caught_in_the_area(field, soldier, guard):
    wall_with_door(field)
    play(field, Place(actor=guard.number, place=Hex(20, 4)))
    cover(field, soldier)
    call(field, guard)
    play(field, WorkDoor(actor=guard.number, door=DOORWAY), Dice(rng=Always(1)))
    assert "who is caught in the area" in sentence(field.entries[-2])


def test_a_blast_is_told_by_whoever_is_nearest_the_spot(field, arm, soldier):
    add(field, "Thug", "party", (20, 5))
    guard = add(field, "Guard", "enemies", (20, 3))
    grenade = arm(soldier, "Grenade", blast_m=Decimal(12))
    throw = Blast(actor=soldier.number, weapon=grenade.number, place=Hex(20, 2), overrule=True)
    assert f"a spot near {guard.label}" in sentence(play(field, throw, Dice(rng=Always(5))))
