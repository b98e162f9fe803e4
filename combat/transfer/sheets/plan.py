"""Compares records with the campaign: what a sheet would add and update. Then saves all of it, or none."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from django.db import models, transaction

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.character import MAX_SKILLS
from campaign.models.equipment import issued
from campaign.models.fields import fingerprint
from campaign.names import sort_key
from campaign.services.writing import writing
from combat.display import reach
from combat.engine.ledger import Ledger
from combat.engine.sheet import Sheet
from combat.models import Combatant
from combat.services import armoury, characters
from combat.store import saving
from combat.transfer.limits import quoted
from combat.transfer.sheets import equipment, export, reading
from combat.transfer.sheets.columns import EQUIPMENT_COLUMNS, SKILL_COLUMNS, Item, Layout, name_key, printable
from combat.transfer.sheets.headers import OWN_SKILL
from combat.transfer.sheets.reading import Problem, Reading, Record

# Columns whose default would surprise, so that leaving one out deserves a word.
_DEFINING = ("kind", "type", "dpv", "value")


class OutdatedError(Exception):
    """The campaign has changed, so that saving would not do what the preview said."""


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
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def action(self) -> str:
        if self.item.pk is None:
            return "add"
        return "update" if self.values or self.equipment else "unchanged"

    @property
    def changes_template(self) -> bool:
        return self.action == "update" and getattr(self.item, "kind", "") == Character.Kind.TEMPLATE


@dataclass
class Plan:
    campaign: Campaign
    reading: Reading
    steps: list[Step]

    @property
    def updates(self) -> list[Step]:
        return [step for step in self.steps if step.action == "update"]

    @property
    def reached(self) -> list[reach.Reach]:
        """The running fights that saving would change."""
        items = [step.item for step in self.updates]
        if self.reading.layout.model is Character:
            return reach.by_fight(Combatant.fighting(self.campaign).filter(character__in=items))
        return reach.by_fight(
            armoury.holders(self.campaign, [item for item in items if not isinstance(item, Character)])
        )

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(step.action for step in self.steps)
        return {action: counted[action] for action in ("add", "update", "unchanged")}

    @property
    def notes(self) -> list[str]:
        notes = [*self.reading.notes, *self._defaults()]
        if templates := [quoted(step.item.name) for step in self.steps if step.changes_template]:
            notes.append(f"This changes NPC templates, and so every copy made from now on: {', '.join(templates)}.")
        return notes

    def _defaults(self) -> Iterator[str]:
        layout, added = self.reading.layout, [step.item for step in self.steps if step.action == "add"]
        for column in _DEFINING:
            if column in layout.fields and column not in self.reading.columns:
                given = {export.shown(getattr(item, column)) for item in added}
                if len(given) == 1:
                    yield f"There is no {layout.label(column)} column, so new rows get “{given.pop()}”."

    @property
    def digest(self) -> str:
        facts = [(step.row, step.item.pk, step.changes) for step in self.steps]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def __str__(self) -> str:
        return "{add} added, {update} updated, {unchanged} unchanged".format(**self.counts)


def _by_name(rows: list[Any]) -> dict[str, list[Any]]:
    named = defaultdict(list)
    for row in rows:
        named[name_key(row.name)].append(row)
    return named


def _matches(records: list[Record], items: list[Item], problems: list[Problem]) -> list[tuple[Record, Item | None]]:
    """Pairs the rows and the campaign's items that share one name."""
    if len(records) == 1 and len(items) <= 1:
        return [(records[0], next(iter(items), None))]
    if len(records) == len(items):
        # An export lists namesakes oldest first.
        for record in records:
            record.notes.append(f"{len(items)} share this name, so they are matched oldest first.")
        return list(zip(records, items, strict=True))
    kinds = [record.kind for record in records]
    alike = [[item for item in items if getattr(item, "kind", "") == kind] for kind in kinds]
    if all(kinds) and len(set(kinds)) == len(kinds) and all(len(found) <= 1 for found in alike):
        return [(record, next(iter(found), None)) for record, found in zip(records, alike, strict=True)]
    name = quoted(records[0].values["name"])
    first = records[0].row
    if len(records) == 1:
        why = f"the campaign has {len(items)} called {name}. Rename one there."
        problems.append(Problem(first, f"Row {first}, name: {why}"))
    for record in records[1:]:
        why = f"{name} is in row {first} too. Rename or remove one."
        problems.append(Problem(record.row, f"Row {record.row}, name: {why}"))
    # So that whatever else is wrong with these rows is listed too.
    return [(record, next(iter(items), None)) for record in records]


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


