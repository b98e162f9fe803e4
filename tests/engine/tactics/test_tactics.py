"""Each rule of the figures who play themselves, on a bare map of 2 m hexes."""

from decimal import Decimal

import pytest

from campaign.locations import HUMAN_LOCATIONS
from combat.engine.actions.door import swing_door
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import Move
from combat.engine.board import pace
from combat.engine.edits import by_hand, figure_edits, roster
from combat.engine.play import play
from combat.engine.state.belongings import issued
from combat.engine.tactics import all_shots, autoplay, tactics
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Dice
from combat.rules.values import changed
from tests.engine.field import Always, add, choice_of, killing, paint
from tests.engine.raid import ARMOURY


def action_of(fight, figure):
    """The kinds of intent that he plays in one action, missing everything."""
    choice_of(fight, figure)
    kinds, action = [], (fight.encounter.turn, fight.encounter.up)
    while action == (fight.encounter.turn, fight.encounter.up):
        intent = tactics.choose(fight, figure).intent
        play(fight, intent, Dice(rng=Always(2)))
        kinds.append(intent.kind)
    return kinds


def wall(fight, column, door=None):
    paint(fight, [Hex(column, row) for row in range(12) if row != door], Terrain.WALL)
    if door is not None:
        paint(fight, [Hex(column, door)], Terrain.DOOR)
    close(fight)


def disarm(fight, figure):
    fight.set(figure.sheet.weapons[0], dam=99)
    fight.set(figure, weapon=figure.sheet.weapons[1].number)


@pytest.mark.parametrize(
    ("state", "kind"), [({"rounds": 0}, "reload"), ({"jammed": True}, "unjam"), ({"dam": 99}, "draw")]
)
def test_he_gets_up_and_then_sees_to_his_weapon(field, state, kind):
    guard, _ = add(field, "Guard", "enemies", (2, 2)), add(field, "Thug", "party", (6, 2))
    field.set(guard.in_hand, **state)
    play(field, by_hand.KnockDown(actor=guard.number))
    assert action_of(field, guard) == ["get_up"]
    assert choice_of(field, guard).intent.kind == kind


def test_he_prefers_the_unarmoured_then_his_attacker_then_the_least_attacked(field):
    first, second = (add(field, "Guard", "enemies", (2, row)) for row in (1, 9))
    add(field, "Commando", "party", (7, 5))
    one, other = (add(field, "Thug", "party", (8, row)) for row in (3, 7))
    assert choice_of(field, first).intent.target == one.number
    assert action_of(field, first) == ["fire"] * 3
    assert choice_of(field, second).intent.target == other.number
    play(field, Fire(actor=one.number, target=second.number, weapon=one.weapon, overrule=True), Dice(rng=Always(2)))
    pace.record(field, one, movement="walking")
    assert choice_of(field, second).intent.target == one.number


def test_he_spares_the_surrendered_and_does_not_see_the_hidden(field):
    guard = add(field, "Guard", "enemies", (2, 2), "hold")
    beaten, lurker = (add(field, "Thug", "party", (6, row)) for row in (2, 6))
    figure_edits.add_condition(field, beaten, name="surrendered")
    figure_edits.set_hidden(field, lurker, True)
    close(field)
    assert action_of(field, guard) == ["pass"]
    assert not tactics.is_decided(field)
    roster.withdraw(field, lurker)
    assert tactics.is_decided(field)


def test_a_friend_in_the_line_makes_him_take_another_shot_or_step_aside(field):
    guard = add(field, "Guard", "enemies", (4, 1))
    add(field, "Guard", "enemies", (4, 3))
    add(field, "Thug", "party", (4, 5))
    assert choice_of(field, guard).intent.kind == "move"
    armoured = add(field, "Commando", "party", (10, 1))
    assert choice_of(field, guard).intent.target == armoured.number


