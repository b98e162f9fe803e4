"""Reads CSV and TSV in the encodings and with the separators that spreadsheets write."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from campaign.terms import quoted
from combat.transfer.limits import MAX_COLUMNS, MAX_SHEET_BYTES, UnusableError
from combat.transfer.sheets.grid import Grid, Line

SEPARATORS = ",;\t|:"
ENCODINGS = {
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp932": "Japanese (Windows)",
    "gb18030": "Chinese (Windows)",
    "mac_roman": "Western European (old Mac)",
    "cp850": "Western European (MS-DOS)",
}

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What other encodings look like when read as Western: a capital or a sign inside a word, or accents only.
_GARBLED = re.compile(r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[A-Za-z][‚ƒ„†‡ˆ‰‹˜›¡-¬¯±³¶¸¹¼-¿][A-Za-zÀ-ÿ]|[À-ÿ]{4}|[ÂÃ][\xa0-¿]|\ufffd")
_END = "\0end"
# A spreadsheet may pad a row with empty cells, as far as its own last column.
_WIDEST = 16_384

# The file's size is the limit; a long cell is refused later, by row and column.
csv.field_size_limit(2 * MAX_SHEET_BYTES)


def _unicode_encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    start = data[:2000]
    for name, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return name
    return ""


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise UnusableError(f"There is no text encoding called {quoted(encoding)}.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise UnusableError(f"Line {line} is not valid {encoding} text. Save the file again as CSV UTF-8.") from None


def decode(data: bytes, encoding: str, notes: list[str]) -> str:
    """`encoding` is for a file that is not Unicode."""
    if marked := _unicode_encoding(data):
        return _decoded(data, marked)
    try:
        return data.decode()
    except UnicodeDecodeError:
        if encoding:
            return _decoded(data, encoding)
    text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise UnusableError("This is not a spreadsheet that Knockdown can read. Save it as xlsx or CSV.")
    if odd := _GARBLED.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        raise UnusableError(
            f"Line {line} is not UTF-8, and as Western European text it would read"
            f" {quoted(text[max(0, odd.start() - 8) : odd.end() + 8])}."
            " Save the file as CSV UTF-8, or choose its encoding (in the shell, --encoding)."
        )
    notes.append("The file is not UTF-8, so it is read as Western European (Windows-1252). Check the accents.")
    return text


def _lines(text: str, separator: str) -> Iterator[Line]:
    # A quote that never closes would silently swallow the rest of the file. It swallows this mark too.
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


def grids(data: bytes, encoding: str, notes: list[str]) -> list[Grid]:
    """One reading for each separator. The headings decide between them."""
    # Old DOS tools end a file with Ctrl-Z, and joined files have byte-order marks in the middle.
    text = decode(data, encoding, notes).rstrip("\x1a\0").replace("\ufeff", "")
    if stated := re.match(r'"?sep=([^\w"\r\n])"?[,;]*(?:\r\n?|\n)', text, re.IGNORECASE):
        separators, text = stated[1], text[stated.end() :]
    else:
        separators = "".join(separator for separator in SEPARATORS if separator in text) or ","
    return [_grid(text, separator) for separator in separators]
