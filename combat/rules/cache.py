"""The one cache. It is bounded by the size of what it holds, since one value can weigh a thousand times another."""

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from functools import wraps
from threading import Lock
from types import FunctionType, ModuleType
from typing import Generic, ParamSpec, TypeVar

MEGABYTE = 2**20

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

# These live as long as the program, whoever refers to them.
_PERMANENT = (type, Enum, FunctionType, ModuleType)
# What the cache spends on holding one value.
_SLOT_BYTES = 200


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


@dataclass(slots=True)
class _Slot(Generic[Value]):
    value: Value
    weight: int
    used: bool = False


class Cache(Generic[Value]):
    """Drops the oldest value, but gives one that has been used a second chance. So a hit is one look-up and no lock.

    `weigh` must allow for the key too. Without it, key and value are measured, which suits small ones.
    The newest value stays whatever it weighs: it is in use anyway.
    """

    def __init__(self, limit: int, weigh: Callable[[Value], int] | None = None) -> None:
        self.limit = limit
        self.weight = 0
        self._weigh = weigh
        self._held: OrderedDict[Hashable, _Slot[Value]] = OrderedDict()
        self._lock = Lock()

    def find(self, key: Hashable) -> Value | None:
        slot = self._held.get(key)
        if slot is None:
            return None
        slot.used = True
        return slot.value

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        slot = self._held.get(key)
        if slot is None:
            return self.put(key, make())
        slot.used = True
        return slot.value

    def put(self, key: Hashable, value: Value) -> Value:
        weight = self._weigh(value) if self._weigh else size_of((key, value)) + _SLOT_BYTES
        with self._lock:
            if replaced := self._held.pop(key, None):
                self.weight -= replaced.weight
            while self._held and self.weight + weight > self.limit:
                self._pass_over_oldest()
            self._held[key] = _Slot(value, weight)
            self.weight += weight
        return value

    def _pass_over_oldest(self) -> None:
        key, slot = self._held.popitem(last=False)
        if slot.used:
            slot.used = False
            self._held[key] = slot
        else:
            self.weight -= slot.weight


def cached(limit: int) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keeps a pure function's results by its arguments, within `limit` bytes. No argument may be raw input."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        cache: Cache[Value] = Cache(limit)

        @wraps(function)
        def look_up(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
            key = (args, *kwargs.items())
            found = cache.find(key)
            return cache.put(key, function(*args, **kwargs)) if found is None else found

        return look_up

    return decorate