class _Planner:
    def __init__(self, campaign: Campaign, found: Reading) -> None:
        self.reading, self.layout = found, found.layout
        self.problems = list(found.problems)
        self.owned = export.equipment(campaign)
        self.armoury = {
            column: _by_name(list(model.living(campaign).order_by("number")))
            for column, model in EQUIPMENT_COLUMNS.items()
        }

    def step(self, record: Record, item: Item | None) -> Step:
        step = Step(record.row, item or self._new(record), notes=list(record.notes))
        for column in self.reading.columns:
            if column in self.layout.fields and column != "name":
                self._field(step, record, column)
        if isinstance(step.item, Character):
            self._skills(step, step.item, record)
            self._equipment(step, record)
            self._kind(step, step.item, record)
        if isinstance(step.item, Weapon) and (values := step.item.with_skill(step.values)) != step.values:
            step.changes.append(Change("skill", step.item.skill, values["skill"]))
            step.values = values
        self._check(step, record.failed)
        return step

    def _new(self, record: Record) -> Item:
        item = self.layout.model(name=record.values["name"])
        if isinstance(item, Character) and record.headed:
            item.kind = record.headed
        return item

    def _refuse(self, step: Step, label: str, why: str) -> None:
        self.problems.append(Problem(step.row, f"Row {step.row}, {label}: {why}."))

    def _kind(self, step: Step, character: Character, record: Record) -> None:
        """Says so when a row may be meant for someone other than the one who has its name."""
        kind = character.get_kind_display()
        if step.action == "add" and record.headed and "kind" not in record.values:
            step.changes.insert(0, Change("kind", "", character.kind))
        elif step.changes_template and record.kind != character.kind:
            step.notes.append(f"This overwrites the {kind} {quoted(character)}. To keep that, rename the row.")
        elif step.action == "update" and record.kind not in ("", character.kind):
            step.notes.append(f"The row's kind is “{record.kind}”, but it updates {quoted(character)} ({kind}).")

    def _field(self, step: Step, record: Record, column: str) -> None:
        old, label, new = getattr(step.item, column), self.layout.label(column), step.item.pk is None
        if column not in record.values:
            if new and old and not isinstance(self.layout.fields[column], models.BooleanField):
                step.notes.append(f"No {label} is given, so it is {export.shown(old)}.")
            return
        value = record.values[column]
        if not _same(value, old):
            step.values[column] = value
        if column in step.values or (new and value not in (None, "") and value is not False):
            before = "" if new else export.shown(old) or "none"
            step.changes.append(Change(label, before, export.shown(value) or "none"))

    def _skills(self, step: Step, character: Character, record: Record) -> None:
        skills = _skills(character, record, self.reading.columns)
        if len(skills) > MAX_SKILLS:
            self._refuse(step, "skills", f"a character can have at most {MAX_SKILLS}")
        for column, name in SKILL_COLUMNS.items():
            if record.values.get(column) not in (None, skills.get(name)) and name in record.values.get(
                "other_skills", {}
            ):
                step.notes.append(f"{name} is given twice, and the level among the other skills is taken.")
        if skills != character.skills:
            step.values["skills"] = skills
        for name in sorted({*character.skills, *skills}, key=sort_key):
            old, new = (str(levels.get(name, "unskilled")) for levels in (character.skills, skills))
            if old != new:
                step.changes.append(Change(name, old if character.pk else "", new))

    def _equipment(self, step: Step, record: Record) -> None:
        """Hands out what the character lacks. Nothing is taken away, and what he has keeps its state."""
        owned = self.owned.get(step.item.pk, [])
        most = characters.MAX_EQUIPMENT
        for column, model in EQUIPMENT_COLUMNS.items():
            stock = self.armoury[column]
            has = Counter(name_key(item.name) for item in owned if isinstance(item, model))
            pieces = list(islice(equipment.listed(record.values.get(column, ""), stock), 2 * most + 1))
            if len(pieces) > 2 * most:
                self._refuse(step, column, f"a character can have at most {most} pieces of equipment")
                return
            wanted = Counter[str]()
            for piece in pieces:
                wanted[piece.key] += piece.quantity
            written = {piece.key: piece.written for piece in pieces}
            for key, quantity in wanted.items():
                # Nobody wears two of the same armour.
                lacking = min(quantity, most + 1 if model is Weapon else 1) - has[key]
                if lacking > 0:
                    self._give(step, stock.get(key, []), written[key], lacking)
        if step.equipment and len(owned) + len(step.equipment) > most:
            self._refuse(step, "weapons", f"a character can have at most {most} pieces of equipment")

    def _give(self, step: Step, found: list[Weapon | Armour], written: str, quantity: int) -> None:
        if len(found) != 1:
            why = "is in the armoury twice" if found else "is not in the armoury"
            step.notes.append(f"{quoted(written)} {why}, so it is left out.")
            return
        step.equipment.extend(found[0] for _ in range(quantity))
        step.changes.append(Change("given", "", f"{quantity} × {found[0].name}" if quantity > 1 else found[0].name))

    def _check(self, step: Step, failed: set[str]) -> None:
        """The rules that span columns, as in the armoury's forms. A cell that has failed is not blamed twice."""
        item = _changed(step)
        if isinstance(item, Weapon) and item.afv and not item.area_range_m and "area_range_m" not in failed:
            self._refuse(step, "area range", "a weapon with an AFV needs an area range")
        if isinstance(item, Weapon) and item.fires and not item.range_m and step.action == "add":
            step.notes.append("It has no range, which it needs before it can fire.")
        if isinstance(item, Armour) and not item.covers and "covers" not in failed:
            self._refuse(step, "covers", "armour needs at least one location, such as “torso”")


