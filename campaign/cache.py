"""An in-process LRU cache. It is bounded by bytes, since one value can be a thousand times the size of another."""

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

# These live as long as the process, so they do not count toward a value's size.
_PERMANENT = (type, Enum, FunctionType, ModuleType)
# The cache's own overhead for each entry.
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
    """An LRU store of at most `limit` bytes, which holds (value, size) pairs."""
    return LRUCache(limit, getsizeof=itemgetter(1))


_SHARED = allowance(56 * MEGABYTE)
# cachetools is not thread-safe, even for reading.
_lock = RLock()


class Cache(Generic[Value]):
    """A namespace in an LRU store, by default the one that the whole process shares.

    `weigh` estimates an entry's bytes, including its key. Without it each entry is measured, which suits small values.
    """

    def __init__(
        self, weigh: Callable[[Value], int] | None = None, within: LRUCache[Hashable, tuple[Any, int]] = _SHARED
    ) -> None:
        self._weigh, self._store = weigh, within
        # A key prefix that no other cache in the store has.
        self._namespace = object()

    def find(self, key: Hashable) -> Value | None:
        try:
            with _lock:
                value: Value = self._store[self._namespace, key][0]
        except KeyError:
            return None
        return value

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        found = self.find(key)
        return self.put(key, make()) if found is None else found

    def put(self, key: Hashable, value: Value) -> Value:
        weight = self._weigh(value) if self._weigh else size_of((key, value)) + _SLOT_BYTES
        with _lock:
            # cachetools refuses a value larger than the whole store. Keep it anyway, since it is in use.
            self._store[self._namespace, key] = value, min(weight, int(self._store.maxsize))
        return value


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Memoises a pure function. Arguments become cache keys, so never pass unvalidated input."""
    cache: Cache[Value] = Cache()

    @wraps(function)
    def look_up(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        return cache.get((args, *kwargs.items()), lambda: function(*args, **kwargs))

    return look_up
