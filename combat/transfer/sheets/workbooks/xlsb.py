"""Adds the hidden, merged, formatted and error cells of an xlsb file. The records are specified in [MS-XLSB]."""

import io
from collections.abc import Iterator
from struct import unpack_from
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]
from openpyxl.styles.numbers import BUILTIN_FORMATS
from xlrd import error_text_from_code

from combat.transfer.sheets.workbooks.calamine import Sheets
from combat.transfer.sheets.workbooks.worksheet import Area, Worksheet, error_cell

_ROW, _FORMAT, _STYLE, _COLUMNS, _SHEET, _MERGE, _CELL_STYLES_BEGIN = 0, 44, 47, 60, 156, 176, 617
_CELLS = range(1, 12)
# These leave out their column, which is the one after the last cell's.
_SHORT_CELLS = range(12, 19)
_NUMBER_CELLS = (2, 5, 9, 13, 16)
_ERROR_CELLS = (3, 11, 14)


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    """Each starts with its type and its length, written seven bits to a byte."""
    stream = io.BytesIO(part)

    def number() -> int:
        byte = stream.read(1)[0]
        return byte if byte < 0x80 else byte - 0x80 + (number() << 7)

    while stream.tell() < len(part):
        yield number(), stream.read(number())


def _text(record: bytes, start: int) -> str:
    (length,) = unpack_from("<I", record, start)
    return record[start + 4 : start + 4 + 2 * length].decode("utf-16-le")


def _formats(styles: bytes) -> dict[int, str]:
    """Number formats by cell style index."""
    codes, used = dict(BUILTIN_FORMATS), list[int]()
    for kind, record in _records(styles):
        if kind == _FORMAT:
            codes[unpack_from("<H", record)[0]] = _text(record, 2)
        elif kind == _CELL_STYLES_BEGIN:
            # Those so far were the named styles.
            used.clear()
        elif kind == _STYLE:
            used.append(unpack_from("<H", record, 2)[0])
    return {style: codes.get(code, "") for style, code in enumerate(used)}


def _mark_sheet(sheet: Worksheet, part: bytes, formats: dict[int, str]) -> None:
    row = column = 0
    for kind, record in _records(part):
        if kind in _CELLS:
            column, record = unpack_from("<I", record)[0], record[4:]
        elif kind in _SHORT_CELLS:
            column += 1
        if kind == _ROW:
            row, flags = unpack_from("<I7xB", record)
            if flags & 0x10:
                sheet.hidden_rows.add(row)
        elif kind == _COLUMNS:
            first, last, flags = unpack_from("<II8xB", record)
            if flags & 0x01:
                sheet.hidden_columns.update(range(first, last + 1))
        elif kind == _MERGE:
            top, bottom, left, right = unpack_from("<4I", record)
            sheet.merged.append(Area(top, left, bottom, right))
        elif kind in _NUMBER_CELLS:
            sheet.apply_format(row, column, formats.get(int.from_bytes(record[:3], "little"), ""))
        elif kind in _ERROR_CELLS:
            sheet.cells[row, column] = error_cell(error_text_from_code.get(record[4], ""))


def mark_up(data: bytes, sheets: Sheets) -> None:
    package = ZipFile(io.BytesIO(data))
    parts = {link.get("Id"): link.get("Target") for link in fromstring(package.read("xl/_rels/workbook.bin.rels"))}
    links = [_text(record, 8) for kind, record in _records(package.read("xl/workbook.bin")) if kind == _SHEET]
    formats = _formats(package.read("xl/styles.bin")) if "xl/styles.bin" in package.namelist() else {}
    for place, sheet in sheets.items():
        _mark_sheet(sheet, package.read(f"xl/{parts[links[place]].removeprefix('/xl/')}"), formats)
