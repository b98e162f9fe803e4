"""The one cache. It is bounded by the size of what it holds, since one value can weigh a thousand times another."""

import gc
import sys
from collections.abc import Callable, Hashable
from enum import Enum
from functools import wraps
from operator import itemgetter
from threading import RLock
from types import FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

from cachetools import LRUCache

MEGABYTE = 2**20

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

# These live as long as the program, whoever refers to them.
_PERMANENT = (type, Enum, FunctionType, ModuleType)
# What the cache spends on holding one value.
_SLOT_BYTES = 350


def size_of(value: object) -> int:
    """The bytes of a value and of everything that it refers to."""
    total, level = 0, [value]
    counted: set[int] = set()
    while level:
        fresh = {id(part): part for part in level if id(part) not in counted and not isinstance(part, _PERMANENT)}
        counted.update(fresh)
        total += sum(map(sys.getsizeof, fresh.values()))
        level = gc.get_referents(*fresh.values())
    return total


def allowance(limit: int) -> LRUCache[Hashable, tuple[Any, int]]:
    """Room for `limit` bytes. It holds each value with its weight."""
    return LRUCache(limit, getsizeof=itemgetter(1))


_SHARED = allowance(64 * MEGABYTE)
# cachetools is not thread-safe, even for reading.
_lock = RLock()


class Cache(Generic[Value]):
    """Values of one kind. All kinds share one allowance by default, which drops the least recently used first.

    `weigh` must allow for the key too. Without it, key and value are measured, which suits small ones.
    """

    def __init__(
        self, weigh: Callable[[Value], int] | None = None, within: LRUCache[Hashable, tuple[Any, int]] = _SHARED
    ) -> None:
        self._weigh, self._held = weigh, within
        # Keeps its keys apart from those of other kinds.
        self._kind = object()

    def find(self, key: Hashable) -> Value | None:
        try:
            with _lock:
                value: Value = self._held[self._kind, key][0]
        except KeyError:
            return None
        return value

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        found = self.find(key)
        return self.put(key, make()) if found is None else found

    def put(self, key: Hashable, value: Value) -> Value:
        weight = self._weigh(value) if self._weigh else size_of((key, value)) + _SLOT_BYTES
        with _lock:
            # The newest value stays whatever it weighs: it is in use anyway.
            self._held[self._kind, key] = value, min(weight, int(self._held.maxsize))
        return value


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Keeps a pure function's results by its arguments. No argument may be raw input."""
    cache: Cache[Value] = Cache()

    @wraps(function)
    def look_up(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        return cache.get((args, *kwargs.items()), lambda: function(*args, **kwargs))

    return look_up
