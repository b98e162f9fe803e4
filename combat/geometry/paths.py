"""The cheapest ways round walls, and round hexes that are `barred`, such as those of able enemies.

A path lists its hexes from the start on, so it takes `len(path) - 1` steps. The start is never barred.
A mover who is not `climbing`, as a vehicle is not, goes round whatever would be a climb.
"""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from heapq import heappop, heappush
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from campaign.cache import Cache
from combat.geometry import hexes, hexsets
from combat.geometry.going import MILLIMETRES
from combat.geometry.hexes import DIRECTIONS, STEPS, Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.walls import Layout, Survey

# A key's set of barred hexes takes up to 9 KB.
_ROUTES: Cache[list[Hex]] = Cache(lambda path: 9000 + 80 * len(path))
_RINGS: Cache[list[tuple[Decimal, HexSet]]] = Cache(
    lambda rings: 1000 + sum(200 + ring.bit_length() // 7 for _, ring in rings)
)
_ANY_DISTANCE = Decimal("Infinity")
_DIRECTION_OF = {(q, r): direction for direction, (q, r, _) in enumerate(STEPS)}


class Effort(NamedTuple):
    """What a path costs besides its length."""

    climbs: int = 0
    climb_m: Decimal = Decimal(0)
    rough_m: Decimal = Decimal(0)

    @property
    def extra_m(self) -> Decimal:
        return self.climb_m + self.rough_m


_NO_EFFORT = Effort()


def shortest(
    layout: Layout, start: Hex, end: Hex, barred: Iterable[Hex] = (), climbing: bool = True
) -> list[Hex] | None:
    """None if there is no way, or the end cannot be entered."""
    barred = frozenset(barred)
    if start != end and (end in barred or end in layout.solid):
        return None
    return _route(layout, start, end, barred, climbing)


def approach(
    layout: Layout, start: Hex, target: Hex, barred: Iterable[Hex] = (), climbing: bool = True
) -> list[Hex] | None:
    """The way to a hex from which one could step to the target's. From the target's own hex it has no steps."""
    route = _route(layout, start, target, frozenset(barred), climbing)
    if route is None or start == target:
        return route
    return route[:-1]


def effort(layout: Layout, path: list[Hex]) -> Effort:
    going = layout.survey.going
    if going.is_even:
        return _NO_EFFORT
    steps = [(place, _direction(place, onward)) for place, onward in pairwise(path)]
    extras = [going.extra(*step) for step in steps]
    climbs = sum(hexsets.has(going.climbs[direction], place) for place, direction in steps)
    return Effort(climbs, *(Decimal(sum(extra[part] for extra in extras)) / MILLIMETRES for part in (0, 1)))


def facing(path: list[Hex]) -> int | None:
    """The direction of the last step, if there was one."""
    if len(path) < 2:
        return None
    return _direction(path[-2], path[-1])


def rings(layout: Layout, start: Hex, barred: Iterable[Hex] = ()) -> Iterator[HexSet]:
    """The start, then the hexes that cost the least to reach, then the next, until there are no more."""
    return (ring for _, ring in _spread(layout.survey, start, _free(layout, barred), climbing=True))


def rings_within(
    layout: Layout, start: Hex, metres: Decimal, barred: Iterable[Hex] = ()
) -> Iterator[tuple[Decimal, HexSet]]:
    """As `rings`, each with its cost, as far as that is no more than `metres`."""
    spread = _spread(layout.survey, start, _free(layout, barred), climbing=True)
    return takewhile(lambda pair: pair[0] <= metres, ((Decimal(cost) / MILLIMETRES, ring) for cost, ring in spread))


def all_rings(
    layout: Layout, start: Hex, barred: frozenset[Hex], metres: Decimal = _ANY_DISTANCE
) -> list[tuple[Decimal, HexSet]]:
    """As `rings_within`, and kept, since a forecast asks for the same ones in run after run."""
    key = (layout.survey.token, start, barred, metres)
    return _RINGS.get(key, lambda: list(rings_within(layout, start, metres, barred)))


def reachable(layout: Layout, start: Hex, metres: Decimal, barred: Iterable[Hex] = ()) -> HexSet:
    # No two rings share a hex, so their sum is their union.
    return sum(ring for _, ring in rings_within(layout, start, metres, barred))


def _free(layout: Layout, barred: Iterable[Hex]) -> HexSet:
    return layout.survey.whole & ~(layout.survey.solid | hexsets.of(barred))


def _direction(place: Hex, neighbour: Hex) -> int:
    (q, r, _), (next_q, next_r, _) = place.cube, neighbour.cube
    return _DIRECTION_OF[next_q - q, next_r - r]


def _spread(survey: Survey, start: Hex, free: HexSet, climbing: bool) -> Iterator[tuple[int, HexSet]]:
    """Dijkstra's search, on all the hexes of one cost at a time."""
    waiting, costs = {0: hexsets.of([start]) & survey.whole}, [0]
    free |= waiting[0]
    while costs:
        cost = heappop(costs)
        if ring := waiting.pop(cost) & free:
            yield cost, ring
            free &= ~ring
            for more, onward in survey.going.onward(ring, climbing):
                if onward := onward & free:
                    if cost + more not in waiting:
                        heappush(costs, cost + more)
                    waiting[cost + more] = waiting.get(cost + more, 0) | onward


def _route(layout: Layout, start: Hex, end: Hex, barred: frozenset[Hex], climbing: bool) -> list[Hex] | None:
    """The end itself counts as free."""
    if not layout.holds(start) or not layout.holds(end):
        return None
    if start == end:
        return [start]
    # A forecast asks for the same ones in run after run.
    key = (layout.survey.token, start, end, barred, climbing)
    return _ROUTES.get(key, lambda: _Search(layout, barred, end, climbing).path_from(start)) or None


class _Search:
    def __init__(self, layout: Layout, barred: frozenset[Hex], end: Hex, climbing: bool) -> None:
        self.survey, self.going, self.end, self.climbing = layout.survey, layout.survey.going, end, climbing
        self.free = _free(layout, barred) | hexsets.of([end])
        self.steps = self.going.walkable if climbing else self.going.level

    def path_from(self, start: Hex) -> list[Hex]:
        """Empty if there is no way."""
        straight = self._straight(start, self.end)
        if straight and self._cost(straight) == (len(straight) - 1) * self.going.step:
            return straight
        goal = hexsets.of([self.end])
        passed: dict[int, HexSet] = {}
        for cost, ring in _spread(self.survey, start, self.free, self.climbing):
            if ring & goal:
                return self._pulled(self._traced(cost, passed))
            passed[cost] = ring
        return []

    def _cost(self, path: list[Hex]) -> int:
        length = (len(path) - 1) * self.going.step
        if self.going.is_even:
            return length
        return length + sum(sum(self.going.extra(place, _direction(place, onward))) for place, onward in pairwise(path))

    def _straight(self, start: Hex, end: Hex) -> list[Hex] | None:
        """The hexes of the line itself, if it can be walked.

        On an edge it takes the left hex first, so that the last step agrees with `hexes.direction`.
        """
        path = [start]
        for choices in chain(hexes.between(start, end), [(end,)]):
            for place in choices:
                if hexsets.has(self.free, place) and hexsets.has(self.steps[_direction(path[-1], place)], path[-1]):
                    path.append(place)
                    break
            else:
                return None
        return path

    def _traced(self, cost: int, passed: dict[int, HexSet]) -> list[Hex]:
        """One of the cheapest paths, found by going back through the rings."""
        path, heading = [self.end], 0
        while cost:
            for direction in (heading, *DIRECTIONS):
                before = path[-1].step(direction)
                if hexsets.has(self.steps[hexes.opposite(direction)], before):
                    earlier = cost - self._cost([before, path[-1]])
                    if hexsets.has(passed.get(earlier, 0), before):
                        break
            path.append(before)
            cost, heading = earlier, direction
        return path[::-1]

    def _pulled(self, path: list[Hex]) -> list[Hex]:
        """A path of the same cost, pulled taut from its end, so that it arrives from where it last turned."""
        last = len(path) - 1
        while last > 0:
            first, stretch = last - 1, path[last - 1 : last + 1]
            # Ever shorter reaches, where trying each in turn would take time by the square of the length.
            reach = last
            while reach > 1:
                earlier = max(first - reach // 2, 0)
                straight = self._straight(path[earlier], path[last]) if earlier < first else None
                if straight and self._cost(straight) <= self._cost(path[earlier : last + 1]):
                    first, stretch = earlier, straight
                else:
                    reach //= 2
            path[first : last + 1] = stretch
            last = first
        return path
