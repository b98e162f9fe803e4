"""Changes rows in memory while noting each change as an effect, which is what makes exact undo possible."""

from collections.abc import Iterable, Mapping
from copy import copy
from decimal import Decimal
from enum import Enum
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from campaign.models import Campaign, CarriedWeapon, Character, Owned, Piece, WornArmour, Wound
from campaign.terms import RefusedError, plain
from combat.engine.state.magazines import Ammunition
from combat.geometry import hexsets
from combat.models import Combatant, Effect, Encounter, Entry

T = TypeVar("T", bound=Owned)
M = TypeVar("M", bound=Owned | Campaign)

KEYED: dict[str, type[Owned]] = {
    str(model._meta.model_name): model
    for model in (Character, CarriedWeapon, WornArmour, Wound, Encounter, Combatant, Entry)
}
_OPTIONAL_DECIMALS = ("sight_m", "structure")
_COLUMNS = {"removed": "deleted_at", "holder": "character_id"}


def is_tracked(model: type[Owned], field: str) -> bool:
    if "." in field:
        return model is Encounter and field.partition(".")[0] in Encounter.BY_KEY
    return field == "removed" or field in model.TRACKED


def read(row: Owned, field: str) -> Any:
    """A field's value as an effect stores it."""
    name, _, inner = field.partition(".")
    value = getattr(row, name).get(inner) if inner else getattr(row, name)
    if isinstance(value, Decimal):
        return plain(value)
    return value.value if isinstance(value, Enum) else value


def _write(row: Owned, field: str, value: Any) -> None:
    name, _, inner = field.partition(".")
    if inner and value is None:
        getattr(row, name).pop(inner, None)
    elif inner:
        getattr(row, name)[inner] = value
    elif name == "removed":
        row.removed = value
    elif value is not None and (name in _OPTIONAL_DECIMALS or isinstance(getattr(row, name), Decimal)):
        setattr(row, name, Decimal(value))
    else:
        setattr(row, name, value)


def inverse(effects: Iterable[Effect]) -> list[Effect]:
    return [Effect(key, field, after, before) for key, field, before, after in reversed(list(effects))]


def kept_note(left: list[str]) -> str:
    """Says which fields `Ledger.apply` left."""
    names = dict.fromkeys(field.partition(".")[0].replace("_", " ") for field in left)
    return f" Changed since, and so left alone: {', '.join(names)}." if left else ""


def shallow_copy(row: M) -> M:
    """Shallow is enough, since a ledger replaces values and never alters them."""
    # copy.copy goes through Django's pickling support, at ten times the cost.
    twin = object.__new__(type(row))
    twin.__dict__.update(row.__dict__)
    return twin


class Changed(NamedTuple):
    row: Owned
    columns: set[str]


class Ledger:
    """Nothing reaches the database until `store.saving.save` is given the ledger."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.effects: list[Effect] = []
        self.created: list[Owned] = []
        self.changed: dict[str, Changed] = {}
        # By key: characters who give or get equipment without being in the fight, and what has gone to them.
        self.outside: dict[str, Owned] = {}

    def rows(self) -> dict[str, Owned]:
        return dict(self.outside)

    def create(self, row: T) -> T:
        row.take_number(self.campaign)
        return self.enrol(row)

    def enrol(self, row: T) -> T:
        """Takes on a new row that has its number already."""
        self.created.append(row)
        # Rows are never really deleted, so making one is the same kind of change as restoring one.
        self.effects.append(Effect(row.key, "removed", True, False))
        return row

    def set(self, row: Owned, /, **values: Any) -> None:
        """JSON values must be fresh objects of plain types: an effect keeps the old one."""
        copied = []
        for field, value in values.items():
            before = read(row, field)
            if value == before:
                continue
            if "." in field and (name := field.partition(".")[0]) not in copied:
                # Copies of the row share the old dictionary.
                setattr(row, name, dict(getattr(row, name)))
                copied.append(name)
            if field == "holder":
                self._hand_over(row, value)
            else:
                _write(row, field, value)
            if (after := read(row, field)) != before:
                self._note(row, Effect(row.key, field, before, after))

    def _hand_over(self, row: Owned, holder: int) -> None:
        taker = self.rows()[f"character:{holder}"]
        assert isinstance(row, Piece)
        assert isinstance(taker, Character)
        # Copies of the row share its cache of related rows.
        row._state = copy(row._state)
        row._state.fields_cache = dict(row._state.fields_cache)
        row.character = taker

    def _note(self, row: Owned, effect: Effect) -> None:
        column = _COLUMNS.get(effect.field) or effect.field.partition(".")[0]
        self.changed.setdefault(effect.key, Changed(row, set())).columns.add(column)
        if is_tracked(type(row), effect.field):
            self.effects.append(effect)

    def apply(self, effects: Iterable[Effect], rows: Mapping[str, Owned]) -> list[str]:
        """Applies effects, leaving any field that has changed since. Returns the names of those left."""
        left = []
        for key, run in groupby(effects, key=lambda effect: effect.key):
            row = rows[key]
            values: dict[str, Any] = {}
            for _, field, before, after in run:
                if not is_tracked(type(row), field):
                    raise RefusedError(f"the log asks for a change that is not allowed: {field} of {key}")
                now = values[field] if field in values else read(row, field)
                if isinstance(row, CarriedWeapon) and field == "rounds":
                    ammunition = Ammunition(*(values.get(name, getattr(row, name)) for name in Ammunition._fields))
                    values |= ammunition.moved(before, after, row.weapon.magazine)._asdict()
                elif field == "spare" and None not in (now, before, after):
                    values[field] = _moved(now, before, after)
                elif now == before:
                    values[field] = after
                elif isinstance(row, Encounter) and field in Encounter.HEX_SETS:
                    values[field] = hexes_after(now, before, after)
                elif now != after:
                    left.append(field)
            self.set(row, **values)
        return left


def hexes_after(now: str, before: Any, after: Any) -> str:
    """A set of hexes that has changed since gains and loses the same ones."""
    was, became = hexsets.from_text(before), hexsets.from_text(after)
    return hexsets.to_text(hexsets.from_text(now) & ~(was & ~became) | (became & ~was))


def _moved(now: int, before: Any, after: Any) -> int:
    return max(0, now + int(after - before))
