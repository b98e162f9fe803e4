"""What one record would do to the row that it matches, or to a new one."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import models

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Weapon
from campaign.models.fields import NOTES_LENGTH, fingerprint
from campaign.names import sort_key
from campaign.skills import MAX_SKILLS
from campaign.terms import CharacterKind, RefusedError, quoted, shown
from combat.engine.upkeep.equipment import MAX_EQUIPMENT
from combat.rulebook.store import rulebook_for
from combat.services.characters import require_may_become
from combat.transfer.sheets import equipment, export, spares
from combat.transfer.sheets.columns import (
    CONDITION_COLUMNS,
    EQUIPMENT_COLUMNS,
    SKILL_COLUMNS,
    SPARE_ROUNDS,
    Item,
    name_key,
    printable,
)
from combat.transfer.sheets.headings import OWN_SKILL
from combat.transfer.sheets.reading import Problem, Reading, Record


class Change(NamedTuple):
    label: str
    old: str
    new: str


@dataclass
class Step:
    row: int
    # The row as it is now, or a new one with its defaults.
    item: Item
    values: dict[str, Any] = field(default_factory=dict)
    equipment: list[Weapon | Armour] = field(default_factory=list)
    # By its place in `equipment`: how many are in a set of thrown weapons that is not full.
    part_sets: dict[int, int] = field(default_factory=dict)
    # By the weapon's position among the character's current weapons, followed by the newly given ones.
    spare_rounds: spares.Spares = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def action(self) -> str:
        if self.item.pk is None:
            return "add"
        return "update" if self.values or self.equipment or self.spare_rounds else "unchanged"

    @property
    def changes_template(self) -> bool:
        return self.action == "update" and getattr(self.item, "kind", "") == CharacterKind.TEMPLATE


def by_key(rows: list[Any]) -> dict[str, list[Any]]:
    named = defaultdict(list)
    for row in rows:
        named[name_key(row.name)].append(row)
    return named


def _skills(character: Character, record: Record, columns: list[str]) -> dict[str, int]:
    """An empty cell leaves a skill as it is, and for a new character means unskilled."""
    given: dict[str, int | None] = {}
    for column in columns:
        is_skill = column in SKILL_COLUMNS or column.startswith(OWN_SKILL)
        if is_skill and (column in record.values or character.pk is None):
            given[SKILL_COLUMNS.get(column, column.removeprefix(OWN_SKILL))] = record.values.get(column)
    spelling = {name_key(name): name for name in (*character.skills, *SKILL_COLUMNS.values())}
    skills = dict(character.skills)
    for name, level in (*given.items(), *record.values.get("other_skills", {}).items()):
        skills[spelling.setdefault(name_key(name), name)] = level
    return {name: level for name, level in skills.items() if level is not None}


def _set_size(found: list[Weapon | Armour]) -> int:
    """A cell such as "4 x Grenade" counts grenades, whereas the armoury's item is as many as its magazine says."""
    item = next(iter(found), None)
    return item.magazine if isinstance(item, Weapon) and item.thrown and item.magazine else 1


