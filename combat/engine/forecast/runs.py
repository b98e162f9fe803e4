"""Sets up each run of a forecast, with what the runs before it worked out."""

from functools import lru_cache

from combat.engine.state.answers import Recall
from combat.engine.state.fight import Fight
from combat.engine.upkeep.log import close
from combat.engine.upkeep.turning import turning

# Arrangements times figures. It comes to about 30 MB.
_MOST_RECALLED = 150_000
# A pool's process is sent small batches of a forecast and its what-ifs in turn.
OPENINGS_KEPT = 8


def _with_other_toss(start: Fight) -> Fight:
    other = start.copy()
    other.keeps_log = False
    other.set(other.encounter, toss=1)
    if not other.encounter.exploring:
        with turning(other) as turn:
            turn.start_count()
    close(other)
    return other


def toss_for(run: int) -> int:
    """From the start, each side leads at a tie in half of the runs."""
    return run % 2


class Runs:
    """A run is played with the same `Figure` objects as the last, because the answers that it recalls name them."""

    def __init__(self, start: Fight) -> None:
        self._by_toss = start, _with_other_toss(start) if start.toss_is_open else start
        self._recall, self._last = Recall(), start.copy()

    def begin(self, run: int) -> Fight:
        """The fight that this gave before must not be used again."""
        if len(self._recall) * len(self._last.figures) > _MOST_RECALLED:
            self._recall = Recall()
        fight = self._last = Fight.copy_of(self._by_toss[toss_for(run)], reusing=self._last)
        fight.keeps_log = False
        fight.draw_on(self._recall)
        return fight


runs_from = lru_cache(OPENINGS_KEPT)(Runs)
