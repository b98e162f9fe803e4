"""Compares records with the campaign: what a sheet would add and update. Then saves all of it, or none."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.db import models, transaction

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.character import MAX_SKILLS
from campaign.models.equipment import issued
from campaign.models.fields import fingerprint
from campaign.services.writing import writing
from combat.scene.sheet import Sheet
from combat.services import characters
from combat.services.ledger import Ledger
from combat.transfer.limits import UnusableError, quoted
from combat.transfer.sheets import export, reading
from combat.transfer.sheets.columns import EQUIPMENT_COLUMNS, SKILL_COLUMNS, Item, Layout
from combat.transfer.sheets.headers import OWN_SKILL
from combat.transfer.sheets.reading import Reading, Record

# Columns whose default would surprise, so that leaving one out deserves a word.
_DEFINING = ("kind", "type", "dpv", "value")


class OutdatedError(Exception):
    """The campaign has changed, so that saving would not do what the preview said."""


@dataclass
class Step:
    row: int
    # The row as it is now, or a new one with its defaults.
    item: Item
    values: dict[str, Any] = field(default_factory=dict)
    equipment: list[Weapon | Armour] = field(default_factory=list)
    # Label, old text and new text.
    changes: list[tuple[str, str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def action(self) -> str:
        return "add" if self.item.pk is None else "update" if self.values or self.equipment else "unchanged"


@dataclass
class Plan:
    reading: Reading
    steps: list[Step]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(step.action for step in self.steps)
        return {action: counted[action] for action in ("add", "update", "unchanged")}

    @property
    def notes(self) -> list[str]:
        layout, new = self.reading.layout, next((step.item for step in self.steps if step.action == "add"), None)
        lacking = [column for column in _DEFINING if column in layout.fields and column not in self.reading.columns]
        defaults = (
            f"There is no {layout.label(column)} column, so new rows get “{export.shown(getattr(new, column))}”."
            for column in (lacking if new else ())
        )
        return [*self.reading.notes, *defaults]

    @property
    def digest(self) -> str:
        facts = [(step.row, step.item.pk, step.changes) for step in self.steps]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def __str__(self) -> str:
        return "{add} added, {update} updated, {unchanged} unchanged".format(**self.counts)


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _by_name(rows: list[Any]) -> dict[str, list[Any]]:
    named = defaultdict(list)
    for row in rows:
        named[_key(row.name)].append(row)
    return named


def _matches(records: list[Record], items: list[Item], problems: list[str]) -> list[tuple[Record, Item | None]]:
    """Pairs the rows and the campaign's items that share one name."""
    if len(records) == 1 and len(items) <= 1:
        return [(records[0], next(iter(items), None))]
    if len(records) == len(items):
        # An export lists namesakes oldest first.
        for record in records:
            record.notes.append(f"{len(items)} share this name, so they are matched oldest first.")
        return list(zip(records, items, strict=True))
    kinds = [record.values.get("kind") for record in records]
    alike = [[item for item in items if getattr(item, "kind", "") == kind] for kind in kinds]
    if all(kinds) and len(set(kinds)) == len(kinds) and all(len(found) <= 1 for found in alike):
        return [(record, next(iter(found), None)) for record, found in zip(records, alike, strict=True)]
    name = quoted(records[0].values["name"])
    if len(records) > 1:
        problems.append(f"Row {records[1].row}, name: {name} is in row {records[0].row} too. Rename or remove one.")
    else:
        problems.append(f"Row {records[0].row}, name: the campaign has {len(items)} called {name}. Rename one there.")
    return []


def _skills(character: Character, record: Record, columns: list[str]) -> dict[str, int]:
    """An empty cell leaves a skill as it is, and for a new character means unskilled."""
    given: dict[str, int | None] = {}
    for column in columns:
        is_skill = column in SKILL_COLUMNS or column.startswith(OWN_SKILL)
        if is_skill and (column in record.values or character.pk is None):
            given[SKILL_COLUMNS.get(column, column.removeprefix(OWN_SKILL))] = record.values.get(column)
    spelling = {name.casefold(): name for name in (*character.skills, *SKILL_COLUMNS.values())}
    skills = dict(character.skills)
    for name, level in (*given.items(), *record.values.get("other_skills", {}).items()):
        skills[spelling.setdefault(name.casefold(), name)] = level
    return {name: level for name, level in skills.items() if level is not None}


