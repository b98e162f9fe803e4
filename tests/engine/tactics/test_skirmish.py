"""What a skirmisher does, on a bare map of 2 m hexes."""

import random
import re

import pytest

from campaign.locations import Location
from campaign.terms import Boldness, RefusedError, Tactic, WoundLevel
from combat.engine.actions.move import Move
from combat.engine.edits import roster
from combat.engine.play import play
from combat.engine.state.belongings import Wound
from combat.engine.state.drawing import LineKind
from combat.engine.state.sides import Side
from combat.engine.tactics import autoplay, interrupting, suggestions, tactics
from combat.engine.upkeep.log import close
from combat.geometry import hexes
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.terms import Posture
from tests.engine.board.uneven import across
from tests.engine.field import Always, add, call, choice_of, paint
from tests.engine.raid import TEMPLATES
from tests.engine.tactics.test_tactics import action_of, disarm, wall


def skirmisher(fight, place, template="Guard"):
    return add(fight, template, "enemies", place, "skirmish")


def pillar(fight):
    paint(fight, [Hex(6, row) for row in range(3)], Terrain.WALL)
    close(fight)


def test_it_is_usual_for_a_newcomer_with_a_gun_until_his_sheet_says_otherwise(field):
    (guard,) = roster.add_copies(field, TEMPLATES["Guard"], 1, Side.ENEMIES)
    (unarmed,) = roster.add_copies(field, TEMPLATES["Guard"].varied(belongings=[]), 1, Side.ENEMIES)
    (friend,) = roster.add_copies(field, TEMPLATES["Guard"], 1, Side.PARTY)
    assert list(map(tactics.tactic_of, (guard, unarmed, friend))) == ["skirmish", "advance", "by_hand"]
    field.set(guard.sheet, tactic=Tactic.HOLD)
    assert tactics.tactic_of(guard) == "hold"


def test_he_takes_cover_behind_a_low_wall_and_says_what_it_gains(field):
    across(field, LineKind.LOW_WALL, 3)
    guard, _ = skirmisher(field, (10, 0)), add(field, "Guard", "party", (10, 11))
    reason = choice_of(field, guard).reason
    there, here = re.fullmatch(r"he shifts behind the low wall: (\d+)% to be hurt there, (\d+)% here", reason).groups()
    assert int(there) < int(here)
    assert action_of(field, guard) == ["move", "change_posture", "fire", "fire", "fire"]
    assert (guard.hex.row, guard.posture) == (3, Posture.KNEELING)


def test_he_does_not_stand_still_in_the_open(field):
    guard, _ = skirmisher(field, (10, 5)), add(field, "Guard", "party", (20, 5))
    assert action_of(field, guard) == ["move", "change_posture", "fire", "fire", "fire"]
    assert guard.posture == Posture.LYING


def test_he_stays_on_his_feet_before_a_knife(field):
    guard, thug = skirmisher(field, (10, 5)), add(field, "Thug", "party", (14, 5))
    disarm(field, thug)
    assert "fire" in action_of(field, guard)
    assert guard.posture == Posture.STANDING


def test_he_goes_round_cover_that_his_pistol_cannot_pierce(field):
    across(field, LineKind.LOW_WALL, 5)
    guard, thug = skirmisher(field, (10, 1)), add(field, "Thug", "party", (10, 6))
    field.set(thug, posture=Posture.KNEELING)
    field.set(guard, boldness=Boldness.RECKLESS)
    assert "gets round Thug" in choice_of(field, guard).reason


def test_he_aims_at_an_enemy_who_cannot_reach_him(field):
    field.set(field.encounter, columns=0, range_m=900)
    soldier, _ = skirmisher(field, None, "Soldier"), add(field, "Thug", "party", None)
    assert choice_of(field, soldier).intent.kind == "take_aim"


