"""What the positions on an encounter's map imply."""

from collections import deque
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache

from combat.engine.state.activity import Zone
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex, Terrain


@lru_cache(1024)
def _hexes_between(start: Hex, end: Hex) -> tuple[Hex, ...]:
    return tuple(place for step in hexes.line(start, end) for place in sorted(step))


class Ground:
    """Made afresh after anyone has moved."""

    def __init__(self, fight: Fight) -> None:
        self.encounter = fight.encounter
        self.site = fight.site
        self.figures = fight.placed
        # Thin walls, closed doors, and the painted hexes of both the map and the encounter.
        self.layout = self.site.layout

    def inside(self, place: Hex) -> bool:
        return self.layout.on_picture(place)

    def blocks(self, place: Hex) -> bool:
        """Whether a hex stops sight and movement."""
        return self.site.painted(place) in (Terrain.WALL, Terrain.DOOR)

    def wall_between(self, one: Figure, other: Figure | None) -> bool:
        ends = self.ends(one, other)
        return ends is not None and self.layout.blocked(*ends)

    def in_the_way(self, start: Hex, end: Hex) -> str:
        """A sentence on what blocks a line, if anything does."""
        if not self.layout.blocked(start, end):
            return ""
        what = "A wall" if self.site.layout_with_doors_open.blocked(start, end) else "A closed door"
        return f"{what} is in the way."

    def beyond_sight(self, one: Figure, other: Figure | None) -> bool:
        """Whether they are further apart than the encounter's sight range."""
        ends, sight_m = self.ends(one, other), self.encounter.sight_m
        return ends is not None and sight_m is not None and self.metres(*ends) > sight_m

    def sees(self, one: Figure, other: Figure | None) -> bool:
        """Nothing hides a figure who is off the map, or from one."""
        return not (self.beyond_sight(one, other) or self.wall_between(one, other))

    def obstacle(self, place: Hex) -> str | Figure | None:
        if not self.inside(place):
            return "the edge of the map"
        if self.blocks(place):
            return "a wall" if self.site.painted(place) == Terrain.WALL else "a closed door"
        return self.figures.get(place)

    def barrier(self, start: Hex, end: Hex) -> str | None:
        """The thin wall or door between two hexes."""
        if not (self.inside(start) and self.inside(end)):
            return None
        if self.layout.survey.doors.cross(start, end):
            return "a closed door"
        return "a wall" if self.layout.survey.walls.cross(start, end) else None

    def obstacle_to(self, figure: Figure, place: Hex) -> str | Figure | None:
        """As `obstacle`, but someone hidden gives way to a figure whom the players can see."""
        obstacle = self.obstacle(place)
        if isinstance(obstacle, Figure) and obstacle.hidden and not figure.hidden:
            return None
        return obstacle

    def nearest_free(
        self, start: Hex, giving_way: Collection[Figure] = (), avoiding: Collection[Hex] = ()
    ) -> Hex | None:
        """The nearest that can be reached without passing a wall. From deep in solid ground, any will do."""
        buried = self.blocks(start) or not self.inside(start)
        for through_walls in (False, True) if buried else (False,):
            queue, tried = deque([start]), {start}
            while queue:
                place = queue.popleft()
                if self.obstacle(place) in (None, *giving_way) and place not in avoiding:
                    return place
                for step in hexes.neighbours(place):
                    if step in tried or not self.layout.holds(step):
                        continue
                    if through_walls or not (self.blocks(step) or self.barrier(place, step)):
                        tried.add(step)
                        queue.append(step)
        return None

    def ends(self, one: Figure, other: Figure | None) -> tuple[Hex, Hex] | None:
        """Both figures' hexes, if both are on the map."""
        start, end = one.hex, other.hex if other else None
        return (start, end) if self.encounter.columns and start and end and start != end else None

    def metres(self, start: Hex, end: Hex) -> Decimal:
        return hexes.distance(start, end) * self.encounter.hex_m

    def radius(self, metres: Decimal) -> int:
        return int(metres / self.encounter.hex_m) if self.encounter.hex_m else 0

    def _living(self, places: Iterable[Hex]) -> list[Figure]:
        """With the riders of any vehicle there."""
        found: list[Figure] = []
        for there in filter(None, map(self.figures.get, places)):
            found += (there, *there.riders) if there.inanimate else (there,)
        return [figure for figure in found if figure.sheet.fallen != "dead" and not figure.reserve]

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        map = self.site.map
        columns = range(max(0, centre.column - radius), min(map.columns, centre.column + radius + 1))
        rows = range(max(0, centre.row - radius), min(map.rows, centre.row + radius + 1))
        near = (Hex(column, row) for column in columns for row in rows)
        return [place for place in near if hexes.distance(centre, place) <= radius and self.inside(place)]

    def within_reach(self, one: Figure, other: Figure) -> bool:
        """Next to each other, with no wall between. Off the map, the GM is the judge."""
        ends = self.ends(one, other)
        return ends is None or (hexes.distance(*ends) == 1 and not self.layout.blocked(*ends))

    def in_line(self, start: Hex, end: Hex) -> list[Figure]:
        return self._living(_hexes_between(start, end))

    def around(self, centre: Hex, radius: int) -> list[Figure]:
        """No thin wall or door stands between them and the centre."""
        blocked = self.layout.survey.blocked
        if radius == 1:
            near = list(filter({centre, *hexes.neighbours(centre)}.__contains__, self.figures))
        else:
            left, right = centre.column - radius, centre.column + radius
            near = [at for at in self.figures if left <= at[0] <= right and hexes.distance(centre, at) <= radius]
        return self._living([place for place in near if not (blocked(centre, place) and self.barrier(centre, place))])

    def exposed(self, stood: Hex, centre: Hex, blind: bool, place: Hex) -> bool:
        """Whether nothing shields a hex from bursts that are fired from `stood` at the area round `centre`."""
        if not self.inside(place) or (place != centre and self.barrier(centre, place)):
            return False
        return blind or not self.layout.blocked(stood, place)

    def reaches(self, zone: Zone, place: Hex) -> bool:
        centre, stood = zone.centre, zone.stood
        if centre is None or stood is None or hexes.distance(centre, place) > self.radius(zone.radius_m):
            return False
        return self.exposed(stood, centre, zone.blind, place)

    def under_fire(self, firer: Figure, zone: Zone) -> list[Figure]:
        """The figures in one of the firer's areas, other than those in the firer's own vehicle."""
        return self._living(place for place in self.figures if place != firer.hex and self.reaches(zone, place))
