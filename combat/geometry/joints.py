"""Walls rounded to whole numbers, with the narrow gaps between them closed.

A spot's x counts FINE to a column and its y FINE to half a row, from the centre of the first hex. Every centre is then
a spot, and walls that were level or upright stay so.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import hypot, sqrt
from typing import NamedTuple

from combat.geometry.hexes import MAX_SIDE
from combat.geometry.plane import Segment

FINE = 2**14
# More than rounding moves two spots apart, so that a gap of exactly the limit is closed.
_ROUNDING = 3


class Spot(NamedTuple):
    x: int
    y: int

    @classmethod
    def at(cls, x_m: float, y_m: float, hex_m: float) -> "Spot":
        return cls(round((x_m / hex_m * 2 / sqrt(3) - 2 / 3) * FINE), round((y_m / hex_m * 2 - 1) * FINE))


class Wall(NamedTuple):
    start: Spot
    end: Spot

    def side(self, spot: Spot) -> int:
        """Positive on one side of the wall's line, negative on the other, and 0 on it."""
        start, end = self
        return (end.x - start.x) * (spot.y - start.y) - (end.y - start.y) * (spot.x - start.x)


def rounded(segments: Iterable[Segment], hex_m: float) -> dict[Wall, Segment]:
    """Each with the segment that it came from. Those of no length are left out."""
    walls = {Wall(Spot.at(*line[:2], hex_m), Spot.at(*line[2:], hex_m)): line for line in segments}
    return {wall: segment for wall, segment in walls.items() if wall.start != wall.end}


def _apart(one: Spot, other: Spot) -> float:
    """In units of y. A unit of x is longer."""
    return hypot(sqrt(3) * (one.x - other.x), one.y - other.y)


def _foot(spot: Spot, wall: Wall) -> Spot:
    """The nearest spot that a line from `spot` cannot reach without touching the wall."""
    start, end = wall
    across, down = end.x - start.x, end.y - start.y
    along, length = 3 * across * (spot.x - start.x) + down * (spot.y - start.y), 3 * across**2 + down**2
    if along <= 0:
        return start
    if along >= length:
        return end
    if wall.side(spot) == 0:
        return spot
    near = Spot(start.x + across * along // length, start.y + down * along // length)
    for tip in wall:
        # So close to a tip, rounding could carry the line past it.
        if _apart(near, tip) < 8:
            return tip
    around = (Spot(near.x + right, near.y + lower) for right, lower in product((0, 1), repeat=2))
    return next(corner for corner in around if wall.side(corner) * wall.side(spot) <= 0)


class Joints:
    """Walls filed by the columns that they come near, so that a gap is sought only between neighbours."""

    def __init__(self, walls: Iterable[Wall], hex_m: float, join_m: float) -> None:
        self.walls, self.hex_m, self.join_m = list(walls), hex_m, join_m
        self._gap = round(2 * FINE * join_m / hex_m) + _ROUNDING
        self._by_column: dict[int, list[tuple[int, int, Wall]]] = defaultdict(list)
        for wall in self.walls:
            top, bottom = sorted((wall.start.y, wall.end.y))
            for column in self._columns(wall):
                self._by_column[column].append((top - self._gap, bottom + self._gap, wall))

    def _columns(self, wall: Wall) -> range:
        left, right = sorted((wall.start.x, wall.end.x))
        return range(max((left - self._gap) // FINE, -2), min((right + self._gap) // FINE, MAX_SIDE) + 1)

    def bridges(self, others: Iterable[Wall]) -> Iterator[Wall]:
        """A short wall from each end of the others to each of these walls that it all but touches."""
        for spot in {spot for other in others for spot in other}:
            for top, bottom, wall in self._by_column.get(spot.x // FINE, ()):
                if top <= spot.y <= bottom and spot not in wall:
                    foot = _foot(spot, wall)
                    if 0 < _apart(spot, foot) <= self._gap:
                        yield Wall(min(spot, foot), max(spot, foot))
