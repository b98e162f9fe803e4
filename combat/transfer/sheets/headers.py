"""Finds the sheet, the separator and the row of headings, by which of them names the most columns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from campaign.models.fields import NAME_LENGTH
from campaign.names import identity
from campaign.numbers import units_for
from campaign.terms import quoted
from combat.transfer.limits import MAX_TITLE_ROWS, UnusableError
from combat.transfer.sheets.columns import (
    CHARACTERS,
    FLAGS,
    IS_KIND,
    KIND_HEADINGS,
    LAYOUTS,
    SKILL_COLUMNS,
    VEHICLES,
    Layout,
    name_key,
    split_heading,
    squashed,
)
from combat.transfer.sheets.grid import Grid, Line

# Starts the name of a column that holds one of the campaign's own skills.
OWN_SKILL = "skill:"

# In the rows where the headings may be, over all sheets. Each is tried as a heading.
_MAX_TRIED = 60_000

_SKILL_HEADING = re.compile(r"skill\s*:\s*(\S.*)|(\S.*?)[ _]\(?skill\)?", re.IGNORECASE)


class Heading(NamedTuple):
    text: str
    column: str
    unit: str


@dataclass
class Header:
    grid: Grid
    line: Line
    # By position in the row.
    headings: dict[int, Heading]

    @property
    def score(self) -> int:
        columns = {heading.column for heading in self.headings.values()}
        return len(columns) if "name" in columns else 0

    @property
    def name_place(self) -> int:
        return next(place for place, heading in self.headings.items() if heading.column == "name")

    @property
    def kind(self) -> str:
        """The kind of character that the names' heading or the sheet's title says, if either does."""
        return _kind_in(self.headings[self.name_place].text) or _kind_in(self.grid.title)


def _kind_in(text: str) -> str:
    """Such as "NPCs", "NPC (guards)" or "Name (NPC)"."""
    parts = (squashed(part) for part in split_heading(text)[0])
    return next((KIND_HEADINGS[part] for part in parts if part in KIND_HEADINGS), "")


def _mark_kinds(header: Header) -> None:
    """Beside another column of names, one headed "NPC" says who is one."""
    names = {place: heading for place, heading in header.headings.items() if heading.column == "name"}
    kinds = {place: kind for place, heading in names.items() if (kind := _kind_in(heading.text))}
    if len(kinds) < len(names):
        for place, kind in kinds.items():
            if kind == "template" and not _only_flags(header, place):
                # It names the template that each was made from.
                del header.headings[place]
            else:
                header.headings[place] = names[place]._replace(column=IS_KIND + kind)


def _only_flags(header: Header, place: int) -> bool:
    below = (line for line in header.grid.lines if line.number > header.line.number and place < len(line.cells))
    return all(line.cells[place].strip().lower() in ("", *FLAGS) for line in below)


def _heading(text: str, layout: Layout, skills: Mapping[str, str]) -> Heading | None:
    text = text.strip()
    for name, remark in split_heading(text):
        column, unit = layout.headings.get(squashed(name)), squashed(remark)
        # A last word is only a unit if it is one: "Range band" is not the range.
        if column and (not unit or unit in units_for(column) or identity(text).rstrip("*: ").endswith((")", "]"))):
            return Heading(text, column, unit)
    if layout is not CHARACTERS:
        return None
    marked = _SKILL_HEADING.fullmatch(text[:200])
    name = (marked[1] or marked[2]) if marked else skills.get(squashed(text[:200]), "")
    if (column := layout.headings.get(squashed(name))) in SKILL_COLUMNS:
        return Heading(text, str(column), "")
    if name and name.isprintable() and len(name) <= NAME_LENGTH:
        return Heading(text, OWN_SKILL + skills.get(squashed(name), name), "")
    return None


def _candidates(grid: Grid, layout: Layout, skills: Mapping[str, str]) -> Iterable[Header]:
    heading_for = cache(lambda text: _heading(text, layout, skills))
    for line in grid.lines[: MAX_TITLE_ROWS + 1]:
        found = {place: heading_for(cell[:400]) for place, cell in enumerate(line.cells) if cell}
        yield Header(grid, line, {place: heading for place, heading in found.items() if heading})


def _best(grid: Grid, layout: Layout, skills: Mapping[str, str]) -> Header | None:
    candidates = list(_candidates(grid, layout, skills))
    header = max(candidates, key=lambda header: header.score, default=None)
    if header is None or not header.score:
        return None
    # Under real headings that lack a name, a cell that says "npc" is no heading.
    above = (other for other in candidates if other.line.number < header.line.number)
    return None if header.score == 1 and any(len(other.headings) > 2 for other in above) else header


def _says_vehicles(header: Header) -> bool:
    """A vehicle's other headings, such as Armour, Size and HP, could all be a character's."""
    words = (squashed(heading.text) for heading in header.headings.values())
    return any(word.startswith(("structure", "hull")) for word in words)


def _rivals(grid: Grid) -> dict[str, int]:
    """How many columns the sheet would have as each kind."""
    headers = {kind: best for kind, layout in LAYOUTS.items() if (best := _best(grid, layout, {}))}
    return {kind: header.score for kind, header in headers.items() if kind != VEHICLES.kind or _says_vehicles(header)}


def _better_kind(header: Header, layout: Layout) -> str:
    scores = _rivals(header.grid)
    if layout is VEHICLES and VEHICLES.kind in scores:
        return ""
    kind = max(scores, key=scores.__getitem__, default=layout.kind)
    # A list of vehicles often has a Type or a Weight too.
    allowance = 2 if (layout, kind) == (VEHICLES, CHARACTERS.kind) else 0
    return kind if scores.get(kind, 0) > header.score + allowance else ""


def _none_found(grids: list[Grid], layout: Layout) -> UnusableError:
    if not any(grid.lines for grid in grids):
        return UnusableError(next((grid.fault for grid in grids if grid.fault), "The sheet is empty."))
    for kind, other in LAYOUTS.items():
        if any((best := _best(grid, other, {})) and best.score > 1 for grid in grids):
            return UnusableError(f"These look like the headings of {kind}, not of {layout.kind}.")
    first = next(grid.lines[0] for grid in grids if grid.lines)
    return UnusableError(
        f"There is no row of headings with a “name” column. Row {first.number} starts {quoted(first.start)}."
        f" Put headings such as {', '.join(map(layout.title, layout.columns[:4]))} above the {layout.kind}."
    )


def _one_sheet(headers: list[Header], layout: Layout, notes: list[str]) -> Header:
    rivals = [header for header in headers if header.score > 1] or headers
    titled = [header for header in rivals if squashed(header.grid.title)[:4] == layout.kind[:4]]
    if len(titled or rivals) > 1:
        titles = ", ".join(quoted(header.grid.title) for header in titled or rivals)
        raise UnusableError(f"Several sheets could hold {layout.kind}: {titles}. Name one (in the shell, --sheet).")
    chosen = (titled or rivals)[0]
    notes.append(f"Only the sheet {quoted(chosen.grid.title)} is read.")
    return chosen


def _check(header: Header, layout: Layout) -> None:
    places: dict[str, int] = {}
    problems = []
    for place, heading in header.headings.items():
        where = f"Row {header.line.number}, column {get_column_letter(place + 1)}"
        title = layout.title(heading.column)
        if (first := places.setdefault(name_key(heading.column), place)) != place:
            problems.append(
                f"{where}: {quoted(heading.text)} and {quoted(header.headings[first].text)} in column"
                f" {get_column_letter(first + 1)} are both headings for {title}. Remove or rename one."
            )
        if heading.unit and heading.column.endswith(("_m", "_kg")) and heading.unit not in units_for(heading.column):
            problems.append(f"{where}: {quoted(heading.text)} is not in a unit that fits {title}.")
    if problems:
        raise UnusableError(*problems)


def take_units(header: Header, line: Line) -> bool:
    """Whether the row under the headings gives their units, as in "", "", "(kg)". If so, they are adopted."""
    units = {place: squashed(cell) for place, cell in enumerate(line.cells) if squashed(cell)}
    units = {place: unit for place, unit in units.items() if place in header.headings}
    if not units or not all(unit in units_for(header.headings[place].column) for place, unit in units.items()):
        return False
    if any(header.headings[place].unit not in ("", unit) for place, unit in units.items()):
        return False
    header.headings |= {place: header.headings[place]._replace(unit=unit) for place, unit in units.items()}
    return True


def find(grids: list[Grid], layout: Layout, own_skills: Iterable[str], notes: list[str]) -> Header:
    skills = {squashed(skill): skill for skill in own_skills if squashed(skill)}
    if (
        sum(len(line.cells) - line.cells.count("") for grid in grids for line in grid.lines[:MAX_TITLE_ROWS])
        > _MAX_TRIED
    ):
        raise UnusableError("The workbook has too many full sheets to search. Name one (in the shell, --sheet).")
    headers = [header for grid in grids if (header := _best(grid, layout, skills))]
    if not headers:
        raise _none_found(grids, layout)
    header = max(headers, key=lambda header: (header.score, len(header.line.cells)))
    if header.grid.title and len(grids) > 1 and (fitting := [h for h in headers if not _better_kind(h, layout)]):
        header = _one_sheet(fitting, layout, notes)
    if kind := _better_kind(header, layout):
        raise UnusableError(f"Row {header.line.number} has the headings of {kind}, not of {layout.kind}.")
    if header.grid.fault:
        raise UnusableError(header.grid.fault)
    if layout is CHARACTERS:
        _mark_kinds(header)
    _check(header, layout)
    return header
