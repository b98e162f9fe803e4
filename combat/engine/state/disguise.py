"""A map's lines as they look to players, who do not see a secret door, a lock or a wall's armour."""

from collections.abc import Iterable
from math import dist

from combat.engine.state.drawing import Line, LineKind
from combat.engine.state.strokes import IN_LINE_M
from combat.geometry.plane import Segment
from combat.rules.values import changed


def has_secrets(lines: Iterable[Line]) -> bool:
    return any(line.armour is not None or line.kind in (LineKind.LOCKED_DOOR, LineKind.SECRET_DOOR) for line in lines)


def _continued(ends: Segment, wall: Segment) -> Segment | None:
    """The two as one segment, if the wall carries straight on from it or runs along it."""
    if min(*map(wall.distance, (ends.start, ends.end)), *map(ends.distance, (wall.start, wall.end))) > IN_LINE_M:
        return None
    points = (wall.start, wall.end, ends.start, ends.end)
    whole = max((Segment(*one, *other) for one in points for other in points), key=lambda line: line.length)
    return whole if all(whole.distance(point) <= IN_LINE_M for point in points) else None


def _walled_up(door: Segment, lines: list[Line]) -> list[Line]:
    """The door becomes part of the walls on both sides, since its ends would show in the drawing's source."""
    whole, others = door, []
    # The door takes the height of the first wall that it joins.
    heights: list[float | None] = []
    for line in lines:
        is_near = dist(line.ends.start, door.start) <= line.ends.length + door.length + IN_LINE_M
        adjoins = is_near and line.kind == LineKind.WALL and _continued(door, line.ends)
        if adjoins and heights in ([], [line.height_m]) and (longer := _continued(whole, line.ends)):
            whole, heights = longer, [line.height_m]
        else:
            others.append(line)
    return [*others, Line(whole, height_m=heights[0] if heights else None)]


def disguised(lines: Iterable[Line]) -> list[Line]:
    shown, secret = [], []
    for line in lines:
        if line.kind == LineKind.SECRET_DOOR:
            secret.append(line.ends)
        elif line.kind == LineKind.LOCKED_DOOR:
            shown.append(changed(line, kind=LineKind.DOOR))
        else:
            shown.append(line if line.armour is None else changed(line, armour=None))
    for door in secret:
        shown = _walled_up(door, shown)
    return shown
