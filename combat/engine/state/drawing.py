"""What is drawn on a map: lines, and painted hexes. Lengths are metres from the top left corner."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool, StrictInt

from campaign.terms import Term
from combat.geometry.hexes import Terrain
from combat.geometry.plane import Segment
from combat.rules.values import value

MAX_METRES = 1_000_000
MAX_HEIGHT_M = 100
MAX_ARMOUR = 999
# A campaign map's doors have ids up to this, and those drawn in an encounter the ones above. An archive takes
# no number over twice this.
MAX_MAP_DOOR = 50_000_000


def between(what: str, low: float, high: float, unit: str = "") -> Callable[[float], float]:
    def checked(number: float) -> float:
        if not low <= number <= high:
            raise ValueError(f"{what} must be from {low:g} to {high:g}{unit}, and {number:g} is not".replace("-", "−"))
        # To the centimetre, and without the sign of a negative zero.
        return round(number, 2) + 0.0

    return checked


def _on_a_map(line: Segment) -> Segment:
    if not all(abs(metres) <= MAX_METRES for metres in line):
        raise ValueError(f"a line must lie within {MAX_METRES:,} m of the map's corner")
    return line


HexName = Annotated[str, Field(pattern=r"^[0-9]{1,3},[0-9]{1,3}$")]
Ends = Annotated[Segment, AfterValidator(_on_a_map)]
_Number = Annotated[float, Field(strict=True)]
FloorHeight = Annotated[_Number, AfterValidator(between("a height", -MAX_HEIGHT_M, MAX_HEIGHT_M, " m"))]
LineHeight = Annotated[_Number, AfterValidator(between("a wall's height", 0.1, MAX_HEIGHT_M, " m"))]
LineArmour = Annotated[_Number, AfterValidator(between("armour", 0, MAX_ARMOUR))]


class LineKind(Term):
    WALL = "wall"
    LOW_WALL = "low_wall"
    WINDOW = "window"
    BARS = "bars"
    DOOR = "door"
    # Each of these two is an ordinary door once it has been opened.
    LOCKED_DOOR = "locked_door"
    SECRET_DOOR = "secret_door"
    # Only among an encounter's lines: the campaign map's line with these ends is gone.
    ERASED = "erased"


DOORS = (LineKind.DOOR, LineKind.LOCKED_DOOR, LineKind.SECRET_DOOR)


@value
class Line:
    ends: Ends
    kind: LineKind = LineKind.WALL
    # None follows the rulebook, by which a wall has no limit. Doors and bars have neither.
    height_m: LineHeight | None = None
    armour: LineArmour | None = None
    # A door's. It is never reused, so that an encounter can remember which doors it has opened.
    id: Annotated[StrictInt, Field(ge=0, le=999_999_999)] = 0
    open: StrictBool = False

    @property
    def is_door(self) -> bool:
        return self.kind in DOORS

    @property
    def is_plain_wall(self) -> bool:
        return self.kind == LineKind.WALL and self.height_m is None and self.armour is None

    @property
    def is_full_height(self) -> bool:
        """Whether it is a wall that nothing passes over, or is taken for one."""
        return self.kind == LineKind.SECRET_DOOR or (self.kind == LineKind.WALL and self.height_m is None)

    @property
    def order(self) -> tuple[Segment, str, float, float, bool]:
        """For sorting by what can be seen of it."""
        return self.ends, self.kind, self.height_m or 0, self.armour or 0, self.open


class Surface(Term):
    PLAIN = "plain"
    # Plain ground under another name, so that a shot "hits the crate".
    CRATE = "crate"
    STAIRS = "stairs"
    ROUGH = "rough"
    NO_FLOOR = "no_floor"


@value
class Floor:
    height_m: FloorHeight = 0.0
    surface: Surface = Surface.PLAIN


LEVEL = Floor()
# What a hex is painted with: solid ground or a door that fills it, or else a floor.
Paint = Terrain | Floor
