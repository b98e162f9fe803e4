"""A table of text, whatever file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.transfer.limits import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, UnusableError

TOO_MANY_ROWS = f"The sheet has more than {MAX_ROWS:,} rows, which is the limit. Split it in two."


class Exact(str):
    """A cell that the workbook holds as a number, so its point is certainly a decimal point."""


class Unreadable(str):
    """Stands for a cell that has no usable value, and says why."""


class Line(NamedTuple):
    # As a spreadsheet numbers it, from 1.
    number: int
    cells: list[str]


@dataclass
class Grid:
    # Blank rows are left out.
    lines: list[Line] = field(default_factory=list)
    # A workbook's sheet has a title; a text file has a separator.
    title: str = ""
    separator: str = ""
    # Held back until this grid is chosen: another sheet or separator may be the right one.
    fault: str = ""

    def fill(self, lines: Iterable[Line]) -> "Grid":
        try:
            for line in lines:
                if not "".join(line.cells).strip():
                    continue
                if "".join(line.cells[MAX_COLUMNS:]).strip():
                    self.lines.append(Line(line.number, line.cells[:MAX_COLUMNS]))
                    raise UnusableError(f"Row {line.number} has more than {MAX_COLUMNS} columns, which is the limit.")
                if len(self.lines) > MAX_ROWS + MAX_TITLE_ROWS:
                    raise UnusableError(TOO_MANY_ROWS)
                self.lines.append(Line(line.number, line.cells[:MAX_COLUMNS]))
        except UnusableError as error:
            self.fault = str(error)
        return self
