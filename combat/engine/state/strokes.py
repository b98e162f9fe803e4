"""One stroke of a drawing tool. The map editor and a fight take the same ones."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import Annotated, Self

from pydantic import Field, model_validator

from campaign.terms import RefusedError, Term
from combat.engine.state.drawing import LEVEL, Ends, Floor, FloorHeight, HexName, Line, LineKind, Paint, Surface
from combat.engine.state.sources import MAX_SOURCES, Source
from combat.geometry.hexes import MAX_SIDE, Terrain
from combat.geometry.plane import Segment
from combat.rules.terms import Frozen
from combat.rules.values import changed

MAX_WALLS = 20_000
MAX_DOORS = 1_000
# Each new line is compared with every other, while the campaign is locked.
MAX_NEW_LINES = 500
# Points this close are the same point: a change of scale and back rounds them.
SAME_M = 0.002
# A line this close to another lies in it.
IN_LINE_M = 0.02


class BrushKind(Term):
    SOLID = "solid"
    HEIGHT = "height"
    CRATE = "crate"
    STAIRS = "stairs"
    ROUGH = "rough"
    NO_FLOOR = "no_floor"
    ERASE = "erase"


class Brush(Frozen):
    kind: BrushKind
    places: Annotated[list[HexName], Field(max_length=MAX_SIDE**2)]
    # Of a height or a crate.
    height_m: FloorHeight = 0.0

    @model_validator(mode="after")
    def _a_crate_stands_up(self) -> Self:
        if self.kind == BrushKind.CRATE and self.height_m <= 0:
            raise ValueError("a crate's height must be more than 0. For a pit, use Trench")
        return self

    def over(self, paint: Paint | None) -> Paint:
        """A height keeps stairs and rough ground, and they keep the height."""
        floor = paint if isinstance(paint, Floor) and paint.surface != Surface.NO_FLOOR else LEVEL
        match self.kind:
            case BrushKind.SOLID:
                return Terrain.WALL
            case BrushKind.ERASE:
                return LEVEL
            case BrushKind.NO_FLOOR:
                return Floor(surface=Surface.NO_FLOOR)
            case BrushKind.CRATE:
                return Floor(self.height_m, Surface.CRATE)
            case BrushKind.HEIGHT:
                return Floor(self.height_m, Surface.PLAIN if floor.surface == Surface.CRATE else floor.surface)
        return changed(floor, surface=Surface(self.kind))

    def painted(self, terrain: Mapping[str, Paint]) -> dict[str, Paint]:
        return {name: self.over(terrain.get(name)) for name in self.places}


class Stroke(Frozen):
    # Every line that has one of these pairs of ends goes.
    erase: Annotated[list[Ends], Field(max_length=MAX_WALLS + MAX_DOORS)] = []
    # Each takes the place of a line with the same ends, or of the part of one that it lies along.
    draw: Annotated[list[Line], Field(max_length=MAX_WALLS + MAX_DOORS)] = []
    brush: Brush | None = None
    # Lights and smoke, as `sources.replaced` takes them.
    sources: Annotated[list[Source], Field(max_length=2 * MAX_SOURCES)] = []


class LineIndex:
    """Finds lines by their ends: approximately, and in either direction."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._by_middle: defaultdict[int, list[Line]] = defaultdict(list)
        for line in lines:
            self._by_middle[self._key(line.ends)].append(line)

    @staticmethod
    def _key(ends: Segment) -> int:
        return round(sum(ends) / (4 * SAME_M))

    def at(self, ends: Segment) -> list[Line]:
        key, backward = self._key(ends), (*ends.end, *ends.start)
        near = (line for step in (-1, 0, 1) for line in self._by_middle.get(key + step, ()))
        return [line for line in near if min(dist(line.ends, ends), dist(line.ends, backward)) <= SAME_M]

    def __contains__(self, line: Line) -> bool:
        return any(changed(other, ends=line.ends) == line for other in self.at(line.ends))


def without(lines: Iterable[Line], ends: Iterable[Segment]) -> list[Line]:
    unwanted = LineIndex(map(Line, ends))
    return [line for line in lines if not unwanted.at(line.ends)]


def _beside(line: Line, opening: Segment) -> list[Line]:
    """What is left of a line once an opening has been cut into it. A door is never cut."""
    ends, length = line.ends, line.ends.length
    if line.is_door or not length:
        return [line]
    (opens, near), (closes, far) = sorted((ends.measure(jamb), jamb) for jamb in (opening.start, opening.end))
    if max(abs(opens.y), abs(closes.y)) > IN_LINE_M or closes.x <= SAME_M or opens.x >= length - SAME_M:
        return [line]
    left = []
    if opens.x > SAME_M:
        left.append(changed(line, ends=Segment(*ends.start, *near)))
    if closes.x < length - SAME_M:
        left.append(changed(line, ends=Segment(*far, *ends.end)))
    return left


def cut(lines: Iterable[Line], opening: Segment) -> list[Line]:
    return [piece for line in lines for piece in _beside(line, opening)]


def in_stretches(line: Line, others: Iterable[Line]) -> list[Line]:
    """The line, parted wherever one that lies along it begins or ends."""
    ends = line.ends
    along = (other.ends for other in others if _beside(line, other.ends) != [line])
    marks = {ends.measure(point).x: point for other in along for point in (other.start, other.end)}
    inner = [point for at, point in sorted(marks.items()) if SAME_M < at < ends.length - SAME_M]
    return [changed(line, ends=Segment(*start, *end)) for start, end in pairwise([ends.start, *inner, ends.end])]


def _as_drawn(line: Line) -> Line:
    """With only the fields that its kind has."""
    if line.ends.length <= SAME_M:
        raise RefusedError("a line needs some length, and both ends of this one are in the same place")
    if line.kind == LineKind.ERASED:
        raise RefusedError("that is not a kind of line")
    if line.is_door or line.kind == LineKind.BARS:
        return Line(line.ends, line.kind, open=line.open and line.kind == LineKind.DOOR)
    return Line(line.ends, line.kind, line.height_m, line.armour)


def require_room(lines: Sequence[Line]) -> None:
    doors = sum(line.is_door for line in lines)
    if len(lines) - doors > MAX_WALLS:
        raise RefusedError(f"a map holds at most {MAX_WALLS:,} walls")
    if doors > MAX_DOORS:
        raise RefusedError(f"a map holds at most {MAX_DOORS:,} doors")


def redrawn(lines: Sequence[Line], stroke: Stroke, new_id: Callable[[], int]) -> list[Line]:
    """Drawing what is there already changes nothing, so a stroke may be sent twice."""
    kept, added = without(lines, stroke.erase), []
    there = LineIndex(kept)
    if sum(not there.at(line.ends) for line in stroke.draw) > MAX_NEW_LINES:
        raise RefusedError(f"that is too much at once: a stroke draws at most {MAX_NEW_LINES:,} new lines")
    for line in map(_as_drawn, stroke.draw):
        if old := there.at(line.ends):
            # The tools know its ends only to the millimetre.
            line = changed(line, ends=old[0].ends)
        else:
            kept = cut(kept, line.ends)
        if line.is_door:
            # A door that is locked or made secret is a new one, so that no encounter takes it to have been opened.
            same = (door for door in old if door.is_door and line.kind in (door.kind, LineKind.DOOR))
            line = changed(line, id=next((door.id for door in same), 0) or new_id())
        if line not in there:
            added.append(line)
    result = without(kept, (line.ends for line in added)) + list({line.ends: line for line in added}.values())
    require_room(result)
    return result
