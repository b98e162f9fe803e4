"""A run that recalls what earlier runs worked out is played as if it were the only one."""

import random
from collections import Counter

import pytest

from combat.engine.forecast import forecast, runs
from combat.rules.dice import D10, Seeded
from tests.engine.players import unlogged_copy
from tests.engine.recorded import battle, state
from tests.engine.tactics.test_tactics_properties import GROUNDS, stirred
from tests.samples import long_after_first


def require_same_as_alone(start, count):
    together = runs.Runs(start)
    for run in range(count):
        recalling, alone = together.begin(run), unlogged_copy(start)
        assert forecast.play_out(recalling, 1, run) == forecast.play_out(alone, 1, run), run
        assert state(recalling) == state(alone), run


@pytest.mark.parametrize("seed", long_after_first([3, 1, 2, 7, 15]))
def test_with_vehicles_reserves_and_rough_ground(armed, seed):
    require_same_as_alone(battle(armed, seed), 12)


@pytest.mark.parametrize("ground", long_after_first(GROUNDS))
def test_with_every_tactic(fight, ground):
    require_same_as_alone(forecast.opening(stirred(fight, random.Random(1), ground)), 12)


def test_a_run_begins_with_the_answers_of_the_last_until_too_many_are_kept(armed, monkeypatch):
    together = runs.Runs(battle(armed, 1))
    forecast.play_out(together.begin(0), 1, 0)
    assert together.begin(1).roster_answers
    monkeypatch.setattr(runs, "_MOST_RECALLED", 0)
    assert not together.begin(2).roster_answers


def test_seeded_dice_are_fair_and_do_not_follow_from_each_other():
    rollers = (Seeded(f"1 {run} {roll}") for run in range(200) for roll in range(100))
    pairs = Counter((dice.choice(D10), dice.choice(D10)) for dice in rollers)
    # Chi-squared with 99 degrees of freedom passes 149 once in a thousand times.
    assert len(pairs) == 100
    assert sum((count - 200) ** 2 / 200 for count in pairs.values()) < 149
