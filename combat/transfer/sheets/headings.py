"""Which column a heading names, whether it is written in one row or two."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from campaign.names import identity
from campaign.numbers import units_for
from campaign.terms import NAME_LENGTH
from combat.transfer.sheets import secrecy
from combat.transfer.sheets.columns import CHARACTERS, KIND_HEADINGS, SKILL_COLUMNS, Layout, split_heading, squashed
from combat.transfer.sheets.grid import Grid, Line

# The prefix of a column that holds one of the campaign's own skills.
OWN_SKILL = "skill:"

_SKILL_HEADING = re.compile(r"skill\s*:\s*(\S.*)|(\S.*?)[ _]\(?skill\)?", re.IGNORECASE)
_REMARK = re.compile(r"[(\[].*[)\]]", re.DOTALL)


class Heading(NamedTuple):
    text: str
    column: str
    # Whatever remark follows the name, squashed.
    unit: str = ""
    # A secret column other than notes. Its cells are appended to the GM's notes as "heading: value".
    moved: bool = False


def kind_in(text: str) -> str:
    """The kind of character that a text names, such as "NPCs", "NPC (guards)" or "Name (NPC)"."""
    parts = (squashed(part) for part in split_heading(text)[0])
    return next((KIND_HEADINGS[part] for part in parts if part in KIND_HEADINGS), "")


@dataclass
class Header:
    grid: Grid
    # The rows that hold the headings, their groups and their units.
    lines: list[Line]
    # By position in the row: the recognised headings, and the text of every heading.
    headings: dict[int, Heading]
    texts: dict[int, str] = field(default_factory=dict)
    # The labels in the row above, by the position where each starts.
    groups: dict[int, str] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.lines[0].number

    @property
    def width(self) -> int:
        return max(len(line.cells) for line in self.lines)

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
        return kind_in(self.headings[self.name_place].text) or kind_in(self.grid.title)


def label_over(labels: Mapping[int, str], place: int) -> str:
    """A group's label is written once, over its first column."""
    return labels.get(max((start for start in labels if start <= place), default=-1), "")


def _labels(line: Line) -> dict[int, str]:
    return {place: cell[:400].strip() for place, cell in enumerate(line.cells) if squashed(cell)}


class Vocabulary:
    """The headings of one kind of sheet, with the skills that may head a column of their own."""

    def __init__(self, layout: Layout, skills: Mapping[str, str]) -> None:
        self.layout, self.skills = layout, skills
        self.heading = lru_cache(maxsize=None)(self._heading)

    def _heading(self, text: str) -> Heading | None:
        for name, remark in split_heading(text):
            column, unit = self.layout.headings.get(squashed(name)), squashed(remark)
            # A last word counts as a unit only if it is a known one: "Range band" is not the range.
            if column and (not unit or unit in units_for(column) or identity(text).rstrip("*: ").endswith((")", "]"))):
                return Heading(text, column, unit)
        if self.layout is not CHARACTERS:
            return None
        marked = _SKILL_HEADING.fullmatch(text[:200])
        name = (marked[1] or marked[2]) if marked else self.skills.get(squashed(text[:200]), "")
        if (column := self.layout.headings.get(squashed(name))) in SKILL_COLUMNS:
            return Heading(text, str(column))
        if name and name.isprintable() and len(name) <= NAME_LENGTH:
            return Heading(text, OWN_SKILL + self.skills.get(squashed(name), name))
        return None

    def header(self, grid: Grid, index: int) -> Header:
        """Reads line `index` as the headings, together with adjacent lines of groups or units."""
        line = grid.lines[index]
        header = self._header(
            grid, [line], {place: cell[:400].strip() for place, cell in enumerate(line.cells) if cell}
        )
        if not header.score:
            return header
        if index and grid.lines[index - 1].number == line.number - 1:
            header = self._with_row_above(header, grid.lines[index - 1])
        for below in grid.lines[index + 1 : index + 3]:
            if not self._continues(header, _labels(below)):
                break
            header = self._with_row_below(header, below)
        return header

    def _header(self, grid: Grid, lines: list[Line], texts: dict[int, str]) -> Header:
        texts = {place: text for place, text in sorted(texts.items()) if text}
        known = {place: heading for place, text in texts.items() if (heading := self.heading(text))}
        return Header(grid, lines, known, texts)

    def _remark(self, upper: str, lower: str) -> str:
        """The lower text without its brackets, if it is a unit or a remark on the upper."""
        known = self.heading(upper)
        if _REMARK.fullmatch(lower):
            return lower[1:-1]
        if secrecy.says_only_secrecy(lower) or (known and squashed(lower) in units_for(known.column)):
            return lower
        return ""

    def _joined(self, upper: str, lower: str) -> str:
        """Joins a two-row heading, such as "Range" over "Area", "Notes" over "GM" or "Mass" over "(lb)"."""
        if squashed(upper) in ("", squashed(lower)):
            return lower
        if remark := self._remark(upper, lower):
            return upper if squashed(split_heading(upper)[0][1]) == squashed(remark) else f"{upper} ({remark})"
        known, group_remark = self.heading(lower), split_heading(upper)[0][1] or upper
        if known and not known.unit and squashed(group_remark) in units_for(known.column):
            joined = f"{lower} {upper}"
            return joined if self.heading(joined) else f"{lower} ({group_remark.strip('()[]')})"
        spellings = [f"{upper} {lower}", f"{lower} {upper}"]
        if secrecy.is_notes(upper) and not known:
            return f"{upper} ({lower})"
        return next((text for text in spellings if self.heading(text)), lower)

    def _with_row_above(self, header: Header, line: Line) -> Header:
        groups = _labels(line)
        # Do not join a title, or real headings that stand above a cell that says "npc".
        is_title = all(place <= min(header.texts) for place in groups)
        if is_title or (header.score == 1 and kind_in(header.texts[header.name_place])):
            header.groups = groups
            return header
        # In CSV, a heading that was merged down both rows is in the upper one alone.
        texts = {place: text for place, text in groups.items() if self.heading(text) or secrecy.is_notes(text)}
        for place, text in header.texts.items():
            is_name = place == header.name_place and not kind_in(label_over(groups, place))
            texts[place] = text if is_name else self._joined(label_over(groups, place), text)
        joined = self._header(header.grid, [line, *header.lines], texts)
        if not joined.score or any(cell[:1].isdigit() for cell in groups.values()):
            joined = header
        joined.groups = groups
        return joined

    def _continues(self, header: Header, lower: dict[int, str]) -> bool:
        """Whether a row under the headings is more of them, rather than a record that lacks its name."""
        own = {place: text for place, text in lower.items() if squashed(text) != squashed(header.texts.get(place, ""))}
        has_values = any(re.search("[0-9]", text) and not self.heading(text) for text in own.values())
        if not own or header.name_place in own or has_values:
            return False
        fitting = False
        for place, text in own.items():
            upper = label_over(header.texts, place)
            heads_group = place not in header.headings or (place + 1 in lower and place + 1 not in header.texts)
            if self._remark(upper, text) or squashed(upper) == "skills":
                fitting = True
            elif heads_group:
                fitting |= bool(self.heading(self._joined(upper, text)))
            else:
                return False
        return fitting

    def _with_row_below(self, header: Header, line: Line) -> Header:
        lower = {place: self._joined(label_over(header.texts, place), text) for place, text in _labels(line).items()}
        joined = self._header(header.grid, [*header.lines, line], header.texts | lower)
        joined.groups = header.groups or header.texts
        return joined if joined.score else header
