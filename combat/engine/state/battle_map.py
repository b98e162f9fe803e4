"""A campaign's map. Lengths are metres from the top left corner, x to the right and y down."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import ConfigDict, Field, StrictBool, StrictInt
from typing_extensions import TypedDict

from campaign.terms import Term
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.walls import Layout, Segment
from combat.rules.values import value

MAX_METRES = 1_000_000
MIN_HEX_M = Decimal("0.1")
MAX_HEX_M = 1_000

HexName = Annotated[str, Field(pattern=r"^[0-9]{1,3},[0-9]{1,3}$")]
Metres = Annotated[float, Field(strict=True, ge=-MAX_METRES, le=MAX_METRES, allow_inf_nan=False)]
# x1, y1, x2, y2
Ends = Annotated[list[Metres], Field(min_length=4, max_length=4)]


class Door(TypedDict):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    # Never reused on one map, so that an encounter can remember which doors it has opened.
    id: Annotated[StrictInt, Field(ge=1, le=100_000_000)]
    ends: Ends
    # How it stands when an encounter begins.
    open: StrictBool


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

    terrain: Mapping[str, str] = field(default_factory=dict)
    walls: Sequence[Ends] = ()
    doors: Sequence[Door] = ()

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
    def has_walls(self) -> bool:
        """Doors and solid hexes count too."""
        return bool(self.walls or self.doors or self.terrain)

    def layout(self) -> Layout:
        """What stops a step or a line, with the doors as they start."""
        return Layout(
            columns=self.columns,
            rows=self.rows,
            hex_m=self.hex_m,
            solid=frozenset(Hex.named(name) for name, kind in self.terrain.items() if kind != Terrain.OPEN_DOOR),
            walls=tuple(Segment(*ends) for ends in self.walls),
            doors=tuple(Segment(*door["ends"]) for door in self.doors if not door["open"]),
            picture=(float(self.width_m), float(self.height_m)) if self.width_m else None,
        )
