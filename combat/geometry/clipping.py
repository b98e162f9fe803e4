"""The parts of walls that lie on known ground, so that a long wall does not give away where it leads."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import ceil, dist, floor, sqrt
from typing import NamedTuple

from campaign.cache import Cache
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point, Segment, centre, hex_at
from combat.geometry.walls import Layout

# The sides of all hexes lie on lines square to these, half a hex apart.
_NORMALS = (Point(0, 1), Point(sqrt(3) / 2, 0.5), Point(sqrt(3) / 2, -0.5))
_FARTHEST = 4 * MAX_SIDE
_STRETCH_BYTES = 300


class Part(NamedTuple):
    # Which of the given segments it is part of.
    number: int
    segment: Segment


class _Stretch(NamedTuple):
    """As much of a segment as lies in one hex."""

    bit: int | None
    start: Point
    end: Point


_STRETCHES: Cache[list[list[_Stretch]]] = Cache(lambda found: _STRETCH_BYTES * (sum(map(len, found)) + len(found) + 2))


def clipped(layout: Layout, segments: tuple[Segment, ...], places: HexSet) -> list[Part]:
    """The parts of any segments within a set of hexes, to the millimetre. The layout gives only the grid."""
    key = (layout.columns, layout.rows, layout.hex_m, segments)
    stretches = _STRETCHES.get(key, lambda: [list(_stretches(layout, segment)) for segment in segments])
    digits = hexsets.digits(places).ljust(hexsets.whole(layout.columns, layout.rows).bit_length(), b"0")
    one = ord("1")
    parts = []
    for number, chain in enumerate(stretches):
        start = None
        for stretch in chain:
            if stretch.bit is not None and digits[stretch.bit] == one:
                if start is None:
                    start = stretch.start
            elif start is not None:
                parts.append(Part(number, Segment(*start, *stretch.start)))
                start = None
        if start is not None:
            parts.append(Part(number, Segment(*start, *chain[-1].end)))
    return parts


def _stretches(layout: Layout, segment: Segment) -> Iterator[_Stretch]:
    def rounded(share: float) -> Point:
        x, y = segment.at(share)
        return Point(round(x, 3), round(y, 3))

    spans = pairwise(_crossings(segment, float(layout.hex_m)))
    for bit, group in groupby(spans, lambda span: _bit(layout, segment.at(sum(span) / 2))):
        shares = [share for span in group for share in span]
        start, end = rounded(shares[0]), rounded(shares[-1])
        if start != end:
            yield _Stretch(bit, start, end)


def _crossings(segment: Segment, hex_m: float) -> list[float]:
    """The shares of a segment's length at which it may pass from one hex to another, with 0 and 1."""
    origin, shares = centre(Hex(0, 0), hex_m), {0.0, 1.0}
    for normal in _NORMALS:
        start = ((segment.x1 - origin.x) * normal.x + (segment.y1 - origin.y) * normal.y) * 2 / hex_m
        end = ((segment.x2 - origin.x) * normal.x + (segment.y2 - origin.y) * normal.y) * 2 / hex_m
        for line in range(max(floor(min(start, end)) + 1, -_FARTHEST), min(ceil(max(start, end)), _FARTHEST)):
            shares.add((line - start) / (end - start))
    return sorted(shares)


def _bit(layout: Layout, point: Point) -> int | None:
    """A wall on the picture's edge runs through the notches of the grid, which count with the nearest hex."""
    place = hex_at(point.x, point.y, layout.hex_m)
    if layout.holds(place):
        return hexsets.bit(place)
    around = [other for other in map(place.step, hexes.DIRECTIONS) if layout.holds(other)]
    if not around:
        return None
    return hexsets.bit(min(around, key=lambda other: dist(centre(other, layout.hex_m), point)))
