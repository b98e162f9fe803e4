"""A campaign's map."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import field
from decimal import Decimal
from typing import NamedTuple

from campaign.terms import Term
from combat.engine.state.drawing import Floor, Line, LineKind, Paint, Surface
from combat.engine.state.sources import Source
from combat.geometry import hexsets
from combat.geometry.heights import LowLine, Relief
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.walls import Layout
from combat.rules.tables import Rulebook
from combat.rules.values import value

MIN_HEX_M = Decimal("0.1")
MAX_HEX_M = 1_000

_SOLID = (Terrain.WALL, Terrain.DOOR)
_GOING = ("step_m", "climb_m", "climb_cost_m", "rough_factor")


class PictureFacts(NamedTuple):
    number: int
    digest: str
    width: int
    height: int
    # The primary key, for the store.
    id: int


class Withheld(Term):
    DRAWING = "drawing"
    # The picture too.
    ALL = "all"


def _low(line: Line, book: Rulebook) -> LowLine:
    if line.kind == LineKind.BARS:
        return LowLine(line.ends, 0, can_be_climbed=False)
    height_m = line.height_m or float(book.number("low_wall_m"))
    return LowLine(line.ends, height_m, line.kind != LineKind.WALL and height_m <= float(book.number("climb_m")))


@value
class BattleMap:
    columns: int
    rows: int
    hex_m: Decimal
    # The size on the ground of the picture, or of the one that a Universal VTT file came without. 0 for a bare grid.
    width_m: Decimal = Decimal(0)
    height_m: Decimal = Decimal(0)
    # How many squares wide the picture is, if it came with a grid of its own.
    squares: Decimal | None = None
    pictured: PictureFacts | None = None

    # By the names of the hexes.
    terrain: Mapping[str, Paint] = field(default_factory=dict)
    # A door is as it stands when an encounter begins.
    lines: Sequence[Line] = ()
    lights: Sequence[Source] = ()

    name: str = ""
    # Counts the changes to the layout and the drawing.
    revision: int = 0
    # Of an ended encounter's copy: what may be newer than the ending, and so is kept from players.
    withheld: str = ""
    number: int = 0
    removed: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def square_m(self) -> Decimal | None:
        return round(self.width_m / self.squares, 3) if self.squares else None

    @property
    def doors(self) -> list[Line]:
        return [line for line in self.lines if line.is_door]

    @property
    def has_walls(self) -> bool:
        """Doors and solid hexes count too, but not what can be seen over."""
        is_walled = any(line.kind == LineKind.WALL or line.is_door for line in self.lines)
        return is_walled or any(isinstance(paint, Terrain) for paint in self.terrain.values())

    @property
    def solid(self) -> frozenset[Hex]:
        return frozenset(Hex.named(name) for name, paint in self.terrain.items() if paint in _SOLID)

    def _relief(self, book: Rulebook) -> Relief | None:
        painted: defaultdict[Floor, list[Hex]] = defaultdict(list)
        for name, paint in self.terrain.items():
            if isinstance(paint, Floor):
                painted[paint].append(Hex.named(name))
        heights: defaultdict[float, HexSet] = defaultdict(int)
        surfaces = dict.fromkeys(Surface, 0)
        for floor, listed in painted.items():
            places = hexsets.of(listed) & hexsets.whole(self.columns, self.rows)
            heights[floor.height_m] |= places
            surfaces[floor.surface] |= places
        ground = (
            tuple(_low(line, book) for line in self.lines if not (line.is_full_height or line.is_door)),
            tuple(sorted((height, places) for height, places in heights.items() if height and places)),
            surfaces[Surface.STAIRS],
            surfaces[Surface.ROUGH],
            surfaces[Surface.NO_FLOOR],
        )
        step, climb, climb_cost, rough = (float(book.number(key)) for key in _GOING)
        return Relief(*ground, step, climb, climb_cost, rough) if any(ground) else None

    def layout(self, book: Rulebook) -> Layout:
        """What stops a step or a line, with the doors as they start."""
        doors = [door for door in self.doors if not door.is_full_height]
        return Layout(
            columns=self.columns,
            rows=self.rows,
            hex_m=self.hex_m,
            solid=self.solid,
            walls=tuple([line.ends for line in self.lines if line.is_full_height]),
            doors=tuple(door.ends for door in doors if not door.open),
            picture=(float(self.width_m), float(self.height_m)) if self.width_m else None,
            open_doors=tuple(door.ends for door in doors if door.open),
            relief=self._relief(book),
            join_m=float(book.number("join_m")),
        )
