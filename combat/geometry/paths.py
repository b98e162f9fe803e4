"""The shortest ways round walls, and round hexes that are `barred`, such as those of able enemies.

A path lists its hexes from the start on, so it takes `len(path) - 1` steps. The start is never barred.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from campaign.cache import Cache
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import DIRECTIONS, STEPS, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.walls import Layout, Survey

# A key's set of barred hexes takes up to 9 KB.
_ROUTES: Cache[list[Hex]] = Cache(lambda path: 9000 + 80 * len(path))
_DIRECTION_OF = {(q, r): direction for direction, (q, r, _) in enumerate(STEPS)}


def shortest(layout: Layout, start: Hex, end: Hex, barred: Iterable[Hex] = ()) -> list[Hex] | None:
    """None if there is no way, or the end cannot be entered."""
    barred = frozenset(barred)
    if start != end and (end in barred or end in layout.solid):
        return None
    return _route(layout, start, end, barred)


def approach(layout: Layout, start: Hex, target: Hex, barred: Iterable[Hex] = ()) -> list[Hex] | None:
    """The way to a hex next to the target, with no wall between them. From the target's own hex it has no steps."""
    route = _route(layout, start, target, frozenset(barred))
    if route is None or start == target:
        return route
    return route[:-1]


def facing(path: list[Hex]) -> int | None:
    """The direction of the last step, if there was one."""
    if len(path) < 2:
        return None
    return _direction(path[-2], path[-1])


def rings(layout: Layout, start: Hex, barred: Iterable[Hex] = ()) -> Iterator[HexSet]:
    """The start, then the hexes one step away, then those two steps away, until there are no more."""
    return _spread(layout.survey, start, _free(layout, barred))


def reachable(layout: Layout, start: Hex, steps: int, barred: Iterable[Hex] = ()) -> HexSet:
    # No two rings share a hex, so their sum is their union.
    return sum(islice(rings(layout, start, barred), steps + 1))


def _free(layout: Layout, barred: Iterable[Hex]) -> HexSet:
    return layout.survey.whole & ~(layout.survey.solid | hexsets.of(barred))


def _direction(place: Hex, neighbour: Hex) -> int:
    (q, r, _), (next_q, next_r, _) = place.cube, neighbour.cube
    return _DIRECTION_OF[next_q - q, next_r - r]


def _spread(survey: Survey, start: Hex, free: HexSet) -> Iterator[HexSet]:
    ring = hexsets.of([start]) & survey.whole
    while ring:
        yield ring
        free &= ~ring
        ring = survey.beside(ring) & free


def _route(layout: Layout, start: Hex, end: Hex, barred: frozenset[Hex]) -> list[Hex] | None:
    """The end itself counts as free."""
    if not layout.holds(start) or not layout.holds(end):
        return None
    if start == end:
        return [start]
    survey = layout.survey
    # A forecast asks for the same ones in run after run.
    return _ROUTES.get((survey.token, start, end, barred), lambda: _search(layout, start, end, barred)) or None


def _search(layout: Layout, start: Hex, end: Hex, barred: frozenset[Hex]) -> list[Hex]:
    """Empty if there is no way."""
    survey, free = layout.survey, _free(layout, barred) | hexsets.of([end])
    if straight := _straight(survey, start, end, free):
        return straight
    goal = hexsets.of([end])
    passed: list[HexSet] = []
    for ring in _spread(survey, start, free):
        if ring & goal:
            return _pulled(survey, _traced(survey, end, passed), free)
        passed.append(ring)
    return []


def _straight(survey: Survey, start: Hex, end: Hex, free: HexSet) -> list[Hex] | None:
    """The hexes of the line itself, if it can be walked.

    On an edge it takes the left hex first, so that the last step agrees with `hexes.direction`.
    """
    path = [start]
    for choices in chain(hexes.between(start, end), [(end,)]):
        for place in choices:
            if hexsets.has(free, place) and hexsets.has(survey.joined[_direction(path[-1], place)], path[-1]):
                path.append(place)
                break
        else:
            return None
    return path


def _traced(survey: Survey, end: Hex, passed: list[HexSet]) -> list[Hex]:
    """One of the shortest paths, found by going back through the rings."""
    path, heading = [end], 0
    for ring in reversed(passed):
        place = path[-1]
        heading = next(
            direction
            for direction in (heading, *DIRECTIONS)
            if hexsets.has(ring, place.step(direction)) and hexsets.has(survey.joined[direction], place)
        )
        path.append(place.step(heading))
    return path[::-1]


def _pulled(survey: Survey, path: list[Hex], free: HexSet) -> list[Hex]:
    """A path of the same length, pulled taut from its end, so that it arrives from where it last turned."""
    last = len(path) - 1
    while last > 0:
        first, stretch = last - 1, path[last - 1 : last + 1]
        # Ever shorter reaches, where trying each in turn would take time by the square of the length.
        reach = last
        while reach > 1:
            earlier = max(first - reach // 2, 0)
            if earlier < first and (straight := _straight(survey, path[earlier], path[last], free)):
                first, stretch = earlier, straight
            else:
                reach //= 2
        path[first : last + 1] = stretch
        last = first
    return path
