"""A table of text, whatever file it came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.transfer.limits import MAX_COLUMNS, MAX_FILLED_CELLS, MAX_ROWS, MAX_ROWS_WITH_BLANKS, MAX_TITLE_ROWS

TOO_MANY_ROWS = f"The sheet has more than {MAX_ROWS:,} rows, which is the limit. Split it in two."
_TOO_MANY_BLANKS = (
    f"The sheet has more than {MAX_ROWS_WITH_BLANKS:,} rows, counting blank ones, which is the limit."
    " Delete the blank rows, or copy the filled ones into a new sheet."
)


class Exact(str):
    """A cell that the workbook stores as a number, so its point is certainly a decimal point."""

    # What the cell shows, if its format adds a word or a sign that may matter, as in "180 lb".
    shown = ""

    def showing(self, text: str) -> "Exact":
        cell = Exact(self)
        cell.shown = text
        return cell


class Unreadable(str):
    """A cell with no usable value. Its text is the reason."""


class Line(NamedTuple):
    # As a spreadsheet numbers it, from 1.
    number: int
    cells: list[str]
    # For each merged cell, the last position that it covers.
    spans: Mapping[int, int] = {}

    @property
    def start(self) -> str:
        return next(cell for cell in self.cells if cell.strip())


@dataclass
class Grid:
    # Blank rows are left out.
    lines: list[Line] = field(default_factory=list)
    # A workbook's sheet has a title; a text file has a separator.
    title: str = ""
    separator: str = ""
    # An error that is reported only if this grid is chosen, since another sheet or separator may be the right one.
    fault: str = ""
    # Hidden rows (by number) and columns (by position) that are not empty. They are left out of `lines`.
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)

    def fill(self, lines: Iterable[Line]) -> "Grid":
        filled = 0
        for count, line in enumerate(lines, 1):
            if count > MAX_ROWS_WITH_BLANKS:
                self.fault = _TOO_MANY_BLANKS
            elif "".join(line.cells).strip():
                kept = line.cells[:MAX_COLUMNS]
                self.lines.append(line._replace(cells=kept))
                filled += len(kept) - kept.count("")
                self.fault = self._fault(line, filled)
            if self.fault:
                break
        return self

    def _fault(self, line: Line, filled: int) -> str:
        if "".join(line.cells[MAX_COLUMNS:]).strip():
            return f"Row {line.number} has more than {MAX_COLUMNS} columns, which is the limit."
        if len(self.lines) > MAX_ROWS + MAX_TITLE_ROWS + 2:
            return TOO_MANY_ROWS
        if filled > MAX_FILLED_CELLS:
            return f"The sheet has more than {MAX_FILLED_CELLS:,} filled cells, which is the limit. Split it in two."
        return ""
