"""Changes rows while noting each change as an effect, which is what makes exact undo possible."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from enum import Enum
from typing import Any, TypeVar

from django.db import models

from campaign.models import Campaign, CarriedWeapon, Character, Owned, WornArmour, Wound
from campaign.terms import RefusedError, plain
from combat.models import Combatant, Effect, Encounter, Entry

T = TypeVar("T", bound=Owned)

KEYED: dict[str, type[Owned]] = {
    str(model._meta.model_name): model
    for model in (Character, CarriedWeapon, WornArmour, Wound, Encounter, Combatant, Entry)
}


def is_tracked(model: type[Owned], field: str) -> bool:
    return field == "removed" or field in model.TRACKED or (model is Encounter and field.startswith("terrain."))


def read(row: Owned, field: str) -> Any:
    """A field's value as an effect stores it."""
    name, _, inner = field.partition(".")
    value = getattr(row, name).get(inner) if inner else getattr(row, name)
    return plain(value) if isinstance(value, Decimal) else value.value if isinstance(value, Enum) else value


def write(row: Owned, field: str, value: Any) -> None:
    name, _, inner = field.partition(".")
    if inner:
        rest = {key: held for key, held in getattr(row, name).items() if key != inner}
        value = rest if value is None else {**rest, inner: value}
    elif name != "removed" and isinstance(column := row._meta.get_field(name), models.DecimalField):
        value = column.to_python(value)
    setattr(row, name, value)


class Ledger:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.effects: list[Effect] = []
        self._dirty: dict[Owned, set[str]] = defaultdict(set)

    def create(self, row: T) -> T:
        row.take_number(self.campaign)
        row.save(force_insert=True)
        # Rows are never really deleted, so making one is the same kind of change as restoring one.
        self.effects.append(Effect(row.key, "removed", True, False))
        return row

    def set(self, row: Owned, **values: Any) -> None:
        """JSON values must be fresh objects of plain types: an effect keeps the old one."""
        for field, value in values.items():
            before = read(row, field)
            write(row, field, value)
            if (after := read(row, field)) != before:
                self._dirty[row].add("deleted_at" if field == "removed" else field.partition(".")[0])
                if is_tracked(type(row), field):
                    self.effects.append(Effect(row.key, field, before, after))

    def replay(self, effects: Iterable[Effect], rows: dict[str, Owned]) -> list[str]:
        """Applies effects, leaving any field that has changed since. Returns the names of those left."""
        left = []
        for key, field, before, after in effects:
            row = rows[key] = rows.get(key) or self._fetch(key)
            if not is_tracked(type(row), field):
                raise RefusedError(f"the log asks for a change that is not allowed: {field} of {key}")
            now = read(row, field)
            if now == before:
                self.set(row, **{field: after})
            elif field == "rounds" and isinstance(before, int) and isinstance(after, int):
                self.set(row, rounds=max(0, now + after - before))
            elif now != after:
                left.append(field)
        return left

    def _fetch(self, key: str) -> Owned:
        kind, _, number = key.partition(":")
        row = KEYED[kind].objects.filter(campaign=self.campaign, number=int(number)).first()
        if row is None:
            raise RefusedError(f"the log names something that is not in this campaign: {key}")
        return row

    def save(self) -> None:
        for row, names in self._dirty.items():
            type(row).objects.filter(pk=row.pk).update(**{name: getattr(row, name) for name in names})
        self._dirty.clear()


def inverse(effects: Iterable[Effect]) -> list[Effect]:
    return [Effect(key, field, after, before) for key, field, before, after in reversed(list(effects))]
