"""A map's scale and grid, and carrying what is drawn from one to another."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, Decimal
from itertools import product
from math import ceil
from typing import Annotated, Self, TypeVar

from pydantic import Field

from campaign.terms import RefusedError, plain
from combat.engine.state.battle_map import MAX_HEX_M, MIN_HEX_M, BattleMap
from combat.engine.state.drawing import MAX_METRES, Floor, Line, Surface
from combat.geometry import plane, scale
from combat.geometry.hexes import DIRECTIONS, MAX_SIDE, Hex, Terrain
from combat.rules.terms import Frozen
from combat.rules.values import changed

SQUARE_M = Decimal("1.5")
MIN_PICTURE_M = Decimal("0.01")
MAX_PICTURE_M = 100_000
# Of the way to the next hex's centre: up to the edge between them, and not over it.
_ALMOST_HALF = 0.49

T = TypeVar("T")
_Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
_Length = Annotated[Decimal, Field(ge=0, le=MAX_METRES, decimal_places=3)]


def finest_hex_m(width_m: Decimal, height_m: Decimal) -> Decimal:
    """The smallest hexes, in whole centimetres, of which a picture of this size does not need too many."""
    longer = max(height_m, width_m / (Decimal(3).sqrt() / 2))
    return max(MIN_HEX_M, (longer / MAX_SIDE).quantize(Decimal("0.01"), ROUND_CEILING))


def fitting_hex_m(map: BattleMap) -> Decimal:
    """A hex to a square of the picture, or finer where a door needs it."""
    square_m = min(max(map.square_m or SQUARE_M, MIN_HEX_M), Decimal(MAX_HEX_M))
    return scale.hex_size(map.width_m, map.height_m, [door.ends for door in map.doors], square_m)


def narrow_doors(map: BattleMap) -> int:
    """How many are narrower than a hex. Only one that is not is sure to let a figure through."""
    widths = (round(door.ends.length, 6) for door in map.doors)
    return sum(scale.NARROWEST_DOOR_M <= width < float(map.hex_m) for width in widths)


def require_size(width_m: Decimal, height_m: Decimal) -> None:
    if min(width_m, height_m) < MIN_PICTURE_M or max(width_m, height_m) > MAX_PICTURE_M:
        size = f"{plain(width_m)} × {plain(height_m)} m"
        raise RefusedError(f"the picture would be {size}, and a side must be from 0.01 to {MAX_PICTURE_M:,} m")


class Grid(Frozen):
    """Where a map's hexes lie. With a picture, they cover it; without one, the width and height are 0."""

    columns: _Side
    rows: _Side
    hex_m: Annotated[Decimal, Field(ge=MIN_HEX_M, le=MAX_HEX_M, decimal_places=3)]
    width_m: _Length = Decimal(0)
    height_m: _Length = Decimal(0)

    @classmethod
    def of(cls, map: object) -> Self:
        """Of a map, or of its row."""
        return cls(**{name: getattr(map, name) for name in cls.model_fields})

    @classmethod
    def over(cls, width_m: Decimal, height_m: Decimal, hex_m: Decimal) -> Self:
        """The grid that covers a picture."""
        width_m, height_m = round(width_m, 3), round(height_m, 3)
        require_size(width_m, height_m)
        columns, rows = plane.cover(width_m, height_m, hex_m)
        if max(columns, rows) > MAX_SIDE:
            finest = plain(finest_hex_m(width_m, height_m))
            raise RefusedError(f"a map has at most {MAX_SIDE} hexes a side, so these must be {finest} m or more")
        return cls(columns=columns, rows=rows, hex_m=hex_m, width_m=width_m, height_m=height_m)

    @property
    def pictured(self) -> bool:
        return bool(self.width_m and self.height_m)

    def holds(self, place: Hex) -> bool:
        x, y = plane.centre(place, self.hex_m)
        on_picture = not self.pictured or (x <= self.width_m and y <= self.height_m)
        return on_picture and 0 <= place.column < self.columns and 0 <= place.row < self.rows

    def stretch_to(self, other: "Grid") -> plane.Point:
        """A drawing stays on its picture, or without one, on its hexes."""
        if self.pictured and other.pictured:
            return plane.Point(float(other.width_m / self.width_m), float(other.height_m / self.height_m))
        factor = float(other.hex_m / self.hex_m)
        return plane.Point(factor, factor)


