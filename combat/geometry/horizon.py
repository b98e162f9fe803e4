"""How high the ground and low walls rise in each direction, for a view that is swept outward as `sight` does.

A gradient is a height above the eye over a depth in rings. What has a lower one than the horizon is hidden.
Along a straight wall the gradient is linear in the slope, so the horizon is exact.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby

from combat.geometry.barriers import HEX, Piece
from combat.geometry.heights import GRAZE

# Slopes are whole numbers, so fine that rounding never carries one past a wall's.
BITS = 128
ONE = 1 << BITS
# More than any rounding.
SLACK = 1 << 12
_UNIT = 1 / ONE

# The gradient at slope 0, and what it gains up to slope 1.
_Rise = tuple[float, float]


def _is_below(rise: _Rise, other: _Rise, start: float, end: float) -> bool:
    gap, change = other[0] - rise[0], other[1] - rise[1]
    return gap + change * start >= 0 and gap + change * end >= 0


class Horizon:
    """Of one sixth of a view. It looks for a head at `head_m` above each hex's floor."""

    def __init__(self, floor_m: float, eye_m: float, head_m: float, lowest_floor_m: float) -> None:
        self.eye, self.head_m = floor_m + eye_m, head_m
        # Nothing this low can hide a head.
        self.harmless = min(self.eye, lowest_floor_m + head_m)
        # Between each edge and the next, the rises of which the highest counts.
        self.edges = [-2 * ONE, 3 * ONE]
        self.rises: list[tuple[_Rise, ...]] = [()]
        self._raise_floor(0, ONE, floor_m, 0.5)

    def _raise(self, start: int, end: int, rise: _Rise) -> None:
        start, end = max(start, -SLACK), min(end, ONE + SLACK)
        if start >= end:
            return
        first, last = bisect_right(self.edges, start) - 1, bisect_left(self.edges, end)
        bounds = [start, *self.edges[first + 1 : last], end]
        edges, rises = [self.edges[first]], [self.rises[first]]
        for index, before in enumerate(self.rises[first:last]):
            low, high = bounds[index] * _UNIT, bounds[index + 1] * _UNIT
            after = before
            if not any(_is_below(rise, other, low, high) for other in before):
                after = (rise, *[other for other in before if not _is_below(other, rise, low, high)])
            if after != rises[-1]:
                edges.append(bounds[index])
                rises.append(after)
        if rises[-1] != self.rises[last - 1]:
            edges.append(end)
            rises.append(self.rises[last - 1])
        self.edges[first:last], self.rises[first:last] = edges, rises

    def _raise_floor(self, start: int, end: int, top: float, depth: float) -> None:
        if top > self.harmless:
            self._raise(start - SLACK, end + SLACK, ((top - GRAZE - self.eye) / depth, 0))

    def add_wall(self, piece: Piece, top: float, depth: int, position: int, sign: int) -> None:
        """`depth` and `position` are the eye's, in the piece's units."""
        near, far = sign * (piece.start_depth - depth), sign * (piece.end_depth - depth)
        one, other = sign * (piece.start_position - position), sign * (piece.end_position - position)
        if area := near * other - far * one:
            start, end = sorted(((one << BITS) // (near or 1), (other << BITS) // (far or 1)))
            height = top - GRAZE - self.eye
            self._raise(start, end, (height * ((other - one) * HEX / area), height * ((near - far) * HEX / area)))

    def _add_floors(self, ring: int, first: int, floors: Sequence[float], above_the_eye: bool) -> None:
        """Ground above the eye hides most by its near edge, and other ground by its far one."""
        apart, start = ONE // ring, 0
        for top, run in groupby(floors):
            end = start + len(list(run))
            if top > self.harmless and (top > self.eye) == above_the_eye:
                # Along the edge between two hexes, the lower one counts.
                left = 2 * SLACK if start and floors[start - 1] < top else 0
                right = 2 * SLACK if end < len(floors) and floors[end] < top else 0
                slopes = (first + start) * apart - apart // 2 + left, (first + end) * apart - apart // 2 - right
                self._raise_floor(*slopes, top, ring - 0.5 if above_the_eye else ring + 0.5)
            start = end

    def hidden(self, ring: int, first: int, floors: Sequence[float]) -> list[int]:
        """Takes in the next ring's floors from position `first` on, and gives the indexes of the hidden among them."""
        matters = max(floors) > self.harmless
        if matters:
            self._add_floors(ring, first, floors, above_the_eye=True)
        found, edges, apart, above = [], self.edges, ONE // ring, self.head_m - self.eye
        for index, floor in enumerate(floors) if len(edges) > 2 else ():
            for at_zero, gain in self.rises[bisect_right(edges, (first + index) * apart) - 1]:
                if floor + above < at_zero * ring + gain * (first + index):
                    found.append(index)
                    break
        if matters:
            self._add_floors(ring, first, floors, above_the_eye=False)
        return found