def _same(value: Any, stored: Any) -> bool:
    if isinstance(stored, list):
        return set(value) == set(stored)
    return fingerprint(value) == fingerprint(printable(stored) if isinstance(stored, str) else stored)


def _changed(step: Step) -> Item:
    item = copy(step.item)
    for name, value in step.values.items():
        setattr(item, name, value)
    return item


def read_for(campaign: Campaign, layout: Layout, data: bytes, encoding: str = "", sheet: str = "") -> Reading:
    """A skill that the campaign already uses can head a column of its own."""
    skills = {name for known in Character.living(campaign).values_list("skills", flat=True) for name in known}
    return reading.gather(data, layout, sorted(skills), encoding, sheet)


def make(campaign: Campaign, found: Reading) -> Plan:
    planner, existing = _Planner(campaign, found), _by_name(export.items(campaign, found.layout))
    named = defaultdict(list)
    for record in found.records:
        if "name" in record.values:
            named[name_key(record.values["name"])].append(record)
    pairs = [pair for key, records in named.items() for pair in _matches(records, existing[key], planner.problems)]
    steps = [planner.step(record, item) for record, item in sorted(pairs, key=lambda pair: pair[0].row)]
    if planner.problems:
        raise reading.refusal(planner.problems)
    return Plan(campaign, found, steps)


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
        saving.save(ledger)
        amended = [(step.item, step.values) for step in plan.updates if not isinstance(step.item, Character)]
        armoury.amend(locked, amended, author)
    # Each of these reads the campaign's counters afresh. The lock lasts until the transaction ends.
    for step in plan.updates:
        if isinstance(step.item, Character):
            characters.change_sheet(campaign, step.item, author, _updating(step))
    return plan
