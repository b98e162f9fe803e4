"""Which tiles of a picture the players may fetch under fog, and the version in each tile's URL."""

import hashlib
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, sqrt
from typing import NamedTuple, Self

from campaign.cache import cached
from combat.engine.state.battle_map import BattleMap
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.models.map import Tile

# A known hex reveals the picture as if it were this much larger, to show the walls around it. Anything up to 2 stays
# within the neighbouring hexes.
MARGIN = 1.7


@dataclass(frozen=True)
class Cutting:
    """A picture's size, and the hex grid that lies over it."""

    picture: int
    width: int
    height: int
    columns: int
    rows: int
    # A hex's radius in pixels. They differ only by rounding.
    across: float
    down: float

    @classmethod
    def of(cls, map: BattleMap) -> Self:
        assert map.pictured is not None
        number, _, width, height, _ = map.pictured
        radius = float(map.hex_m) / sqrt(3)
        across, down = radius * width / float(map.width_m), radius * height / float(map.height_m)
        return cls(number, width, height, map.columns, map.rows, across, down)


class Square(NamedTuple):
    column: int
    row: int
    # The hexes that can reveal part of this tile.
    hexes: HexSet


def _between(start: float, apart: float, count: int) -> range:
    """The columns or rows of hexes that reach into a tile, with a few to spare."""
    return range(max(floor(start / apart) - 2, 0), min(ceil((start + Tile.SIDE) / apart) + 1, count))


@cached
def squares(cutting: Cutting) -> dict[tuple[int, int], Square]:
    found = {}
    for column, row in product(range(ceil(cutting.width / Tile.SIDE)), range(ceil(cutting.height / Tile.SIDE))):
        columns = _between(column * Tile.SIDE, 1.5 * cutting.across, cutting.columns)
        rows = _between(row * Tile.SIDE, sqrt(3) * cutting.down, cutting.rows)
        near = (Hex(*place) for place in product(columns, rows))
        hexes = hexsets.of(place for place in near if _touches(cutting, place, column, row))
        found[column, row] = Square(column, row, hexes)
    return found


def centre(cutting: Cutting, place: Hex) -> tuple[float, float]:
    """In the picture's pixels."""
    return (1 + 1.5 * place.column) * cutting.across, (place.row + (1 + place.column % 2) / 2) * sqrt(3) * cutting.down


def _touches(cutting: Cutting, place: Hex, column: int, row: int) -> bool:
    x, y = centre(cutting, place)
    half = Tile.SIDE / 2
    near_across = abs(x - column * Tile.SIDE - half) < half + MARGIN * cutting.across
    return near_across and abs(y - row * Tile.SIDE - half) < half + MARGIN * cutting.down * sqrt(3) / 2


def version(cutting: Cutting, shown: HexSet) -> str:
    """A hash of what a tile shows. It leaves out the picture's digest, which also depends on unexplored ground."""
    return hashlib.blake2b(f"{cutting}{shown:x}".encode(), digest_size=6).hexdigest()
