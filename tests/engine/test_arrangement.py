"""What a fight remembers between changes is what it would work out afresh."""

import random
from contextlib import suppress

from campaign.terms import RefusedError
from combat.engine.play import play
from combat.engine.tactics import tactics
from combat.rules.dice import Dice
from tests.engine.history.law import any_intent
from tests.engine.history.test_replay import scene


def afresh(fight, key):
    function, arguments = key if isinstance(key, tuple) else (key, ())
    kept = fight.answers, fight.cast_answers, fight.roster_answers
    fight.answers, fight.cast_answers, fight.roster_answers = {}, {}, {}
    answer = function(fight, *arguments)
    fight.answers, fight.cast_answers, fight.roster_answers = kept
    return answer


def test_no_remembered_answer_goes_stale(armed):
    asked = set()
    for seed in range(12):
        fight, rng = scene(armed, seed), random.Random(seed)
        for _ in range(40):
            if fight.up:
                tactics.choose(fight, fight.up)
            with suppress(RefusedError):
                play(fight, any_intent(fight, rng), Dice(rng=rng))
            for key, answer in (fight.answers | fight.cast_answers | fight.roster_answers).items():
                assert answer == afresh(fight, key), (seed, key)
                asked.add((key[0] if isinstance(key, tuple) else key).__name__)
    assert {"out_of_sight", "targets_of", "shaken", "is_engaged", "best_line", "all_covered"} <= asked
