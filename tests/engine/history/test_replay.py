"""Correcting a roll and replaying what follows gives the fight that would have been played."""

import os
from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.edits import maps
from combat.engine.state.encounter import Fog
from combat.engine.upkeep import reserves
from combat.engine.upkeep.log import close
from tests.engine.board.night import darken
from tests.engine.board.uneven import roughen
from tests.engine.history.law import Game, from_the_start
from tests.engine.players import named, state_of
from tests.engine.sentries.outpost import off_guard
from tests.samples import long_after_first

FIGHTS = int(os.environ.get("KNOCKDOWN_FIGHTS", "24"))


def scene(fight, seed):
    """By turns with and without moves that follow the map, fog, uneven ground, night, a reserve and sentries."""
    fight = fight.copy()
    fight.encounter.movement_follows_map = seed % 2 == 1
    if seed % 7 < 3:
        roughen(fight, seed)
    if seed % 4 == 1:
        darken(fight, seed)
    if seed % 3 == 0:
        maps.set_fog(fight, Fog.SIGHT, sight_m=Decimal(12))
        close(fight)
    if seed % 5 == 0:
        reserves.hold_back(fight, [named(fight, "Guard 3")], arrives=2)
        close(fight)
    if seed % 8 > 4:
        off_guard(fight, seed // 8)
    return fight


def differences(game, rerun):
    corrected, played = state_of(game.fight), state_of(rerun.fight)
    return {name: (corrected[name], played[name]) for name in corrected if corrected[name] != played[name]}


def check_one_correction(game):
    """Returns whether the two fights could be compared."""
    before = game.dice()
    correction = game.correct_any()
    before = {key: faces for key, faces in before.items() if game.rolls().get(key) is not correction}
    lasting = game.replay()
    before = {key: faces for key, faces in before.items() if key in lasting}
    # A die that was thrown is never thrown again, unless a shorter list leaves it with too many faces.
    kept = {key: {name: face for name, face in faces.items() if "victim" not in name} for key, faces in before.items()}
    dice = {key: faces | kept.get(key, {}) for key, faces in game.dice().items()}
    rerun = from_the_start(game, dice)
    assert all(entry.remark for entry in game.flagged)
    # What the GM could not have done from the start, and yet stands, is flagged.
    if any(entry.position[0] in rerun.refused for entry in game.flagged):
        return False
    assert differences(game, rerun) == {}
    game.forget_what_never_happened()
    return True


@pytest.mark.parametrize("quarter", long_after_first(range(4)))
def test_a_correction_and_a_replay_give_the_state_of_a_fight_played_that_way(armed, quarter):
    seeds, compared = range(quarter, FIGHTS, 4), 0
    for seed in seeds:
        print("seed", seed)
        game = Game(scene(armed, seed), seed)
        for _ in range(2 if game.dice() else 0):
            try:
                if not check_one_correction(game):
                    break
            except RefusedError:
                # The random choice of another target or weapon was not a possible one.
                break
            compared += 1
    print(compared, "corrections compared in", len(seeds), "fights")
    assert compared > len(seeds)
