"""Reads a Universal VTT file: JSON with a picture, and with walls, doors and lights measured in squares."""

import binascii
import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

import pydantic
from pydantic import BaseModel, Field, FiniteFloat

from campaign.terms import quoted
from combat.transfer.limits import UnusableError

# Parsing takes up to a hundred bytes of memory for each value. The largest real maps have under a tenth of this.
MAX_VALUES = 2_000_000

Squares = Annotated[FiniteFloat, Field(ge=-1_000_000, le=1_000_000)]
Length = Annotated[FiniteFloat, Field(ge=0.01, le=100_000)]

_FAULTS = {
    "missing": "is missing",
    "finite_number": "is not a finite number",
    "float_type": "is not a number",
    "float_parsing": "is not a number",
    "greater_than_equal": "is too small",
    "less_than_equal": "is too large",
    "model_type": "must be an object in braces",
    "list_type": "must be a list",
    "too_short": "must have two points",
    "too_long": "must have two points",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "string_type": "must be text",
}


class _Point(BaseModel):
    x: Squares
    y: Squares


class _Size(BaseModel):
    x: Length
    y: Length


class _Resolution(BaseModel):
    map_size: _Size
    map_origin: _Point = _Point(x=0, y=0)


class _Portal(BaseModel):
    bounds: Annotated[list[_Point], Field(min_length=2, max_length=2)]
    closed: bool = True


class _Light(BaseModel):
    position: _Point
    range: Squares | None = None


_Lines = Annotated[list[Annotated[list[_Point], Field(fail_fast=True)]], Field(fail_fast=True)]


class _File(BaseModel):
    resolution: _Resolution
    line_of_sight: _Lines | None = None
    objects_line_of_sight: _Lines | None = None
    portals: Annotated[list[_Portal], Field(fail_fast=True)] | None = None
    lights: Annotated[list[_Light], Field(fail_fast=True)] | None = None
    image: str | None = None


@dataclass(frozen=True)
class Portal:
    ends: list[float]
    # If not, it lets light through: a window to Dungeondraft, and an open door to some other programs.
    closed: bool


@dataclass(frozen=True)
class Lamp:
    x: float
    y: float
    # Where the last of its light fades.
    range: float


@dataclass(frozen=True)
class Plan:
    """A map measured in squares from the picture's corner, and clipped to the picture."""

    width: float
    height: float
    walls: list[list[float]]
    portals: list[Portal]
    lamps: list[Lamp]
    # Empty if the file has none.
    image: bytes


def looks_like(data: bytes) -> bool:
    # Strips whitespace, and the byte order marks and padding of UTF-8, UTF-16 and UTF-32.
    return data[:1000].lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe").startswith((b"{", b"["))


def _json(data: bytes) -> Any:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise UnusableError(f"The file holds more than the limit of {MAX_VALUES:,} values.")
    try:
        try:
            return json.loads(data)
        except UnicodeDecodeError:
            # Everything that is read is ASCII, so the encoding of the rest does not matter.
            return json.loads(data.decode("latin-1"))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise UnusableError(f"The file is damaged or cut short: its JSON breaks at {where}.") from None
    except (RecursionError, ValueError):
        raise UnusableError("The file is damaged: it is nested too deeply, or a number in it is too long.") from None


def _checked(document: Any) -> _File:
    if not isinstance(document, dict) or "resolution" not in document:
        raise UnusableError("This is JSON, but not a Universal VTT file: it has no “resolution”.")
    try:
        return _File.model_validate(document)
    except pydantic.ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = quoted(".".join(map(str, first["loc"])))
        raise UnusableError(f"In the Universal VTT file, {where} {_FAULTS.get(first['type'], 'is wrong')}.") from None


def _image(text: str) -> bytes:
    if text.startswith("data:"):
        text = text.partition(",")[2]
    try:
        return binascii.a2b_base64(text + "==")
    except ValueError:
        raise UnusableError("In the Universal VTT file, “image” is cut short or is not base64.") from None


def _clipped(start: _Point, end: _Point, resolution: _Resolution) -> list[float] | None:
    """The part of a line that is on the picture, edges included, by Liang and Barsky's method."""
    origin, size = resolution.map_origin, resolution.map_size
    x, y, dx, dy = start.x - origin.x, start.y - origin.y, end.x - start.x, end.y - start.y
    enters, leaves = 0.0, 1.0
    for at, step, extent in ((x, dx, size.x), (y, dy, size.y)):
        if step:
            low, high = sorted((-at / step, (extent - at) / step))
            enters, leaves = max(enters, low), min(leaves, high)
        elif not 0 <= round(at, 6) <= extent:
            return None
    if (leaves - enters) * max(abs(dx), abs(dy)) < 1e-6:
        return None
    return [x + enters * dx, y + enters * dy, x + leaves * dx, y + leaves * dy]


def _lamps(file: _File) -> list[Lamp]:
    origin, size = file.resolution.map_origin, file.resolution.map_size
    lamps = (Lamp(one.position.x - origin.x, one.position.y - origin.y, one.range or 0) for one in file.lights or ())
    return [lamp for lamp in lamps if lamp.range > 0 and 0 <= lamp.x <= size.x and 0 <= lamp.y <= size.y]


def read(data: bytes) -> Plan:
    file = _checked(_json(data))
    walls, portals = [], []
    for line in (*(file.line_of_sight or ()), *(file.objects_line_of_sight or ())):
        for start, end in pairwise(line):
            if ends := _clipped(start, end, file.resolution):
                walls.append(ends)
    for portal in file.portals or ():
        start, end = portal.bounds
        if ends := _clipped(start, end, file.resolution):
            portals.append(Portal(ends, portal.closed))
    size = file.resolution.map_size
    return Plan(size.x, size.y, walls, portals, _lamps(file), _image(file.image or ""))
