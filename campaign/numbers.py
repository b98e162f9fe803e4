"""Numbers as people write them: decimal commas, a true minus, grouped thousands and units. Pure Python.

Every form, grid and spreadsheet reads its numbers here.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal

from campaign.terms import plain, quoted

METRES = "m"
KILOGRAMS = "kg"
ROUNDS = "rounds"


def _spellings(factors: dict[str, str]) -> dict[str, Decimal]:
    return {word: Decimal(factor) for words, factor in factors.items() for word in words.split()}


# For each stored unit: the units that may be typed, with their conversion factors.
_UNITS = {
    METRES: _spellings(
        {
            "m metre metres meter meters": "1",
            "cm": "0.01",
            "km": "1000",
            "ft foot feet": "0.3048",
            "yd yds yard yards": "0.9144",
            "in inch inches": "0.0254",
        }
    ),
    KILOGRAMS: _spellings(
        {"kg kgs kilo kilos kilogram kilograms": "1", "g": "0.001", "lb lbs pound pounds": "0.45359237"}
    ),
    ROUNDS: _spellings({"round rounds rd rds rnd rnds shot shots": "1"}),
}

_LONGEST = 60
_LARGEST = 10**12
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<power>e[+-]?[0-9]{1,2})?"
    r" ?(?P<unit>[a-z]*)\.?"
)
_WHOLE_PART = re.compile(r"[0-9]*|[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*")
_FEET_AND_INCHES = re.compile(r"(?P<feet>[0-9]{1,3}) ?(?:'|ft) ?(?:(?P<inches>[0-9]{1,2}) ?(?:\"|''|in)?)?")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SIGNS = str.maketrans("−–—‐‑－＋’′”″．，٫", "------+''\"\".,.")


class NumberError(ValueError):
    """The message quotes the text and has no final full stop."""


@dataclass(frozen=True)
class Reading:
    value: Decimal
    # It was written in another unit, so it may need rounding.
    converted: bool = False
    # The text was ambiguous, and the caller's decimal `mark` settled it. The user should be told.
    by_mark: bool = False


def unit_of(name: str) -> str:
    """The unit that the field or column of this name is kept in, or ""."""
    if name in ("magazine", "rounds", "rounds_per_burst", "rate_of_fire"):
        return ROUNDS
    if name.endswith("_m"):
        return METRES
    if name.endswith("_kg"):
        return KILOGRAMS
    return ""


def units_for(name: str) -> dict[str, Decimal]:
    """The units that may be written in the field or column of this name."""
    return _UNITS.get(unit_of(name), {})


def written(number: Decimal | int) -> str:
    """Formats a number so that it parses back unambiguously: 1.829 could be taken for 1829, but 1.8290 cannot."""
    text = plain(number)
    if _AMBIGUOUS.fullmatch(text.removeprefix("-")):
        return f"{text}0"
    return text


def _tidy(text: str) -> str:
    # Not NFKC throughout: it would read "10²" as 102. Copied text brings invisible marks (Cf) along.
    visible = (char for char in text[:_LONGEST].translate(_SIGNS) if unicodedata.category(char) != "Cf")
    digits = "".join(str(unicodedata.decimal(char, char)) for char in visible)
    return " ".join(digits.lower().split()).removeprefix("'")


def _by_mark(digits: str) -> dict[str, Decimal]:
    """The value of the digits under each decimal mark that can parse them."""
    values = {}
    for mark in ".,":
        whole, _, fraction = digits.partition(mark)
        if _WHOLE_PART.fullmatch(whole) and re.fullmatch("[0-9]*", fraction):
            values[mark] = Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}0")
    return values


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that the unambiguous numbers agree on, or "" if they do not settle it."""
    marks: set[str] = set()
    for text in texts:
        match = _NUMBER.fullmatch(_tidy(text))
        if match and len(possible := _by_mark(match["digits"])) == 1:
            marks.update(possible)
    return marks.pop() if len(marks) == 1 else ""


def read(
    text: str,
    unit: str = "",
    *,
    assumed: str = "",
    mark: str = "",
    fits: Callable[[Decimal], bool] | None = None,
) -> Reading:
    """Parses a number into `unit`, or raises NumberError. `assumed` is the unit of a text that names none.

    1,500 and 1.234 are ambiguous. They are refused, unless only one reading `fits` or the decimal `mark` is known.
    """
    tidy, units = _tidy(text), _UNITS.get(unit, {})
    if len(text) >= _LONGEST:
        raise NumberError(f"{quoted(text)} is not a number")
    if unit == METRES and (imperial := _FEET_AND_INCHES.fullmatch(tidy)):
        inches = int(imperial["feet"]) * 12 + int(imperial["inches"] or 0)
        return Reading(inches * units["in"], converted=True)

    match = _NUMBER.fullmatch(tidy)
    if match is None or not (amounts := _by_mark(match["digits"])):
        raise NumberError(f"{quoted(text)} is not a number")
    if match["unit"] and match["unit"] not in units:
        where = " in a unit that fits here" if units else ""
        raise NumberError(f"{quoted(text)} is not a number{where}")

    factor = units.get(match["unit"] or assumed, Decimal(1))
    scale = Decimal(f"{match['sign']}1{match['power'] or ''}") * factor
    # Adding 0 takes the sign off a negative zero.
    values = {each: amount * scale + 0 for each, amount in amounts.items()}
    possible = set(values.values())
    if fits and any(map(fits, possible)):
        possible = set(filter(fits, possible))
    if len(possible) == 1:
        return Reading(_bounded(text, possible.pop()), converted=factor != 1)
    if mark:
        return Reading(_bounded(text, values[mark]), converted=factor != 1, by_mark=True)
    small, large = sorted(amounts.values())
    raise NumberError(
        f"{quoted(text)} could be {plain(large)} or {plain(small)}: write {plain(large)} or {written(small)}"
    )


def read_exact(text: str, unit: str = "", *, assumed: str = "") -> Reading:
    """As `read`, for a number that a program wrote, such as a workbook's numeric cell."""
    factor = _UNITS.get(unit, {}).get(assumed, Decimal(1))
    return Reading(_bounded(text, Decimal(text)) * factor + 0, converted=factor != 1)


def _bounded(text: str, value: Decimal) -> Decimal:
    if not value.is_finite() or abs(value) >= _LARGEST:
        raise NumberError(f"{quoted(text)} is far too large")
    return value
