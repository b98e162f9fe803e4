"""Reads a file into records, or refuses it with every problem found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from openpyxl.utils import get_column_letter

from campaign import numbers
from campaign.terms import quoted
from combat.transfer.limits import MAX_ROWS, UnusableError
from combat.transfer.sheets import cells, headers, text, workbook
from combat.transfer.sheets.columns import CHARACTERS, IS_KIND, Layout, squashed
from combat.transfer.sheets.grid import TOO_MANY_ROWS, Exact, Line
from combat.transfer.sheets.headers import OWN_SKILL, Header

_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")


class Problem(NamedTuple):
    row: int
    text: str


def refusal(problems: Iterable[Problem]) -> UnusableError:
    return UnusableError(*(problem.text for problem in sorted(problems, key=lambda problem: problem.row)))


@dataclass
class Record:
    row: int
    # By column. An empty cell is left out.
    values: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The columns whose cells could not be read.
    failed: set[str] = field(default_factory=set)
    # The kind of character that a heading gives it. Unlike a cell, that changes nobody who exists.
    headed: str = ""

    @property
    def kind(self) -> str:
        return str(self.values.get("kind", self.headed))

    def as_json(self) -> dict[str, Any]:
        values = dict(self.values)
        if self.headed not in ("", "player"):
            values["kind"] = self.kind
        for column, value in values.items():
            if isinstance(value, Decimal):
                values[column] = int(value) if value == int(value) else float(value)
        return values


@dataclass
class Reading:
    layout: Layout
    columns: list[str] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    # The rows and columns that are left out, and why.
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def _at(line: Line, place: int) -> str:
    return cells.tidy(line.cells[place]) if place < len(line.cells) else ""


def _unused_columns(header: Header, lines: list[Line]) -> Iterable[str]:
    filled = {place for line in lines for place, cell in enumerate(line.cells) if cell and cells.tidy(cell)}
    for place in sorted(filled):
        if place not in header.headings:
            title = _at(header.line, place)
            why = f"{quoted(title)} is not a known heading" if title else "it has no heading"
            yield f"Column {get_column_letter(place + 1)}: {why}."


def _why_skipped(header: Header, line: Line, in_footer: bool) -> str:
    name = _at(line, header.name_place)
    filled = [cell for cell in map(cells.tidy, filter(None, line.cells)) if cell]
    if all(squashed(_at(line, place)) == squashed(heading.text) for place, heading in header.headings.items()):
        return "it repeats the headings"
    if not any(_at(line, place).strip("-–—=") for place in header.headings):
        return "it has nothing in the known columns"
    if squashed(name or filled[0]) in _TOTALS:
        return f"{quoted(name or filled[0])} is taken for a row of totals"
    if len(filled) == 1 and len(header.headings) > 1:
        unpadded = header.grid.separator and len(line.cells) == 1
        if in_footer or unpadded or filled[0].startswith(("#", "//")) or filled[0].endswith(":"):
            return f"{quoted(filled[0])} stands alone, like a title or a remark"
    return ""


def _footer_start(lines: list[Line]) -> float:
    """The first of the lone cells that follow the table after a gap."""
    start = float("inf")
    for before, line in reversed(list(pairwise(lines))):
        if sum(bool(cell.strip()) for cell in line.cells) > 1:
            break
        if line.number > before.number + 1 and sum(bool(cell.strip()) for cell in before.cells) > 1:
            start = line.number
    return start


def _record(header: Header, layout: Layout, line: Line, mark: str, problems: list[Problem]) -> Record:
    record = Record(line.number)
    separator, width = header.grid.separator, len(header.line.cells)
    if separator and "".join(line.cells[width:]).strip():
        why = (
            f"Row {line.number} has {len(line.cells)} cells under {width} headings."
            f" A value with {quoted(separator) if separator.strip() else 'a tab'} in it needs quotes around it."
        )
        problems.append(Problem(line.number, why))
        return record
    if separator and len(line.cells) <= max(header.headings):
        record.notes.append(f"The row has only {len(line.cells)} of {width} cells; the last are taken as empty.")
    for place, heading in header.headings.items():
        cell = _at(line, place)
        if not cell and heading.column != "name":
            continue
        label, notes = layout.label(heading.column.removeprefix(OWN_SKILL)), list[str]()
        try:
            value = cells.value_of(cell, layout, heading.column, heading.unit, mark, notes)
            if value is not cells.BLANK:
                record.values[heading.column] = value
            elif heading.column == "name":
                raise ValidationError("it is empty, and every row needs a name")
        except ValidationError as error:
            where = f"Row {line.number}, column {get_column_letter(place + 1)} ({label})"
            problems.append(Problem(line.number, f"{where}: {error.message}."))
            record.failed.add(heading.column)
        record.notes += [f"{label[:1].upper()}{label[1:]}: {note}." for note in notes]
    return record


def _marked_kind(record: Record, columns: list[str]) -> str:
    """What the columns of yes and no say, if the sheet has any. A template is an NPC too, so it is asked first."""
    for kind in ("template", "npc", "player"):
        if record.values.get(IS_KIND + kind):
            return kind
    if f"{IS_KIND}player" in columns:
        return "npc"
    return "player" if f"{IS_KIND}npc" in columns else ""


def read(data: bytes, layout: Layout, own_skills: Iterable[str] = (), encoding: str = "", sheet: str = "") -> Reading:
    reading = gather(data, layout, own_skills, encoding, sheet)
    if reading.problems:
        raise refusal(reading.problems)
    return reading


def gather(data: bytes, layout: Layout, own_skills: Iterable[str], encoding: str, sheet: str) -> Reading:
    """Keeps the rows' problems, so that they can be listed together with those that only the campaign shows."""
    reading = Reading(layout)
    grids = workbook.grids(data, sheet) if workbook.is_workbook(data) else text.grids(data, encoding, reading.notes)
    header = headers.find(grids, layout, own_skills, reading.notes)
    found = [heading.column for heading in header.headings.values()]
    ordered = dict.fromkeys([*layout.columns, *found])
    reading.columns = [column for column in ordered if column in found and not column.startswith(IS_KIND)]
    above = [line for line in header.grid.lines if line.number < header.line.number]
    lines = header.grid.lines[len(above) + 1 :]
    if lines and headers.take_units(header, lines[0]):
        reading.notes.append(f"Row {lines.pop(0).number} is read as the columns' units.")
    if len(lines) > MAX_ROWS:
        raise UnusableError(TOO_MANY_ROWS)
    for line in above:
        reading.ignored.append(f"Row {line.number}: {quoted(line.start)} is above the headings.")
    reading.ignored += _unused_columns(header, lines)

    numeric = [place for place, heading in header.headings.items() if cells.is_numeric(layout, heading.column)]
    amounts = (_at(line, place) for line in lines for place in numeric)
    mark = numbers.decimal_mark(cell for cell in amounts if not isinstance(cell, Exact))
    footer = _footer_start(lines)
    headed = header.kind if layout is CHARACTERS else ""
    for line in lines:
        if not any(map(cells.tidy, line.cells)):
            continue
        if why := _why_skipped(header, line, line.number >= footer):
            reading.ignored.append(f"Row {line.number}: {why}.")
        else:
            record = _record(header, layout, line, mark, reading.problems)
            record.headed = _marked_kind(record, found) or headed
            record.values = {column: record.values[column] for column in reading.columns if column in record.values}
            reading.records.append(record)
    if not reading.records:
        raise UnusableError(f"There is nothing to import under the headings in row {header.line.number}.")
    return reading
