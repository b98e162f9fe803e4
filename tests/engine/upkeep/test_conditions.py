"""Conditions and their timing. In the raid Vasquez acts at 6 and 3, Okafor at 5 and 2, and the guards at 4 and 2."""

import random
from fractions import Fraction

import pytest

from campaign.terms import RefusedError
from combat.engine.actions.exploring import AdvancePatrols, StartCount
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.move import Move
from combat.engine.board import pace
from combat.engine.edits import figure_edits, lifetime, roster
from combat.engine.edits.by_hand import Afflict, Withdraw
from combat.engine.forecast import forecast
from combat.engine.play import assess, play
from combat.engine.state.duration import Moment
from combat.engine.state.sides import Side
from combat.engine.tactics import autoplay, tactics
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.tables import ConditionRow
from combat.rules.terms import Kind, Movement, Pace
from tests.engine.field import Always, add, call, choice_of
from tests.engine.gm import GM, LEG, MISS, told
from tests.engine.history.law import Game
from tests.engine.history.test_replay import FIGHTS, check_one_correction
from tests.engine.players import state_of, unlogged_copy
from tests.engine.raid import TEMPLATES, planned_raid
from tests.engine.sentries.outpost import NORTH, outpost


def give(gm, label, name, **values):
    return gm.do(Afflict, label, name=name, **values)


def left(gm, label):
    return [condition.with_time(gm.fight.encounter.now) for condition in gm[label].conditions]


def play_to(gm, turn, point=99):
    """Passes up to that point. Returns the label, turn and point of each action on the way."""
    passed = []
    while not gm.fight.encounter.now.has_reached(Moment(turn, point)):
        passed.append((gm.up[0], gm.fight.encounter.turn, gm.up[1]))
        gm.next()
    return passed


def actions_of(label, passed):
    return [(turn, point) for who, turn, point in passed if who == label]


def lapses(gm):
    return [told(entry) for entry in gm.fight.entries if entry.story.lapse and not entry.struck]


def with_rows(fight, *rows):
    fight.book = fight.book.replaced(conditions=(*fight.book.conditions, *rows))


@pytest.mark.parametrize(
    ("now", "end", "turns"),
    [((1, 4), (3, 4), 2), ((2, 6), (3, 4), 2), ((2, 4), (3, 4), 1), ((3, 5), (3, 4), 1), ((2, None), (5, None), 3)],
)
def test_the_time_left_is_rounded_up(now, end, turns):
    assert Moment(*now).turns_until(Moment(*end)) == turns


def test_whoever_is_first_in_the_order_loses_just_that_many_turns(gm):
    assert told(give(gm, "Vasquez", "stunned", turns=2)) == "Vasquez is stunned for 2 turns."
    assert actions_of("Vasquez", play_to(gm, 3)) == []
    assert (gm.up, left(gm, "Vasquez"), lapses(gm)) == (("Vasquez", 6), [], ["Vasquez is no longer stunned."])
    assert (gm.last.turn, gm.last.secret) == (3, False)


def test_one_given_in_mid_turn_ends_at_that_point_before_anyone_acts_there(gm):
    play_to(gm, 1, 4)
    give(gm, "Vasquez", "stunned", turns=1)
    give(gm, "Guard 3", "stunned", turns=1)
    passed = play_to(gm, 2, 5)
    assert left(gm, "Vasquez") == ["stunned (1 turn)"]
    passed += play_to(gm, 3)
    assert (actions_of("Vasquez", passed), actions_of("Guard 3", passed)) == ([(2, 3)], [(2, 4), (2, 2)])


def test_it_ends_though_nobody_is_left_to_act_at_its_point(gm):
    play_to(gm, 1, 5)
    give(gm, "Guard 1", "stunned", turns=1)
    gm.do(Withdraw, "Okafor")
    assert actions_of("Guard 1", play_to(gm, 3)) == [(2, 4), (2, 2)]


def test_given_again_it_lasts_to_the_later_end_and_does_not_add_up(gm):
    for turns, lasts in ((2, "dazzled (2 turns)"), (1, "dazzled (2 turns)"), (3, "dazzled (3 turns)"), (0, "dazzled")):
        give(gm, "Vasquez", "Dazzled", turns=turns)
        assert left(gm, "Vasquez") == [lasts]
    give(gm, "Vasquez", "dazzled")
    assert (left(gm, "Vasquez"), gm.modifiers()["dazzled"]) == (["dazzled"], -4)


