"""What has been worked out for a fight that no longer changes. It is forgotten with the fight."""

from collections.abc import Callable, Hashable
from threading import Lock, RLock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from combat.engine.fight import Fight

T = TypeVar("T")


class _Memo:
    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}
        # The reply to a write and the streams that it wakes ask at the same moment.
        self.lock = RLock()


_memos: WeakKeyDictionary[Fight, _Memo] = WeakKeyDictionary()
_memos_lock = Lock()


def once_for(fight: Fight, key: Hashable, work_out: Callable[[], T]) -> T:
    """The value must not refer to the fight, or neither would ever be freed."""
    with _memos_lock:
        memo = _memos.setdefault(fight, _Memo())
    with memo.lock:
        if key not in memo.values:
            memo.values[key] = work_out()
        value: T = memo.values[key]
    return value
