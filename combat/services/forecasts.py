"""Plays a forecast's runs in a process pool, in batches.

The server stores no forecast. The page holds the totals so far and asks for more, so any worker can answer, and the
work ends soon after the page stops asking.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from django.conf import settings

from campaign.cache import Cache
from campaign.terms import Tactic
from combat.engine.forecast import balance, batches, forecast, reinforcements
from combat.engine.forecast.batches import WhatIf
from combat.engine.forecast.endings import Tally
from combat.engine.state.fight import Fight
from combat.services.pool import MOST_PROCESSES, Pool, cores

SEED = 1
RUNS = 1000
WHAT_IF_RUNS = 300
# Enough to tell a search which way to go.
SCOUTING_RUNS = 40
PARTY_TACTICS = (Tactic.SKIRMISH, Tactic.ADVANCE, Tactic.CHARGE, Tactic.HOLD)
MOST_RUNS = 100_000

_MOST_SERVER_PROCESSES = 4
# Batches queued per process for one page: more than a process can play before the page asks again.
_BATCHES_AHEAD = 10
# The limit for all pages together.
_MOST_BATCHES = 200
# From this many contenders on, a single run can take far longer than a batch should.
_CROWD = 15
# An open page asks twice a second. After the first of these silences its batches give way to other pages', and after
# the second they are dropped.
_ABANDONED_SECONDS = 3
_UNWATCHED_SECONDS = 20
_IDLE_SECONDS = 600


@dataclass
class Trial:
    """One version of the fight, with the tally of its first runs."""

    # None for the fight as it stands.
    what_if: WhatIf | None
    tally: Tally
    # For those of the party who are played by hand.
    party: Tactic = Tactic.SKIRMISH
    is_scouting: bool = False

    @property
    def wanted(self) -> int:
        if self.is_scouting:
            return SCOUTING_RUNS
        return WHAT_IF_RUNS if self.what_if else RUNS

    @property
    def done(self) -> bool:
        return self.tally.runs >= self.wanted


@dataclass
class Search:
    """Balance for me: the counts of one kind of enemy that have been tried, in the order of trying."""

    kind: str
    # The party's chance of winning that the GM wants.
    percent: int
    trials: list[Trial]

    @classmethod
    def begin(cls, fight: Fight, kind: str, percent: int, party: Tactic) -> "Search":
        present = WhatIf(kind, len(reinforcements.kinds(fight)[kind]))
        return cls(kind, percent, [Trial(present, Tally(), party, is_scouting=True)])

    @property
    def by_count(self) -> dict[int, Trial]:
        return {trial.what_if.number: trial for trial in self.trials if trial.what_if}

    @property
    def done(self) -> bool:
        return all(trial.done for trial in self.trials)

    def _state(self, fight: Fight) -> tuple[dict[int, Fraction], Fraction, range]:
        side = forecast.camps(fight)[0]
        chances = {count: Fraction(one.tally.wins(side), one.tally.runs) for count, one in self.by_count.items()}
        return chances, Fraction(self.percent, 100), balance.counts_allowed(fight, self.kind)

    def go_on(self, fight: Fight) -> None:
        """Decides only when every trial is complete, so that the answer never depends on the server's speed."""
        for count in balance.candidates(*self._state(fight)) if self.done else ():
            if count in self.by_count:
                self.by_count[count].is_scouting = False
            else:
                self.trials.append(Trial(WhatIf(self.kind, count), Tally(), self.trials[0].party, is_scouting=True))

    def answer(self, fight: Fight) -> int | None:
        return balance.nearest(*self._state(fight)) if self.done else None


def _size(fight: Fight, what_if: WhatIf | None) -> int:
    """How many figures a run has."""
    more = what_if.number - len(reinforcements.kinds(fight).get(what_if.kind, ())) if what_if else 0
    return len(forecast.contenders(fight)) + more


