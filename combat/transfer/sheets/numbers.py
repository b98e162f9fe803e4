"""Numbers as people write them: decimal commas, grouped thousands and units."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from django.core.exceptions import ValidationError

from campaign.terms import plain
from combat.transfer.limits import quoted
from combat.transfer.sheets.grid import Exact


def _units(**factors: str) -> dict[str, Decimal]:
    return {word: Decimal(factor) for words, factor in factors.items() for word in words.split("_")}


_LENGTHS = _units(
    m_metre_metres_meter_meters="1",
    cm="0.01",
    km="1000",
    ft_foot_feet="0.3048",
    yd_yds_yard_yards="0.9144",
    in_inch_inches="0.0254",
)
_MASSES = _units(kg_kgs_kilo_kilos_kilogram_kilograms="1", g="0.001", lb_lbs_pound_pounds="0.45359237")
_COUNTS = _units(round_rounds_rd_rds_rnd_rnds_shot_shots="1")

_NUMBER = re.compile(r"([+-]?) ?([.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(e[+-]?[0-9]{1,2})? ?([a-z]*)\.?")
_FEET_AND_INCHES = re.compile(r"([0-9]{1,3}) ?(?:'|ft) ?(?:([0-9]{1,2}) ?(?:\"|''|in)?)?")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_SIGNS = str.maketrans("−–’′”″．，", "--''\"\".,")


def units_for(column: str) -> dict[str, Decimal]:
    if column in ("magazine", "rounds_per_burst", "rate_of_fire"):
        return _COUNTS
    return _LENGTHS if column.endswith("_m") else _MASSES if column.endswith("_kg") else {}


def _tidy(cell: str) -> str:
    # Not NFKC throughout: it would read "10²" as 102.
    digits = (str(unicodedata.decimal(char, char)) for char in cell[:60].translate(_SIGNS))
    return " ".join("".join(digits).lower().split()).removeprefix("'")


def _read(digits: str, mark: str) -> Decimal | None:
    """The number if `mark` is its decimal mark, or None if it cannot be."""
    whole, _, fraction = digits.partition(mark)
    grouped = re.fullmatch(r"[0-9]*|[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+", whole)
    if not grouped or not (fraction.isdecimal() or not fraction):
        return None
    return Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}0")


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that the sheet's unambiguous numbers agree on, or "" if they do not settle it."""
    marks: set[str] = set()
    for cell in cells:
        if not isinstance(cell, Exact) and (match := _NUMBER.fullmatch(_tidy(cell))):
            possible = [mark for mark in ".," if _read(match[2], mark) is not None]
            marks.update(possible if len(possible) == 1 else ())
    return marks.pop() if len(marks) == 1 else ""


def _settled(cell: str, digits: str, mark: str, notes: list[str]) -> Decimal:
    readings = {each: value for each in ".," if (value := _read(digits, each)) is not None}
    if not readings:
        raise ValidationError(f"{quoted(cell)} is not a number")
    if not _EITHER_WAY.fullmatch(digits):
        return next(iter(readings.values()))
    if not mark:
        small, large = sorted(readings.values())
        fraction = f"{small:.4f}"
        raise ValidationError(
            f"{quoted(cell)} could be {plain(large)} or {plain(small)}: write {plain(large)} or {fraction}"
        )
    notes.append(f"{quoted(cell)} is read as {plain(readings[mark])}, going by the sheet's other numbers")
    return readings[mark]


def number(cell: str, column: str, unit: str, mark: str, notes: list[str]) -> Decimal:
    """In the column's own unit. `unit` is the heading's, for a cell that gives none."""
    text, units = _tidy(cell), units_for(column)
    if isinstance(cell, Exact):
        value = Decimal(cell)
    elif units is _LENGTHS and (imperial := _FEET_AND_INCHES.fullmatch(text)):
        return (int(imperial[1]) * 12 + int(imperial[2] or 0)) * units["in"]
    elif len(cell) < 60 and (match := _NUMBER.fullmatch(text)):
        value = _settled(cell, match[2], mark, notes) * Decimal(f"{match[1]}1{match[3] or ''}")
        if match[4] and match[4] not in units:
            raise ValidationError(f"{quoted(cell)} is not a number" + " in a unit that fits this column" * bool(units))
        unit = match[4] or unit
    else:
        raise ValidationError(f"{quoted(cell)} is not a number")
    if not value.is_finite() or abs(value) >= 10**12:
        raise ValidationError(f"{quoted(cell)} is far too large")
    return value * units.get(unit, 1) + 0
