"""Boxes that stand on the ground, such as vehicles: what a line through the air may pass under, and what they hide.

A screen hides nothing from the hexes that it stands on, and hides none of those.
Lengths count hexes, and heights metres.
"""

from functools import lru_cache
from math import ceil, floor, sqrt
from typing import NamedTuple

from campaign.cache import Cache
from combat.geometry import hexsets, plane
from combat.geometry.heights import GRAZE
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point
from combat.geometry.shapes import Box, Shape, filled
from combat.geometry.sight import Eye
from combat.geometry.walls import Layout

_COLUMN = sqrt(3) / 2
# A shadow with no end is drawn as if the screen were this share of the way to it.
_LEAST_SHARE = 1e-3 / MAX_SIDE

_SHADOWS: Cache[HexSet] = Cache(lambda shadow: shadow.bit_length() // 7 + 600)


@lru_cache(8192)
def crossed(box: Box, start: Hex, end: Hex) -> tuple[float, float] | None:
    """The shares of the way between which a line from one centre to another is over the box."""
    near, far = 0.0, 1.0
    starts, ends = box.measure(plane.centre(start, 1)), box.measure(plane.centre(end, 1))
    for first, last, half in zip(starts, ends, (box.half_length, box.half_width), strict=True):
        if min(first, last) > half or max(first, last) < -half:
            return None
        if first != last:
            one, other = (-half - first) / (last - first), (half - first) / (last - first)
            near, far = max(near, min(one, other)), min(far, max(one, other))
    return (near, far) if 0 < near < far < 1 else None


class Screen(NamedTuple):
    box: Box
    places: HexSet
    # From the map's level 0.
    top: float

    @staticmethod
    @lru_cache(256)
    def of(shape: Shape, place: Hex, facing: int, top: float) -> "Screen":
        return Screen(Box.of(shape, place, facing), hexsets.of(filled(shape, place, facing)), top)

    def shadow(self, layout: Layout, eye: Eye, head_m: float) -> HexSet:
        """The hexes where `crossed` would find a head at this height hidden."""
        return _SHADOWS.get((layout.survey.token, self, eye, head_m), lambda: self._shadow(layout, eye, head_m))

    def _shadow(self, layout: Layout, eye: Eye, head_m: float) -> HexSet:
        if self.box.holds(eye.place):
            return 0
        floors = layout.relief.floors if layout.relief else ()
        level = layout.survey.whole & ~sum(places for _, places in floors)
        eye_m, top, hidden = layout.floor(eye.place) + eye.height_m, self.top - GRAZE, 0
        for floor_m, places in ((0, level), *floors):
            end_m = floor_m + head_m
            if min(eye_m, end_m) < top:
                # The shares of the way between which a line to such a head is below the top.
                first = (eye_m - top) / (eye_m - end_m) if eye_m >= top else 0
                last = (top - eye_m) / (end_m - eye_m) if end_m >= top else 1
                hidden |= places & self._beyond(layout, plane.centre(eye.place, 1), first, last)
        return hidden & ~self.places

    def _beyond(self, layout: Layout, eye: Point, first: float, last: float) -> HexSet:
        """The hexes to which a line is over the box at some share between these: what the box sweeps as it grows."""
        near, far = (
            [Point(eye.x + (x - eye.x) / share, eye.y + (y - eye.y) / share) for x, y in self.box.corners]
            for share in (max(last, _LEAST_SHARE), max(first, _LEAST_SHARE))
        )
        edges = [(ring[index - 1], ring[index]) for ring in (near, far) for index in range(len(ring))]
        return _within([*edges, *zip(near, far, strict=True)], layout)


def _within(edges: list[tuple[Point, Point]], layout: Layout) -> HexSet:
    """The hexes whose centres are inside the convex figure that these edges span."""
    left, places = plane.centre(Hex(0, 0), 1).x, 0
    for column in range(layout.columns):
        x = left + column * _COLUMN
        met = [y1 + (y2 - y1) * (x - x1) / (x2 - x1) for (x1, y1), (x2, y2) in edges if (x1 < x) != (x2 < x)]
        if met:
            top = (1 + column % 2) / 2
            first, last = max(0, ceil(min(met) - top)), min(layout.rows - 1, floor(max(met) - top))
            if first <= last:
                places |= ((2 << last - first) - 1) << hexsets.bit(Hex(column, first))
    return places
