"""Small immutable values. A forecast makes millions, so nothing is checked except where they are read from JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, TypeVar, dataclass_transform

from pydantic import ConfigDict

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value(cls: type[T]) -> type[T]:
    """A slotted dataclass that only mypy keeps from being altered: `frozen` makes each one five times as slow."""
    cls.__pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[attr-defined]
    return dataclass(slots=True, unsafe_hash=True)(cls)


@cache
def _copier(cls: Any) -> Callable[[Any], Any]:
    """Compiled from the fields, as `dataclasses` does for `__init__`, since a loop over them is four times as slow."""
    copying = "".join(f"    copy.{each.name} = original.{each.name}\n" for each in fields(cls))
    scope: dict[str, Any] = {"new": object.__new__, "cls": cls}
    exec(f"def copier(original):\n    copy = new(cls)\n{copying}    return copy", scope)
    copier: Callable[[Any], Any] = scope["copier"]
    return copier


def changed(original: T, /, **changes: Any) -> T:
    """As `dataclasses.replace`, at a tenth of the cost. It does not run `__post_init__` again."""
    cls: Any = type(original)
    copy: T = _copier(cls)(original)
    for name in changes:
        setattr(copy, name, changes[name])
    return copy
