"""Reads xlsx with openpyxl."""

import io
import re
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from combat.transfer.sheets.grid import Unreadable
from combat.transfer.sheets.workbooks.worksheet import NEVER_CALCULATED, Area, Worksheet, cell_of, error_cell

# The built-in formats for dates in East Asia, which openpyxl does not list.
_ASIAN_DATES = (*range(27, 37), *range(50, 59))
# Excel's "Strict Open XML" has other namespaces, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def _text(text: str) -> str:
    """A workbook writes a carriage return as _x000D_, and may write an emoji as its two halves."""
    if "_x" not in text:
        return text
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cell(cell: Any) -> str:
    if cell.data_type == "e":
        return error_cell(cell.value)
    if isinstance(cell.value, str):
        return _text(cell.value)
    if cell._style and cell._style.numFmtId in _ASIAN_DATES:
        return Unreadable("the spreadsheet has turned the cell into a date or time: format it as text")
    return cell_of(cell.value)


def _never_calculated(result: Any, stale: bool) -> bool:
    """A program that cannot calculate formulas saves nothing or 0, and flags the file for recalculation."""
    if result.value is None:
        # A formula that gives "" is saved with the type "str".
        return bool(result.data_type != "str")
    return stale and str(result.value) in ("0", "0.0")


def _worksheet(source: Any, results: Any, stale: bool) -> Worksheet:
    sheet = Worksheet(_text(source.title))
    # The public `iter_rows` would create every empty cell up to the last formatted one.
    for (row, column), written in source._cells.items():
        cell = results.cell(row, column)
        if written.data_type == "f" and _never_calculated(cell, stale):
            sheet.cells[row - 1, column - 1] = NEVER_CALCULATED
        elif cell.value is not None:
            sheet.cells[row - 1, column - 1] = _cell(cell)
            sheet.apply_format(row - 1, column - 1, cell.number_format)
    for area in source.merged_cells.ranges:
        sheet.merged.append(Area(area.min_row - 1, area.min_col - 1, area.max_row - 1, area.max_col - 1))
    sheet.hidden_rows = {row - 1 for row, size in source.row_dimensions.items() if size.hidden or size.height == 0}
    for letter, size in source.column_dimensions.items():
        if size.hidden:
            first = column_index_from_string(letter)
            sheet.hidden_columns.update(range(first - 1, size.max or first))
    return sheet


def _in_usual_namespaces(package: ZipFile) -> io.BytesIO:
    out = io.BytesIO()
    with ZipFile(out, "w") as copy:
        for name in set(package.namelist()):
            copy.writestr(name, _STRICT.sub(_USUAL, package.read(name)))
    return out


def read(package: ZipFile) -> list[Worksheet]:
    file = _in_usual_namespaces(package)
    book = results = openpyxl.load_workbook(file, keep_links=False)
    sources: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    # openpyxl loads either formulas or their results, so a workbook with formulas is loaded twice.
    if any(cell.data_type == "f" for source in sources for cell in source._cells.values()):
        results = openpyxl.load_workbook(file, keep_links=False, data_only=True)
    # openpyxl reports this setting as on when the file leaves it out.
    settings = b"".join(package.read(name) for name in package.namelist() if name.endswith("workbook.xml"))
    stale = bool(re.search(rb"fullCalcOnLoad=.(1|true)", settings))
    return [_worksheet(source, results[source.title], stale) for source in sources]
