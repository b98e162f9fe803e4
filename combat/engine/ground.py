"""What the positions on an encounter's map imply."""

from collections import deque
from decimal import Decimal

from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.rules import hexes
from combat.rules.hexes import Hex, Terrain


class Ground:
    """Made afresh after anyone has moved."""

    def __init__(self, fight: Fight) -> None:
        self.encounter = fight.encounter
        self.figures: dict[Hex, Figure] = {}
        if self.encounter.columns:
            self.figures = {place: figure for figure in fight.present if (place := figure.hex)}

    def inside(self, place: Hex) -> bool:
        return 0 <= place.column < self.encounter.columns and 0 <= place.row < self.encounter.rows

    def blocks(self, place: Hex) -> bool:
        """Whether a hex stops sight and movement."""
        return self.encounter.terrain.get(place.name) in (Terrain.WALL, Terrain.DOOR)

    def wall_between(self, one: Figure, other: Figure | None) -> bool:
        ends = self.ends(one, other)
        if ends is None or not self.encounter.terrain:
            return False
        return any(all(map(self.blocks, step)) for step in hexes.line(*ends))

    def obstacle(self, place: Hex) -> str | Figure | None:
        if not self.inside(place):
            return "the edge of the map"
        if self.blocks(place):
            return "a wall" if self.encounter.terrain[place.name] == Terrain.WALL else "a closed door"
        return self.figures.get(place)

    def obstacle_to(self, figure: Figure, place: Hex) -> str | Figure | None:
        """As `obstacle`, but someone hidden gives way to a figure whom the players can see."""
        obstacle = self.obstacle(place)
        if isinstance(obstacle, Figure) and obstacle.row.hidden and not figure.row.hidden:
            return None
        return obstacle

    def nearest_free(self, start: Hex) -> Hex | None:
        """The nearest that can be reached without passing a wall, or failing that any."""
        for through_walls in (False, True):
            queue, tried = deque([start]), {start}
            while queue:
                place = queue.popleft()
                if not self.obstacle(place):
                    return place
                for step in map(place.step, hexes.DIRECTIONS):
                    if step not in tried and self.inside(step) and (through_walls or not self.blocks(step)):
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

    def _living(self, places: list[Hex]) -> list[Figure]:
        found = (self.figures.get(place) for place in places)
        return [figure for figure in found if figure and figure.sheet.fallen != "dead"]

    def in_line(self, start: Hex, end: Hex) -> list[Figure]:
        return self._living([place for step in hexes.line(start, end) for place in sorted(step)])

    def around(self, centre: Hex, radius: int) -> list[Figure]:
        return self._living([place for place in self.figures if hexes.distance(centre, place) <= radius])