def test_he_fires_a_burst_at_a_crowd_unless_a_friend_is_in_it(field):
    soldier = add(field, "Soldier", "enemies", (2, 5))
    field.set(soldier.sheet, skills={"Combat Rifleman": 0})
    for place in ((8, 4), (8, 5), (8, 6), (9, 4), (9, 5)):
        add(field, "Thug", "party", place)
    assert choice_of(field, soldier).intent.kind == "area_fire"
    for place in ((7, 4), (7, 5), (10, 5)):
        add(field, "Guard", "enemies", place)
    assert choice_of(field, soldier).intent.kind != "area_fire"


@pytest.mark.parametrize(
    ("tactic", "kinds", "column"),
    [("hold", ["pass"], 1), ("advance", ["move", "pass"], 16), ("charge", ["move", "pass"], 16)],
)
def test_with_no_shot_he_moves_as_his_tactic_allows(field, tactic, kinds, column):
    thug, _ = add(field, "Thug", "enemies", (1, 5), tactic), add(field, "Guard", "party", (58, 5))
    assert action_of(field, thug) == kinds
    assert thug.hex.column == column


def test_one_who_advances_fires_from_where_he_stands_and_one_who_charges_strikes(field):
    careful, rash = add(field, "Guard", "enemies", (2, 2)), add(field, "Guard", "enemies", (2, 8), "charge")
    add(field, "Thug", "party", (10, 5))
    assert action_of(field, careful) == ["fire"] * 3
    assert action_of(field, rash) == ["move", "melee"]


def test_one_who_charges_tackles_where_he_cannot_move_himself(field):
    rash, _ = add(field, "Guard", "enemies", (2, 8), "charge"), add(field, "Thug", "party", (10, 5))
    field.set(field.encounter, movement_follows_map=False)
    assert choice_of(field, rash).intent.attacker_tackling


def test_he_knows_nothing_of_an_enemy_behind_a_wall_until_a_friend_sees_him(field):
    wall(field, 6, door=5)
    guard, _ = add(field, "Guard", "enemies", (2, 5)), add(field, "Thug", "party", (10, 5))
    assert "has not searched" in choice_of(field, guard).reason
    add(field, "Guard", "enemies", (20, 1))
    assert action_of(field, guard) == ["move", "door", "fire", "fire", "fire"]


def test_he_searches_where_he_saw_an_enemy_vanish_and_then_elsewhere(field):
    wall(field, 6, door=5)
    swing_door(field, Hex(6, 5))
    guard, thug = add(field, "Guard", "enemies", (1, 5)), add(field, "Thug", "party", (5, 5))
    choice_of(field, thug)
    play(field, Move(actor=thug.number, place=Hex(7, 0)))
    vanished = thug.last_seen["enemies"]
    assert vanished not in (None, Hex(5, 5), Hex(7, 0))
    figure_edits.set_hidden(field, thug, True)
    close(field)
    assert set(action_of(field, guard)) == {"move", "pass"}
    assert "enemies" not in thug.last_seen
    assert "search" in choice_of(field, guard).reason


def test_running_into_someone_hidden_ends_his_move(field):
    paint(field, [Hex(6, row) for row in range(12) if row != 5], Terrain.WALL)
    guard, _ = add(field, "Guard", "enemies", (5, 5), "charge"), add(field, "Thug", "party", (12, 4))
    add(field, "Guard", "enemies", (20, 1))
    lurker = add(field, "Thug", "party", (6, 5))
    figure_edits.set_hidden(field, lurker, True)
    close(field)
    assert action_of(field, guard).count("move") == 1
    assert guard.hex == Hex(5, 5)


def test_with_no_map_only_one_with_no_shot_closes_the_range(field):
    field.set(field.encounter, columns=0, range_m=50)
    guard, knifeman = add(field, "Guard", "enemies", None, "charge"), add(field, "Thug", "party", None)
    disarm(field, knifeman)
    assert action_of(field, guard) == ["fire"] * 3
    assert action_of(field, knifeman) == ["close_range"]
    assert guard.habit.range_m == knifeman.habit.range_m == 20
    assert action_of(field, knifeman) == ["close_range"]
    assert action_of(field, knifeman) == ["melee"]
    assert knifeman.movement == "walking"