def test_one_offs_and_scene_modifiers_end_too_and_secret_ones_in_secret(gm):
    give(gm, "Okafor", "Cursed", modifier=-1, turns=1)
    gm.edit(figure_edits.add_condition, name="Glare", modifier=-1, turns=1, secret=False)
    play_to(gm, 2)
    ended = {told(entry): entry.secret for entry in gm.fight.entries if entry.story.lapse}
    assert ended == {"The scene: Glare ends.": False, "Okafor: Cursed ends.": True}


def test_the_turns_pass_by_themselves_while_everyone_is_stunned(gm):
    for figure in reversed([figure for figure in gm.fight.present if figure.acts and figure.label != "Vasquez"]):
        give(gm, figure.label, "stunned", turns=999)
    assert not tactics.is_decided(gm.fight)
    give(gm, "Vasquez", "stunned", turns=900)
    assert (gm.fight.encounter.turn, gm.up) == (901, ("Vasquez", 6))


def test_damage_comes_once_a_turn_as_one_wound_and_can_kill(gm):
    give(gm, "Okafor", "bleeding")
    give(gm, "Guard 1", "burning", turns=9)
    play_to(gm, 7)
    assert (gm.wounds("Okafor"), gm["Okafor"].sheet.shock) == (["harm from bleeding"], 3)
    assert (gm["Guard 1"].sheet.fallen, gm["Guard 1"].sheet.shock) == ("dead", gm["Guard 1"].sheet.life_level)
    assert {"Guard 1 is unconscious.", "Guard 1 is dead.", "Okafor takes 1 shock from bleeding."} < set(lapses(gm))


def test_first_aid_stops_bleeding(gm):
    give(gm, "Okafor", "bleeding")
    play_to(gm, 2, 5)
    okafor = gm["Okafor"]
    aid = FirstAid(actor=okafor.number, wound=okafor.sheet.wounds[0].number)
    assert told(play(gm.fight, aid, Dice(rng=Always(10)))) == "Okafor is no longer bleeding."
    play_to(gm, 5)
    assert okafor.sheet.shock == 1


def test_another_follows_from_where_the_first_ended(gm):
    with_rows(gm.fight, ConditionRow(key="own_blinded", label="Blinded", turns=1, then="dazzled"))
    give(gm, "Okafor", "blinded")
    play_to(gm, 2)
    assert lapses(gm) == ["Okafor is no longer blinded.", "Okafor is dazzled for 2 turns."]
    assert gm["Okafor"].conditions[0].until == Moment(4, 6)


def test_initiative_changes_from_the_next_turn(gm):
    give(gm, "Vasquez", "slowed", turns=2)
    assert actions_of("Vasquez", play_to(gm, 5)) == [(1, 6), (1, 3), (2, 4), (2, 2), (3, 4), (3, 2), (4, 6), (4, 3)]


@pytest.mark.parametrize(("top", "hexes"), [(Pace.WALK, 5), (Pace.CRAWL, 1), (Pace.STILL, 0)])
def test_a_limit_on_pace_holds_for_moves_and_for_tactics(field, top, hexes):
    with_rows(field, ConditionRow(key="own_mired", label="Mired", pace=top))
    thug, _ = add(field, "Thug", "enemies", (0, 4), "charge"), add(field, "Thug", "party", (40, 4))
    play(field, Afflict(actor=thug.number, name="mired"))
    call(field, thug)
    allowed = [not assess(field, Move(actor=thug.number, place=Hex(far, 4))).objections for far in range(1, 9)]
    assert sum(allowed) == hexes
    intent = choice_of(field, thug).intent
    assert (intent.place.column if isinstance(intent, Move) else 0) == hexes


def test_someone_who_skips_actions_is_stationary(gm):
    give(gm, "Guard 1", "stunned")
    assert pace.under_fire(gm.fight, gm["Guard 1"]) == Movement.STATIONARY
    play_to(gm, 3)
    assert pace.under_fire(gm.fight, gm["Guard 1"]) == Movement.WALKING


def test_timed_ones_end_with_the_encounter(gm):
    give(gm, "Okafor", "burning")
    give(gm, "Okafor", "held")
    gm.edit(lifetime.end, gm.fight.entries)
    assert left(gm, "Okafor") == ["held"]


