"""Lets short requests overtake a long one.

Python shares the interpreter evenly between threads, and a thread queues for it again after every query. So beside a
request that computes for seconds, a roll would take several times as long.
"""

import gc
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from django.db import connection

# The processor time after which a request counts as long.
_LONG_SECONDS = 0.1
# From then on it works for a slice, and pauses if other threads have been working too.
_SLICE_SECONDS = 0.002
_PAUSE_SECONDS = 0.006
# A full garbage collection stops every thread for as long as it takes to visit all that a long request has built.
# So while one runs, they are this many times rarer.
_RARER = 20
_USUAL_THRESHOLD = gc.get_threshold()[2]


class _Slice(threading.local):
    """In processor time: when this thread's slice ends, and how much the other threads had used when it began."""

    ends = inf
    others = 0.0


_slice = _Slice()
_long_threads: set[int] = set()
_lock = threading.Lock()


def _count_as_long(is_long: bool) -> None:
    with _lock:
        (_long_threads.add if is_long else _long_threads.discard)(threading.get_ident())
        gc.set_threshold(*gc.get_threshold()[:2], _USUAL_THRESHOLD * (_RARER if _long_threads else 1))


def _begin_slice(seconds: float) -> None:
    own = time.thread_time()
    _slice.ends, _slice.others = own + seconds, time.process_time() - own


@contextmanager
def overtakable() -> Iterator[None]:
    """Wraps a request. Outside one, `give_way` does nothing."""
    _begin_slice(_LONG_SECONDS)
    try:
        yield
    finally:
        _slice.ends = inf
        if threading.get_ident() in _long_threads:
            _count_as_long(False)


def give_way() -> None:
    """Call it in a loop that may run for long. It never pauses in a transaction, whose lock others may need."""
    own = time.thread_time()
    if own < _slice.ends:
        return
    _count_as_long(True)
    others_worked = time.process_time() - own - _slice.others > _SLICE_SECONDS / 10
    if others_worked and not connection.in_atomic_block:
        time.sleep(_PAUSE_SECONDS)
    _begin_slice(_SLICE_SECONDS)
