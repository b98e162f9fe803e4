"""The tables laid out for reading, with whatever differs from stock marked."""

from typing import Any, NamedTuple

from combat.rulebook.catalogue import NAMING, TABLES, Column, Table
from combat.rulebook.stock import STOCK
from combat.rulebook.tidy import lower_ends
from combat.rulebook.wording import help_for, name_of, number, shown, span
from combat.rules.tables import Rulebook
from combat.rules.terms import Origin

# Pairs of columns that read better as one: the heading, and the two ends.
_SPANS = {"hit_locations": ("d10", "first_face", "last_face"), "fumbles": ("Total", "lowest", "highest")}


class Value(NamedTuple):
    text: str
    # The stock value, when this is another.
    was: str = ""
    origin: str = ""


class Line(NamedTuple):
    anchor: str
    name: Value
    help: str
    values: list[Value]
    origin: Origin
    added: bool
    off: bool


class Section(NamedTuple):
    table: Table
    headings: list[str]
    lines: list[Line]
    removed: list[str]


def _columns(table: Table) -> list[Column]:
    folded = (*NAMING, "enabled", *_SPANS.get(table.name, ())[1:])
    return [column for column in table.columns if column.name not in folded]


def _texts(table: Table, row: Any, book: Rulebook) -> list[str]:
    """The row's name, then its values."""
    texts = [name_of(table, row)]
    if hasattr(row, "up_to") and (start := lower_ends(table.rows(book))[row.key]) is not None:
        texts = [f"Over {number(start)}{'' if row.up_to is None else f' to {number(row.up_to)}'} m"]
    if table.name in _SPANS:
        texts.append(span(*(getattr(row, end) for end in _SPANS[table.name][1:])))
    return texts + [shown(row, column, book) for column in _columns(table)]


def _line(table: Table, row: Any, book: Rulebook) -> Line:
    stock, texts = table.stock.get(row.key), _texts(table, row, book)
    before = _texts(table, stock, STOCK) if stock else texts
    name, *values = (Value(text, "" if text == was else was) for text, was in zip(texts, before, strict=True))
    if table.mixed:
        values = [
            value._replace(origin=column.origin if column.origin and stock and not value.was else Origin.HOUSE)
            for value, column in zip(values, _columns(table), strict=True)
        ]
    off = not getattr(row, "enabled", True)
    return Line(f"{table.name}-{row.key}", name, help_for(table, row.key), values, row.origin, not stock, off)


def sections(book: Rulebook) -> list[Section]:
    return [
        Section(
            table,
            [*_SPANS.get(table.name, ())[:1], *(column.heading for column in _columns(table))],
            [_line(table, row, book) for row in table.rows(book)],
            [name_of(table, row) for key, row in table.stock.items() if key not in table.keyed(book)],
        )
        for table in TABLES.values()
    ]
