"""The roll form's line of fire or charge, for the map."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.safestring import SafeString

from combat.display import hexmap
from combat.display.fragments import fragment
from combat.rules import hexes
from combat.rules.hexes import Hex


class _Spot(NamedTuple):
    x: str
    y: str


class _Overlay(NamedTuple):
    start: _Spot
    end: _Spot
    swept: str
    rings: tuple[_Spot, ...]
    blocked: bool


def _spot(place: Hex) -> _Spot:
    return _Spot(*hexmap.centre(place))


def line_of_fire(start: Hex, end: Hex, marked: Iterable[Hex], zone: int | None, blocked: bool) -> SafeString:
    """With the zone around its end, and a ring on each bystander."""
    around: list[Hex] = []
    if zone is not None:
        reach = range(-min(zone, hexes.MAX_SIDE), min(zone, hexes.MAX_SIDE) + 1)
        square = (Hex(end.column + across, end.row + down) for across in reach for down in reach)
        around = [place for place in square if min(place) >= 0 and hexes.distance(end, place) <= zone]
    crossed = sorted(place for step in hexes.line(start, end) for place in step)
    swept, rings = hexmap.outlines(crossed + around), tuple(map(_spot, marked))
    return fragment("map/overlay.html", _Overlay(_spot(start), _spot(end), swept, rings, blocked))


def charge(path: list[Hex], end: Hex) -> SafeString:
    """The hexes that he runs through, and the line of his last step, into the other."""
    return fragment("map/overlay.html", _Overlay(_spot(path[-1]), _spot(end), hexmap.outlines(path), (), blocked=False))
