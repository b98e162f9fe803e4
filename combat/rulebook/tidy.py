"""Normalises a rulebook, so that equal tables have equal digests and each row's origin is right."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from campaign.terms import plain
from combat.rulebook.catalogue import TABLES, Rows, Table
from combat.rules.tables import Rulebook
from combat.rules.terms import Origin

_ORDER: dict[str, Callable[[Any], Any]] = {
    "collision_columns": lambda row: row.rating,
    "size_bands": lambda row: (row.up_to is None, row.up_to),
    "speed_bands": lambda row: (row.up_to is None, row.up_to),
    "range_bands": lambda row: row.multiple,
    "difficulties": lambda row: row.target,
    "parts": lambda row: (row.body, row.first_face is None, row.first_face, row.key),
    "fumbles": lambda row: (row.lowest is not None, row.lowest),
}


def values_of(row: Any) -> dict[str, Any] | None:
    """The values by which rows are compared. The origin is derived from them, so it is left out."""
    return None if row is None else {name: value for name, value in row if name != "origin"}


def _normalised(row: Any) -> Any:
    # Adding 0 takes the sign off a negative zero.
    normalised: dict[str, Any] = {name: Decimal(plain(value + 0)) for name, value in row if isinstance(value, Decimal)}
    if hasattr(row, "label"):
        normalised["label"] = row.label.strip()
    return row.model_copy(update=normalised)


def lower_ends(rows: Rows) -> dict[str, Decimal | None]:
    """Where each size or speed band starts, by key."""
    return dict(zip((row.key for row in rows), (None, *(getattr(row, "up_to", None) for row in rows)), strict=False))


def _tidy(table: Table, rows: Rows) -> Rows:
    stock = table.stock
    places = {key: place for place, key in enumerate(stock)}
    order = _ORDER.get(table.name, lambda row: places.get(row.key, len(places)))
    rows = tuple(sorted(map(_normalised, rows), key=order))
    starts, stock_starts = lower_ends(rows), lower_ends(tuple(stock.values()))

    def origin(row: Any) -> Origin:
        if table.name == "parts":
            # A roll cites a part only for its called shot.
            return (
                Origin(stock[row.key].origin)
                if row.key in stock and row.called == stock[row.key].called
                else Origin.HOUSE
            )
        # If a band's neighbour has moved, the band no longer covers the published range.
        published = values_of(row) == values_of(stock.get(row.key)) and starts[row.key] == stock_starts[row.key]
        return Origin(stock[row.key].origin) if published else Origin.HOUSE

    return tuple(row.model_copy(update={"origin": origin(row)}) for row in rows)


def tidied(book: Rulebook) -> Rulebook:
    """Normalises a valid rulebook. A row keeps its published origin only while it equals the stock row."""
    bodies = {row.key for row in book.bodies}
    # A body that is removed takes its parts with it.
    book = book.replaced(parts=tuple(part for part in book.parts if part.body in bodies))
    return book.replaced(**{name: _tidy(table, table.rows(book)) for name, table in TABLES.items()})
