"""Where an encounter is fought: the campaign's map, with the encounter's own grid, doors and painted hexes."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from math import ceil, dist

from campaign.cache import cached
from combat.engine.state import map_grid
from combat.engine.state.battle_map import MIN_HEX_M, BattleMap, Door
from combat.engine.state.encounter import EncounterState
from combat.engine.state.map_grid import Grid
from combat.geometry import hexsets, walls
from combat.geometry.hexes import DIRECTIONS, Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.walls import Layout, Point, Segment
from combat.rules.values import changed


def grid_of(encounter: EncounterState) -> Grid:
    """Unchecked, since a grid that is only painted may be finer than a campaign's map."""
    values = {name: getattr(encounter, name) for name in Grid.model_fields}
    values["columns"] = encounter.columns or encounter.columns_put_away
    # An archive may say 0.
    values["hex_m"] = encounter.hex_m or MIN_HEX_M
    return Grid.model_construct(**values)


def _fitted(map: BattleMap | None, encounter: EncounterState) -> BattleMap:
    grid = grid_of(encounter)
    if map is None:
        return BattleMap(columns=encounter.columns, rows=encounter.rows, hex_m=grid.hex_m)
    # An encounter that has ended, or been wound back, may be on a grid that the map has left.
    if grid != Grid.of(map):
        map = map_grid.laid(map, grid)
        if not grid.pictured:
            # The map was blank then, and a picture has no place on a grid with no size.
            map = changed(map, pictured=None)
    return map


def _side(start: Point, end: Point, point: Point) -> float:
    return (end.x - start.x) * (point.y - start.y) - (end.y - start.y) * (point.x - start.x)


def _cross(one: tuple[Point, Point], other: tuple[Point, Point]) -> bool:
    return _side(*one, other[0]) * _side(*one, other[1]) <= 0 and _side(*other, one[0]) * _side(*other, one[1]) <= 0


@cached
def _beside(line: Segment, hex_m: Decimal) -> HexSet:
    start, end = Point(line.x1, line.y1), Point(line.x2, line.y2)
    steps = min(ceil(2 * dist(start, end) / float(hex_m)), 1000) + 1
    along = (step / steps for step in range(steps + 1))
    under = {walls.hex_at(start.x + (end.x - start.x) * t, start.y + (end.y - start.y) * t, hex_m) for t in along}
    found = set()
    for place in under:
        for neighbour in map(place.step, DIRECTIONS):
            if _cross((start, end), (walls.centre(place, hex_m), walls.centre(neighbour, hex_m))):
                found |= {place, neighbour}
    # A narrow one may lie between no two centres.
    return hexsets.of(found or under)


class Site:
    """It never changes. A fight makes another when the encounter has."""

    def __init__(self, encounter: EncounterState, map: BattleMap | None) -> None:
        # As the campaign has it, on the encounter's grid. Without a campaign map, a blank one.
        self.plan = _fitted(map, encounter)
        # As it stands now.
        self.map = self.with_changes(encounter.terrain, encounter.doors)
        self._after_doors: dict[frozenset[tuple[str, bool]], Site] = {}

    def after_doors(self, encounter: EncounterState, map: BattleMap | None) -> "Site":
        """The site once only the doors have changed. A forecast opens the same ones in run after run."""
        doors = frozenset(encounter.doors.items())
        if doors not in self._after_doors:
            self._after_doors[doors] = Site(encounter, map)
        return self._after_doors[doors]

    def with_changes(self, terrain: Mapping[str, str], doors: Mapping[str, bool]) -> BattleMap:
        plan = self.plan
        standing = [{**door, "open": doors.get(str(door["id"]), door["open"])} for door in plan.doors]
        return changed(plan, terrain={**plan.terrain, **terrain}, doors=standing)

    @cached_property
    def layout(self) -> Layout:
        return self.map.layout()

    @cached_property
    def layout_with_doors_open(self) -> Layout:
        """For finding a way that opening doors would give."""
        painted = {name: Terrain.OPEN_DOOR for name, kind in self.map.terrain.items() if kind == Terrain.DOOR}
        return self.with_changes({**self.map.terrain, **painted}, dict.fromkeys(map(str, self.doors), True)).layout()

    @cached_property
    def doors(self) -> dict[int, Door]:
        return {door["id"]: door for door in self.map.doors}

    def painted(self, place: Hex) -> Terrain | None:
        kind = self.map.terrain.get(place.name)
        return Terrain(kind) if kind else None

    def beside(self, door: Door) -> HexSet:
        """The hexes on both sides of a door: whoever sees one of them sees it."""
        return _beside(Segment(*door["ends"]), self.map.hex_m)

    def door_beside(self, place: Hex) -> Door | None:
        """The nearest thin door that borders a hex."""
        here = walls.centre(place, self.map.hex_m)

        def distance(door: Door) -> float:
            x1, y1, x2, y2 = door["ends"]
            return dist(here, ((x1 + x2) / 2, (y1 + y2) / 2))

        nearest = sorted(self.doors.values(), key=distance)[: len(DIRECTIONS)]
        return next((door for door in nearest if hexsets.has(self.beside(door), place)), None)
