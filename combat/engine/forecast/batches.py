"""What a process of the forecasts' pool is sent, and does. It needs no Django, so it starts quickly."""

import pickle
from functools import lru_cache
from typing import NamedTuple

from campaign.terms import Tactic
from combat.engine.forecast import forecast, reinforcements
from combat.engine.forecast.endings import Tally
from combat.engine.forecast.runs import OPENINGS_KEPT
from combat.engine.state.fight import Fight
from combat.engine.upkeep.log import close


class WhatIf(NamedTuple):
    kind: str
    number: int


def pack(fight: Fight) -> bytes:
    return pickle.dumps(forecast.detached(fight))


@lru_cache(OPENINGS_KEPT)
def opening(packed: bytes, what_if: WhatIf | None, party: Tactic) -> Fight:
    fight = pickle.loads(packed)
    forecast.give_party_tactic(fight, party)
    if what_if:
        reinforcements.set_count(fight, what_if.kind, what_if.number)
        close(fight)
    return forecast.opening(fight)


def play(packed: bytes, what_if: WhatIf | None, party: Tactic, seed: int, runs: range) -> Tally:
    return forecast.play_runs(opening(packed, what_if, party), seed, runs)


def import_engine() -> None:
    """Does nothing, but unpickling it makes a new process import the engine."""