class Planner:
    def __init__(self, campaign: Campaign, found: Reading) -> None:
        self.reading, self.layout = found, found.layout
        self.problems = list(found.problems)
        self.book = rulebook_for(campaign)
        self.owned = export.equipment(campaign)
        self.armoury = {column: by_key(list(model.living(campaign))) for column, model in EQUIPMENT_COLUMNS.items()}

    def step(self, record: Record, item: Item | None) -> Step:
        step = Step(record.row, item or self._new(record), notes=list(record.notes))
        if isinstance(step.item, Character) and record.secrets:
            record = replace(record, values=record.values | {"gm_notes": record.gm_notes(step.item.gm_notes)})
            if len(record.values["gm_notes"]) > NOTES_LENGTH:
                self._refuse(step, "GM notes", f"they would have more than the limit of {NOTES_LENGTH:,} characters")
        if item is None and record.weapon_type and "type" not in record.values:
            record = replace(record, values=record.values | {"type": record.weapon_type})
            if "type" not in self.reading.columns:
                self._field(step, record, "type")
        for column in self.reading.columns:
            if column in self.layout.fields and column != "name":
                self._field(step, record, column)
        if isinstance(step.item, Character):
            self._skills(step, step.item, record)
            self._equipment(step, record)
            self._spare_rounds(step, step.item, record)
            self._kind(step, step.item, record)
        if isinstance(step.item, Weapon) and (values := step.item.with_skill(step.values)) != step.values:
            step.changes.append(Change("skill", step.item.skill, values["skill"]))
            step.values = values
        self._check(step, record.failed)
        return step

    def _new(self, record: Record) -> Item:
        item = self.layout.new(name=record.values["name"])
        if isinstance(item, Character) and record.headed:
            item.kind = record.headed
        if isinstance(item, Weapon) and record.weapon_type:
            item.type = record.weapon_type
        return item

    def _refuse(self, step: Step, label: str, why: str) -> None:
        self.problems.append(Problem(step.row, f"Row {step.row}, {label}: {why}."))

    def _kind(self, step: Step, character: Character, record: Record) -> None:
        """Checks the character's kind, and warns if the row may be meant for another character of the same name."""
        kind = character.get_kind_display()
        if character.pk and "kind" in step.values:
            try:
                require_may_become(character, step.values["kind"])
            except RefusedError as refusal:
                self._refuse(step, "kind", str(refusal))
        if step.action == "add" and record.headed and "kind" not in record.values:
            step.changes.insert(0, Change("kind", "", character.kind))
        elif step.changes_template and record.kind != character.kind:
            step.notes.append(f"This overwrites the {kind} {quoted(character)}. To keep that, rename the row.")
        elif step.action == "update" and record.kind not in ("", character.kind):
            step.notes.append(f"The row's kind is “{record.kind}”, but it updates {quoted(character)} ({kind}).")

    def _field(self, step: Step, record: Record, column: str) -> None:
        old, label, new = getattr(step.item, column), self.layout.label(column), step.item.pk is None
        if column not in record.values:
            if new and old and column != "body" and not isinstance(self.layout.fields[column], models.BooleanField):
                step.notes.append(f"No {label} is given, so it is {shown(old)}.")
            return
        try:
            value = self._in_the_rules(column, record.values[column], old)
        except RefusedError as refusal:
            self._refuse(step, label, str(refusal))
            return
        if not _same(value, old):
            step.values[column] = value
        if column in step.values or (new and value not in (None, "") and value is not False):
            before = "" if new else shown(old) or "none"
            step.changes.append(Change(label, before, shown(value) or "none"))

    def _in_the_rules(self, column: str, value: Any, old: Any) -> Any:
        """A condition or a body as the rulebook calls it. What is saved passes, even if the rules have lost it."""
        if not value or _same(value, old):
            return value
        if column in CONDITION_COLUMNS:
            row = self.book.require_condition(value)
            return old if self.book.condition_called(old) is row else row.name
        return self.book.require_body(value).key if column == "body" else value

    def _skills(self, step: Step, character: Character, record: Record) -> None:
        skills = _skills(character, record, self.reading.columns)
        if len(skills) > MAX_SKILLS:
            self._refuse(step, "skills", f"a character can have at most {MAX_SKILLS}")
        others = record.values.get("other_skills", {})
        for column, name in SKILL_COLUMNS.items():
            if name in others and record.values.get(column) not in (None, skills.get(name)):
                step.notes.append(f"{name} is given twice, and the level among the other skills is taken.")
        if skills != character.skills:
            step.values["skills"] = skills
        for name in sorted({*character.skills, *skills}, key=sort_key):
            old, new = (str(levels.get(name, "unskilled")) for levels in (character.skills, skills))
            if old != new:
                step.changes.append(Change(name, old if character.pk else "", new))

    def _equipment(self, step: Step, record: Record) -> None:
        """Adds the equipment that the character lacks. Nothing is removed, and existing pieces keep their state."""
        owned = self.owned[step.item.pk].items
        most = MAX_EQUIPMENT
        for column, model in EQUIPMENT_COLUMNS.items():
            stock = self.armoury[column]
            has = Counter(name_key(item.name) for item in (*owned, *step.equipment) if isinstance(item, model))
            pieces = list(islice(equipment.listed(record.values.get(column, ""), stock), 2 * most + 1))
            if len(pieces) > 2 * most:
                self._refuse(step, column, f"a character can have at most {most} pieces of equipment")
                return
            wanted = Counter[str]()
            for piece in pieces:
                wanted[piece.key] += _set_size(stock.get(piece.key, [])) if piece.quantity is None else piece.quantity
            written = {piece.key: piece.written for piece in pieces}
            for key, quantity in wanted.items():
                size = _set_size(stock.get(key, []))
                # Nobody wears two of the same armour.
                lacking = min(quantity, (most + 1) * size if model is Weapon else 1) - has[key] * size
                if column == "natural_weapons" and any(not weapon.natural for weapon in stock.get(key, [])):
                    step.notes.append(
                        f"{quoted(written[key])} is not marked natural in the armoury, so it can be dropped."
                    )
                if lacking > 0:
                    self._give(step, stock.get(key, []), written[key], lacking)
        if step.equipment and len(owned) + len(step.equipment) > most:
            self._refuse(step, "weapons", f"a character can have at most {most} pieces of equipment")

    def _give(self, step: Step, found: list[Weapon | Armour], written: str, quantity: int) -> None:
        if len(found) != 1:
            why = "is in the armoury twice" if found else "is not in the armoury"
            step.notes.append(f"{quoted(written)} {why}, so it is left out.")
            return
        size = _set_size(found)
        step.equipment.extend(found[0] for _ in range(ceil(quantity / size)))
        if quantity % size:
            step.part_sets[len(step.equipment) - 1] = quantity % size
        step.changes.append(Change("given", "", f"{quantity} × {found[0].name}" if quantity > 1 else found[0].name))

    def _spare_rounds(self, step: Step, character: Character, record: Record) -> None:
        given = (CarriedWeapon(weapon=item) for item in step.equipment if isinstance(item, Weapon))
        carried = [*self.owned[character.pk].carried, *given]
        try:
            wanted = spares.read(record.values.get(SPARE_ROUNDS, ""), carried, step.notes)
        except ValidationError as error:
            self._refuse(step, "spare rounds", error.messages[0])
            return
        for place, count in wanted.items():
            row, old = carried[place], carried[place].stocked
            if count != old:
                step.spare_rounds[place] = count
                before, after = (shown(value) or "not counted" for value in (old, count))
                step.changes.append(Change(f"spare rounds, {row}", before if row.pk else "", after))

    def _check(self, step: Step, failed: set[str]) -> None:
        """Checks the rules that span columns, as the armoury's forms do. A cell that failed to parse is skipped."""
        item = changed(step)
        for column in ("mass_kg", "height_m", "width_m", "walk_m", "run_m"):
            if step.values.get(column) == 0:
                self._refuse(step, self.layout.label(column), "it must be more than 0")
        if isinstance(item, Character) and (item.walk_m or 0) > (item.run_m or item.walk_m or 0):
            self._refuse(step, "run (m)", "it cannot be less than the walk")
        if isinstance(item, Weapon) and item.afv and not item.area_range_m and "area_range_m" not in failed:
            self._refuse(step, "area range", "a weapon with an AFV needs an area range")
        if isinstance(item, Weapon) and item.fires and not (item.range_m or item.thrown) and step.action == "add":
            step.notes.append("It has no range, which it needs before it can fire.")
        if isinstance(item, Weapon) and item.blast_m and not item.ranged and not failed & {"type", "thrown"}:
            self._refuse(step, "blast radius", "a weapon with a blast must be fired or thrown")
        if isinstance(item, Weapon) and not failed:
            for column, why in item.faults().items():
                self._refuse(step, self.layout.label(column), why)
        needs = ("covers", "shield", "night_sight")
        if isinstance(item, Armour) and not any(getattr(item, column) or column in failed for column in needs):
            why = "armour needs at least one location, such as “torso”, unless it is a shield or gives night sight"
            self._refuse(step, "covers", why)


def _same(value: Any, stored: Any) -> bool:
    if isinstance(stored, list):
        return set(value) == set(stored)
    return fingerprint(value) == fingerprint(printable(stored) if isinstance(stored, str) else stored)


def changed(step: Step) -> Item:
    item = copy(step.item)
    for name, value in step.values.items():
        setattr(item, name, value)
    return item
