"""What holds after every change, in fights of random intents and tactics."""

import random
from contextlib import suppress

import pytest

from campaign.terms import RefusedError
from combat.engine.board import watching, zones
from combat.engine.board.ground import Ground
from combat.engine.edits import maps
from combat.engine.play import assess, play
from combat.engine.state.ledger import inverse
from combat.engine.tactics import tactics
from combat.engine.upkeep import reserves
from combat.engine.upkeep.log import close
from combat.geometry import hexes
from combat.rules.dice import Dice
from tests.engine.board.night import darken
from tests.engine.board.uneven import roughen
from tests.engine.players import named, random_intent, random_offer, random_roll, state_of
from tests.engine.sentries.outpost import off_guard
from tests.samples import long_after_first


def check(fight):
    assert zones.owed(fight) == []
    if fight.encounter.exploring:
        assert watching.may_explore(fight)
        assert (fight.up, fight.encounter.count, fight.turn().actions) == (None, None, [])
    on_foot = [figure.hex for figure in fight.present if figure.hex and not figure.riding_in]
    assert len(on_foot) == len(set(on_foot))
    assert not fight.encounter.columns or all(map(Ground(fight).has_footing, on_foot))
    holders = [figure.holder for figure in fight.present if figure.held_by]
    assert len(holders) == len(set(holders))
    for figure in fight.present:
        if figure.riding_in:
            assert figure.hex == figure.riding_in.hex
        if figure.holder:
            assert figure.holder.able
            assert figure.holder.holder is not figure
            assert not (fight.encounter.columns and figure.hex and figure.holder.hex) or (
                hexes.distance(figure.hex, figure.holder.hex) <= 1
            )
        if figure.reserve:
            assert figure.hidden
            assert fight.up is not figure
        assert sum(action.state == "waiting" for action in figure.actions) <= 1
        assert not (figure.waiting and fight.up is figure)
        assert not figure.zones or figure.able
        assert not (figure.unaware and (figure.actions or figure.zones))
        assert all(weapon.rounds >= 0 for weapon in figure.weapons)


def any_intent(fight, rng):
    if fight.up and rng.random() < 0.3:
        intent = tactics.choose(fight, fight.up).intent
        assert assess(fight, intent).objections == []
        return intent
    if fight.encounter.columns:
        return random_intent(fight, rng)
    return random_offer(fight, rng, fight.up or fight.present[0]) or random_roll(fight, rng, rng.choice(fight.present))


def check_undoes_to(fight, start, seed):
    effects = [effect for entry in fight.entries for effect in entry.effects if effect.field != "struck"]
    assert fight.apply(inverse(effects), fight.entities()) == []
    assert state_of(fight) == state_of(start), f"seed {seed}"


@pytest.mark.parametrize("ground", long_after_first(["moving", "uneven", "night", "still", "no map", "sentries"]))
def test_the_fight_stays_sound_and_its_effects_take_it_back_to_the_start(armed, ground):
    armed.encounter.movement_follows_map = ground in ("moving", "uneven", "night", "sentries")
    if ground in ("uneven", "night"):
        (roughen if ground == "uneven" else darken)(armed, 1)
        armed.entries.clear()
    reserves.hold_back(armed, [named(armed, "Guard 3")], arrives=2)
    armed.set(named(armed, "Guard 1"), two_weapons=True)
    if ground == "no map":
        maps.put_away(armed)
    close(armed)
    if ground == "sentries":
        off_guard(armed, 0)
    for seed in range(5):
        rng, fight = random.Random(seed), armed.copy()
        for _ in range(60):
            intent = any_intent(fight, rng)
            with suppress(RefusedError):
                play(fight, intent, Dice(rng=rng))
            check(fight)
        check_undoes_to(fight, armed, seed)
