"""The outlines of things that are larger than a hex, and the hexes that they fill. Lengths here count hexes."""

from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

from combat.geometry import hexes, plane
from combat.geometry.hexes import Hex
from combat.geometry.plane import Point

# Anything larger counts as this large, so that a ship on a fine grid does not stall the map.
MOST_ACROSS = 31
# A box is grown by this, so that no centre, and no line between two centres, is exactly on its edge.
_MARGIN = 0.000137
# Far enough from the edges for any shape.
_MIDDLE = Hex(100, 100)


class Shape(NamedTuple):
    width: float
    # Along its facing. With none, it is round.
    length: float = 0

    @property
    def is_large(self) -> bool:
        return max(self) > 1

    @property
    def reach(self) -> int:
        """No hex that it fills is further than this from its middle."""
        return max(hexes.distance(Hex(0, 0), Hex.at(*offset)) for offset in offsets(self, 0))


class Box(NamedTuple):
    """A shape that has a length, where it lies."""

    middle: Point
    # The unit vector of its facing.
    ahead: Point
    half_length: float
    half_width: float

    @classmethod
    def of(cls, shape: Shape, place: Hex, facing: int) -> "Box":
        ahead = Point(sin(radians(60 * facing)), -cos(radians(60 * facing)))
        return cls(plane.centre(place, 1), ahead, shape.length / 2 + _MARGIN, shape.width / 2 + _MARGIN)

    def measure(self, point: Point) -> tuple[float, float]:
        """How far a point is ahead of its middle, and how far to the right."""
        x, y = point.x - self.middle.x, point.y - self.middle.y
        return x * self.ahead.x + y * self.ahead.y, y * self.ahead.x - x * self.ahead.y

    def holds(self, place: Hex) -> bool:
        along, aside = self.measure(plane.centre(place, 1))
        return abs(along) <= self.half_length and abs(aside) <= self.half_width

    @property
    def corners(self) -> list[Point]:
        """In order round it."""
        (x, y), (dx, dy), length, width = self
        signed = ((length, width), (length, -width), (-length, -width), (-length, width))
        return [Point(x + along * dx - aside * dy, y + along * dy + aside * dx) for along, aside in signed]


@lru_cache(256)
def offsets(shape: Shape, facing: int) -> tuple[tuple[int, int], ...]:
    """The cube coordinates q and r of each hex that it fills, from its middle outward."""
    steps = range(-int(max(shape)), int(max(shape)) + 1)
    middle_q, middle_r, _ = _MIDDLE.cube
    near = {(q, r): Hex.at(middle_q + q, middle_r + r) for q in steps for r in steps}
    if shape.length:
        box = Box.of(shape, _MIDDLE, facing)
        inside = [offset for offset, place in near.items() if box.holds(place)]
    else:
        inside = [offset for offset, place in near.items() if hexes.distance(_MIDDLE, place) <= shape.width / 2]
    return tuple(sorted(inside, key=lambda offset: hexes.distance(_MIDDLE, near[offset])))


@lru_cache(256)
def filled(shape: Shape, place: Hex, facing: int) -> tuple[Hex, ...]:
    """From its middle outward. Some may be off the map."""
    q, r, _ = place.cube
    return tuple(Hex.at(q + across, r + down) for across, down in offsets(shape, facing))


def extremes(places: tuple[Hex, ...]) -> tuple[Hex, ...]:
    """The first of these, and the furthest in each of the six directions."""
    if len(places) <= 1 + len(hexes.STEPS):
        return places
    furthest = (
        max(places, key=lambda place: sum(own * way for own, way in zip(place.cube, step, strict=True)))
        for step in hexes.STEPS
    )
    return tuple(dict.fromkeys((places[0], *furthest)))


def apart(start: Hex, end: Hex) -> tuple[int, int]:
    """For sorting by distance. Among equals, the pair that lies most squarely opposite comes first."""
    return hexes.distance(start, end), sum((one - other) ** 2 for one, other in zip(start.cube, end.cube, strict=True))


def nearest(places: tuple[Hex, ...], to: Hex) -> Hex:
    return places[0] if len(places) == 1 else min(places, key=lambda place: apart(place, to))


def nearest_pair(ones: tuple[Hex, ...], others: tuple[Hex, ...]) -> tuple[Hex, Hex]:
    return min(((one, other) for one in ones for other in others), key=lambda pair: apart(*pair))
