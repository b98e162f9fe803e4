"""Values that follow from rows, and that a cached fight or a simulation works out only once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Deriving:
    """It remembers only if told to, since whoever tells it must see every change, and call `forget`."""

    _remembered: list[str] | None = None

    def remember(self) -> None:
        self._remembered = []

    def forget(self) -> None:
        while self._remembered:
            del self.__dict__[self._remembered.pop()]


class derived(Generic[Value]):
    """A property that may be remembered, so what it returns must never be altered."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        self._work_out, self._name = work_out, work_out.__name__
        self.__doc__ = work_out.__doc__

    def __get__(self, owner: Deriving, kind: type | None = None) -> Value:
        value = self._work_out(owner)
        if owner._remembered is not None:
            # From now on Python finds it there, and calls nothing.
            owner.__dict__[self._name] = value
            owner._remembered.append(self._name)
        return value