def test_one_given_before_the_start_lasts_whole_turns():
    gm = GM(planned_raid())
    give(gm, "Vasquez", "stunned", turns=1)
    gm.edit(lifetime.start)
    assert actions_of("Vasquez", play_to(gm, 3)) == [(2, 6), (2, 3)]


def test_a_templates_condition_waits_until_he_is_alert(gm):
    drowsy = TEMPLATES["Thug"].varied(starting_condition="dazzled", starting_turns=1)
    (thug,) = roster.add_copies(gm.fight, drowsy, 1, Side.ENEMIES)
    gm.fight.set(thug, unaware=True)
    close(gm.fight)
    play_to(gm, 3, 4)
    assert left(gm, thug.label) == ["dazzled (1 turn)"]
    gm.fight.set(thug, unaware=False)
    gm.next()
    assert thug.conditions[0].until == Moment(4, 4)


def test_time_passes_with_the_patrols_while_the_party_explores():
    gm = outpost((5, 5, NORTH))
    for label in ("Vasquez", "Okafor"):
        give(gm, label, "stunned")
    give(gm, "Okafor", "bleeding", turns=2)
    assert gm.fight.encounter.turn == 1
    play(gm.fight, AdvancePatrols())
    assert left(gm, "Vasquez") == ["stunned (1 turn)"]
    play(gm.fight, AdvancePatrols())
    assert (left(gm, "Vasquez"), left(gm, "Okafor"), gm["Okafor"].sheet.shock) == ([], [], 2)


def test_an_unaware_sentry_does_not_hold_up_the_count_while_the_party_is_stunned():
    gm = outpost((5, 5, NORTH))
    play(gm.fight, StartCount(held=True))
    for label in ("Okafor", "Vasquez"):
        give(gm, label, "stunned")
    assert (gm.fight.encounter.turn, gm.up) == (3, ("Vasquez", 6))


def test_a_player_who_recovers_can_go_ahead_of_someone_unseen(gm):
    play_to(gm, 1, 3)
    give(gm, "Okafor", "stunned", turns=1)
    play_to(gm, 2)
    play(gm.fight, GoAhead(actor=gm["Okafor"].number, turn=2, floor=None, is_up=True))
    assert (gm.up, left(gm, "Okafor")) == (("Okafor", 2), [])


@pytest.mark.parametrize(("on_a_wound", "dice", "given"), [(False, LEG, 1), (True, LEG, 1), (False, MISS, 0)])
def test_a_weapon_gives_its_condition_with_the_chance_that_the_odds_say(gm, arm, on_a_wound, dice, given):
    arm(gm["Guard 1"], "Helmet", value=9)
    gun = arm(gm["Vasquez"], "Service pistol", condition="Slowed", turns=1, only_on_a_wound=on_a_wound)
    shot = {"target": "Guard 1", "weapon": gun.number}
    odds = assess(gm.fight, gm.intent(**shot)).odds
    unwounded = odds.bars[0].chances["none"] if on_a_wound else 0
    assert odds.bars[0].afflicted == odds.checks[0].chance - unwounded > 0
    gm.roll(dice | {"wound": [1]}, **shot)
    assert left(gm, "Guard 1") == ["slowed (1 turn)"] * given


def test_a_hit_that_does_not_wound_gives_nothing_if_it_needs_a_wound(gm, arm):
    arm(gm["Guard 1"], "Combat armour")
    gun = arm(gm["Vasquez"], "Pocket pistol", condition="slowed", only_on_a_wound=True)
    assert gm.roll(LEG, target="Guard 1", weapon=gun.number).story.result.hits
    assert left(gm, "Guard 1") == []


def throw(gm, weapon):
    return {"kind": Kind.BLAST, "target": "Guard 1", "weapon": weapon.number}


def test_a_stun_grenade_rolls_who_is_caught_and_wounds_nobody(gm, arm):
    choices = throw(gm, arm(gm["Vasquez"], "Stun grenade"))
    bar = next(bar for bar in assess(gm.fight, gm.intent(**choices)).odds.bars if bar.name == "Guard 1")
    assert Fraction(0) < bar.afflicted == bar.chances["hit"] == 1 - bar.chances["miss"]
    entry = gm.roll({"attack": [10], "blast": {"Guard 1": 10}}, **choices)
    assert {die.purpose for die in entry.story.result.dice} == {"attack", "blast"}
    assert (left(gm, "Guard 1"), gm.wounds("Guard 1")) == (["stunned (2 turns)"], [])
    assert gm["Guard 1"].conditions[0].until == Moment(3, 6)


