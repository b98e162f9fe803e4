"""How much a file may hold, and how one is refused. docs/limits.md states these."""

from typing import IO

MEGABYTE = 1024 * 1024
GIGABYTE = 1024 * MEGABYTE

MAX_SHEET_BYTES = 5 * MEGABYTE
MAX_UNPACKED_BYTES = 25 * MEGABYTE
MAX_ROWS = 5_000
MAX_COLUMNS = 200
MAX_TITLE_ROWS = 50
MAX_ROWS_WITH_BLANKS = 100_000
MAX_FILLED_CELLS = 250_000
MAX_SHEETS = 50
# XML elements. A filled cell takes two to four.
MAX_WORKBOOK_ELEMENTS = 1_200_000
MAX_WORKBOOK_CHARACTERS = 10_000_000
MAX_WORKBOOK_MEMORY = 500 * MEGABYTE
MAX_WORKBOOK_SECONDS = 30

MAX_PICTURE_BYTES = 150 * MEGABYTE
MAX_HANDOUT_BYTES = 50 * MEGABYTE
MAX_PICTURE_PIXELS = 250_000_000
MAX_PORTRAIT_BYTES = 30 * MEGABYTE
MAX_PORTRAIT_PIXELS = 65_000_000
# A Universal VTT file holds its picture as base64, which is a third larger, and its walls besides.
MAX_MAP_BYTES = 210 * MEGABYTE

MAX_ARCHIVE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_ARCHIVE_BYTES = 4 * GIGABYTE
# The highest compression ratio. Even a log that repeats a few rolls reaches only 70.
MAX_PACKING = 400
MAX_ROW_LENGTH = 8 * MEGABYTE
MAX_DEPTH = 20
# Leaves room for more rows in a 32-bit column and in a URL's nine digits.
MAX_NUMBER = 100_000_000

# The largest upload, and the form around it.
MAX_REQUEST_BYTES = MAX_ARCHIVE_BYTES + MEGABYTE
# For every URL except the uploads of archives and maps.
MAX_OTHER_REQUEST_BYTES = 101 * MEGABYTE

PROBLEMS_SHOWN = 2 * MAX_ROWS


class UnusableError(Exception):
    """A file is refused whole. Each problem is a sentence that says where and why."""

    def __init__(self, *problems: str) -> None:
        self.problems = list(problems[:PROBLEMS_SHOWN])
        if len(problems) > PROBLEMS_SHOWN:
            self.problems.append(f"And {len(problems) - PROBLEMS_SHOWN} more.")
        super().__init__("\n".join(self.problems))


def size(limit: int) -> str:
    return f"{limit // GIGABYTE} GB" if limit >= GIGABYTE else f"{limit // MEGABYTE} MB"


def too_large(limit: int) -> str:
    return f"The file is larger than the limit of {size(limit)}."


def read_at_most(source: IO[bytes], limit: int | None) -> bytes:
    data = source.read(-1 if limit is None else limit + 1)
    if limit is not None and len(data) > limit:
        raise UnusableError(too_large(limit))
    if not data.strip():
        raise UnusableError("The file is empty.")
    return data
