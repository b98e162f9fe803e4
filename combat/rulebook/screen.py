"""The tables laid out for reading, with whatever differs from stock marked."""

from typing import Any, NamedTuple

from combat.rulebook.catalogue import NAMING, Column, Table, tables_of
from combat.rulebook.stock import STOCK
from combat.rulebook.tidy import lower_ends
from combat.rulebook.wording import help_for, name_of, number, shown, span
from combat.rules.tables import ConditionRow, Rulebook
from combat.rules.terms import Origin


class Span(NamedTuple):
    """Two columns that read better as one."""

    heading: str
    low: str
    high: str


_SPANS = {"parts": Span("d10", "first_face", "last_face"), "fumbles": Span("Total", "lowest", "highest")}


class Value(NamedTuple):
    heading: str
    text: str
    # The stock value, if this one differs from it.
    was: str = ""
    origin: str = ""


class Line(NamedTuple):
    anchor: str
    name: Value
    help: str
    values: list[Value]
    origin: Origin
    added: bool
    # Why the row has no effect, or empty if it applies.
    off: str


class Section(NamedTuple):
    table: Table
    headings: list[str]
    lines: list[Line]
    removed: list[str]


def _columns(table: Table) -> list[Column]:
    folded = [*NAMING, "enabled"]
    if ends := _SPANS.get(table.name):
        folded += [ends.low, ends.high]
    return [column for column in table.columns if column.name not in folded]


def _headings(table: Table) -> list[str]:
    headings = [column.heading for column in _columns(table)]
    if ends := _SPANS.get(table.name):
        headings.insert(0, ends.heading)
    return headings


def _name(table: Table, row: Any, book: Rulebook) -> str:
    start = lower_ends(table.rows(book))[row.key]
    if start is None:
        return name_of(table, row)
    if row.up_to is None:
        return f"Over {number(start)} m"
    return f"Over {number(start)} to {number(row.up_to)} m"


def _texts(table: Table, row: Any, book: Rulebook) -> list[str]:
    """The row's name, then its values."""
    texts = [_name(table, row, book)]
    if ends := _SPANS.get(table.name):
        low, high = getattr(row, ends.low), getattr(row, ends.high)
        texts.append("never" if table.body and low is None else span(low, high))
    return texts + [shown(row, column, book) for column in _columns(table)]


def _off(row: Any) -> str:
    return "" if getattr(row, "enabled", True) else "switched off"


def _line(table: Table, row: Any, book: Rulebook) -> Line:
    stock, texts = table.stock.get(row.key), _texts(table, row, book)
    before = _texts(table, stock, STOCK) if stock else texts
    name, *values = (
        Value(heading, text, "" if text == was else was)
        for heading, text, was in zip(["Name", *_headings(table)], texts, before, strict=True)
    )
    if table.name == "conditions":
        # Most of a row's many columns do nothing.
        idle = _texts(table, ConditionRow(key=row.key, label=row.label), book)[1:]
        values = [value for value, nothing in zip(values, idle, strict=True) if value.was or value.text != nothing]
    if table.body:
        values = [
            value
            for value in values
            if value.was or value.text not in ("no", "0", "Nothing") or value.heading == "Called"
        ]
    if table.mixed:
        usual = "" if table.body else Origin.HOUSE
        origins = {column.heading: column.origin for column in table.columns if stock}
        values = [value._replace(origin=(not value.was and origins.get(value.heading)) or usual) for value in values]
    return Line(
        anchor=f"{table.name}-{row.key}",
        name=name,
        help=help_for(table, row.key),
        values=values,
        origin=row.origin,
        added=stock is None,
        off=_off(row),
    )


def sections(book: Rulebook, with_secrets: bool = True) -> list[Section]:
    known = book if with_secrets else book.without_conditions(book.secret_conditions)
    return [
        Section(
            table,
            _headings(table),
            [_line(table, row, known) for row in table.rows(known)],
            [name_of(table, row) for key, row in table.stock.items() if key not in table.keyed(book)],
        )
        for table in tables_of(book).values()
    ]
