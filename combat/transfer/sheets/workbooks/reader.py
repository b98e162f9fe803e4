"""The program that `capped` runs. It is sent a workbook, and answers with its grids or with why it is refused."""

import faulthandler
import io
import pickle
import sys
from zipfile import ZipFile

from python_calamine import PasswordError

from campaign.names import same_name
from campaign.terms import quoted
from combat.transfer.limits import (
    MAX_SHEETS,
    MAX_UNPACKED_BYTES,
    MAX_WORKBOOK_CHARACTERS,
    MAX_WORKBOOK_ELEMENTS,
    MAX_WORKBOOK_SECONDS,
    UnusableError,
    size,
)
from combat.transfer.sheets.grid import Grid
from combat.transfer.sheets.workbooks import calamine, ods, xls, xlsb, xlsx
from combat.transfer.sheets.workbooks.capped import COMPOUND_FILE, COPY_THE_CELLS
from combat.transfer.sheets.workbooks.worksheet import Worksheet


def _check_size(package: ZipFile) -> None:
    """Refuses early a workbook that would exceed the limit on memory or time."""
    if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
        raise UnusableError(f"The workbook unpacks to more than the limit of {size(MAX_UNPACKED_BYTES)}.")
    parts = (package.read(part) for part in package.infolist() if part.filename.endswith(".xml"))
    if sum(xml.count(b"<") - xml.count(b"</") for xml in parts) > MAX_WORKBOOK_ELEMENTS:
        raise UnusableError(f"The workbook has too many cells, counting empty ones. {COPY_THE_CELLS}")


def _worksheets(data: bytes) -> list[Worksheet]:
    """Chooses the reader by the file's content, since its extension may be wrong."""
    if data.startswith(COMPOUND_FILE):
        return calamine.read(data, xls.mark_up)
    package = ZipFile(io.BytesIO(data))
    _check_size(package)
    names = package.namelist()
    if "content.xml" in names:
        return calamine.read(data, ods.mark_up)
    if "xl/workbook.bin" in names:
        return calamine.read(data, xlsb.mark_up)
    if "[Content_Types].xml" in names:
        return xlsx.read(package)
    raise UnusableError("This is a zip or a Numbers file. Export the sheet as xlsx or CSV.")


def _chosen(sheets: list[Worksheet], title: str) -> list[Worksheet]:
    if len(sheets) > MAX_SHEETS:
        raise UnusableError(f"The workbook has more than {MAX_SHEETS} sheets, which is the limit.")
    if not title:
        return sheets
    if named := [sheet for sheet in sheets if same_name(sheet.title, title)]:
        return named
    titles = ", ".join(quoted(sheet.title) for sheet in sheets)
    raise UnusableError(f"The workbook has no sheet called {quoted(title)}. It has: {titles}.")


def grids(data: bytes, title: str = "") -> list[Grid]:
    try:
        found = [sheet.grid() for sheet in _chosen(_worksheets(data), title)]
    except (UnusableError, MemoryError):
        raise
    except PasswordError:
        raise UnusableError("The workbook has a password. Save a copy without one.") from None
    except BaseException:
        # Each library fails with errors of its own, and a panic in Rust is not even an Exception.
        raise UnusableError("The file is damaged, or is not a workbook. Open it and save it again as xlsx.") from None
    # One long text can be shared by any number of cells.
    if sum(len(cell) for grid in found for line in grid.lines for cell in line.cells) > MAX_WORKBOOK_CHARACTERS:
        raise UnusableError(f"The workbook holds more than the limit of {MAX_WORKBOOK_CHARACTERS:,} characters.")
    return found


def main() -> None:
    # Ends the process even if the server that watches it has died.
    faulthandler.dump_traceback_later(2 * MAX_WORKBOOK_SECONDS, exit=True)
    # The libraries may print.
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        pickle.dump(grids(*pickle.load(sys.stdin.buffer)), output)
    except UnusableError as error:
        pickle.dump(str(error), output)
    output.flush()


if __name__ == "__main__":
    main()