def armoured(fight, place, value=50):
    thug = add(fight, "Thug", "party", place)
    suit = changed(ARMOURY["Breastplate"], value=Decimal(value), rigid=True, covers=HUMAN_LOCATIONS)
    fight.give(thug.sheet, issued(suit))
    close(fight)
    return thug


@pytest.mark.parametrize("columns", [60, 0])
def test_he_stays_put_before_armour_that_he_cannot_get_through_and_goes_for_someone_else(field, columns):
    field.set(field.encounter, columns=columns, range_m=50)
    knifeman, proof = add(field, "Thug", "enemies", (2, 5)), armoured(field, (8, 5))
    disarm(field, knifeman)
    intent, reason = choice_of(field, knifeman)
    assert (intent.kind, reason) == ("pass", f"nothing that he can use gets through {proof.label}'s armour")
    other = add(field, "Guard", "party", (30, 9))
    intent, reason = choice_of(field, knifeman)
    assert other.label in reason if columns else intent.target == other.number


def test_he_closes_when_a_shot_would_get_through_from_nearer(field):
    guard = add(field, "Guard", "enemies", (2, 5))
    armoured(field, (32, 5), guard.in_hand.item.dpv * 3)
    assert choice_of(field, guard).intent.kind == "move"


def test_he_turns_to_a_grenade_and_keeps_out_of_its_blast(field, arm):
    guard, proof = add(field, "Guard", "enemies", (12, 5)), armoured(field, (14, 5), 3)
    arm(guard, "Grenade")
    play(field, choice_of(field, guard).intent)
    intent, reason = choice_of(field, guard)
    assert (intent.kind, reason.endswith("cannot get through that armour")) == ("blast", True)
    add(field, "Guard", "enemies", (15, 5))
    intent, reason = choice_of(field, guard)
    assert (intent.kind, reason.startswith(f"only a blast can get through {proof.label}'s armour")) == ("pass", True)


def test_with_no_map_he_stops_where_he_can_throw(field, arm):
    field.set(field.encounter, columns=0, range_m=70)
    guard, _ = add(field, "Guard", "enemies", None), armoured(field, None, 3)
    arm(guard, "Grenade")
    while (kinds := action_of(field, guard)) == ["close_range"]:
        assert guard.habit.range_m > 6
    assert kinds == ["blast"]


def test_one_who_charges_tackles_a_man_in_armour_but_does_not_run_at_one_who_is_down(field):
    rash, proof = add(field, "Guard", "enemies", (2, 5), "charge"), armoured(field, (8, 5))
    play(field, by_hand.KnockDown(actor=proof.number))
    assert action_of(field, rash) == ["pass"]
    play(field, by_hand.SetPosture(actor=proof.number, posture="standing"))
    assert action_of(field, rash) == ["move", "collision"]


def test_a_press_ends_when_nobody_finds_anything_to_do(field):
    wall(field, 6)
    add(field, "Guard", "enemies", (2, 5))
    add(field, "Guard", "rivals", (9, 5))
    autoplay.play_npcs(field, Always(2))
    assert field.entries[-1].story.words[-1] == " Nobody finds anything to do."
    assert field.encounter.turn <= 4


@pytest.mark.parametrize("seen", [True, False])
def test_all_shots_moves_on_only_to_an_enemy_whom_the_chooser_sees(field, seen):
    soldier = add(field, "Soldier", "party", (2, 5))
    first, second = (add(field, "Thug", "enemies", (8, row)) for row in (2, 8))
    choice_of(field, soldier)
    shot = Fire(actor=soldier.number, target=first.number, weapon=soldier.weapon)
    entries = all_shots.fire_all(field, shot, killing(), unseen=() if seen else {second.number})
    assert [entry.story.situation.target.key for entry in entries] == [first.number, second.number][: 1 + seen]
    assert soldier.shots_fired == len(entries)