def stretched(ends: Sequence[float], stretch: plane.Point) -> plane.Segment:
    x1, y1, x2, y2 = ends
    moved = [round(value, 6) for value in (x1 * stretch.x, y1 * stretch.y, x2 * stretch.x, y2 * stretch.y)]
    if max(map(abs, moved)) > MAX_METRES:
        raise RefusedError(f"a wall or door would be more than {MAX_METRES:,} m from the map's corner")
    return plane.Segment(*moved)


def lines_stretched(lines: Iterable[Line], stretch: plane.Point) -> list[Line]:
    return [changed(line, ends=stretched(line.ends, stretch)) for line in lines]


def _nearest(x: float, y: float, grid: Grid) -> Hex:
    column, row = plane.hex_at(x, y, grid.hex_m)
    return Hex(min(max(column, 0), grid.columns - 1), min(max(row, 0), grid.rows - 1))


def _covered(place: Hex, old: Grid, new: Grid, stretch: plane.Point) -> Iterator[Hex]:
    """The new hexes whose centres lie in an old one, and the one under its centre, so that none can vanish."""
    x, y = plane.centre(place, old.hex_m)
    yield _nearest(x * stretch.x, y * stretch.y, new)
    reach = float(old.hex_m)
    first = _nearest((x - reach) * stretch.x, (y - reach) * stretch.y, new)
    last = _nearest((x + reach) * stretch.x, (y + reach) * stretch.y, new)
    for column, row in product(range(first.column, last.column + 1), range(first.row, last.row + 1)):
        centre = plane.centre(Hex(column, row), new.hex_m)
        if plane.hex_at(centre.x / stretch.x, centre.y / stretch.y, old.hex_m) == place:
            yield Hex(column, row)


def _along(start: Hex, end: Hex, share: float, old: Grid, new: Grid) -> Iterator[Hex]:
    """The new hexes under a share of the way from one old centre to the next."""
    (x, y), (end_x, end_y), stretch = plane.centre(start, old.hex_m), plane.centre(end, old.hex_m), old.stretch_to(new)
    # Points half a hex apart cannot skip one.
    steps = ceil(2 * max(stretch) * float(old.hex_m / new.hex_m))
    for step in range(1, steps + 1):
        part = share * step / steps
        yield _nearest((x + (end_x - x) * part) * stretch.x, (y + (end_y - y) * part) * stretch.y, new)


def _layer(paint: object) -> int:
    """What is painted later lies on top. Stairs and doors are few, and must not be swallowed."""
    if isinstance(paint, Floor):
        return 1 if paint.surface == Surface.STAIRS else 0
    return 2 if paint == Terrain.WALL else 3


def repainted(painted: Mapping[str, T], old: Grid, new: Grid, solid: Container[Hex] = ()) -> dict[str, T]:
    """The same ground in another grid's hexes. No gap opens in it, nor where it meets `solid` or the map's edge."""
    if old == new or not (old.pictured and new.pictured):
        return dict(painted)
    stretch = old.stretch_to(new)
    found: dict[str, T] = {}
    for name, kind in sorted(painted.items(), key=lambda item: _layer(item[1])):
        place = Hex.named(name)
        places = set(_covered(place, old, new, stretch))
        for other in map(place.step, DIRECTIONS) if kind else ():
            beside = painted.get(other.name)
            if beside == kind or (isinstance(kind, Terrain) and isinstance(beside, Terrain)):
                places.update(_along(place, other, _ALMOST_HALF, old, new))
            elif kind in (Terrain.WALL, Terrain.DOOR) and (other in solid or not old.holds(other)):
                places.update(_along(place, other, 1, old, new))
        found |= dict.fromkeys((place.name for place in sorted(places)), kind)
    return found


def moved(place: Hex, old: Grid, new: Grid) -> Hex:
    """The hex of another grid that holds this one's centre."""
    stretch, centre = old.stretch_to(new), plane.centre(place, old.hex_m)
    return _nearest(centre.x * stretch.x, centre.y * stretch.y, new)


def laid(map: BattleMap, grid: Grid) -> BattleMap:
    """The same drawing at another scale, or on another grid."""
    old = Grid.of(map)
    stretch = old.stretch_to(grid)
    lines, lights = lines_stretched(map.lines, stretch), [light.stretched(stretch) for light in map.lights]
    return changed(map, lines=lines, lights=lights, terrain=repainted(map.terrain, old, grid), **dict(grid))
