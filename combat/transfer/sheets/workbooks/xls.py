"""Adds the hidden, merged, formatted and error cells of an xls file, using xlrd."""

import xlrd

from combat.transfer.sheets.workbooks.calamine import Sheets
from combat.transfer.sheets.workbooks.worksheet import Area, error_cell


def mark_up(data: bytes, sheets: Sheets) -> None:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True)
    for sheet in sheets.values():
        source = book.sheet_by_name(sheet.title)
        sheet.merged = [Area(top, left, below - 1, beyond - 1) for top, below, left, beyond in source.merged_cells]
        sheet.hidden_rows = {row for row, about in source.rowinfo_map.items() if about.hidden}
        sheet.hidden_columns = {column for column, about in source.colinfo_map.items() if about.hidden}
        for row, cells in enumerate(source.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    sheet.cells[row, column] = error_cell(xlrd.error_text_from_code.get(cell.value, ""))
                elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    sheet.apply_format(row, column, code or "")
