"""Points and segments, and where hexes lie among them.

Points are in metres from the picture's top left corner, x to the right and y down.
"""

from decimal import Decimal
from math import ceil, dist, floor, sqrt
from typing import NamedTuple

from combat.geometry.hexes import Hex

Metres = Decimal | float


class Point(NamedTuple):
    x: float
    y: float


class Segment(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def start(self) -> Point:
        return Point(self.x1, self.y1)

    @property
    def end(self) -> Point:
        return Point(self.x2, self.y2)

    @property
    def length(self) -> float:
        return dist(self[:2], self[2:])

    def at(self, share: float) -> Point:
        return Point(self.x1 + (self.x2 - self.x1) * share, self.y1 + (self.y2 - self.y1) * share)

    def measure(self, point: Point) -> Point:
        """How far a point is along the segment from its start, and how far to its right. It must have a length."""
        x, y, dx, dy = point.x - self.x1, point.y - self.y1, self.x2 - self.x1, self.y2 - self.y1
        return Point((x * dx + y * dy) / self.length, (y * dx - x * dy) / self.length)

    def distance(self, point: Point) -> float:
        share = self.measure(point).x / self.length if self.length else 0
        return dist(self.at(min(max(share, 0), 1)), point)

    def _side(self, point: Point) -> float:
        return (self.x2 - self.x1) * (point.y - self.y1) - (self.y2 - self.y1) * (point.x - self.x1)

    def crosses(self, other: "Segment") -> bool:
        """Touching counts."""
        straddles = self._side(other.start) * self._side(other.end) <= 0
        return straddles and other._side(self.start) * other._side(self.end) <= 0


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