def test_he_reloads_out_of_sight_and_faces_the_enemy(field):
    pillar(field)
    guard, thug = skirmisher(field, (4, 5)), add(field, "Guard", "party", (14, 3))
    field.set(guard.in_hand, rounds=0)
    assert choice_of(field, guard).reason.startswith("he gets out of sight to reload: 0% to be hurt there")
    assert action_of(field, guard) == ["move", "reload"]
    assert field.site.layout.blocked(guard.hex, thug.hex)
    assert guard.facing in hexes.directions(guard.hex, thug.hex)


def test_with_nowhere_to_hide_he_makes_smoke_before_he_reloads(field, arm):
    guard, _ = skirmisher(field, (10, 5)), add(field, "Soldier", "party", (40, 5))
    field.set(guard.in_hand, rounds=0)
    arm(guard, "Smoke grenade")
    assert action_of(field, guard)[-1] == "blast"


@pytest.mark.parametrize(("has_friend", "fires"), [(True, False), (False, True)])
def test_badly_hurt_he_falls_back_if_a_friend_fights_on(field, has_friend, fires):
    pillar(field)
    guard, _ = skirmisher(field, (4, 5)), add(field, "Commando", "party", (14, 3))
    if has_friend:
        skirmisher(field, (4, 10))
    field.add_wound(guard, Wound(Location.LEG, WoundLevel.LIGHT, shock=3))
    field.set(guard, boldness=Boldness.CAUTIOUS if has_friend else Boldness.RECKLESS)
    assert ("fire" in action_of(field, guard)) == fires


@pytest.fixture
def doorway(field):
    """A soldier who knows of a thug beyond the wall."""
    wall(field, 10, door=5)
    soldier, thug = skirmisher(field, (4, 3), "Soldier"), add(field, "Thug", "party", (14, 9))
    paint(field, [Hex(10, 5)], Terrain.OPEN_DOOR)
    close(field)
    field.set(thug, last_seen={Side.ENEMIES: thug.hex})
    return soldier, thug


def test_he_waits_and_fires_between_an_enemys_move_and_attack(field, doorway):
    soldier, thug = doorway
    assert action_of(field, soldier) + action_of(field, soldier) == ["wait", "wait"]
    call(field, thug)
    assert not autoplay.is_due(field)
    play(field, Move(actor=thug.number, place=Hex(8, 5)))
    assert interrupting.next_decision(field).intent.kind == "step_in"
    played = autoplay.play_npcs(field, Always(2), one_action=True)
    assert "fire" in [entry.story.intent.get("kind") for entry in played]
    assert field.up is thug


def test_his_patience_runs_out(field, doorway):
    field.set(field.encounter, turn=5)
    assert choice_of(field, doorway[0]).intent.kind == "move"


def test_he_covers_the_doorway_that_two_enemies_must_use(field, doorway):
    other = add(field, "Thug", "party", (14, 10))
    field.set(other, last_seen={Side.ENEMIES: other.hex})
    volley = choice_of(field, doorway[0]).intent
    assert volley.kind == "area_fire"
    play(field, volley, Dice(rng=Always(2)))
    logged = len(field.entries)
    action_of(field, doorway[1])
    assert "crossing" in [entry.story.intent.get("kind") for entry in field.entries[logged:]]


def test_half_of_a_team_stands_ready_while_the_rest_search(field):
    wall(field, 10, door=5)
    team = [skirmisher(field, (2, row)) for row in (2, 4, 6, 8)]
    add(field, "Thug", "party", (40, 9))
    assert [choice_of(field, figure).intent.kind for figure in team] == ["wait", "move"] * 2


def test_a_suggestion_changes_nothing_and_can_be_taken_for_anyone(field):
    guard, friend = add(field, "Guard", "enemies", (10, 5)), add(field, "Guard", "party", (20, 5))
    call(field, guard)
    advice = suggestions.suggestion(field, friend)
    assert (field.up, field.effects) == (guard, [])
    suggestions.take(field, friend.number, random.Random(1))
    assert friend.hex == advice.intent.place
    assert friend.habit.attacked
    field.set(guard, unaware=True)
    with pytest.raises(RefusedError, match="not able to act"):
        suggestions.suggestion(field, guard)
