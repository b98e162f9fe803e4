"""A cache that is bounded by the size of what it holds, since one map can weigh a thousand times another."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

MEGABYTE = 2**20

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Drops what was used longest ago. The newest value stays whatever it weighs: it is in use anyway."""

    def __init__(self, limit: int, weigh: Callable[[Value], int]) -> None:
        self.limit = limit
        self.weight = 0
        self._weigh = weigh
        self._held: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key)
                return self._held[key]
        value = make()
        with self._lock:
            if key not in self._held:
                self._held[key] = value
                self.weight += self._weigh(value)
            while self.weight > self.limit and len(self._held) > 1:
                _, dropped = self._held.popitem(last=False)
                self.weight -= self._weigh(dropped)
        return value
