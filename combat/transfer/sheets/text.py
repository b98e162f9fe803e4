"""Reads CSV and TSV with the separators that spreadsheets write."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from combat.transfer.limits import MAX_COLUMNS, MAX_SHEET_BYTES, UnusableError
from combat.transfer.sheets.grid import Grid, Line

SEPARATORS = ",;\t|:"
_END = "\0end"
# A spreadsheet may pad a row with empty cells, as far as its own last column.
_WIDEST = 16_384

# The file's size is the limit; a long cell is refused later, by row and column.
csv.field_size_limit(2 * MAX_SHEET_BYTES)


def _lines(text: str, separator: str) -> Iterator[Line]:
    # An unclosed quote would silently swallow the rest of the file. This sentinel detects that.
    source = chain(io.StringIO(text, newline=None), [_END])
    for number, cells in enumerate(csv.reader(source, delimiter=separator, skipinitialspace=True), 1):
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise UnusableError(f'Row {number} opens a quote (") that is never closed.')
        if len(cells) > _WIDEST:
            raise UnusableError(f"Row {number} has more than {MAX_COLUMNS} columns, which is the limit.")
        yield Line(number, cells)


def _grid(text: str, separator: str) -> Grid:
    grid = Grid(separator=separator)
    try:
        grid.fill(_lines(text, separator))
    except UnusableError as error:
        grid.fault = str(error)
    return grid


def grids(text: str) -> list[Grid]:
    """One reading for each separator. The headings decide between them."""
    # Old DOS tools end a file with Ctrl-Z, and joined files have byte-order marks in the middle.
    text = text.rstrip("\x1a\0").replace("\ufeff", "")
    if stated := re.match(r'"?sep=([^\w"\r\n])"?[,;]*(?:\r\n?|\n)', text, re.IGNORECASE):
        separators, text = stated[1], text[stated.end() :]
    else:
        separators = "".join(separator for separator in SEPARATORS if separator in text) or ","
    return [_grid(text, separator) for separator in separators]
