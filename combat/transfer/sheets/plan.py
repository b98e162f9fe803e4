"""Compares records with the campaign: what a sheet would add and update. Then saves that in one transaction."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db import transaction

from campaign.models import Armour, Campaign, Character
from campaign.services.writing import insert, writing
from campaign.terms import quoted, shown
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.rules.tables import Rulebook
from combat.services import armoury, characters, reach
from combat.store import rows, saving
from combat.transfer.sheets import export, reading
from combat.transfer.sheets.columns import ARMOUR, Item, Layout, name_key
from combat.transfer.sheets.planner import Planner, Step, by_key, changed
from combat.transfer.sheets.reading import Options, Problem, Reading, Record

# Columns whose default could surprise, so the preview notes when one is missing.
_DEFINING = ("kind", "type", "dpv", "value")


class OutdatedError(Exception):
    """The campaign has changed, so that saving would not do what the preview said."""


@dataclass
class Plan:
    campaign: Campaign
    reading: Reading
    steps: list[Step]
    # Why each row that has no step cannot be imported.
    problems: list[Problem]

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
                given = {shown(getattr(item, column)) for item in added}
                titled = any(record.headed or record.weapon_type for record in self.reading.records)
                if len(given) == 1 and not (titled and column in ("kind", "type")):
                    yield f"There is no {layout.label(column)} column, so new rows get “{given.pop()}”."

    @property
    def digest(self) -> str:
        facts = [(step.row, step.item.pk, step.changes) for step in self.steps]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    @property
    def faulty_rows(self) -> set[int]:
        return {problem.row for problem in self.problems}

    def __str__(self) -> str:
        faulty = f", {len(self.faulty_rows)} left out for errors" if self.problems else ""
        return "{add} added, {update} updated, {unchanged} unchanged".format(**self.counts) + faulty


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
    if len(items) > 1:
        why = f"the campaign has {len(items)} called {name}. Rename one there."
        problems.append(Problem(first, f"Row {first}, name: {why}"))
    for record in records[1:]:
        why = f"{name} is in row {first} too. Rename or remove one."
        problems.append(Problem(record.row, f"Row {record.row}, name: {why}"))
    # The rows are paired anyway, so that their other errors are reported too.
    return [(record, next(iter(items), None)) for record in records]


def read_for(campaign: Campaign, layout: Layout, data: bytes, options: Options | None = None) -> Reading:
    """Reads a sheet, accepting the campaign's existing skills as column headings."""
    options = options or Options()
    skills = {name for known in Character.living(campaign).values_list("skills", flat=True) for name in known}
    covered = Armour.living(campaign).values_list("covers", flat=True) if layout is ARMOUR else ()
    parts = [*(part for covers in covered for part in covers), *rulebook_for(campaign).locations()]
    return reading.read(data, layout, options._replace(skills=[*options.skills, *sorted(skills)], parts=parts))


def make(campaign: Campaign, found: Reading, in_part: bool = False) -> Plan:
    """A row with an error refuses the whole sheet, unless the sheet may be imported `in_part`."""
    planner, existing = Planner(campaign, found), by_key(export.items(campaign, found.layout))
    named = defaultdict(list)
    for record in found.records:
        if "name" in record.values:
            named[name_key(record.values["name"])].append(record)
    pairs = [pair for key, records in named.items() for pair in _matches(records, existing[key], planner.problems)]
    steps = [planner.step(record, item) for record, item in sorted(pairs, key=lambda pair: pair[0].row)]
    faulty = {problem.row for problem in planner.problems}
    sound = [step for step in steps if step.row not in faulty]
    # A problem outside any record, such as a second table, means that the sheet was not read to its end.
    if faulty and not (in_part and sound and faulty <= {record.row for record in found.records}):
        raise reading.refusal(planner.problems)
    return Plan(campaign, found, sound, sorted(planner.problems, key=lambda problem: problem.row))


def _equip(ledger: Ledger, sheet: Sheet, step: Step) -> None:
    had = len(sheet.belongings)
    for item in step.equipment:
        characters.equipping(item)(ledger, sheet)
    for place, count in step.part_sets.items():
        ledger.set(sheet.belongings[had + place], rounds=count)
    for place, spare in step.spare_rounds.items():
        ledger.set(sheet.weapons[place], spare=spare, full_spare=spare)


def _add(locked: Campaign, book: Rulebook, step: Step) -> None:
    item = insert(locked, changed(step))
    if isinstance(item, Character):
        sheet = rows.sheet_of(item, book)
        ledger = Ledger(locked.counters, [sheet])
        _equip(ledger, sheet, step)
        saving.save_changes(ledger, locked.pk)


def _updating(step: Step) -> characters.SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        characters.editing(step.values)(ledger, sheet)
        _equip(ledger, sheet, step)
        return "'s sheet is updated from a spreadsheet."

    return change


@transaction.atomic
def save(
    campaign: Campaign, found: Reading, author: str, previewed: str | None = None, left_out: Collection[int] = ()
) -> Plan:
    """`previewed` is the digest of the plan that the GM agreed to, and `left_out` the rows that were unticked in it."""
    with writing(campaign) as locked:
        plan, book = make(locked, found, in_part=previewed is not None), rulebook_for(locked)
        if previewed not in (None, plan.digest):
            raise OutdatedError
        # After the matching, so that leaving out one namesake does not pair the other differently.
        plan.steps = [step for step in plan.steps if step.row not in left_out]
        for step in plan.steps:
            if step.action == "add":
                _add(locked, book, step)
        amended = [(step.item, step.values) for step in plan.updates if not isinstance(step.item, Character)]
        armoury.amend(locked, amended, author)
    # Each of these reads the campaign's counters afresh. The lock lasts until the transaction ends.
    for step in plan.updates:
        if isinstance(step.item, Character):
            characters.change_sheet(campaign, step.item, author, _updating(step))
    return plan
