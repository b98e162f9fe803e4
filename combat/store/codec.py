"""Converts the engine's values to and from what columns and stored effects hold."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, get_type_hints

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from campaign.terms import RefusedError, plain
from combat.engine.state.belongings import Carried, Worn, Wound
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import LogEntry
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import is_tracked
from combat.engine.state.sheet import Sheet
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet

# Entity types by the prefix of their keys.
ENTITIES: dict[str, type[Entity]] = {
    entity.KIND: entity for entity in (Sheet, Carried, Worn, Wound, EncounterState, Figure, LogEntry)
}

_Packed = Annotated[HexSet, PlainValidator(hexsets.from_text), PlainSerializer(hexsets.to_text)]
_STORED_AS: dict[str, Any] = {"explored": _Packed, "revealed": _Packed, "final_view": _Packed | None}
# These are stored without their defaults, since nearly every entry changes them, or they have many values.
_SPARSE = ("watch", "habit", "stride", "zones", "terrain", "seen_terrain", "lines", "seen_lines", "sources")
# A column holds these as they are.
_PLAIN = (int, str, bool, Decimal, int | None, Decimal | None)


@cache
def _types(kind: type) -> dict[str, Any]:
    return {name: _STORED_AS.get(name, hint) for name, hint in get_type_hints(kind).items()}


@cache
def _adapter(kind: Any, field: str) -> TypeAdapter[Any]:
    return TypeAdapter(_types(kind)[field])


def from_column(kind: Any, field: str, stored: Any) -> Any:
    return stored if _types(kind)[field] in _PLAIN else _adapter(kind, field).validate_python(stored)


def to_column(kind: type, field: str, value: Any) -> Any:
    if _types(kind)[field] in _PLAIN:
        return value
    return _adapter(kind, field).dump_python(value, mode="json", exclude_defaults=field in _SPARSE, warnings="error")


def _to_json(kind: Any, field: str, value: Any) -> Any:
    if isinstance(value, Decimal):
        return plain(value)
    name, _, inner = field.partition(".")
    if not inner:
        return to_column(kind, name, value)
    return None if value is None else to_column(kind, name, {inner: value})[inner]


def _from_json(kind: Any, field: str, stored: Any) -> Any:
    name, _, inner = field.partition(".")
    if not inner:
        return _adapter(kind, name).validate_python(stored)
    return None if stored is None else _adapter(kind, name).validate_python({inner: stored})[inner]


def encode(effects: Iterable[Effect]) -> list[list[Any]]:
    encoded = []
    for key, field, before, after in effects:
        kind = ENTITIES[key.partition(":")[0]]
        encoded.append([key, field, _to_json(kind, field, before), _to_json(kind, field, after)])
    return encoded


def decode(stored: Iterable[Sequence[Any]]) -> list[Effect]:
    effects = []
    for key, field, before, after in stored:
        kind = ENTITIES[key.partition(":")[0]]
        if not is_tracked(kind, field):
            raise RefusedError(f"the log asks for a change that is not allowed: {field} of {key}")
        effects.append(Effect(key, field, _from_json(kind, field, before), _from_json(kind, field, after)))
    return effects
