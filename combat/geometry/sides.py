"""Carries a hex to another grid of the same ground, without taking it through a wall."""

from dataclasses import dataclass
from math import dist

from combat.geometry import hexes, hexsets, plane
from combat.geometry.hexes import Hex
from combat.geometry.plane import Point
from combat.geometry.walls import Layout

# How many hexes from the spot another is sought.
_REACH = 3


@dataclass(frozen=True)
class Transfer:
    old: Layout
    new: Layout
    # What a length on the old grid is multiplied by, across and down.
    stretch: Point

    def reversed(self) -> "Transfer":
        return Transfer(self.new, self.old, Point(1 / self.stretch.x, 1 / self.stretch.y))

    def _is_open(self, start: Hex, end: Hex) -> bool:
        """Each half of the way is judged on its own grid, which alone knows the side of a centre that is on a wall."""
        here, there = plane.centre(start, self.old.hex_m), plane.centre(end, self.new.hex_m)
        there = Point(there.x / self.stretch.x, there.y / self.stretch.y)
        middle = Point((here.x + there.x) / 2, (here.y + there.y) / 2)
        if self.old.parts(start, middle):
            return False
        if self.new.parts(end, Point(middle.x * self.stretch.x, middle.y * self.stretch.y)):
            return False
        under, solid = plane.hex_at(*there, self.old.hex_m), self.old.solid
        return under == start or not (under in solid or hexes.blocked(start, under, solid))

    def nearest(self, start: Hex, floor_m: float | None = None) -> Hex | None:
        """The nearest open hex of the new grid on the same side of every line, if there is one close by.

        With `floor_m` it is one to stand on, and at that height if any is.
        """
        x, y = plane.centre(start, self.old.hex_m)
        spot, new = Point(x * self.stretch.x, y * self.stretch.y), self.new
        column, row = plane.hex_at(*spot, new.hex_m)
        column, row = min(column, new.columns - 1), min(row, new.rows - 1)
        steps = range(-_REACH, _REACH + 1)
        around = (Hex(column + across, row + down) for across in steps for down in steps)
        ground = [place for place in around if new.on_picture(place) and place not in new.solid]
        ground.sort(key=lambda place: dist(spot, plane.centre(place, new.hex_m)))
        if floor_m is not None and new.relief:
            ground = [place for place in ground if not hexsets.has(new.relief.no_floor, place)]
            ground.sort(key=lambda place: new.floor(place) != floor_m)
        return next((place for place in ground if self._is_open(start, place)), None)
