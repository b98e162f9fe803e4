"""One sheet as its library reports it, and the grid that a person sees in it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from combat.transfer.limits import MAX_COLUMNS
from combat.transfer.sheets.grid import Exact, Grid, Line, Unreadable
from combat.transfer.sheets.workbooks.number_formats import formatted

NEVER_CALCULATED = Unreadable("the formula has no saved result: open the workbook, recalculate it and save it again")


def error_cell(shown: object) -> Unreadable:
    return Unreadable(f"the cell shows the error {str(shown)[:20]}")


def cell_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        # Fifteen digits is what a spreadsheet shows; the rest is binary noise.
        return Exact(f"{Decimal(f'{value:.15g}'):f}")
    return Unreadable(f"the spreadsheet has turned the cell into a date or time ({value}): format it as text")


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Worksheet:
    """Rows and columns count from 0."""

    title: str
    # The filled ones, by row and column.
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def apply_format(self, row: int, column: int, code: str) -> None:
        if isinstance(cell := self.cells.get((row, column)), Exact):
            self.cells[row, column] = formatted(cell, code)

    def grid(self) -> Grid:
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), cell in sorted(self.cells.items()):
            if cell.strip():
                rows[row][column] = cell
        spans = self._merge(rows)
        filled_columns = {column for cells in rows.values() for column in cells}
        grid = Grid(
            title=self.title,
            hidden_rows=[row + 1 for row in rows if rows[row] and row in self.hidden_rows],
            hidden_columns=sorted(self.hidden_columns & filled_columns),
        )
        return grid.fill(self._lines(rows, spans))

    def _merge(self, rows: dict[int, dict[int, str]]) -> dict[int, dict[int, int]]:
        """Repeats a merged cell in each of its rows that has cells of its own. Returns each row's `Line.spans`."""
        spans: dict[int, dict[int, int]] = defaultdict(dict)
        numbers = list(rows)
        repeats = []
        for top, left, bottom, right in self.merged:
            for row in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                # A file may keep what the covered cells once held, which nobody sees.
                for column in [at for at in rows[row] if left <= at <= right and (row, at) != (top, left)]:
                    del rows[row][column]
                if cell := self.cells.get((top, left)):
                    repeats.append((row, left, right, cell))
        for row, left, right, cell in repeats:
            if rows[row]:
                rows[row][left], spans[row][left] = cell, min(right, MAX_COLUMNS)
        return spans

    def _lines(self, rows: dict[int, dict[int, str]], spans: dict[int, dict[int, int]]) -> Iterator[Line]:
        for row, filled in rows.items():
            # One cell beyond the limit stands for all that are.
            visible = {min(at, MAX_COLUMNS): cell for at, cell in filled.items() if at not in self.hidden_columns}
            if visible and row not in self.hidden_rows:
                yield Line(row + 1, [visible.get(column, "") for column in range(max(visible) + 1)], spans[row])
