"""Reads ods, xls and xlsb with python-calamine.

That library gives only values: a hidden note would reach a player, 180 lb would be 180 kg, and #REF! would be an empty
cell. So each format has a `mark_up`, which adds what is hidden, merged, formatted or in error.
"""

import io
from collections.abc import Callable

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from combat.transfer.sheets.workbooks.worksheet import Worksheet, cell_of

# The visible sheets, by their place among all of the workbook's.
Sheets = dict[int, Worksheet]


def read(data: bytes, mark_up: Callable[[bytes, Sheets], None]) -> list[Worksheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets: Sheets = {}
    for place, about in enumerate(book.sheets_metadata):
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            source = book.get_sheet_by_index(place)
            top, left = source.start or (0, 0)
            sheet = sheets[place] = Worksheet(about.name)
            for row, values in enumerate(source.to_python(), top):
                sheet.cells |= {(row, at): cell_of(value) for at, value in enumerate(values, left) if value != ""}
    mark_up(data, sheets)
    return list(sheets.values())
