"""Changes entities in memory while noting each change as an effect, which is what makes exact undo possible."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, TypeVar

from combat.engine.state.belongings import Belonging, Carried, Worn, Wound
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.magazines import Ammunition
from combat.engine.state.sheet import Sheet
from combat.engine.state.unsettled import INERT
from combat.geometry.hexsets import HexSet

E = TypeVar("E", bound=Entity)
B = TypeVar("B", bound=Belonging)


def is_tracked(kind: type[Entity], field: str) -> bool:
    if "." in field:
        return kind is EncounterState and field.partition(".")[0] in EncounterState.BY_KEY
    return field in kind.TRACKED


def read(entity: Entity, field: str) -> Any:
    """`field` is as an effect names it."""
    name, _, inner = field.partition(".")
    return getattr(entity, name).get(inner) if inner else getattr(entity, name)


def inverse(effects: Iterable[Effect]) -> list[Effect]:
    return [Effect(key, field, after, before) for key, field, before, after in reversed(list(effects))]


def kept_note(left: list[str]) -> str:
    """Says which fields `Ledger.apply` left."""
    names = dict.fromkeys(field.partition(".")[0].replace("_", " ") for field in left)
    return f" Changed since, and so left alone: {', '.join(names)}." if left else ""


def hexes_after(now: HexSet, before: HexSet, after: HexSet) -> HexSet:
    """A set of hexes that has changed since gains and loses the same ones."""
    return now & ~(before & ~after) | (after & ~before)


class Ledger:
    """Nothing reaches the database until `store.saving.save` is given the ledger."""

    def __init__(self, counters: dict[str, int], sheets: Iterable[Sheet] = ()) -> None:
        # A forecast turns this off. It plays by the same rules, but can neither save nor undo.
        self.keeps_log = True
        # The last number that the campaign has given to each kind of entity.
        self.counters = counters
        # By number: every sheet that may be changed.
        self.sheets = {sheet.number: sheet for sheet in sheets}
        self.effects: list[Effect] = []
        # What has yet to be saved.
        self.created: list[Entity] = []
        self.changed: list[tuple[Entity, str]] = []

    def entities(self) -> dict[str, Entity]:
        """By key."""
        return {entity.key: entity for sheet in self.sheets.values() for entity in (sheet, *sheet.belongings)}

    def take_number(self, entity: Entity) -> None:
        self.counters[entity.KIND] = self.counters.get(entity.KIND, 0) + 1
        entity.number = self.counters[entity.KIND]  # type: ignore[misc]

    def create(self, entity: E) -> E:
        """A new sheet must be empty. `give` fills it."""
        self.take_number(entity)
        if isinstance(entity, Sheet):
            self.sheets[entity.number] = entity.update()
        self._note_created(entity)
        return entity

    def give(self, sheet: Sheet, belonging: B, has_number: bool = False) -> B:
        """Puts a new weapon, piece of armour or wound on a sheet."""
        if not has_number:
            self.take_number(belonging)
        belonging.holder = sheet.number
        sheet.belongings.append(belonging)
        self._update(sheet, belonging)
        self._note_created(belonging)
        return belonging

    def _note_created(self, entity: Entity) -> None:
        if self.keeps_log:
            self.created.append(entity)
            self.effects.append(Effect(entity.key, "removed", True, False))

    def set(self, entity: Entity, /, **values: Any) -> None:
        """A value must never be altered afterwards, since effects and copies of the fight share it."""
        for field, after in values.items():
            if field in INERT and not self.keeps_log:
                setattr(entity, field, after)
                continue
            before = getattr(entity, field)
            if after != before:
                setattr(entity, field, after)
                if self.keeps_log:
                    self.changed.append((entity, field))
                    if field in entity.TRACKED:
                        self.effects.append(Effect(entity.key, field, before, after))
                if field not in INERT:
                    self._follow(entity, field, before)

    def set_keys(self, encounter: EncounterState, field: str, values: Mapping[str, Any]) -> None:
        """Changes some keys of a dictionary, with an effect for each. None takes a key out."""
        old = getattr(encounter, field)
        new = {name: after for name, after in values.items() if after != old.get(name)}
        if new:
            setattr(encounter, field, {name: after for name, after in (old | new).items() if after is not None})
            self.changed.append((encounter, field))
            self.effects += [Effect(encounter.key, f"{field}.{name}", old.get(name), new[name]) for name in new]
            self._follow(encounter, field, old)

    def write(self, entity: Entity, values: Mapping[str, Any]) -> None:
        """As `set`, with fields as effects name them."""
        for name, run in groupby(values.items(), key=lambda item: item[0].rpartition(".")[0]):
            if name:
                assert isinstance(entity, EncounterState)
                self.set_keys(entity, name, {field.partition(".")[2]: after for field, after in run})
            else:
                self.set(entity, **dict(run))

    def _follow(self, entity: Entity, field: str, before: Any) -> None:
        """Updates whatever follows from a field that has just changed."""
        if isinstance(entity, Sheet):
            # A copy is renamed as it comes into sight, in every run of a forecast.
            if field != "name":
                self._update(entity, entity)
        elif isinstance(entity, Belonging):
            sheet = self.sheets[entity.holder]
            if field == "holder":
                self.sheets[before].belongings.remove(entity)
                self.sheets[before].update()
                # In the place that it will have when the sheet is next read.
                kinds = (Carried, Worn, Wound)
                sheet.belongings.append(entity)
                sheet.belongings.sort(key=lambda belonging: (kinds.index(type(belonging)), belonging.number))
            self._update(sheet, entity)

    def _update(self, sheet: Sheet, cause: Entity) -> None:
        if isinstance(cause, Wound):
            sheet.update_wounds()
        else:
            sheet.update()

    def apply(self, effects: Iterable[Effect], entities: Mapping[str, Entity] | None = None) -> list[str]:
        """Applies effects, leaving any field that has changed since. Returns the names of those left."""
        entities, left = entities or self.entities(), []
        for key, run in groupby(effects, key=lambda effect: effect.key):
            entity = entities[key]
            values: dict[str, Any] = {}
            for _, field, before, after in run:
                now = values[field] if field in values else read(entity, field)
                if isinstance(entity, Carried) and field == "rounds":
                    ammunition = Ammunition(*(values.get(name, getattr(entity, name)) for name in Ammunition._fields))
                    values |= ammunition.moved(before, after, entity.item.magazine)._asdict()
                elif field == "spare" and None not in (now, before, after):
                    values[field] = max(0, now + after - before)
                elif now == before:
                    values[field] = after
                elif field in EncounterState.HEX_SETS:
                    values[field] = hexes_after(now, before, after)
                elif now != after:
                    left.append(field)
            self.write(entity, values)
        return left
