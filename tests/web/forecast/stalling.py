"""Runs in the pool, which has no Django."""

import time

from combat.engine.forecast import batches, forecast


def never_finish_a_crowd(packed, what_if, party, seed, runs):
    if len(forecast.contenders(batches.opening(packed, what_if, party))) > 25:
        time.sleep(3600)
    return batches.play(packed, what_if, party, seed, runs)
