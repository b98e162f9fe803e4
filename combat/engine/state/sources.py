"""Lamps, flares and clouds of smoke: whatever spreads from one point of a map."""

from collections.abc import Iterable
from math import dist
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from campaign.terms import RefusedError, Residue
from combat.engine.state.drawing import MAX_METRES, between
from combat.engine.state.duration import Moment
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point
from combat.rules.values import changed, value

MAX_SOURCES = 1_000
MAX_RADIUS_M = 10_000
# Sources this close are the same one: the tools know their places only to the millimetre.
_SAME_M = 0.01

_Metres = Annotated[float, Field(strict=True, ge=-MAX_METRES, le=MAX_METRES)]


@value
class Source:
    kind: Residue
    x: _Metres
    y: _Metres
    # Of the bright light, or of the cloud. With 0, it stands for the taking away of the one at this point.
    radius_m: Annotated[float, Field(strict=True), AfterValidator(between("a radius", 0, MAX_RADIUS_M, " m"))] = 0.0
    # With None, it stays until it is erased.
    until: Moment | None = None

    @property
    def at(self) -> Point:
        return Point(self.x, self.y)

    @property
    def key(self) -> str:
        """Among an encounter's own sources."""
        return f"{self.kind},{round(1000 * self.x)},{round(1000 * self.y)}"

    def coincides(self, other: "Source") -> bool:
        return self.kind == other.kind and dist(self.at, other.at) <= _SAME_M

    def stretched(self, stretch: Point) -> "Source":
        """On a map of another scale. A blast's radius is the weapon's, whatever the scale."""
        radius_m = self.radius_m if self.until else min(self.radius_m * stretch.y, MAX_RADIUS_M)
        x, y = (min(max(metres, -MAX_METRES), MAX_METRES) for metres in (self.x * stretch.x, self.y * stretch.y))
        return changed(self, x=round(x, 6), y=round(y, 6), radius_m=radius_m and max(round(radius_m, 2), 0.01))


def replaced(sources: Iterable[Source], changes: Iterable[Source]) -> list[Source]:
    """Each change takes the place of any source of its kind at its point."""
    result = list(sources)
    for change in changes:
        result = [source for source in result if not source.coincides(change)]
        result += [change] if change.radius_m else []
    return result


def require_room(sources: list[Source]) -> None:
    if len(sources) > MAX_SOURCES:
        raise RefusedError(f"a map holds at most {MAX_SOURCES:,} lights and clouds")


class Lighting(NamedTuple):
    """What lights and smoke do to a map, before the time of day is allowed for."""

    bright: HexSet = 0
    # The bright hexes are among these.
    dim: HexSet = 0
    smoke: HexSet = 0
