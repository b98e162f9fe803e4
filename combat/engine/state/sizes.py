"""How much of the map a figure takes up. An object's size is its length."""

from decimal import Decimal

from combat.engine.state.figure import Figure
from combat.engine.state.sheet import Sheet
from combat.geometry.shapes import MOST_ACROSS, Shape


def _from_length(sheet: Sheet, share: str) -> Decimal:
    return min(sheet.height_m * sheet.book.number(share), sheet.book.number("object_most_m"))


def object_width_m(sheet: Sheet) -> Decimal:
    return sheet.width_m or _from_length(sheet, "object_width")


def object_height_m(sheet: Sheet) -> Decimal:
    """A height of 0 gives no cover."""
    return _from_length(sheet, "object_height") if sheet.cover_height_m is None else sheet.cover_height_m


def shape_of(figure: Figure, hex_m: Decimal) -> Shape | None:
    """Every object has one. A creature has one only if it is wider than a hex."""
    sheet = figure.sheet
    if figure.inanimate:
        measures = [object_width_m(sheet), sheet.height_m]
    else:
        measures = [sheet.width_m] if sheet.width_m and sheet.width_m > hex_m else []
    return Shape(*(min(float(metres / hex_m), MOST_ACROSS) for metres in measures)) if measures and hex_m else None
