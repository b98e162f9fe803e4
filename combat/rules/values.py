"""Small immutable values. A forecast makes millions, so nothing is checked except where they are read from JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

from pydantic import ConfigDict

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value(cls: type[T]) -> type[T]:
    """A slotted dataclass that only mypy keeps from being altered: `frozen` makes each one five times as slow."""
    cls.__pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[attr-defined]
    return dataclass(slots=True, unsafe_hash=True)(cls)


@cache
def _arguments(cls: Any) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*(each.name for each in fields(cls) if each.init))


def changed(original: T, /, **changes: Any) -> T:
    """As `dataclasses.replace`, at a fifth of the cost."""
    cls: Any = type(original)
    copy: T = cls(*_arguments(cls)(original))
    for name in changes:
        setattr(copy, name, changes[name])
    return copy
