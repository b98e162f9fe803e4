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
def _copier(cls: Any, *replaced: str) -> Callable[..., Any]:
    """Compiled from the fields, as `dataclasses` does for `__init__`, since a loop over them is four times as slow."""
    sources = {each.name: f"original.{each.name}" for each in fields(cls)}
    if unknown := set(replaced) - sources.keys():
        raise AttributeError(f"{cls.__name__} has no {unknown}")
    sources |= {name: f"changes[{name!r}]" for name in replaced}
    copying = "".join(f"    copy.{name} = {source}\n" for name, source in sources.items())
    scope: dict[str, Any] = {"new": object.__new__, "cls": cls}
    exec(f"def copier(original, changes, copy=None):\n    copy = copy or new(cls)\n{copying}    return copy", scope)
    copier: Callable[..., Any] = scope["copier"]
    return copier


def changed(original: T, /, **changes: Any) -> T:
    """As `dataclasses.replace`, at a tenth of the cost. It does not run `__post_init__` again."""
    copy: T = _copier(type(original), *changes)(original, changes)  # type: ignore[arg-type]
    return copy


def changed_by(original: T, changes: dict[str, Any]) -> T:
    """The same for many changes, which are slow to pass one by one."""
    copy: T = _copier(type(original), *changes)(original, changes)  # type: ignore[arg-type]
    return copy


def overwritten(spare: T, original: T) -> T:
    """Makes `spare` a copy of `original`."""
    copy: T = _copier(type(original))(original, {}, spare)  # type: ignore[arg-type]
    return copy
