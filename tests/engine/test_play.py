"""The engine by itself: intents in, entries out, and no database."""

import random

import pytest

from campaign.locations import Location
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions import order
from combat.engine.actions.fire import Fire
from combat.engine.actions.place import Place
from combat.engine.actions.reload import Reload
from combat.engine.actions.take_aim import TakeAim
from combat.engine.edits import by_hand, lifetime
from combat.engine.kinds import INTENTS, intent_of
from combat.engine.play import assess, play
from combat.engine.upkeep.log import close
from combat.engine.upkeep.settling import settle
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice, DieNeededError
from combat.rules.terms import Kind, Purpose
from tests.engine.board.night import darken
from tests.engine.players import named, random_intent, state_of, usual
from tests.engine.sentries.outpost import off_guard

MISS = {Purpose.ATTACK: [2]}


def sides_standing(fight):
    return {figure.side for figure in fight.present if figure.acts and figure.able}


def test_the_sample_fight_is_played_to_its_end(fight):
    rng = random.Random(1)
    # Nobody moves here, and a wall would stop every shot at those who are indoors.
    fight.set(fight.encounter, columns=0)
    while len(sides_standing(fight)) > 1 and fight.encounter.turn < 50:
        weapon = fight.up.in_hand
        intent = Reload(actor=fight.up.number, weapon=weapon.number) if weapon.trouble == "empty" else usual(fight)
        try:
            assess(fight, intent)
        except RefusedError:
            intent = order.pass_whoever_is_up(fight)
        play(fight, intent, Dice(rng=rng))
    lifetime.end(fight, fight.entries)
    summary = close(fight).story.summary
    assert fight.encounter.ended
    assert fight.encounter.turn < 50
    shots = [entry for entry in fight.entries if entry.story.intent.get("kind") == "fire"]
    assert sum(score.shots for score in summary) == len(shots)


def corner(fight):
    """A hold and a wavering group, which chance alone seldom brings about."""
    for label in ("Guard 1", "Guard 3"):
        play(fight, by_hand.Injure(actor=named(fight, label).number, location=Location.HEAD, level=WoundLevel.KILL))
    guard, holder = named(fight, "Guard 2"), named(fight, "Lindqvist")
    fight.set(holder, hex=Hex(7, 7))
    fight.set(guard, held_by=holder.number)


@pytest.mark.long
def test_assessing_refusing_or_lacking_a_die_changes_nothing_and_every_intent_is_read_back(armed):
    fight, rng, kinds = armed, random.Random(2), set()
    # The first three are logged as the steps that they take.
    unplayed = {"check_morale", "all_shots", "play_action", "claim", "side_movement", "draw", "repair", "follow_map"}
    # A charge is logged as its move and its strike.
    unplayed |= {"charge", "close_range", "go_ahead", "withdraw", "regrid", "find_body", "raise_alarm"}
    expected = set(INTENTS) - unplayed
    for number in range(90):
        game = fight.copy()
        game.encounter.movement_follows_map = number % 2 == 1
        game.set(named(game, "Okafor").in_hand, jammed=True)
        if number % 4 >= 2:
            corner(game)
        if number % 3 == 0:
            game.set(named(game, "Lindqvist"), vehicle=named(game, "Truck").number)
            game.set(named(game, "Guard 2"), hex=Hex(7, 5), held_by=named(game, "Guard 1").number)
            settle(game)
        if number % 5 == 1:
            off_guard(game, 0)
        if number % 5 == 2:
            darken(game, number)
            game.entries.clear()
        game.effects.clear()
        for _ in range(120):
            intent, before, logged = random_intent(game, rng), state_of(game), len(game.entries)
            try:
                assess(game, intent)
                assert state_of(game) == before
                entry = play(game, intent, Dice(rng=rng) if rng.random() < 0.9 else Dice())
            except (RefusedError, DieNeededError):
                assert (state_of(game), game.effects) == (before, [])
                continue
            if entry and intent_of(entry).kind == intent.kind and len(game.entries) == logged + 1:
                assert intent_of(entry).stored() == intent.stored()
        kinds |= {intent_of(entry).kind for entry in game.entries if entry.story.intent}
        if kinds >= expected:
            break
    assert kinds >= expected


@pytest.mark.parametrize(
    ("about", "actor", "kind", "target", "choices"),
    [
        ("wall", "Vasquez", Kind.FIRE, "Guard 3", {}),
        ("reach", "Vasquez", Kind.MELEE, "Guard 1", {}),
        ("turn", "Okafor", Kind.FIRE, "Guard 1", {}),
        ("aim", "Vasquez", Kind.FIRE, "Guard 1", {"careful_aim": True}),
    ],
)
def test_an_objection_stops_anyone_but_a_gm_who_overrules_it(fight, about, actor, kind, target, choices):
    intent = usual(fight, named(fight, actor), kind, named(fight, target), **choices)
    assert assess(fight, intent).objections[0].about == about
    with pytest.raises(RefusedError):
        play(fight, intent.model_copy(update={"overrule": False}), Dice(rng=random.Random(1)))
    assert play(fight, intent, Dice(rng=random.Random(1))).story.result


def test_a_delayed_shot_takes_the_range_as_it_is_when_he_fires(fight):
    vasquez, guard = named(fight, "Vasquez"), named(fight, "Guard 1")
    shot = Fire(actor=vasquez.number, target=guard.number, weapon=vasquez.weapon, careful_aim=True, called="leg")
    play(fight, TakeAim(shot=shot))
    near = assess(fight, shot).situation.range_m
    play(fight, Place(actor=guard.number, place=Hex(9, 0)))
    play(fight, order.pass_whoever_is_up(fight))
    fired = play(fight, Fire.usual(fight, vasquez), Dice(MISS, random.Random(1))).story.situation
    assert (fired.called, fired.range_m > near) == (Location.LEG, True)


def test_a_killed_figure_whose_life_is_raised_is_still_dead_and_does_not_block(fight):
    guard = named(fight, "Guard 1")
    play(fight, by_hand.Injure(actor=guard.number, location=Location.HEAD, level=WoundLevel.KILL))
    fight.set(guard.sheet, life=99, consciousness=99)
    assert guard.sheet.fallen == "dead"
    checks = assess(fight, usual(fight, kind=Kind.MELEE, target=guard)).odds.checks
    assert [check.purpose for check in checks] == [Purpose.ATTACK]
