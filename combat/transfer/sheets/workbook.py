"""Reads xlsx. openpyxl parses through defusedxml, which refuses entity expansion."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import repeat
from typing import Any

import openpyxl

from combat.transfer.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE, UnusableError
from combat.transfer.sheets.grid import Exact, Grid, Line, Unreadable

MAX_SHEETS = 50
_LAST_ROW = 1_048_576
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")

# It warns of styles and extensions that it drops, which matter only when saving.
warnings.filterwarnings("ignore", module="openpyxl")


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableError("This is an old .xls workbook, or one with a password. Save it as plain xlsx or CSV.")
    return data.startswith(b"PK\x03\x04")


def _inspect(data: bytes) -> bool:
    """Checks the package, and says whether it has formulas. zipfile never unpacks more than a part's stated size."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise UnusableError(f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB.")
        if "[Content_Types].xml" not in package.namelist():
            raise UnusableError("This is a zip, OpenDocument or Numbers file. Save the sheet as xlsx or CSV.")
        return any(_FORMULA.search(package.read(name)) for name in package.namelist() if "worksheets/" in name)


def _text(cell: Any, source: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that gives "" is saved with the type "str".
        unworked = source is not None and source.data_type == "f" and cell.data_type != "str"
        return Unreadable("the formula has no saved result: open the workbook and save it again") if unworked else ""
    if cell.data_type == "e":
        return Unreadable(f"the cell shows the error {value}")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        # Fifteen digits is what a spreadsheet shows; the rest is binary noise.
        return Exact(f"{Decimal(f'{value:.15g}'):f}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(f"the spreadsheet has turned the cell into a date or time ({value}): format it as text")
    return str(value)


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs write a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    rows: Iterator[tuple[Any, ...]] = sheet.iter_rows()
    return rows


def _lines(sheet: Any, formulas: Any) -> Iterator[Line]:
    sources = _rows(formulas) if formulas else repeat(())
    for number, (cells, written) in enumerate(zip(_rows(sheet), sources, strict=False), 1):
        if number > _LAST_ROW:
            raise UnusableError("The workbook is damaged: it has more rows than a sheet can.")
        if cells:
            texts = list(map(_text, cells[: MAX_COLUMNS + 1], written or repeat(None)))
            yield Line(number, texts)


def grids(data: bytes) -> list[Grid]:
    """One for each visible sheet."""
    try:
        has_formulas = _inspect(data)
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
            # openpyxl gives a cell's saved result or its formula, never both.
            written = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if len(sheets) > MAX_SHEETS:
                raise UnusableError(f"The workbook has more than {MAX_SHEETS} sheets, which is the limit.")
            return [Grid(title=s.title).fill(_lines(s, written[s.title] if written else None)) for s in sheets]
    except UnusableError:
        raise
    except Exception:
        # A broken package fails in zipfile, zlib, the XML parser or openpyxl, each with errors of its own.
        raise UnusableError("The workbook is damaged, or is not xlsx. Open it and save it again.") from None
