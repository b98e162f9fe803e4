"""Reads a file into records, or refuses it with every problem found."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from openpyxl.utils import get_column_letter

from campaign import numbers
from campaign.models.fields import NOTES_LENGTH
from campaign.terms import NAME_LENGTH, quoted
from combat.transfer.limits import MAX_ROWS, UnusableError
from combat.transfer.sheets import cells, encodings, headers, rows, text
from combat.transfer.sheets.columns import (
    CHARACTERS,
    IS_KIND,
    NOTES_COLUMNS,
    NOTHING,
    WEAPONS,
    Layout,
    split_heading,
    squashed,
)
from combat.transfer.sheets.grid import TOO_MANY_ROWS, Exact, Grid, Line
from combat.transfer.sheets.headings import OWN_SKILL, Header, Heading, kind_in
from combat.transfer.sheets.rows import at
from combat.transfer.sheets.workbooks import capped

_LEVEL = re.compile(r"\+?[0-9]{1,2}([.,]0+)?")


class Options(NamedTuple):
    """What the GM has said about the file."""

    encoding: str = ""
    sheet: str = ""
    # Headings that are skills.
    skills: Collection[str] = ()
    # The numbers of rows that only look like titles.
    names: Collection[int] = ()
    # The parts of the campaign's bodies, which armour may cover.
    parts: Collection[str] = ()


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
    # The kind of character given by a heading. Unlike a cell, it applies only to new characters.
    headed: str = ""
    # Likewise the type of weapon that a title gives it.
    weapon_type: str = ""
    # The cells of secret columns other than notes. They are added to the GM's notes, and replace none.
    secrets: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return str(self.values.get("kind", self.headed))

    def gm_notes(self, old: str) -> str:
        notes = self.values.get("gm_notes", old)
        new = (secret for secret in self.secrets if f"\n{secret}\n" not in f"\n{notes}\n")
        return "\n".join(filter(None, (notes, *new)))

    def as_json(self) -> dict[str, Any]:
        values = dict(self.values)
        if self.headed not in ("", "player"):
            values["kind"] = self.kind
        if self.weapon_type:
            values.setdefault("type", self.weapon_type)
        if self.secrets:
            values["gm_notes"] = self.gm_notes("")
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
    # Unless the file is Unicode.
    encoding: str = ""
    # The headings of ignored columns that hold nothing but levels.
    possible_skills: list[str] = field(default_factory=list)
    # By row number: the text of rows skipped as titles that could be names.
    possible_names: dict[int, str] = field(default_factory=dict)


def runs(numbers: Iterable[int]) -> str:
    """Lists the numbers, joining each run with a dash."""
    found: list[list[int]] = []
    for number in numbers:
        if found and found[-1][-1] == number - 1:
            found[-1][1:] = [number]
        else:
            found.append([number])
    return ", ".join("–".join(map(str, run)) for run in found)


def _rows_are(numbers: list[int], what: str) -> list[str]:
    if len(numbers) > 1:
        return [f"Rows {runs(numbers)}: they are {what}."]
    return [f"Row {number}: it is {what}." for number in numbers]


def _note_unused(reading: Reading, header: Header, lines: list[Line]) -> None:
    filled = {place for line in lines for place, cell in enumerate(line.cells) if cell and cells.tidy(cell)}
    for place in sorted(filled - header.headings.keys()):
        title = header.texts.get(place, "")
        why = f"{quoted(title)} is not a known heading" if title else "it has no heading"
        reading.ignored.append(f"Column {get_column_letter(place + 1)}: {why}.")
        levels = [cell for line in lines if (cell := at(line, place)).lower() not in ("", title.lower(), *NOTHING)]
        is_name = re.search(r"[^\W\d]", title) and title.isprintable() and len(title) <= NAME_LENGTH
        if reading.layout is CHARACTERS and is_name and levels and all(map(_LEVEL.fullmatch, levels)):
            reading.possible_skills.append(title)


def _remarks_on(header: Header, layout: Layout) -> Iterator[str]:
    """Notes for the preview: who will see each column of notes, and which remarks in headings are ignored."""
    for place, heading in header.headings.items():
        column = f"Column {get_column_letter(place + 1)}, {quoted(heading.text)},"
        if heading.column == "notes":
            if layout is CHARACTERS:
                advice = "To keep them secret, head it “GM notes”."
                yield f"{column} holds shared notes. Each character's player sees them. {advice}"
            else:
                yield f"{column} holds notes on the vehicles' sheets. Only GMs see them."
        elif heading.column == "gm_notes":
            yield f"{column} {'is added to the' if heading.moved else 'holds'} GM notes. Only GMs see them."
        elif heading.unit and heading.unit not in numbers.units_for(heading.column) and not kind_in(heading.text):
            remark = quoted(split_heading(heading.text)[0][1])
            yield f"{column} is read as {layout.label(heading.column)}. The remark {remark} changes nothing."


def _with_merged_numbers(header: Header, layout: Layout, line: Line, notes: list[str]) -> Line:
    """Copies a merged number into each numeric column that it spans. Any other merged cell stays in its first."""
    spread = [*line.cells, *[""] * (header.width - len(line.cells))]
    for first, last in line.spans.items():
        for place, heading in header.headings.items():
            if first < place <= last and first in header.headings:
                if all(cells.is_numeric(layout, header.headings[each].column) for each in (first, place)):
                    spread[place] = at(line, first)
                else:
                    notes.append(
                        f"{quoted(at(line, first))} is merged across {quoted(heading.text)}, but is not read there."
                    )
    return line._replace(cells=spread)


def _keep(record: Record, heading: Heading, value: Any) -> None:
    if heading.moved:
        record.secrets.append(f"{heading.text}: {value}")
    elif heading.column in NOTES_COLUMNS and heading.column in record.values:
        record.values[heading.column] += f"\n{value}"
    else:
        record.values[heading.column] = value
    if max(len(record.gm_notes("")), len(record.values.get("notes", ""))) > NOTES_LENGTH:
        raise ValidationError(f"together the notes have more than the limit of {NOTES_LENGTH:,} characters")


def _record(
    header: Header, layout: Layout, line: Line, mark: str, parts: Collection[str], problems: list[Problem]
) -> Record:
    record = Record(line.number)
    separator, width = header.grid.separator, header.width
    if separator and "".join(line.cells[width:]).strip():
        why = (
            f"Row {line.number} has {len(line.cells)} cells under {width} headings."
            f" A value with {quoted(separator) if separator.strip() else 'a tab'} in it needs quotes around it."
        )
        problems.append(Problem(line.number, why))
        return record
    if separator and len(line.cells) <= max(header.headings):
        record.notes.append(f"The row has only {len(line.cells)} of {width} cells; the last are taken as empty.")
    line = _with_merged_numbers(header, layout, line, record.notes)
    for place, heading in header.headings.items():
        cell = at(line, place)
        if not cell and heading.column != "name":
            continue
        label, notes = layout.label(heading.column.removeprefix(OWN_SKILL)), list[str]()
        # In an export's "height_m", the unit is part of the column's name.
        unit = numbers.METRES if squashed(heading.text) == "heightm" else heading.unit
        try:
            value = cells.value_of(cell, layout, heading.column, unit, mark, notes, parts)
            if value is not cells.BLANK:
                _keep(record, heading, value)
            elif heading.column == "name":
                raise ValidationError("it is empty, and every row needs a name")
        except ValidationError as error:
            where = f"Row {line.number}, column {get_column_letter(place + 1)} ({label})"
            problems.append(Problem(line.number, f"{where}: {error.message}."))
            record.failed.add(heading.column)
        record.notes += [f"{label[:1].upper()}{label[1:]}: {note}." for note in notes]
    return record


def _marked_kind(record: Record, columns: list[str]) -> str:
    """The kind given by yes/no columns, if there are any. A template is an NPC too, so it is checked first."""
    for kind in ("template", "npc", "player"):
        if record.values.get(IS_KIND + kind):
            return kind
    if f"{IS_KIND}player" in columns:
        return "npc"
    return "player" if f"{IS_KIND}npc" in columns else ""


def _grids(reading: Reading, data: bytes, options: Options) -> list[Grid]:
    if capped.is_workbook(data):
        return capped.grids(data, options.sheet)
    decoded, reading.encoding = encodings.decode(data, options.encoding)
    if reading.encoding and not options.encoding:
        label = encodings.ENCODINGS[reading.encoding]
        reading.notes.append(f"The file is not UTF-8, so it is read as {label}. Check the accents.")
    return text.grids(decoded)


def _body(reading: Reading, header: Header) -> list[Line]:
    """The non-empty lines under the headings. Everything else in the sheet is listed as ignored."""
    grid = header.grid
    above = [line for line in grid.lines if line.number < header.number]
    below = [line for line in grid.lines if line.number > header.lines[-1].number and any(map(cells.tidy, line.cells))]
    lines = [line for line in below if not rows.is_spare(header, line)]
    if len(lines) > MAX_ROWS:
        raise UnusableError(TOO_MANY_ROWS)
    if len(header.lines) > 1:
        reading.notes.append(f"Rows {runs(line.number for line in header.lines)} are read together as the headings.")
    reading.ignored += [f"Row {line.number}: {quoted(line.start)} is above the headings." for line in above]
    reading.ignored += [f"Column {get_column_letter(place + 1)}: it is hidden." for place in grid.hidden_columns]
    _note_unused(reading, header, lines)
    reading.ignored += _rows_are(grid.hidden_rows, "hidden")
    spare = [line.number for line in below if rows.is_spare(header, line)]
    reading.ignored += _rows_are(spare, "empty but for unticked boxes, zeros or dashes")
    return lines


def _first_category(header: Header, layout: Layout) -> str:
    """The kind of character or type of weapon that the names' heading, the sheet or a title above it gives."""
    titles = [line.start for line in header.grid.lines if line.number < header.number]
    titled = rows.category_in(titles[-1], layout) if titles else ""
    if layout is CHARACTERS:
        return header.kind or ("" if titled == "player" else titled)
    return titled


