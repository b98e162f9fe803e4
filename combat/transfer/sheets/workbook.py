"""Reads xlsx.

Not through openpyxl, which builds every empty cell that a file names, drops the escapes in shared text, and gives a
cell's formula or its result but never both.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from campaign.names import same_name
from campaign.terms import quoted
from combat.transfer.limits import MAX_COLUMNS, UnusableError
from combat.transfer.sheets.grid import Exact, Grid, Line, Unreadable
from combat.transfer.sheets.package import MAX_ELEMENTS, TOO_MANY_CELLS, Package

MAX_SHEETS = 50
# Of all cells together. One long text can be shared by any number of them.
MAX_CHARACTERS = 10_000_000

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TRUE = ("1", "true")
_NEVER_CALCULATED = Unreadable("the formula has no saved result: open the workbook, recalculate it and save it again")
# The built-in formats for dates in East Asia, which openpyxl does not list.
_ASIAN_DATES = (*range(27, 37), *range(50, 59))


def is_workbook(data: bytes) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableError("This is an old .xls workbook, or one with a password. Save it as plain xlsx or CSV.")
    return data.startswith(b"PK\x03\x04")


def escaped(text: str) -> str:
    """For text that only looks like an escape."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)


def _unescaped(text: str) -> str:
    """A workbook writes a carriage return as _x000D_, and may write an emoji as its two halves."""
    if "_x" not in text:
        return text
    halves = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _words(rich: Element) -> str:
    """Text may come in runs of different styles. A guide to its pronunciation is no part of it."""
    pieces = (piece.findtext("t", "") if piece.tag == "r" else piece.text for piece in rich if piece.tag in ("t", "r"))
    return _unescaped("".join(filter(None, pieces)))


def _date_styles(package: Package, part: str) -> set[int]:
    dates = {number for number, code in BUILTIN_FORMATS.items() if is_date_format(code)} | {*_ASIAN_DATES}
    formats: list[int] = []
    for element in package.each(part, "numFmts", "cellXfs"):
        if element.tag == "cellXfs":
            formats = [int(style.get("numFmtId", 0)) for style in element]
        for own in element.iter("numFmt"):
            number = int(own.attrib["numFmtId"])
            dates.discard(number)
            if is_date_format(own.get("formatCode", "")[:255]):
                dates.add(number)
    return {style for style, number in enumerate(formats) if number in dates}


def _as_date(shown: object) -> Unreadable:
    return Unreadable(f"the spreadsheet has turned the cell into a date or time ({shown}): format it as text")


class _Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        # The parts of the visible sheets, by title.
        self.sheets: dict[str, str] = {}
        self.epoch, self.stale = WINDOWS_EPOCH, False
        self.strings: list[str] = []
        self.date_styles: set[int] = set()
        self.cells = self.characters = 0

        main = next(link.part for link in package.links("").values() if link.kind == "officeDocument")
        links = package.links(main)
        for element in package.each(main, "sheet", "workbookPr", "calcPr"):
            if element.get("date1904") in _TRUE:
                self.epoch = MAC_EPOCH
            if element.get("fullCalcOnLoad") in _TRUE:
                self.stale = True
            if element.tag == "sheet" and element.get("state", "visible") == "visible":
                link = next((links[value] for name, value in element.items() if name.endswith(":id")), None)
                if link and link.kind == "worksheet":
                    self.sheets[_unescaped(element.attrib["name"][:200])] = link.part
        parts = {link.kind: link.part for link in links.values() if package.has(link.part)}
        if "sharedStrings" in parts:
            self.strings = list(map(_words, package.each(parts["sharedStrings"], "si")))
        if "styles" in parts:
            self.date_styles = _date_styles(package, parts["styles"])

    def lines(self, title: str) -> Iterator[Line]:
        number = 0
        for row in self.package.each(self.sheets[title], "row"):
            number = int(float(row.get("r", number + 1)))
            yield Line(number, self._cells(row))

    def _cells(self, row: Element) -> list[str]:
        """As far as the last that is filled. One beyond the limit stands for all that are."""
        texts: list[str] = []
        column = 0
        for cell in row.findall("c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := self._text(cell)):
                place = min(column - 1, MAX_COLUMNS)
                texts.extend("" for _ in range(len(texts), place + 1))
                texts[place] = text
                self.characters += len(text)
        self.cells += len(texts)
        if self.characters > MAX_CHARACTERS:
            raise UnusableError(f"The workbook holds more than the limit of {MAX_CHARACTERS:,} characters.")
        if self.cells > MAX_ELEMENTS:
            raise UnusableError(TOO_MANY_CELLS)
        return texts

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v", "")
        if kind == "inlineStr":
            return "".join(map(_words, cell.findall("is")))
        if cell.find("f") is not None and self._never_calculated(kind, value):
            return _NEVER_CALCULATED
        if not value:
            return ""
        if kind == "s":
            return self.strings[int(value)]
        if kind == "e":
            return Unreadable(f"the cell shows the error {value[:20]}")
        if kind == "b":
            return "yes" if value in _TRUE else "no"
        if kind == "d":
            return _as_date(value[:30])
        if kind == "n":
            return self._number(float(value), int(cell.get("s") or 0))
        return _unescaped(value)

    def _never_calculated(self, kind: str, value: str) -> bool:
        """A program that cannot calculate saves nothing or 0, and asks whichever opens the file to do it."""
        if not value:
            # A formula that gives "" is saved with the type "str".
            return kind != "str"
        return self.stale and kind in ("n", "str") and value in ("0", "0.0")

    def _number(self, value: float, style: int) -> str:
        if style not in self.date_styles:
            # Fifteen digits is what a spreadsheet shows; the rest is binary noise.
            return Exact(f"{Decimal(f'{value:.15g}'):f}")
        try:
            return _as_date(from_excel(value, self.epoch))
        except (OverflowError, ValueError):
            return _as_date(value)


def _chosen(titles: list[str], sheet: str) -> list[str]:
    if len(titles) > MAX_SHEETS:
        raise UnusableError(f"The workbook has more than {MAX_SHEETS} sheets, which is the limit.")
    if not sheet:
        return titles
    if named := [title for title in titles if same_name(title, sheet)]:
        return named
    raise UnusableError(f"The workbook has no sheet called {quoted(sheet)}. It has: {', '.join(map(quoted, titles))}.")


def grids(data: bytes, sheet: str = "") -> list[Grid]:
    """One for each visible sheet, or for the one that is named."""
    try:
        book = _Workbook(Package(data))
        return [Grid(title=title).fill(book.lines(title)) for title in _chosen(list(book.sheets), sheet)]
    except UnusableError:
        raise
    except Exception:
        # A broken package fails in zipfile, zlib, the XML parser or a conversion, each with errors of its own.
        raise UnusableError("The workbook is damaged, or is not xlsx. Open it and save it again.") from None
