"""A map's walls and doors, and where its hexes lie among them.

Points are in metres from the picture's top left corner, x to the right and y down.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from math import ceil, dist, floor, sqrt
from typing import NamedTuple

from campaign.cache import Cache
from combat.geometry import hexes, hexsets
from combat.geometry.barriers import AXES, Barriers
from combat.geometry.hexes import DIRECTIONS, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.joints import Joints, Spot, Wall

Metres = Decimal | float


class Point(NamedTuple):
    x: float
    y: float


class Segment(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float


class Size(NamedTuple):
    columns: int
    rows: int


def centre(place: Hex, hex_m: Metres) -> Point:
    radius = float(hex_m) / sqrt(3)
    return Point(radius + 1.5 * radius * place.column, (place.row + (1 + place.column % 2) / 2) * float(hex_m))


def hex_at(x: float, y: float, hex_m: Metres) -> Hex:
    """The hex that holds a point. It may be off the map."""
    radius = float(hex_m) / sqrt(3)
    left = floor((x - radius) / (1.5 * radius))
    nearest = (Hex(column, floor(y / float(hex_m) - column % 2 / 2)) for column in (left, left + 1))
    return min(nearest, key=lambda place: dist(centre(place, hex_m), (x, y)))


def cover(width_m: Metres, height_m: Metres, hex_m: Metres) -> Size:
    """The fewest columns and rows that reach a picture's right and bottom edges. They may exceed MAX_SIDE."""
    columns = float(width_m) / (float(hex_m) * sqrt(3) / 2)
    rows = float(height_m) / float(hex_m)
    # Rounded first, or 2.1 m in hexes of 0.3 m would be eight rows.
    return Size(max(1, ceil(round(columns, 6))), max(1, ceil(round(rows, 6))))


@dataclass(frozen=True)
class Layout:
    """All that stops a step or a line. Equal layouts share the work of preparing them."""

    columns: int
    rows: int
    hex_m: Metres
    # Painted walls and painted closed doors.
    solid: frozenset[Hex] = frozenset()
    walls: tuple[Segment, ...] = ()
    # Only the closed ones.
    doors: tuple[Segment, ...] = ()
    # The picture's width and height. The last hexes overhang it, and must not lead round a wall that ends at its edge.
    picture: tuple[float, float] | None = None

    def holds(self, place: Hex) -> bool:
        return 0 <= place.column < self.columns and 0 <= place.row < self.rows

    def on_picture(self, place: Hex) -> bool:
        """The last hexes overhang a picture, and one whose centre is beyond it is not on the map."""
        column, row = place
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            return False
        if self.picture is None or (column < self._surely_on.columns and row < self._surely_on.rows):
            return True
        x, y = centre(place, self.hex_m)
        return x <= self.picture[0] and y <= self.picture[1]

    @cached_property
    def _surely_on(self) -> Size:
        assert self.picture is not None
        columns, rows = cover(*self.picture, self.hex_m)
        return Size(columns - 2, rows - 2)

    def parts(self, place: Hex, point: Point) -> bool:
        """Whether a thin wall or a closed door lies between a hex's centre and a point."""
        spot = Spot.at(*point, float(self.hex_m))
        return self.survey.walls.part(place, spot) or self.survey.doors.part(place, spot)

    def hexes_in(self, metres: Metres) -> int:
        """How many whole steps fit into a distance."""
        return int(Decimal(str(metres)) / Decimal(str(self.hex_m)))

    def blocked(self, start: Hex, end: Hex) -> bool:
        """Whether the line between two hexes is blocked. It is the same from either end, and neither end blocks it."""
        return self.survey.blocked(start, end)

    def can_step(self, place: Hex, direction: int) -> bool:
        """A figure may step out of solid ground, but not into it or off the map."""
        survey = self.survey
        return hexsets.has(survey.joined[direction], place) and place.step(direction) not in survey.solid_hexes

    def neighbours(self, place: Hex) -> list[Hex]:
        """The hexes that can be stepped to."""
        return [place.step(direction) for direction in DIRECTIONS if self.can_step(place, direction)]

    @cached_property
    def survey(self) -> "Survey":
        key = (self.columns, self.rows, self.hex_m, self.solid, self.walls, self.doors, self.picture)
        return _SURVEYS.get(key, lambda: Survey(self))


