"""A map's lines as SVG paths. They are in metres, to the millimetre, so that the drawing tools can read them back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from campaign.cache import Cache
from combat.engine.state.drawing import DOORS, Line, LineKind
from combat.engine.state.strokes import SAME_M
from combat.geometry.clipping import clipped
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point, Segment
from combat.geometry.walls import Layout


class Style(NamedTuple):
    """What the lines of one path share."""

    kind: LineKind
    height: str
    armour: str
    open: bool
    # A door's id, or 0.
    door: int = 0


class Path(NamedTuple):
    style: Style
    segments: list[Segment]
    steps: str

    @property
    def is_door(self) -> bool:
        return self.style.kind in DOORS

    @property
    def has_core(self) -> bool:
        """Whether it is drawn with a third stroke, down its middle."""
        return self.style.kind in (LineKind.WINDOW, LineKind.BARS)

    def labelled_at(self, least_m: float) -> list[Point]:
        """Where a typed height is written: on every line that is long enough, or else on the longest."""
        if not self.style.height:
            return []
        roomy = [ends for ends in self.segments if ends.length >= least_m]
        return [ends.at(0.5) for ends in roomy or [max(self.segments, key=lambda ends: ends.length)]]


class _Anonymous(NamedTuple):
    styles: tuple[Style, ...]
    segments: tuple[Segment, ...]


_ANONYMOUS: Cache[_Anonymous] = Cache(lambda found: 800 * len(found.segments) + 500)


def _style(line: Line, door: int = 0) -> Style:
    height, armour = ("" if number is None else f"{number:g}" for number in (line.height_m, line.armour))
    return Style(line.kind, height, armour, line.open, door)


def _rounded(ends: Segment) -> Segment:
    return Segment(*[round(metres, 3) + 0.0 for metres in ends])


def _steps(segments: Iterable[Segment]) -> str:
    """A line that starts where the last one ended continues it, which halves the size of a typical map."""
    steps, pen = [], None
    for x1, y1, x2, y2 in segments:
        if pen != (x1, y1):
            steps.append(f"M{x1:.10g} {y1:.10g}")
        steps.append(f"L{x2:.10g} {y2:.10g}")
        pen = x2, y2
    return "".join(steps)


def _paths(lines: Iterable[tuple[Style, Segment]]) -> list[Path]:
    """One for all the lines of a style, and then one for each door."""
    together: defaultdict[Style, list[Segment]] = defaultdict(list)
    doors = []
    for style, ends in lines:
        if style.kind in DOORS:
            doors.append(Path(style, [ends], _steps([ends])))
        else:
            together[style].append(ends)
    return [Path(style, segments, _steps(segments)) for style, segments in together.items()] + doors


def for_gm(lines: Iterable[Line]) -> list[Path]:
    return _paths((_style(line, line.id), _rounded(line.ends)) for line in lines)


def _turned(ends: Segment) -> Segment:
    return ends if ends.start <= ends.end else Segment(*ends.end, *ends.start)


def _anonymous(lines: Sequence[Line]) -> _Anonymous:
    """How a wall was drawn, in which direction and in how many pieces, would hint at what the players do not know."""
    found: list[tuple[Style, Segment]] = []
    ending: defaultdict[tuple[Style, Point], list[int]] = defaultdict(list)
    for style, ends in sorted({(_style(line), _turned(_rounded(line.ends))) for line in lines}):
        earlier = () if style.kind in DOORS else ending[style, ends.start]
        for index in earlier:
            whole = Segment(*found[index][1].start, *ends.end)
            if whole.distance(ends.start) <= SAME_M:
                ending[style, ends.start].remove(index)
                found[index] = style, whole
                break
        else:
            index = len(found)
            found.append((style, ends))
        ending[style, ends.end].append(index)
    return _Anonymous(tuple(style for style, _ in found), tuple(ends for _, ends in found))


def for_players(lines: Sequence[Line], layout: Layout, within: HexSet | None) -> list[Path]:
    """Doors come without their ids, since a gap in the numbers would be a door that the players have not found."""
    styles, segments = _ANONYMOUS.get(frozenset(lines), lambda: _anonymous(lines))
    parts = enumerate(segments) if within is None else clipped(layout, segments, within)
    return _paths(sorted([(styles[number], ends) for number, ends in parts]))
