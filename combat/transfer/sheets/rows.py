"""Tells the records under the headings from the titles, totals and remarks among them."""

import re
from collections.abc import Container, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from campaign.terms import quoted
from combat.transfer.sheets.cells import is_numeric, tidy
from combat.transfer.sheets.columns import CHARACTERS, FLAGS, WEAPONS, Layout, split_heading, squashed
from combat.transfer.sheets.grid import Line
from combat.transfer.sheets.headings import Header
from combat.transfer.sheets.secrecy import is_notes, says_only_secrecy, words

_UNTICKED = ("", "no", "false", "falsch", "faux", "☐")
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "average")
# The words in a title that say what kind of character, or type of weapon, is listed under it.
_CATEGORIES = {
    CHARACTERS: {
        "template": r"templates|npc template",
        "npc": r"npcs?|non ?players?|enemies|villains|foes|opponents|opposition|antagonists|allies|bad guys",
        "player": r"(?<!non )(players|player characters?|pcs)|^(the )?party$",
    },
    WEAPONS: {
        "sidearm": r"pistols|handguns|sidearms|side arms|revolvers",
        "rifle": r"rifles|carbines|long arms|longarms",
        "heavy": r"^heavy$|heavy weapons",
        "melee": r"^melee$|melee weapons|blades|swords|knives",
    },
}
_OTHER_GROUPS = re.compile(
    r"\b(characters|guards|civilians|animals|weapons|guns|shotguns|smgs|grenades|explosives|launchers|lasers"
    r"|helmets|vests|suits|shields|vehicles|cars|trucks|tanks|aircraft|others?|misc|miscellaneous)$"
)
_DECORATED = re.compile(r"#|//|[-–—=*~]{2}|[-–—=*] |.*:$")


class Row(NamedTuple):
    line: Line
    # Why it is left out, if it is.
    skipped: str = ""
    # It looks like a title, but could be a name.
    doubtful: bool = False
    # The kind of character, or type of weapon, that the title above it gives.
    category: str = ""


def at(line: Line, place: int) -> str:
    return tidy(line.cells[place]) if place < len(line.cells) else ""


def category_in(title: str, layout: Layout) -> str:
    text = " ".join(words(title))
    found = [
        category for category, pattern in _CATEGORIES.get(layout, {}).items() if re.search(rf"\b({pattern})\b", text)
    ]
    return found[0] if len(found) == 1 or found == ["template", "npc"] else ""


def _filled(line: Line) -> dict[int, str]:
    """The row's cells, without the unticked boxes and zeros that fill a sheet's unused rows."""
    cells = ((place, tidy(cell)) for place, cell in enumerate(line.cells) if cell)
    return {place: cell for place, cell in cells if cell and FLAGS.get(cell.lower()) is not False}


def _only_cell(line: Line) -> tuple[int, str] | None:
    """The row's only cell, if it has just one. Unticked boxes do not count as cells, but a 0 or a dash does."""
    cells = ((place, tidy(cell)) for place, cell in enumerate(line.cells) if cell)
    filled = list(islice(((place, cell) for place, cell in cells if cell.lower() not in _UNTICKED), 2))
    return filled[0] if len(filled) == 1 else None


def is_spare(header: Header, line: Line) -> bool:
    return not at(line, header.name_place) and not _filled(line)


