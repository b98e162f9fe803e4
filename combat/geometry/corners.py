"""The ends and bends of unlimited walls, and doorposts, which someone beside them can lean round."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import cos, dist, radians
from typing import NamedTuple

from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.geometry.plane import Point, Segment, centre

# A wall that bends by less than this runs straight on.
_STRAIGHT = cos(radians(30))
# In metres. A corner at exactly the limit counts, whatever rounding does.
_SLACK = 1e-4
_HEXES_KEPT = 1024


class Corner(NamedTuple):
    # The wall or door that ends there. None for solid ground.
    line: Segment | None


def _runs_on(point: Point, walls: Sequence[Segment], join_m: float) -> bool:
    """Whether walls lead away from the point in opposite directions, so that it is no corner."""
    touching = (wall for wall in walls if wall.distance(point) <= join_m + _SLACK)
    ends = [end for wall in touching for end in (wall.start, wall.end) if dist(end, point) > join_m + _SLACK]
    arms = [((end.x - point.x) / dist(end, point), (end.y - point.y) / dist(end, point)) for end in ends]
    return any(x * other_x + y * other_y < -_STRAIGHT for (x, y), (other_x, other_y) in combinations(arms, 2))


class Corners:
    def __init__(
        self, shut: Sequence[Segment], open_doors: Sequence[Segment], solid: frozenset[Hex], hex_m: float, join_m: float
    ) -> None:
        """`shut` are the unlimited walls and the closed doors."""
        self._shut, self._open_doors, self._solid, self._hex_m, self._join_m = shut, open_doors, solid, hex_m, join_m
        self._near = lru_cache(_HEXES_KEPT)(self._find_near)

    def _find_near(self, place: Hex, reach_m: float) -> list[tuple[Point, Segment]]:
        """Those within reach of a hex's centre, with no wall between."""
        here, margin = centre(place, self._hex_m), reach_m + self._join_m
        left, right, top, bottom = here.x - margin, here.x + margin, here.y - margin, here.y + margin
        walls = [
            wall
            for wall in self._shut
            if (wall.x1 >= left or wall.x2 >= left)
            and (wall.x1 <= right or wall.x2 <= right)
            and (wall.y1 >= top or wall.y2 >= top)
            and (wall.y1 <= bottom or wall.y2 <= bottom)
        ]
        ends = {end: line for line in (*self._open_doors, *walls) for end in (line.start, line.end)}
        found = []
        for point, line in ends.items():
            if 0 < dist(point, here) <= reach_m and not _runs_on(point, walls, self._join_m):
                almost_there = Segment(*here, *Segment(*here, *point).at(0.99))
                if not any(wall.crosses(almost_there) for wall in walls):
                    found.append((point, line))
        return found

    def _of_solid_ground(self, place: Hex, firer: Hex) -> bool:
        """A solid hex is beside the way out toward the firer, and the solid ground does not go on past the place."""
        solid, around = self._solid, hexes.neighbours(place)
        sides = ((way + turn, way + 2 * turn) for way in hexes.directions(place, firer) for turn in (1, -1))
        return any(around[front % 6] in solid and around[back % 6] not in solid for front, back in sides)

    def sheltering(self, place: Hex, firer: Hex, reach_hexes: float, aside_hexes: float) -> Corner | None:
        """One that lies between the two, within reach of the place, and no further aside from their line."""
        if near := self._near(place, reach_hexes * self._hex_m + _SLACK):
            way = Segment(*centre(place, self._hex_m), *centre(firer, self._hex_m))
            for point, line in near:
                along, aside = way.measure(point)
                if _SLACK < along < way.length - _SLACK and abs(aside) <= aside_hexes * self._hex_m + _SLACK:
                    return Corner(line)
        return Corner(None) if self._solid and self._of_solid_ground(place, firer) else None