class _Planner:
    def __init__(self, campaign: Campaign, found: Reading) -> None:
        self.reading, self.layout = found, found.layout
        self.problems: list[str] = []
        self.owned = export.equipment(campaign)
        self.armoury = {
            column: _by_name(list(model.living(campaign).order_by("number")))
            for column, model in EQUIPMENT_COLUMNS.items()
        }

    def step(self, record: Record, item: Item | None) -> Step:
        step = Step(record.row, item or self.layout.model(name=record.values["name"]), notes=list(record.notes))
        for column in self.reading.columns:
            if column in self.layout.fields and column != "name":
                self._field(step, record, column)
        if isinstance(step.item, Character):
            self._skills(step, step.item, record)
            self._equipment(step, record)
        self._check(step)
        return step

    def _field(self, step: Step, record: Record, column: str) -> None:
        old, label, new = getattr(step.item, column), self.layout.label(column), step.item.pk is None
        if column not in record.values:
            if new and old and not isinstance(self.layout.fields[column], models.BooleanField):
                step.notes.append(f"No {label} is given, so it is {export.shown(old)}.")
            return
        value = record.values[column]
        if set(value) != set(old) if column == "covers" else fingerprint(value) != fingerprint(old):
            step.values[column] = value
        if column in step.values or (new and value not in (None, "") and value is not False):
            step.changes.append((label, "" if new else export.shown(old) or "none", export.shown(value) or "none"))

    def _skills(self, step: Step, character: Character, record: Record) -> None:
        skills = _skills(character, record, self.reading.columns)
        if len(skills) > MAX_SKILLS:
            self.problems.append(f"Row {step.row}, skills: a character can have at most {MAX_SKILLS}.")
        if skills != character.skills:
            step.values["skills"] = skills
        for name in sorted({*character.skills, *skills}):
            old, new = (str(levels.get(name, "unskilled")) for levels in (character.skills, skills))
            if old != new:
                step.changes.append((name, old if character.pk else "", new))

    def _equipment(self, step: Step, record: Record) -> None:
        """Hands out what the character lacks. Nothing is taken away, and what he has keeps its state."""
        owned = self.owned.get(step.item.pk, [])
        for column, model in EQUIPMENT_COLUMNS.items():
            armoury, listed = self.armoury[column], record.values.get(column, "")
            has = Counter(_key(item.name) for item in owned if isinstance(item, model))
            parts = [listed] if _key(listed) in armoury else re.split(r"[;\n]", listed)
            names = [name for part in parts for name in ([part] if _key(part) in armoury else part.split(","))]
            for name in filter(_key, names[: 2 * characters.MAX_EQUIPMENT]):
                found = armoury.get(_key(name), [])
                if has[_key(name)] > 0:
                    has[_key(name)] -= model is Weapon
                elif len(found) != 1:
                    why = "is in the armoury twice" if found else "is not in the armoury"
                    step.notes.append(f"{quoted(name.strip())} {why}, so it is left out.")
                elif model is Weapon or found[0] not in step.equipment:
                    step.equipment.append(found[0])
                    step.changes.append(("given", "", found[0].name))
        if step.equipment and len(owned) + len(step.equipment) > characters.MAX_EQUIPMENT:
            most = characters.MAX_EQUIPMENT
            self.problems.append(f"Row {step.row}, weapons: a character can have at most {most} pieces of equipment.")

    def _check(self, step: Step) -> None:
        """The rules that span columns, as in the armoury's forms."""
        item = _changed(step)
        if isinstance(item, Weapon) and item.afv and not item.area_range_m:
            self.problems.append(f"Row {step.row}, area range: a weapon with an AFV needs an area range.")
        if isinstance(item, Weapon) and item.fires and not item.range_m and step.action == "add":
            step.notes.append("It has no range, which it needs before it can fire.")
        if isinstance(item, Armour) and not item.covers:
            self.problems.append(f"Row {step.row}, covers: armour needs at least one location, such as “torso”.")


def _changed(step: Step) -> Item:
    item = copy(step.item)
    for name, value in step.values.items():
        setattr(item, name, value)
    return item


def read_for(campaign: Campaign, layout: Layout, data: bytes, encoding: str = "", sheet: str = "") -> Reading:
    """A skill that the campaign already uses can head a column of its own."""
    skills = {name for known in Character.living(campaign).values_list("skills", flat=True) for name in known}
    return reading.read(data, layout, sorted(skills), encoding, sheet)


def make(campaign: Campaign, found: Reading) -> Plan:
    planner, existing = _Planner(campaign, found), _by_name(export.items(campaign, found.layout))
    named = defaultdict(list)
    for record in found.records:
        named[_key(record.values["name"])].append(record)
    pairs = [pair for key, records in named.items() for pair in _matches(records, existing[key], planner.problems)]
    steps = [planner.step(record, item) for record, item in sorted(pairs, key=lambda pair: pair[0].row)]
    if planner.problems:
        raise UnusableError(*planner.problems)
    return Plan(found, steps)


def _updating(step: Step) -> characters.SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        characters.editing(step.values)(ledger, sheet)
        for item in step.equipment:
            characters.equipping(item)(ledger, sheet)
        return "'s sheet is updated from a spreadsheet."

    return change


@transaction.atomic
def save(campaign: Campaign, found: Reading, author: str, previewed: str | None = None) -> Plan:
    """`previewed` is the digest of the plan that the GM agreed to."""
    with writing(campaign) as locked:
        plan, ledger = make(locked, found), Ledger(locked)
        if previewed not in (None, plan.digest):
            raise OutdatedError
        for step in plan.steps:
            if step.action == "add":
                item = ledger.create(_changed(step))
                for piece in step.equipment:
                    assert isinstance(item, Character)
                    ledger.create(issued(item, piece))
            elif not isinstance(step.item, Character):
                ledger.set(copy(step.item), **step.values)
        ledger.save()
    # Each of these reads the campaign's counters afresh. The lock lasts until the transaction ends.
    for step in plan.steps:
        if step.action == "update" and isinstance(step.item, Character):
            characters.change_sheet(campaign, step.item, author, _updating(step))
    return plan
