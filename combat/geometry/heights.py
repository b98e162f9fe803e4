"""Raised and sunken floors, and lines of limited height: what a line through the air may pass under."""

from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from math import ceil
from statistics import median_low
from typing import NamedTuple

from combat.geometry import hexes, hexsets
from combat.geometry.barriers import Barriers
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.joints import Joints, Wall, rounded
from combat.geometry.plane import Segment, Size, hex_at

# A line that grazes a top passes over it, whatever rounding does.
GRAZE = 1e-9
# In hexes. From this far to one side of a line, the hex's centre is on that side too.
_ASIDE = 0.6
_MOST_SAMPLES = 50
_LINES_KEPT, _LINE_BYTES, _HEX_BYTES = 4096, 400, 150


class LowLine(NamedTuple):
    """One that does not stop everything. Bars have no height, and cannot be climbed."""

    segment: Segment
    height_m: float
    can_be_climbed: bool


class Relief(NamedTuple):
    lines: tuple[LowLine, ...] = ()
    # Each height but 0, with its hexes.
    floors: tuple[tuple[float, HexSet], ...] = ()
    stairs: HexSet = 0
    rough: HexSet = 0
    no_floor: HexSet = 0
    # The greatest change of height that is free, and the greatest that can be climbed.
    step_m: float = 0.5
    climb_m: float = 1.5
    climb_cost_m: float = 5
    rough_factor: float = 2


class Group(NamedTuple):
    """The low lines that have the same top, and are equally hard to pass."""

    # None for bars.
    top: float | None
    can_be_climbed: bool
    barriers: Barriers
    segments: dict[Wall, Segment]


class Obstacle(NamedTuple):
    # The shares of the way between which it lies.
    near: float
    far: float
    top: float
    # A low line, the last hex of a stretch of ground, or the number of a screen.
    what: Segment | Hex | int

    def is_above(self, start_m: float, end_m: float) -> bool:
        """Whether a line between these heights passes under its top."""
        rise = end_m - start_m
        return start_m + rise * (self.near if rise > 0 else self.far) < self.top - GRAZE


class Heights:
    """A relief, prepared for looking across it. Heights here count from the map's level 0."""

    def __init__(self, relief: Relief, size: Size, walls: Joints) -> None:
        self.relief, self.whole = relief, hexsets.whole(*size)
        self.floors = {place: height for height, places in relief.floors for place in hexsets.members(places)}
        # By each hex's bit, for sweeping a view.
        self.floor_at = [0.0] * self.whole.bit_length()
        for place, height in self.floors.items():
            self.floor_at[hexsets.bit(place)] = height
        self.groups = self._grouped(walls)
        self.lowest = min([0, *(height for height, _ in relief.floors)])
        self.highest = max([0, *(height for height, _ in relief.floors), *(group.top or 0 for group in self.groups)])
        self.between = lru_cache(_LINES_KEPT)(self._between)
        self.bytes: int = sum(group.barriers.bytes for group in self.groups) + _LINES_KEPT * _LINE_BYTES
        self.bytes += _HEX_BYTES * len(self.floors) + 8 * len(self.floor_at)

    def _footing(self, line: Segment, hex_m: float) -> float:
        """The floor along most of the line's higher side, so that a parapet stands on its roof."""
        if not self.floors:
            return 0
        count = min(ceil(2 * line.length / hex_m), _MOST_SAMPLES)
        points = [line.at((index + 0.5) / count) for index in range(count)]
        across, down = (_ASIDE * hex_m * part / line.length for part in (line.y1 - line.y2, line.x2 - line.x1))
        return max(
            median_low(self.floors.get(hex_at(x + side * across, y + side * down, hex_m), 0) for x, y in points)
            for side in (1, -1)
        )

    def _grouped(self, walls: Joints) -> list[Group]:
        hex_m, join_m = walls.hex_m, walls.join_m
        alike: dict[tuple[float | None, bool], dict[Wall, Segment]] = defaultdict(dict)
        for segment, height_m, can_be_climbed in self.relief.lines:
            for wall in rounded([segment], hex_m):
                top = round(self._footing(segment, hex_m) + height_m, 6) if height_m else None
                alike[top, can_be_climbed][wall] = segment
        low = Joints((wall for segments in alike.values() for wall in segments), hex_m, join_m)
        groups = []
        for (top, can_be_climbed), segments in alike.items():
            own = Joints(segments, hex_m, join_m)
            bridges = [*walls.bridges(own.walls), *low.bridges(own.walls), *own.bridges(walls.walls)]
            for bridge in bridges:
                # A closed gap counts as part of the line that ends there, or else of any of them.
                ending = (wall for wall in own.walls if bridge.start in wall or bridge.end in wall)
                segments.setdefault(bridge, segments[next(ending, own.walls[0])])
            groups.append(Group(top, can_be_climbed, Barriers(segments), segments))
        return groups

    def _lower(self, places: tuple[Hex, ...]) -> Hex:
        return min(places, key=lambda place: (not hexsets.has(self.whole, place), self.floors.get(place, 0)))

    def _ground_between(self, start: Hex, end: Hex) -> list[Obstacle]:
        """Each hex of the line has an equal share of the way. Along an edge, the lower hex counts."""
        floors, length = self.floors, hexes.distance(start, end)
        places = [start, *(step[0] if len(step) == 1 else self._lower(step) for step in hexes.between(start, end)), end]
        found, first, level = [], 0, min(floors.get(start, 0), floors.get(end, 0))
        for top, run in groupby([floors.get(place, 0) for place in places]):
            after = first + len(list(run))
            if top > level:
                near, far = max(0, first - 0.5) / length, min(length, after - 0.5) / length
                found.append(Obstacle(near, far, top, places[after - 1]))
            first = after
        return found

    def _between(self, start: Hex, end: Hex) -> tuple[Obstacle, ...]:
        """All that may come between things on two hexes, the nearest to `start` first."""
        found = self._ground_between(start, end) if self.floors and start != end else []
        for top, _, barriers, segments in self.groups:
            if top is not None:
                found += [Obstacle(share, share, top, segments[wall]) for wall, share in barriers.crossings(start, end)]
        return tuple(sorted(found, key=lambda obstacle: obstacle[:3]))

    def in_the_way(self, start: Hex, start_m: float, end: Hex, end_m: float) -> list[Obstacle]:
        """What a line passes under, from a height above one hex's floor to a height above another's."""
        start_m, end_m = start_m + self.floors.get(start, 0), end_m + self.floors.get(end, 0)
        if min(start_m, end_m) >= self.highest:
            return []
        return [obstacle for obstacle in self.between(start, end) if obstacle.is_above(start_m, end_m)]
