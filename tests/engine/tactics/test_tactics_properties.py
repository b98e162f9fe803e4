"""What holds for every choice of a figure who plays himself, in fights that random play has stirred up."""

import random
from contextlib import suppress
from decimal import Decimal
from itertools import chain

import pytest

from campaign.locations import Location
from campaign.terms import Boldness, RefusedError, Tactic, WoundLevel
from combat.engine.board import sightings
from combat.engine.board.ground import Ground
from combat.engine.edits import figure_edits, maps
from combat.engine.history.history import History
from combat.engine.play import assess, play
from combat.engine.state.belongings import Wound
from combat.engine.tactics import autoplay, tactics
from combat.engine.upkeep import batch
from combat.engine.upkeep.log import close
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Posture
from tests.engine.board.night import darken
from tests.engine.board.uneven import roughen
from tests.engine.players import random_intent, random_roll, state_of
from tests.samples import long_after_first

MOVING = ["moving", "uneven", "night"]
GROUNDS = [*MOVING, "still", "no map"]
# Getting ready, standing up, a move and a door for each door, and every shot.
MOST_INTENTS_IN_AN_ACTION = 12


def stirred(start, rng, ground, among=tuple(Tactic)):
    fight = start.copy()
    fight.encounter.movement_follows_map = ground in MOVING
    if ground == "uneven":
        roughen(fight, rng.random())
    if ground == "night":
        darken(fight, rng.random())
    if ground == "no map":
        maps.put_away(fight)
        fight.set(fight.encounter, range_m=Decimal(rng.choice([2, 20, 70, 900])))
        close(fight)
    for figure in fight.present:
        fight.set(figure, tactic=rng.choice(among), boldness=rng.choice(list(Boldness)))
        for weapon in figure.sheet.weapons:
            fight.set(weapon, **rng.choice([{}, {}, {}, {"rounds": 1}, {"jammed": True}, {"dam": 99}]))
        if rng.random() < 0.15:
            figure_edits.set_hidden(fight, figure, True)
    fight.say("The GM prepares.")
    close(fight)
    return fight


def choices(start, ground, seeds, steps, among=tuple(Tactic)):
    """Each fight and the choice in it, which is then played. Now and then the GM does something of his own."""
    for seed in range(seeds):
        rng = random.Random(seed)
        fight = stirred(start, rng, ground, among)
        for _ in range(steps):
            if rng.random() < 0.15:
                with suppress(RefusedError):
                    meddling = random_intent if fight.encounter.columns else random_roll
                    play(fight, meddling(fight, rng), Dice(rng=rng))
            if fight.up is None or tactics.is_decided(fight):
                break
            choice = tactics.choose(fight, fight.up)
            yield fight, choice, rng
            play(fight, choice.intent, Dice(rng=rng))


@pytest.mark.parametrize("ground", long_after_first(GROUNDS))
def test_a_choice_meets_no_objection_and_changes_nothing(fight, ground):
    kinds = set()
    # Skirmishers seldom let a fight come to blows, so some fights have none.
    mixed, brawls = choices(fight, ground, seeds=10, steps=40), choices(fight, ground, 4, 40, (Tactic.CHARGE,))
    for game, choice, _ in chain(mixed, brawls):
        assert game.effects == []
        assert assess(game, choice.intent).objections == []
        assert choice.reason
        assert not choice.intent.overrule
        kinds.add(choice.intent.kind)
    assert {"fire", "reload", "unjam", "get_up", "pass", "melee"} <= kinds
    assert ("move" in kinds) == (ground in MOVING)


@pytest.mark.parametrize("ground", long_after_first(GROUNDS))
def test_every_action_ends(fight, ground):
    for seed in range(12):
        rng = random.Random(seed)
        game = stirred(fight, rng, ground)
        while game.up and game.encounter.turn < 4:
            action = game.encounter.turn, game.encounter.up
            for _ in range(MOST_INTENTS_IN_AN_ACTION):
                assert play(game, tactics.choose(game, game.up).intent, Dice(rng=rng))
                if action != (game.encounter.turn, game.encounter.up):
                    break
            assert action != (game.encounter.turn, game.encounter.up), f"seed {seed}"


def with_other_secrets(fight, rng):
    """The same fight, but for what the figure who is up cannot know. Also returns how many were moved."""
    twin, moved = fight.copy(), 0
    actor = twin.up
    unseen = sightings.unseen_by(twin, actor)
    for other in twin.present:
        if other.side == actor.side or other.inanimate:
            continue
        if not other.sheet.fallen:
            scores = {name: rng.randint(1, 20) for name in ("strength", "dexterity", "coolness")}
            twin.set(other.sheet, **scores, skills={"Melee": rng.randint(0, 9)}, life=99, consciousness=98)
            twin.add_wound(other, Wound(Location.HAND, WoundLevel.LIGHT, shock=rng.randint(0, 80)))
        for weapon in other.sheet.weapons if other.weapon else ():
            twin.set(weapon, rounds=max(weapon.rounds, rng.randint(0, 1) * weapon.rounds * 2))
        twin.set(other, boldness=rng.choice(list(Boldness)), searched=hexsets.to_text(rng.getrandbits(2000)))
        if other.number in unseen:
            was = {"posture": other.posture, "weapon": other.weapon}
            twin.set(other, posture=rng.choice(list(Posture)), weapon=0)
            if other.number not in sightings.unseen_by(twin, actor):
                twin.set(other, **was)
        if other.number in unseen and other.hex and twin.encounter.columns:
            was, place = other.hex, Hex(rng.randrange(twin.encounter.columns), rng.randrange(twin.encounter.rows))
            if not Ground(twin).obstacle(place):
                twin.set(other, hex=place)
            if other.number not in sightings.unseen_by(twin, actor):
                twin.set(other, hex=was)
            moved += other.hex != was
    return twin, moved


@pytest.mark.parametrize("ground", long_after_first(GROUNDS))
@pytest.mark.parametrize("among", [tuple(Tactic), (Tactic.SKIRMISH,)], ids=["any", "skirmish"])
def test_what_he_cannot_know_does_not_change_his_choice(fight, ground, among):
    moved = 0
    for game, choice, rng in choices(fight, ground, seeds=8, steps=30, among=among):
        twin, count = with_other_secrets(game, rng)
        assert tactics.choose(twin, twin.up) == choice
        moved += count
    assert moved > 25 or ground == "no map"


@pytest.mark.parametrize("ground", long_after_first(GROUNDS))
def test_a_press_ends_and_its_entries_replay_to_the_same_fight(fight, ground):
    for seed in range(5):
        rng = random.Random(seed)
        game = stirred(fight, rng, ground)
        for figure in game.present:
            game.set(figure.sheet, kind="npc", owner_id=None)
            game.set(figure, tactic=rng.choice(["hold", "advance", "charge", "skirmish"]))
        game.effects, game.entries = [], []
        played = autoplay.play_npcs(game, rng)
        assert game.entries[:-1] == played
        assert batch.gathered_by(game.entries[-1].effects) == [entry.number for entry in played]
        assert state_of(History(game, game.entries).before(game.entries[-1])) == state_of(game), f"seed {seed}"
