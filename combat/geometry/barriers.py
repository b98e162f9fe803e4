"""Walls in exact arithmetic, cut up along the lines of hexes so that steps and sight can look them up.

Every wall is nudged right, and far less down, by much less than it was rounded. After that no centre lies on a wall,
and no end of a wall on a line between two centres. So there are no ties to break: a line through a corner passes to
one side of it, the same side from either end, and a hex that was on a wall is to its left or above it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from combat.geometry import hexsets
from combat.geometry.hexes import MAX_SIDE, STEPS, Hex
from combat.geometry.joints import FINE, Spot, Wall

_DOWN, _RIGHT, _SPOT = 2**32, 2**64, 2**96
# From one centre to the next.
HEX = 2 * FINE * _SPOT
# Measured, with its ints and its place in a list.
_PIECE_BYTES = 260


class Axis(NamedTuple):
    """One of the three ways to see the map as parallel lines of hexes.

    A step in direction `out` adds 1 to the depth, which numbers the lines. A step in direction `along` stays on the
    line, and adds 1 to the position.
    """

    out: int
    along: int

    def measure(self, q: int, r: int) -> tuple[int, int]:
        """The depth and position of a point in cube coordinates."""
        (out_q, out_r, _), (along_q, along_r, _) = STEPS[self.out], STEPS[self.along]
        return q * along_r - r * along_q, r * out_q - q * out_r

    def hex(self, depth: int, position: int) -> Hex:
        (out_q, out_r, _), (along_q, along_r, _) = STEPS[self.out], STEPS[self.along]
        return Hex.at(depth * out_q + position * along_q, depth * out_r + position * along_r)


AXES = (Axis(0, 2), Axis(1, 3), Axis(2, 4))


class Piece(NamedTuple):
    """The part of a wall between two neighbouring lines of hexes."""

    # The whole positions that it lies between.
    low: int
    high: int
    start_depth: int
    start_position: int
    end_depth: int
    end_position: int


def _nudged(spot: Spot) -> tuple[int, int]:
    """The cube coordinates q and r."""
    x, y = spot.x * _SPOT + _RIGHT, spot.y * _SPOT + _DOWN
    return 2 * x, y - x


class Barriers:
    def __init__(self, walls: Iterable[Wall]) -> None:
        nudged = {wall: (*_nudged(wall.start), *_nudged(wall.end)) for wall in walls}
        self._ends = list(nudged.values())
        self._boxes = [
            (min(q0, q1) // HEX, max(q0, q1) // HEX, min(r0, r1) // HEX, max(r0, r1) // HEX, (q0, r0, q1, r1), wall)
            for wall, (q0, r0, q1, r1) in nudged.items()
        ]
        # By the depth of the line before them.
        self.pieces: dict[Axis, dict[int, list[Piece]]] = {}
        # The hexes from which a step along the axis crosses a wall.
        self.cut: dict[Axis, hexsets.HexSet] = {}
        for axis in AXES:
            self._slice(axis)
        self.bytes = _PIECE_BYTES * sum(len(strip) for strips in self.pieces.values() for strip in strips.values())
        self.bytes += 4 * _PIECE_BYTES * len(self._ends)

    def _slice(self, axis: Axis) -> None:
        strips: dict[int, list[Piece]] = defaultdict(list)
        cut = []
        for q0, r0, q1, r1 in self._ends:
            start, end = sorted((axis.measure(q0, r0), axis.measure(q1, r1)))
            (near, first), (far, last) = start, end
            points = [start]
            # No map has lines beyond these, however long the wall.
            for line in range(max(near // HEX + 1, -2 * MAX_SIDE), min(far // HEX, 2 * MAX_SIDE) + 1):
                position = first + (last - first) * (line * HEX - near) // (far - near)
                points.append((line * HEX, position))
                cut.append(axis.hex(line, position // HEX))
            for (depth, position), (next_depth, next_position) in pairwise([*points, end]):
                low, high = sorted((position // HEX, next_position // HEX))
                strips[depth // HEX].append(Piece(low, high + 1, depth, position, next_depth, next_position))
        self.pieces[axis] = dict(strips)
        self.cut[axis] = hexsets.of(cut)

    def part(self, place: Hex, spot: Spot) -> bool:
        """Whether any of them crosses the line from a centre to any spot."""
        q, r = (HEX * value for value in place.cube[:2])
        dq, dr = 2 * spot.x * _SPOT - q, (spot.y - spot.x) * _SPOT - r
        for q0, r0, q1, r1 in self._ends:
            if (dq * (r0 - r) > dr * (q0 - q)) == (dq * (r1 - r) > dr * (q1 - q)):
                continue
            start_side = (q1 - q0) * (r - r0) > (r1 - r0) * (q - q0)
            if start_side != ((q1 - q0) * (r + dr - r0) > (r1 - r0) * (q + dq - q0)):
                return True
        return False

    def cross(self, start: Hex, end: Hex) -> bool:
        """Whether any of them crosses the line between two centres."""
        return any(self.crossings(start, end))

    def crossings(self, start: Hex, end: Hex) -> Iterator[tuple[Wall, float]]:
        """Each that crosses the line between two centres, with the share of the way at which it does."""
        (q, r, _), (end_q, end_r, _) = start.cube, end.cube
        (least_q, most_q), (least_r, most_r) = sorted((q, end_q)), sorted((r, end_r))
        dq, dr = end_q - q, end_r - r
        level = (dq * r - dr * q) * HEX
        for low_q, high_q, low_r, high_r, ends, wall in self._boxes:
            if high_q < least_q or low_q > most_q or high_r < least_r or low_r > most_r:
                continue
            q0, r0, q1, r1 = ends
            if (dq * r0 - dr * q0 > level) == (dq * r1 - dr * q1 > level):
                continue
            start_side = (q1 - q0) * (r * HEX - r0) - (r1 - r0) * (q * HEX - q0)
            end_side = (q1 - q0) * (end_r * HEX - r0) - (r1 - r0) * (end_q * HEX - q0)
            if (start_side > 0) != (end_side > 0):
                yield wall, start_side / (start_side - end_side)
