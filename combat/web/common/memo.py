"""Memoises values derived from a cached, unchanging fight. They are freed with the fight."""

from collections.abc import Callable, Hashable
from sys import getsizeof
from threading import Lock, RLock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from campaign.cache import MEGABYTE, Cache, allowance
from combat.engine.state.fight import Fight

T = TypeVar("T")


def _weight(value: object) -> int:
    """Estimates a value's bytes. Page parts are measured; anything else is a few facts about each figure or entry."""
    if isinstance(value, dict):
        return sum(max(getsizeof(part), 500) for part in value.values())
    return max(getsizeof(value), 50_000)


class _Memo:
    def __init__(self) -> None:
        self.values: Cache[Any] = Cache(_weight, within=allowance(4 * MEGABYTE))
        # A write's reply and the streams that it wakes ask at the same time, and should share the work.
        self.lock = RLock()


_memos: WeakKeyDictionary[Fight, _Memo] = WeakKeyDictionary()
_memos_lock = Lock()


def once_for(fight: Fight, key: Hashable, compute: Callable[[], T]) -> T:
    """The value must not refer to the fight, or neither would ever be freed."""
    with _memos_lock:
        if fight not in _memos:
            _memos[fight] = _Memo()
        memo = _memos[fight]
    with memo.lock:
        value: T = memo.values.get(key, compute)
    return value