def read(data: bytes, layout: Layout, options: Options) -> Reading:
    """Collects the rows' problems rather than raising, so that they are listed together with the planner's."""
    reading = Reading(layout)
    header = headers.find(_grids(reading, data, options), layout, options.skills, reading.notes)
    found = [heading.column for heading in header.headings.values()]
    ordered = dict.fromkeys([*layout.columns, *found])
    reading.columns = [column for column in ordered if column in found and not column.startswith(IS_KIND)]
    lines = _body(reading, header)
    reading.notes += _remarks_on(header, layout)

    numeric = [place for place, heading in header.headings.items() if cells.is_numeric(layout, heading.column)]
    amounts = (at(line, place) for line in lines for place in numeric)
    mark = numbers.decimal_mark(cell for cell in amounts if not isinstance(cell, Exact))
    table = rows.Table(header, layout, lines)
    for line, skipped, doubtful, category in table.rows(_first_category(header, layout), options.names):
        if doubtful:
            reading.possible_names[line.number] = at(line, header.name_place)
        if table.has_other_headings(line):
            why = f"Row {line.number} starts a table with other headings than row {header.number}."
            reading.problems.append(Problem(line.number, f"{why} Make them the same, or give it a sheet of its own."))
            break
        if skipped:
            reading.ignored.append(f"Row {line.number}: {skipped}.")
        else:
            record = _record(header, layout, line, mark, options.parts, reading.problems)
            if layout is WEAPONS:
                record.weapon_type = category
            else:
                record.headed = _marked_kind(record, found) or category
            record.values = {column: record.values[column] for column in reading.columns if column in record.values}
            reading.records.append(record)
    if not reading.records and not reading.problems:
        why = f"There is nothing to import under the headings in row {header.number}."
        raise UnusableError(why, *reading.ignored)
    return reading
