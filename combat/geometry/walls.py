"""All that stands on a map, prepared for finding paths and sight."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from campaign.cache import Cache
from combat.geometry import hexes, hexsets
from combat.geometry.barriers import AXES, Barriers
from combat.geometry.corners import Corners
from combat.geometry.going import Going
from combat.geometry.heights import Heights, Relief
from combat.geometry.hexes import DIRECTIONS, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.joints import Joints, Spot, rounded
from combat.geometry.plane import Metres, Point, Segment, Size, centre, cover


@dataclass(frozen=True)
class Layout:
    """All that stops a step or a line. Equal layouts share the work of preparing them."""

    columns: int
    rows: int
    hex_m: Metres
    # Painted walls and painted closed doors.
    solid: frozenset[Hex] = frozenset()
    # Those of unlimited height.
    walls: tuple[Segment, ...] = ()
    # Only the closed ones.
    doors: tuple[Segment, ...] = ()
    # The picture's width and height. The last hexes overhang it, and must not lead round a wall that ends at its edge.
    picture: tuple[float, float] | None = None
    open_doors: tuple[Segment, ...] = ()
    # None where the ground is flat, with nothing on it but the above.
    relief: Relief | None = None
    # Lines that miss each other by no more than this are joined.
    join_m: float = 0.2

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
        """Whether a line of any kind but an open door lies between a hex's centre and a point."""
        spot = Spot.at(*point, float(self.hex_m))
        survey = self.survey
        low = (group.barriers for group in survey.heights.groups) if survey.heights else ()
        return any(barriers.part(place, spot) for barriers in (survey.walls, survey.doors, *low))

    def floor(self, place: Hex) -> float:
        return self.survey.heights.floors.get(place, 0) if self.survey.heights else 0

    def hexes_in(self, metres: Metres) -> int:
        """How many whole steps fit into a distance."""
        return int(Decimal(str(metres)) / Decimal(str(self.hex_m)))

    def blocked(self, start: Hex, end: Hex) -> bool:
        """Whether the line between two hexes is blocked at every height. Neither end blocks it."""
        return self.survey.blocked(start, end)

    def can_step(self, place: Hex, direction: int) -> bool:
        """A figure may step out of solid ground, but not into it or off the map."""
        survey = self.survey
        return hexsets.has(survey.going.walkable[direction], place) and place.step(direction) not in survey.solid_hexes

    def neighbours(self, place: Hex) -> list[Hex]:
        """The hexes that can be stepped to."""
        return [place.step(direction) for direction in DIRECTIONS if self.can_step(place, direction)]

    @cached_property
    def survey(self) -> "Survey":
        key = (self.columns, self.rows, self.hex_m, self.solid, self.walls, self.doors, self.picture)
        return _SURVEYS.get((*key, self.open_doors, self.relief, self.join_m), lambda: Survey(self))

    def with_survey(self, survey: "Survey") -> "Layout":
        layout = replace(self)
        vars(layout)["survey"] = survey
        return layout


class _Masonry(NamedTuple):
    """The part of a survey that no door changes, and that takes the longest."""

    joints: Joints
    barriers: Barriers


def _masonry(layout: Layout) -> _Masonry:
    segments, hex_m = list(layout.walls), float(layout.hex_m)
    if layout.picture:
        width, height = map(float, layout.picture)
        segments += [Segment(width, 0, width, height), Segment(0, height, width, height)]
    joints = Joints(rounded(segments, hex_m), hex_m, layout.join_m)
    return _Masonry(joints, Barriers({*joints.walls, *joints.bridges(joints.walls)}))


def _doors(layout: Layout, walls: Joints) -> Barriers:
    if not layout.doors:
        return Barriers(())
    hex_m = float(layout.hex_m)
    doors = Joints(rounded(layout.doors, hex_m), hex_m, layout.join_m)
    return Barriers({*doors.walls, *walls.bridges(doors.walls), *doors.bridges(walls.walls + doors.walls)})


class Survey:
    """A layout, prepared for finding paths and sight."""

    def __init__(self, layout: Layout) -> None:
        built = (layout.hex_m, layout.walls, layout.picture, layout.join_m)
        masonry = _MASONRY.get(built, lambda: _masonry(layout))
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
        self.heights = None
        if relief := layout.relief:
            size = Size(layout.columns, layout.rows)
            self.heights = _HEIGHTS.get((*built, size, relief), lambda: Heights(relief, size, masonry.joints))
        self.going = Going(self.joined, float(layout.hex_m), self.heights)
        shut = (*layout.walls, *layout.doors)
        self.corners = Corners(shut, layout.open_doors, self.solid_hexes, float(layout.hex_m), layout.join_m)
        # Stands for this survey in the keys of other caches, without keeping it alive.
        self.token: object = object()
        self.blocked = lru_cache(_LINES_KEPT)(self._blocked)
        self.bytes: int = (
            self.walls.bytes + self.doors.bytes + 200 * len(layout.solid) + 3 * self.whole.bit_length() + 4000
        )
        self.bytes += _LINES_KEPT * _LINE_BYTES + (self.heights.bytes if self.heights else 0)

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
        """The hexes next to any of these with no unlimited wall or door between, solid or not."""
        found = 0
        for direction, joined in self.joined.items():
            found |= hexsets.stepped(places & joined, direction)
        return found


_LINES_KEPT, _LINE_BYTES = 8192, 200
_MASONRY: Cache[_Masonry] = Cache(lambda masonry: masonry.barriers.bytes + 30_000)
_HEIGHTS: Cache[Heights] = Cache(lambda heights: heights.bytes)
_SURVEYS: Cache[Survey] = Cache(lambda survey: survey.bytes)