def _batches(fight: Fight, first: int, last: int, what_if: WhatIf | None = None) -> Iterator[range]:
    """Splits the runs into batches of about a tenth of a second's work, and at least one run."""
    size = max(1, 200 // max(3, _size(fight, what_if)) ** 2)
    for start in range(first, last, size):
        yield range(start, min(start + size, last))


def whole(fight: Fight, runs: int, seed: int, processes: int, party: Tactic = Tactic.SKIRMISH) -> Tally:
    """Plays every run in a pool of its own, and waits for the result. For the command line."""
    forecast.require_contest(fight)
    packed, tally, waiting = batches.pack(fight), Tally(), _batches(fight, 0, runs)
    with closing(Pool(min(processes, MOST_PROCESSES))) as own:
        submit = partial(own.submit, batches.play, packed, None, party, seed)
        queue = [submit(batch) for batch in islice(waiting, own.size * _BATCHES_AHEAD)]
        while queue:
            tally.add(queue.pop(0).result())
            if batch := next(waiting, None):
                queue.append(submit(batch))
    return tally


class _Batch(NamedTuple):
    campaign: int
    encounter: int
    stamp: str
    what_if: WhatIf | None
    party: Tactic
    runs: range

    @classmethod
    def of(cls, fight: Fight, trial: Trial, runs: range) -> "_Batch":
        return cls(fight.campaign.id, fight.encounter.number, fight.campaign.stamp, trial.what_if, trial.party, runs)


class _Queue:
    """The batches that pages have asked for. They are dropped when nobody has asked for a while."""

    def __init__(self, long_runs: bool) -> None:
        # One core is left to the server.
        self.pool = Pool(max(1, min(_MOST_SERVER_PROCESSES, (cores() - 1) // settings.WORKERS)))
        self._long_runs = long_runs
        self._lock = threading.Lock()
        self._played: dict[_Batch, Future[Tally]] = {}
        self._asked_at: dict[_Batch, float] = {}
        self._packed: Cache[bytes] = Cache()
        self._timer: threading.Timer | None = None

    def _drop(self, batch: _Batch) -> None:
        self._played.pop(batch).cancel()
        del self._asked_at[batch]

    def _is_unwanted(self, batch: _Batch, fight: Fight) -> bool:
        if batch.campaign == fight.campaign.id and batch.stamp != fight.campaign.stamp:
            return True
        is_own = (batch.campaign, batch.encounter) == (fight.campaign.id, fight.encounter.number)
        patience = _UNWATCHED_SECONDS if is_own or self._played[batch].done() else _ABANDONED_SECONDS
        return time.monotonic() - self._asked_at[batch] > patience

    def _drop_unwanted(self, fight: Fight) -> None:
        unwanted = [batch for batch in self._played if self._is_unwanted(batch, fight)]
        # Only closing the pool stops a run. Pages that are still open will ask for their batches again.
        must_stop = self._long_runs and any(self._played[batch].running() for batch in unwanted)
        for batch, future in list(self._played.items()):
            if batch in unwanted or (must_stop and not future.done()):
                self._drop(batch)
        if must_stop:
            self.pool.close()

    def _collect(self, fight: Fight, trial: Trial) -> None:
        """Adds finished batches strictly in order, so that the totals are always those of the first N runs."""
        for runs in _batches(fight, trial.tally.runs, trial.wanted, trial.what_if):
            batch = _Batch.of(fight, trial, runs)
            future = self._played.get(batch)
            if future is None or not future.done():
                return
            self._drop(batch)
            if future.cancelled() or isinstance(future.exception(), BrokenExecutor):
                return
            trial.tally.add(future.result())

    def _submit_more(self, fight: Fight, trials: Sequence[Trial]) -> None:
        ahead, due = self.pool.size * _BATCHES_AHEAD, []
        for trial in trials:
            for runs in islice(_batches(fight, trial.tally.runs, trial.wanted, trial.what_if), ahead):
                due.append((runs.start / trial.wanted, _Batch.of(fight, trial, runs)))
        due.sort(key=lambda pair: pair[0])
        packed = self._packed.get(
            (fight.campaign.id, fight.encounter.number, fight.campaign.stamp), lambda: batches.pack(fight)
        )
        for _, batch in due[:ahead]:
            if batch not in self._played and len(self._played) < _MOST_BATCHES:
                self._played[batch] = self.pool.submit(
                    batches.play, packed, batch.what_if, batch.party, SEED, batch.runs
                )
            if batch in self._played:
                self._asked_at[batch] = time.monotonic()

    def _rest_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, self._rest, [seconds])
        self._timer.daemon = True
        self._timer.start()

    def _rest(self, unwatched_seconds: float) -> None:
        """Drops all batches. Closes the pool if it is busy, which is the only way to stop a long run, or long idle."""
        with self._lock:
            if threading.current_thread() is not self._timer:
                return
            for batch in list(self._played):
                self._drop(batch)
            if self.pool.busy or unwatched_seconds == _IDLE_SECONDS:
                self.pool.close()
            else:
                self._rest_after(_IDLE_SECONDS)

    def advance(self, fight: Fight, trials: Sequence[Trial]) -> None:
        """Adds the finished runs to each trial's totals, and queues more. Never blocks."""
        with self._lock:
            for trial in trials:
                self._collect(fight, trial)
            self._drop_unwanted(fight)
            self._submit_more(fight, trials)
            self._rest_after(_UNWATCHED_SECONDS)

    def warm_up(self) -> None:
        """A process takes about a second to start, which is better spent before the GM asks."""
        with self._lock:
            if not self.pool.is_open:
                self.pool.submit(batches.import_engine)
                self._rest_after(_IDLE_SECONDS)


_usual, _crowds = _Queue(long_runs=False), _Queue(long_runs=True)


def queue_for(fight: Fight, what_if: WhatIf | None = None) -> _Queue:
    """Large fights have a pool of their own, so that a small fight never waits behind one of their runs."""
    return _crowds if _size(fight, what_if) >= _CROWD else _usual


def advance_search(fight: Fight, search: Search) -> None:
    """As `_Queue.advance`. A count that makes a crowd is played in the crowds' pool."""
    unfinished = [trial for trial in search.trials if not trial.done]
    if unfinished:
        queue_for(fight, max(trial.what_if for trial in unfinished if trial.what_if)).advance(fight, unfinished)
    search.go_on(fight)


def close_pools() -> None:
    for queue in (_usual, _crowds):
        queue.pool.close()
