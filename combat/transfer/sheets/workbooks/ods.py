"""Adds the hidden, merged, formatted and error cells of an OpenDocument spreadsheet, which python-calamine omits."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

from combat.transfer.sheets.grid import Exact
from combat.transfer.sheets.workbooks.calamine import Sheets
from combat.transfer.sheets.workbooks.number_formats import MEANINGFUL
from combat.transfer.sheets.workbooks.worksheet import NEVER_CALCULATED, Area, Worksheet, error_cell

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:[0-9]+")
_SCIENTIFIC = re.compile(r"[0-9]E[+-]?[0-9]")


def _placed(elements: Iterable[Element], repeats: str) -> Iterator[tuple[range, Element]]:
    """One element stands for a run of rows or columns that are alike."""
    start = 0
    for element in elements:
        run = range(start, start + int(element.get(f"{_TABLE}number-{repeats}-repeated", 1)))
        yield run, element
        start = run.stop


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _mark_cell(sheet: Worksheet, row: int, column: int, cell: Element, shown: str) -> None:
    down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
    if down * across > 1:
        sheet.merged.append(Area(row, column, row + down - 1, column + across - 1))
    value = sheet.cells.get((row, column))
    if f"{_TABLE}formula" in cell.attrib and _ERROR.fullmatch(shown):
        sheet.cells[row, column] = error_cell(shown)
    elif f"{_TABLE}formula" in cell.attrib and value is None and cell.find(_PARAGRAPH) is None:
        sheet.cells[row, column] = NEVER_CALCULATED
    elif isinstance(value, Exact) and re.search("[0-9]", shown) and not _SCIENTIFIC.search(shown):
        if MEANINGFUL.search(shown):
            sheet.cells[row, column] = value.showing(shown)
        elif shown.isdigit() and shown.lstrip("0") == value:
            sheet.cells[row, column] = Exact(shown)


def _mark_sheet(sheet: Worksheet, table: Element) -> None:
    for columns, column in _placed(table.iter(f"{_TABLE}table-column"), "columns"):
        if _is_hidden(column):
            sheet.hidden_columns.update(columns)
    for rows, row in _placed(table.iter(f"{_TABLE}table-row"), "rows"):
        for columns, cell in _placed(row, "columns"):
            shown = "".join(text for paragraph in cell.findall(_PARAGRAPH) for text in paragraph.itertext())
            if shown or any(name.endswith(("formula", "spanned")) for name in cell.attrib):
                for place in product(rows, columns):
                    _mark_cell(sheet, *place, cell, shown.strip())
    last = max((row for row, _ in sheet.cells), default=0)
    for rows, row in _placed(table.iter(f"{_TABLE}table-row"), "rows"):
        if _is_hidden(row):
            sheet.hidden_rows.update(range(rows.start, min(rows.stop, last + 1)))


def mark_up(data: bytes, sheets: Sheets) -> None:
    content = fromstring(ZipFile(io.BytesIO(data)).read("content.xml"))
    tables = {table.get(f"{_TABLE}name"): table for table in content.iter(f"{_TABLE}table")}
    for sheet in sheets.values():
        _mark_sheet(sheet, tables[sheet.title])
