"""How figures look for enemies whom they cannot see or walk to."""

import pytest

from combat.engine.actions.fire import Fire
from combat.engine.board import sightings
from combat.engine.history.history import History
from combat.engine.play import play
from combat.engine.state.drawing import LineKind
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.sides import Side
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.terms import Posture
from tests.engine.board.night import let_it_be
from tests.engine.board.uneven import across, brush
from tests.engine.field import Always, add, choice_of, paint
from tests.engine.tactics.test_tactics import action_of, wall


def finds(fight, figure, actions):
    return any({"fire", "melee"} & set(action_of(fight, figure)) for _ in range(actions))


@pytest.mark.parametrize("tactic", ["advance", "charge", "skirmish", "hold"])
def test_every_tactic_but_hold_searches_through_doors(field, tactic):
    wall(field, 6, door=10)
    wall(field, 12, door=1)
    guard, _ = add(field, "Guard", "enemies", (2, 2), tactic), add(field, "Thug", "party", (16, 11))
    assert finds(field, guard, 8) == (tactic != "hold")


def test_he_searches_in_the_dark(field):
    let_it_be(field, TimeOfDay.NIGHT)
    field.set(field.encounter, columns=20)
    guard, _ = add(field, "Guard", "enemies", (1, 1)), add(field, "Thug", "party", (15, 8))
    assert finds(field, guard, 20)


def test_he_looks_behind_a_low_wall(field):
    across(field, LineKind.LOW_WALL, 8)
    guard, thug = add(field, "Guard", "enemies", (10, 1)), add(field, "Thug", "party", (10, 9))
    field.set(thug, posture=Posture.LYING, last_seen={})
    assert finds(field, guard, 6)


def test_he_finds_a_line_of_fire_across_water(field):
    brush(field, "no_floor", *[(30, row) for row in range(12)])
    paint(field, [Hex(25, row) for row in range(11)], Terrain.WALL)
    guard, _ = add(field, "Guard", "enemies", (3, 0)), add(field, "Thug", "party", (34, 0))
    add(field, "Guard", "enemies", (28, 0), "hold")
    assert "whom he cannot reach" in choice_of(field, guard).reason
    assert finds(field, guard, 4)


@pytest.mark.parametrize(("column", "is_heard"), [(40, True), (58, False)])
def test_a_shot_in_earshot_tells_where_the_firer_is(field, column, is_heard):
    wall(field, 6)
    add(field, "Guard", "enemies", (2, 2))
    thug, rival = add(field, "Thug", "party", (column, 2)), add(field, "Thug", "rivals", (column, 9))
    play(field, Fire(actor=thug.number, target=rival.number, weapon=thug.weapon, overrule=True), Dice(rng=Always(2)))
    assert (thug.last_seen.get(Side.ENEMIES) == thug.hex) == is_heard


def test_searched_ground_is_undone_and_is_forgotten_with_the_grid(field):
    wall(field, 6, door=10)
    guard, _ = add(field, "Guard", "enemies", (2, 2)), add(field, "Thug", "party", (16, 2))
    entry = play(field, choice_of(field, guard).intent)
    assert sightings.searched_by(field, Side.ENEMIES)
    assert not sightings.searched_by(History(field, field.entries).before(entry), Side.ENEMIES)
    field.set(field.encounter, columns=50)
    field.say("The map is smaller.")
    close(field)
    assert guard.searched == ""
