"""What holds after every change, in fights of random intents and tactics."""

import random
from contextlib import suppress

import pytest

from campaign.terms import RefusedError
from combat.engine.board import zones
from combat.engine.edits import maps
from combat.engine.play import assess, play
from combat.engine.state import reserves
from combat.engine.state.fight import Fight
from combat.engine.state.ledger import inverse
from combat.engine.tactics import tactics
from combat.geometry import hexes
from combat.rules.dice import Dice
from tests.engine.players import named, random_intent, random_offer, random_roll, state_of


def check(fight):
    assert zones.owed(fight) == []
    on_foot = [figure.hex for figure in fight.present if figure.hex and not figure.vehicle]
    assert len(on_foot) == len(set(on_foot))
    holders = [figure.holder for figure in fight.present if figure.row.held_by]
    assert len(holders) == len(set(holders))
    for figure in fight.present:
        if figure.vehicle:
            assert figure.hex == figure.vehicle.hex
        if figure.holder:
            assert figure.holder.able
            assert figure.holder.holder is not figure
            assert not (fight.encounter.columns and figure.hex and figure.holder.hex) or (
                hexes.distance(figure.hex, figure.holder.hex) <= 1
            )
        if figure.row.reserve:
            assert figure.row.hidden
            assert fight.up is not figure
        assert sum(action.state == "waiting" for action in figure.actions) <= 1
        assert not (figure.waiting and fight.up is figure)
        assert not figure.zones or figure.able
        assert all(weapon.row.rounds >= 0 for weapon in figure.weapons)


def any_intent(fight, rng):
    if fight.up and rng.random() < 0.3:
        intent = tactics.choose(fight, fight.up).intent
        assert assess(fight, intent).objections == []
        return intent
    if fight.encounter.columns:
        return random_intent(fight, rng)
    return random_offer(fight, rng, fight.up or fight.present[0]) or random_roll(fight, rng, rng.choice(fight.present))


@pytest.mark.parametrize("ground", ["moving", "still", "no map"])
def test_the_fight_stays_sound_and_its_effects_take_it_back_to_the_start(armed, ground):
    armed.encounter.movement_follows_map = ground == "moving"
    reserves.hold_back(armed, [named(armed, "Guard 3")], arrives=2)
    armed.set(named(armed, "Guard 1").row, two_weapons=True)
    if ground == "no map":
        maps.put_away(armed)
    armed.close()
    for seed in range(5):
        rng, fight = random.Random(seed), Fight.copy_of(armed)
        for _ in range(60):
            intent = any_intent(fight, rng)
            with suppress(RefusedError):
                play(fight, intent, Dice(rng=rng))
            check(fight)
        effects = [effect for entry in fight.entries for effect in entry.changes if effect.field != "struck"]
        assert fight.apply(inverse(effects), fight.rows()) == []
        assert state_of(fight) == state_of(armed), f"seed {seed}"
