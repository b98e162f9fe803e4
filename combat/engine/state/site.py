"""Where an encounter is fought: the campaign's map, with the encounter's own grid, lines and painted hexes."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from functools import cached_property
from math import ceil, dist

from campaign.cache import cached
from combat.engine.state import map_grid
from combat.engine.state.battle_map import MIN_HEX_M, BattleMap
from combat.engine.state.disguise import disguised
from combat.engine.state.drawing import Line, LineKind, Paint
from combat.engine.state.encounter import EncounterState
from combat.engine.state.map_grid import Grid
from combat.engine.state.strokes import LineIndex, cut, in_stretches, without
from combat.geometry import hexsets, plane
from combat.geometry.clipping import clipped
from combat.geometry.hexes import DIRECTIONS, Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Segment
from combat.geometry.walls import Layout
from combat.rules.situation import Armour
from combat.rules.tables import Rulebook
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


@cached
def _beside(line: Segment, hex_m: Decimal) -> HexSet:
    steps = min(ceil(2 * line.length / float(hex_m)), 1000) + 1
    under = {plane.hex_at(*line.at(step / steps), hex_m) for step in range(steps + 1)}
    found = set()
    for place in under:
        for neighbour in map(place.step, DIRECTIONS):
            if line.crosses(Segment(*plane.centre(place, hex_m), *plane.centre(neighbour, hex_m))):
                found |= {place, neighbour}
    # A narrow one may lie between no two centres.
    return hexsets.of(found or under)


def key_of(line: Line) -> str:
    """Among an encounter's own lines: its ends in millimetres, the same in both directions."""
    ends = sorted((line.ends.start, line.ends.end))
    return ",".join(str(round(1000 * metres)) for end in ends for metres in end)


def _standing(line: Line, doors: Mapping[str, bool]) -> Line:
    """A door that has been moved is neither locked nor secret any more."""
    is_open = doors.get(str(line.id)) if line.id else None
    return line if is_open is None else changed(line, kind=LineKind.DOOR, open=is_open)


class Site:
    """It never changes. A fight makes another when the encounter has."""

    def __init__(self, encounter: EncounterState, map: BattleMap | None, book: Rulebook) -> None:
        self.book = book
        # As the campaign has it, on the encounter's grid. Without a campaign map, a blank one.
        self.plan = _fitted(map, encounter)
        # As it stands now.
        self.map = self.with_changes(encounter.terrain, encounter.lines, encounter.doors)
        self._after_doors: dict[frozenset[tuple[str, bool]], Site] = {}
        # For `board.cover`, since a forecast fires along the same lines in run after run.
        self.covers: dict[Hashable, tuple[Armour, ...]] = {}

    @cached_property
    def token(self) -> object:
        """Stands for this site in the keys of caches, without keeping it alive."""
        return object()

    def after_doors(self, encounter: EncounterState, map: BattleMap | None) -> "Site":
        """The site once only the doors have changed. A forecast opens the same ones in run after run."""
        doors = frozenset(encounter.doors.items())
        if doors not in self._after_doors:
            self._after_doors[doors] = Site(encounter, map, self.book)
        return self._after_doors[doors]

    def with_changes(
        self, terrain: Mapping[str, Paint], lines: Mapping[str, Line], doors: Mapping[str, bool]
    ) -> BattleMap:
        plan, drawn = self.plan, self.plan.lines
        if lines:
            own = [lines[key] for key in sorted(lines)]
            drawn = without(drawn, (line.ends for line in own))
            for line in own:
                # The editor may have parted the wall since, and its pieces must not close what was opened here.
                if line.kind == LineKind.ERASED and not self._planned.at(line.ends):
                    drawn = cut(drawn, line.ends)
            drawn += [line for line in own if line.kind != LineKind.ERASED]
        if doors:
            drawn = [_standing(line, doors) for line in drawn]
        return changed(plan, terrain={**plan.terrain, **terrain}, lines=drawn)

    @cached_property
    def _planned(self) -> LineIndex:
        return LineIndex(self.plan.lines)

    def _redrawn(self, map: BattleMap) -> "Site":
        site = object.__new__(Site)
        site.book, site.plan, site.map, site._after_doors, site.covers = self.book, self.plan, map, {}, {}
        return site

    @cached_property
    def as_it_looks(self) -> "Site":
        """To players."""
        return self._redrawn(changed(self.map, lines=disguised(self.map.lines)))

    def only_on(self, known: HexSet) -> "Site":
        """With flat, open ground beyond the known hexes. Lines reach one hex further, as they are drawn for players."""
        map, margin = self.map, hexsets.grown(known)
        fixed = [line for line in map.lines if not line.is_door]
        parts = clipped(self.layout, tuple(line.ends for line in fixed), margin)
        lines = [changed(fixed[number], ends=ends) for number, ends in parts]
        lines += [door for door in map.doors if self.beside(door) & margin]
        terrain = {name: paint for name, paint in map.terrain.items() if hexsets.has(known, Hex.named(name))}
        return self._redrawn(changed(map, lines=lines, terrain=terrain))

    @cached_property
    def layout(self) -> Layout:
        return self.map.layout(self.book)

    @cached_property
    def layout_with_doors_open(self) -> Layout:
        """For finding a way that opening doors would give. Locked and secret ones stay shut."""
        painted = {name: Terrain.OPEN_DOOR for name, paint in self.map.terrain.items() if paint == Terrain.DOOR}
        lines = [changed(line, open=True) if line.kind == LineKind.DOOR else line for line in self.map.lines]
        return changed(self.map, terrain={**self.map.terrain, **painted}, lines=lines).layout(self.book)

    @cached_property
    def doors(self) -> dict[int, Line]:
        return {door.id: door for door in self.map.doors}

    @cached_property
    def line_at(self) -> dict[Segment, Line]:
        return {line.ends: line for line in self.map.lines}

    def painted(self, place: Hex) -> Paint | None:
        return self.map.terrain.get(place.name)

    def beside(self, line: Line) -> HexSet:
        """The hexes on both sides of a line: whoever sees one of them sees it."""
        return _beside(line.ends, self.map.hex_m)

    def left_standing(
        self, real: Mapping[str, Line], seen: Mapping[str, Line], noticed: Mapping[str, Line | None], lit: HexSet
    ) -> dict[str, Line]:
        """Of the lines that the players notice to be gone, the stretches that are out of their sight.

        A door that is cut into a wall replaces it with three lines, of which they may see only one.
        """
        gone = [name for name, line in noticed.items() if line is None or line.kind == LineKind.ERASED]
        if not gone:
            return {}
        believed = [seen[name] for name in gone if name in seen and seen[name].kind != LineKind.ERASED]
        believed += [line for name in gone if name not in seen for line in self._planned.at(real[name].ends)]
        there = [line for line in real.values() if line.kind != LineKind.ERASED]
        stretches = (stretch for line in believed for stretch in in_stretches(line, there))
        return {key_of(stretch): stretch for stretch in stretches if not self.beside(stretch) & lit}

    def door_beside(self, place: Hex) -> Line | None:
        """The nearest thin door that borders a hex."""
        here = plane.centre(place, self.map.hex_m)
        nearest = sorted(self.doors.values(), key=lambda door: dist(here, door.ends.at(0.5)))[: len(DIRECTIONS)]
        return next((door for door in nearest if hexsets.has(self.beside(door), place)), None)