class Table:
    def __init__(self, header: Header, layout: Layout, lines: list[Line]) -> None:
        self.header, self.layout, self.lines = header, layout, lines
        hidden = set(header.grid.hidden_rows)
        self.after_gap = {
            line.number
            for before, line in pairwise(lines)
            if not hidden.issuperset(range(before.number + 1, line.number))
        }
        self.footer = self._footer_start()
        names = (at(line, header.name_place) for line in lines if not _only_cell(line))
        self.names_in_capitals = all(name.upper() == name for name in names)
        self.repeats = [[squashed(cell) for cell in line.cells] for line in header.lines]

    def _footer_start(self) -> float:
        """The row where the footer starts: single-cell rows that follow the table after a gap."""
        start = float("inf")
        for before, line in reversed(list(pairwise(self.lines))):
            if not _only_cell(line):
                break
            if line.number in self.after_gap and not _only_cell(before):
                start = line.number
        return start

    def _repeats_headings(self, line: Line) -> bool:
        cells = {place: squashed(at(line, place)) for place in self.header.headings}
        return any(cells.values()) and any(
            all(cell == "".join(original[place : place + 1]) for place, cell in cells.items())
            for original in self.repeats
        )

    def has_other_headings(self, line: Line) -> bool:
        """Whether a second table starts here, whose columns are not the first one's."""
        if any(cell.isdigit() for cell in line.cells) or self._repeats_headings(line):
            return False
        place = self.header.name_place
        others = [cell for other, cell in _filled(line).items() if other != place]
        columns = {self._column_for(cell) for cell in others}
        # A record may say "npc" or "Rifle", but not "Notes", or "STR" and "DEX".
        fields = [column for column in columns if column in self.layout.fields and column != "name"]
        if fields and self._column_for(at(line, place)) == "name":
            return True
        return "" not in columns and sum(is_numeric(self.layout, column) for column in fields) > 1

    def _column_for(self, cell: str) -> str:
        if is_notes(cell) or says_only_secrecy(cell):
            return "notes"
        return self.layout.headings.get(squashed(split_heading(cell)[0][0]), "")

    def _is_title(self, line: Line, following: Line | None) -> bool:
        """Whether a single-cell row is a title. That takes more evidence, since a record may have only a name."""
        header, alone = self.header, _only_cell(line)
        if alone is None or alone[1].lower() in FLAGS or len(header.headings) == 1:
            return False
        place, text = alone
        unpadded = header.grid.separator and len(line.cells) == 1
        merged = any(place < other <= line.spans.get(place, place) for other in header.headings)
        if merged or unpadded or line.number >= self.footer or _DECORATED.match(text):
            return True
        if following is None or place > header.name_place or not words(text):
            return False
        if place < header.name_place:
            return place <= min(header.texts)
        if category_in(text, self.layout) and len(words(text)) < 4:
            return True
        if _only_cell(following):
            return False
        in_capitals = text.isupper() and len(text) > 3 and not re.search("[0-9]", text) and not self.names_in_capitals
        set_apart = line.number in self.after_gap and (
            following.number not in self.after_gap or self._repeats_headings(following)
        )
        return in_capitals or set_apart or bool(_OTHER_GROUPS.search(" ".join(words(text))))

    def _title(self, line: Line, following: Line | None) -> tuple[int, str] | None:
        if self._is_title(line, following):
            return _only_cell(line)
        # An ignored column, such as one of row numbers, may continue beside a title.
        place = self.header.name_place
        name = at(line, place)
        others = [at(line, other) for other in self.header.headings if other != place]
        if others and not any(others) and len(name.split()) == 1 and category_in(name, self.layout):
            return place, name
        return None

    def _why_skipped(self, line: Line) -> str:
        header = self.header
        first = at(line, header.name_place) or tidy(line.start)
        if self._repeats_headings(line):
            return "it repeats the headings"
        nameless = not at(line, header.name_place) and _filled(line).keys().isdisjoint(header.headings)
        if nameless or not any(at(line, place).strip("-–—=") for place in header.headings):
            return "it has nothing in the known columns"
        if squashed(first) in _TOTALS:
            return f"{quoted(first)} is taken for a row of totals"
        return ""

    def rows(self, category: str, names: Container[int]) -> Iterator[Row]:
        """`category` applies until a title gives another. `names` are rows that the GM says are not titles."""
        for line, following in zip(self.lines, [*self.lines[1:], None], strict=False):
            alone = self._title(line, following)
            if not alone:
                yield Row(line, self._why_skipped(line), category=category)
                continue
            doubtful = alone[0] == self.header.name_place and any(map(str.isalnum, alone[1]))
            if doubtful and line.number in names:
                yield Row(line, doubtful=True, category=category)
                continue
            why = f"{quoted(alone[1])} stands alone, like a title or a remark"
            if own := category_in(alone[1], self.layout):
                why = f"{quoted(alone[1])} is taken for a title, so new rows under it get “{own}”"
            # A squad among the NPCs is still NPCs, whereas the guns after the pistols are not pistols.
            category = own or (category if self.layout is CHARACTERS else "")
            yield Row(line, why, doubtful)