class _Masonry(NamedTuple):
    """The part of a survey that no door changes, and that takes the longest."""

    joints: Joints
    barriers: Barriers


def _rounded(segments: Iterable[Segment], hex_m: float) -> list[Wall]:
    walls = (Wall(Spot.at(x1, y1, hex_m), Spot.at(x2, y2, hex_m)) for x1, y1, x2, y2 in segments)
    return [wall for wall in walls if wall.start != wall.end]


def _masonry(layout: Layout) -> _Masonry:
    segments, hex_m = list(layout.walls), float(layout.hex_m)
    if layout.picture:
        width, height = map(float, layout.picture)
        segments += [Segment(width, 0, width, height), Segment(0, height, width, height)]
    joints = Joints(_rounded(segments, hex_m), hex_m)
    return _Masonry(joints, Barriers({*joints.walls, *joints.bridges(joints.walls)}))


def _doors(layout: Layout, walls: Joints) -> Barriers:
    if not layout.doors:
        return Barriers(())
    hex_m = float(layout.hex_m)
    doors = Joints(_rounded(layout.doors, hex_m), hex_m)
    return Barriers({*doors.walls, *walls.bridges(doors.walls), *doors.bridges(walls.walls + doors.walls)})


class Survey:
    """A layout, prepared for finding paths and sight."""

    def __init__(self, layout: Layout) -> None:
        masonry = _MASONRY.get((layout.hex_m, layout.walls, layout.picture), lambda: _masonry(layout))
        self.walls = masonry.barriers
        self.doors = _doors(layout, masonry.joints)
        self.whole = hexsets.whole(layout.columns, layout.rows)
        self.solid_hexes = frozenset(filter(layout.holds, layout.solid))
        self.solid = hexsets.of(self.solid_hexes)
        self.solid_digits = hexsets.digits(self.solid).ljust(self.whole.bit_length(), b"0")
        # By direction: the hexes with a neighbour that way, and no wall or door between.
        self.joined: dict[int, HexSet] = {}
        for axis in AXES:
            forth, back = axis.along, hexes.opposite(axis.along)
            cut = self.walls.cut[axis] | self.doors.cut[axis]
            self.joined[forth] = self.whole & hexsets.stepped(self.whole, back) & ~cut
            self.joined[back] = hexsets.stepped(self.joined[forth], forth)
        # Stands for this survey in the keys of other caches, without keeping it alive.
        self.token = object()
        self.blocked = lru_cache(_LINES_KEPT)(self._blocked)
        self.bytes: int = (
            self.walls.bytes + self.doors.bytes + 200 * len(layout.solid) + 3 * self.whole.bit_length() + 4000
        )
        self.bytes += _LINES_KEPT * _LINE_BYTES

    def _blocked(self, start: Hex, end: Hex) -> bool:
        solid = self.solid_hexes
        # A line along the map's edge does not slip past solid ground there.
        for step in hexes.between(start, end) if solid else ():
            if not solid.isdisjoint(step) and all(
                place in solid or not hexsets.has(self.whole, place) for place in step
            ):
                return True
        return self.walls.cross(start, end) or self.doors.cross(start, end)

    def beside(self, places: HexSet) -> HexSet:
        """The hexes next to any of these with no wall or door between, solid or not."""
        found = 0
        for direction, joined in self.joined.items():
            found |= hexsets.stepped(places & joined, direction)
        return found


_LINES_KEPT, _LINE_BYTES = 8192, 200
_MASONRY: Cache[_Masonry] = Cache(lambda masonry: masonry.barriers.bytes + 30_000)
_SURVEYS: Cache[Survey] = Cache(lambda survey: survey.bytes)