@pytest.mark.parametrize("name", ["Smoke grenade", "Flare"])
def test_smoke_and_flares_make_no_hit_rolls(gm, arm, name):
    choices = throw(gm, arm(gm["Vasquez"], name))
    assert len(assess(gm.fight, gm.intent(**choices)).odds.bars) == 1
    result = gm.roll({"attack": [10]}, **choices).story.result
    assert ([die.purpose for die in result.dice], result.hits) == (["attack"], ())


def test_tactics_leave_smoke_flares_and_a_torch_alone(field, arm):
    guard, _ = add(field, "Guard", "enemies", (0, 4)), add(field, "Guard", "party", (8, 4))
    kit = [arm(guard, name) for name in ("Smoke grenade", "Flare", "Stun grenade", "Torch")]
    for held in kit:
        field.set(guard, weapon=held.number)
        assert choice_of(field, guard).intent.weapon == guard.sheet.weapons[0].number
    for own in guard.sheet.weapons[:2]:
        field.set(own, removed=True)
    field.set(guard, weapon=0)
    assert choice_of(field, guard).intent.weapon == kit[-1].number


def test_a_correction_takes_back_a_condition_its_damage_and_its_lines_in_the_log(gm, arm):
    gun = arm(gm["Vasquez"], "Service pistol", dpv=0, condition="bleeding", turns=2)
    shot = gm.roll({"attack": [10]}, target="Guard 1", weapon=gun.number)
    play_to(gm, 4)
    before, said = state_of(gm.fight), lapses(gm)
    assert (gm["Guard 1"].sheet.shock, len(said)) == (2, 3)
    missed = gm.correct(shot, MISS)
    assert (gm.wounds("Guard 1"), lapses(gm)) == ([], [])
    gm.correct(missed, {"attack": [10]})
    assert (state_of(gm.fight), lapses(gm)) == (before, said)


def test_play_npcs_goes_on_until_a_stunned_player_is_up_again(gm):
    for figure in reversed(gm.fight.present):
        if figure.label in ("Okafor", "Lindqvist", "Rooftop sniper", "Guard 2", "Guard 3"):
            gm.do(Withdraw, figure.label)
    gm.fight.set(gm["Vasquez"].sheet, life=999, consciousness=999)
    give(gm, "Guard 1", "dazzled", turns=1)
    give(gm, "Vasquez", "stunned", turns=1)
    autoplay.play_npcs(gm.fight, random.Random(2))
    assert (gm.up[0], gm.fight.encounter.turn) == ("Vasquez", 2)
    assert "Vasquez is no longer stunned." in told(gm.last)


def test_a_forecast_keeps_the_same_time_as_a_logged_fight(gm):
    for label in ("Guard 1", "Guard 2", "Guard 3", "Rooftop sniper"):
        give(gm, label, "stunned", turns=1)
    give(gm, "Okafor", "bleeding")
    logged, unlogged = gm.fight.copy(), unlogged_copy(gm.fight)
    tallies = [forecast.play_out(fight, seed=1, run=0) for fight in (logged, unlogged)]
    assert tallies[0] == tallies[1]
    assert tallies[0].rolls
    assert state_of(logged) == state_of(unlogged)


def test_corrections_and_replays_give_the_fight_that_would_have_been_played(gm, arm):
    for figure, name in zip(gm.fight.present[:6], ("stunned", "burning", "slowed") * 2, strict=True):
        gun = arm(figure, "Pocket pistol", condition=name, turns=1)
        gm.fight.set(figure, weapon=gun.number)
    play_to(gm, 1, 2)
    give(gm, "Guard 1", "bleeding")
    compared = 0
    for seed in range(FIGHTS // 3):
        game = Game(gm.fight.copy(), seed)
        try:
            compared += bool(game.dice()) and check_one_correction(game) and check_one_correction(game)
        except RefusedError:
            continue
    assert compared > FIGHTS / 9
