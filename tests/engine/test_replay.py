"""Correcting a roll and replaying what follows gives the fight that would have been played."""

import random
from contextlib import suppress

import pytest

from campaign.terms import RefusedError
from combat.engine import by_hand, corrections
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.move import ChangePosture, Move, WorkDoor
from combat.engine.actions.roll import Roll
from combat.engine.fight import Fight
from combat.engine.history import History, Replay
from combat.engine.intent import Act
from combat.engine.kinds import intent_of
from combat.engine.placing import PlaceGroup
from combat.engine.play import play
from combat.rules.dice import BadFaceError, Dice, DieNeededError
from combat.rules.terms import Kind
from tests.engine.players import random_intent, random_roll, state_of


class NotComparableError(Exception):
    """Played from the start, the fight would have needed other dice, or another choice by the GM."""


def own_dice(entry):
    result = entry.story.result
    return Dice(named={die.field: die.face for die in result.dice} if result else {})


def played(start, rng, steps):
    """A random fight, and its script: each entry with its intent and the turn that it was played in."""
    fight, script = Fight.copy_of(start), []
    for _ in range(steps):
        logged = len(fight.entries)
        with suppress(RefusedError):
            play(fight, random_intent(fight, rng), Dice(rng=rng))
        for entry in fight.entries[logged:]:
            if intent := intent_of(entry):
                script.append((entry, intent, entry.turn))
    return fight, script


def on_the_same_wound(fight, entry, aid):
    """A wound's number depends on the rolls before it, so it is found by what it is."""
    alike = [wound for wound in aid.patient(fight).sheet.wounds if str(wound) == entry.story.situation.label]
    # If the aid was struck out with its wound, one that looks the same came from another roll.
    if len(alike) > (0 if entry.struck else 1):
        raise NotComparableError
    return aid.model_copy(update={"wound": alike[0].number if alike else 0})


def from_the_start(start, script, last_turn):
    fight = Replay.copy_of(start)
    for entry, stored, turn in script:
        fight.reach(turn)
        intent = on_the_same_wound(fight, entry, stored) if isinstance(stored, FirstAid) else stored
        if (
            isinstance(intent, Act)
            and not isinstance(intent, Roll | Move | ChangePosture | WorkDoor)
            and fight.figure(intent.actor).shots_fired
        ):
            raise NotComparableError
        try:
            if isinstance(intent, Roll):
                roll = intent.completed(fight)
                roll.require_possible(fight)
                roll.situation(fight)
                try:
                    roll.pay(fight, fight.turn())
                except RefusedError:
                    raise NotComparableError from None
            # The script has each step of a move under fire, so none is led to again.
            step = intent.completed(fight)
            step.require_possible(fight)
            step.pay(fight, fight.turn())
            step.carry_out(fight, own_dice(entry))
            fight.close()
        except (DieNeededError, BadFaceError):
            raise NotComparableError from None
        except RefusedError:
            if isinstance(intent, by_hand.Place | Move | PlaceGroup):
                raise NotComparableError from None
    fight.reach(last_turn)
    return fight


def correct_one(fight, script, rng):
    """Corrects a random roll and replays the flagged ones. Returns the script with the correction in its place."""
    history = History(fight, fight.entries)
    entry = rng.choice([entry for entry in history.played if entry.story.situation])
    past, situation = history.before(entry), entry.story.situation
    roll = intent_of(entry)
    if situation.kind not in (Kind.CROSSING, Kind.FIRST_AID):
        roll = random_roll(past, rng, past.figure(situation.attacker.key), situation.kind)
    corrections.correct(history, entry, roll, Dice(rng=rng))
    correction = fight.close()
    if any(entry.flagged and entry.stands for entry in fight.entries):
        outcomes = corrections.replay_flagged(History(fight, fight.entries))
        fight.close()
        if any(outcome.undecided for outcome in outcomes):
            raise NotComparableError
    standing = {entry.first_rolled: entry for entry in fight.entries if entry.stands and entry.story.situation}
    changed = []
    for old, intent, turn in script:
        if old.first_rolled == correction.first_rolled:
            changed.append((correction, roll, turn))
        elif not old.story.situation or old.first_rolled in standing:
            changed.append((standing.get(old.first_rolled, old), intent, turn))
        else:
            # Struck out as impossible. It must be impossible from the start too, unless another correction follows.
            changed.append((old, intent, turn))
    return changed


@pytest.mark.parametrize("follows_map", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_correction_and_a_replay_give_the_state_of_a_fight_played_that_way(armed, follows_map):
    fight = armed
    fight.encounter.movement_follows_map = follows_map
    compared = changed = 0
    for seed in range(120):
        rng = random.Random(seed)
        game, script = played(fight, rng, rng.randint(8, 30))
        if not any(entry.story.situation for entry, _, _ in script):
            continue
        with suppress(NotComparableError, RefusedError):
            for _ in range(2):
                before, turn = state_of(game), game.encounter.turn
                script = correct_one(game, script, rng)
                assert state_of(game) == state_of(from_the_start(fight, script, turn)), f"seed {seed}"
                compared += 1
                changed += state_of(game) != before
                if any(entry.struck and entry.first_rolled not in standing(game) for entry, _, _ in script):
                    break
    assert compared > 80
    assert changed > 60


def standing(fight):
    return {entry.first_rolled for entry in fight.entries if entry.stands and entry.story.situation}
