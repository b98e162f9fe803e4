"""What the positions on an encounter's map imply."""

from decimal import Decimal

from combat.rules import hexes
from combat.rules.hexes import Hex, Terrain
from combat.scene.fighter import Fighter
from combat.scene.scene import Scene

# On a coarser map, one hex is far more than a knock-back.
FINEST_STILL_MAP = Decimal(2)


class Ground:
    def __init__(self, scene: Scene) -> None:
        self.encounter = scene.encounter
        placed = ((fighter.hex, fighter) for fighter in scene.present if self.encounter.columns)
        self.figures: dict[Hex, Fighter] = {place: fighter for place, fighter in placed if place}

    def __contains__(self, place: object) -> bool:
        """Whether a hex blocks sight and movement, so that a Ground serves as a set of walls."""
        return isinstance(place, Hex) and self.encounter.terrain.get(place.name) in (Terrain.WALL, Terrain.DOOR)

    def inside(self, place: Hex) -> bool:
        return 0 <= place.column < self.encounter.columns and 0 <= place.row < self.encounter.rows

    def obstacle(self, place: Hex) -> str | Fighter | None:
        if not self.inside(place):
            return "the edge of the map"
        if place in self:
            return "a wall" if self.encounter.terrain[place.name] == Terrain.WALL else "a closed door"
        return self.figures.get(place)

    def ends(self, one: Fighter, other: Fighter | None) -> tuple[Hex, Hex] | None:
        """Both figures' hexes, if both are on the map."""
        start, end = one.hex, other.hex if other else None
        return (start, end) if self.encounter.columns and start and end and start != end else None

    def metres(self, start: Hex, end: Hex) -> Decimal:
        return hexes.distance(start, end) * self.encounter.hex_m

    def _living(self, places: list[Hex]) -> list[Fighter]:
        found = (self.figures.get(place) for place in places)
        return [fighter for fighter in found if fighter and fighter.sheet.fallen != "dead"]

    def in_line(self, start: Hex, end: Hex) -> list[Fighter]:
        return self._living([place for step in hexes.line(start, end) for place in sorted(step)])

    def radius(self, metres: Decimal) -> int:
        return int(metres / self.encounter.hex_m) if self.encounter.hex_m else 0

    def around(self, centre: Hex, radius: int) -> list[Fighter]:
        return self._living([place for place in self.figures if hexes.distance(centre, place) <= radius])
