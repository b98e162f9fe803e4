"""Sight and paths on uneven ground, against references that are slow and obvious."""

import random
from decimal import Decimal
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise

import pytest

from combat.geometry import hexes, hexsets, paths, sight
from combat.geometry.heights import LowLine, Relief
from combat.geometry.hexes import Hex
from combat.geometry.plane import Segment, centre
from combat.geometry.sight import Eye
from combat.geometry.walls import Layout
from tests.geometry.layouts import chain, cluttered, every_hex

HEADS_M = (1.7, 1.2, 0.3)
LEVELS_M = (-1, 0.5, 1, 3, 6)


def scattered(rng, layout, share):
    return [place for place in every_hex(layout) if rng.random() < share]


def with_relief(layout, rng, lines):
    floors = {place: rng.choice(LEVELS_M) for place in scattered(rng, layout, rng.choice([0, 0.15, 0.6]))}
    levels = tuple((level, hexsets.of(at for at in floors if floors[at] == level)) for level in set(floors.values()))
    surfaces = (hexsets.of(scattered(rng, layout, share)) for share in (0.1, 0.25, 0.05))
    return Layout(**{**vars(layout), "relief": Relief(tuple(lines), levels, *surfaces)}), floors


def uneven(seed):
    """With lines anywhere, so that no line of sight meets the very end of one, and none is joined to another."""
    rng = random.Random(seed)
    layout = Layout(rng.randint(3, 9), rng.randint(3, 7), rng.choice([1, 2]), join_m=0)
    width, height = layout.columns * layout.hex_m, layout.rows * layout.hex_m
    ends = (Segment(*(rng.uniform(0, side) for side in (width, height) * 2)) for _ in range(rng.randint(0, 4)))
    return with_relief(
        layout, rng, [LowLine(line, *rng.choice([(1, True), (2.5, False), (0, False)])) for line in ends]
    )


def tops(layout):
    return {line: group.top for group in layout.survey.heights.groups for line in group.segments.values()}


def crossing(layout, start, end, line):
    """The share of the way at which a line is crossed, if it is."""
    way = Segment(*centre(start, layout.hex_m), *centre(end, layout.hex_m))
    before, after = (line.measure(point).y for point in (way.start, way.end))
    return before / (before - after) if way.crosses(line) else None


def plainly_sees(layout, floors, one, other):
    """Looks at the line's height at both edges of every hex on the way, and at every wall."""
    low, high = (Fraction(str(floors.get(place, 0))) + Fraction(str(height)) for place, height in (one, other))
    steps = [(one.place,), *hexes.between(one.place, other.place), (other.place,)]
    length, tests = len(steps) - 1, []
    for index, step in enumerate(steps):
        top = min(floors.get(place, 0) for place in step if layout.holds(place))
        tests += [(min(max(Fraction(2 * index + side, 2 * length), 0), 1), top) for side in (-1, 1)]
    for line, top in tops(layout).items():
        if top is not None and (share := crossing(layout, one.place, other.place, line)) is not None:
            tests.append((share, top))
    return all(low + (high - low) * share >= top for share, top in tests)


def sees(layout, one, other):
    return not (layout.blocked(one.place, other.place) or layout.survey.heights.in_the_way(*one, *other))


@pytest.mark.parametrize("seed", range(25))
def test_sight_is_mutual_and_agrees_with_the_reference(seed):
    (layout, floors), rng = uneven(seed), random.Random(seed)
    for _ in range(150):
        one, other = (Eye(place, rng.choice(HEADS_M)) for place in rng.sample(every_hex(layout), 2))
        assert sees(layout, one, other) == sees(layout, other, one) == plainly_sees(layout, floors, one, other)


@pytest.mark.parametrize("seed", range(40))
def test_a_view_is_the_line_test_even_where_lines_tie(seed):
    rng, flat, low = random.Random(seed), cluttered(seed), cluttered(seed + 1000)
    lines = [LowLine(line, rng.choice([1, 1.7, 2.5]), True) for line in (*low.walls, *low.doors, *flat.doors)]
    layout, _ = with_relief(Layout(flat.columns, flat.rows, flat.hex_m, flat.solid, flat.walls[:1]), rng, lines)
    places = every_hex(layout)
    for place in rng.sample(places, min(len(places), 12)):
        eye = Eye(place, rng.choice(HEADS_M))
        expected = {other for other in places if other == place or sees(layout, eye, Eye(other, 1.7))}
        assert set(hexsets.members(sight.seen(layout, eye, 1.7))) == expected


def step_cost(layout, floors, place, onward):
    """None if the step cannot be taken."""
    relief = layout.relief
    crossed = [line for line in relief.lines if crossing(layout, place, onward, line.segment) is not None]
    on_stairs = hexsets.has(relief.stairs, place) or hexsets.has(relief.stairs, onward)
    rise = 0 if on_stairs else abs(floors.get(onward, 0) - floors.get(place, 0))
    if rise > 1.5 or hexsets.has(relief.no_floor, onward) or not all(line.can_be_climbed for line in crossed):
        return None
    return layout.hex_m * (2 if hexsets.has(relief.rough, onward) else 1) + (5 if crossed or rise > 0.5 else 0)


def plain_costs(layout, floors, start):
    costs, waiting = {}, [(0, start)]
    while waiting:
        cost, place = heappop(waiting)
        if place not in costs:
            costs[place] = cost
            for onward in filter(layout.holds, hexes.neighbours(place)):
                if more := step_cost(layout, floors, place, onward):
                    heappush(waiting, (cost + more, onward))
    return costs


@pytest.mark.parametrize("seed", range(25))
def test_a_path_is_the_cheapest_way(seed):
    (layout, floors), rng = uneven(seed), random.Random(seed)
    start = rng.choice(every_hex(layout))
    costs = plain_costs(layout, floors, start)
    assert paths.reachable(layout, start, Decimal(10)) == hexsets.of(at for at, cost in costs.items() if cost <= 10)
    for end in every_hex(layout):
        path = paths.shortest(layout, start, end)
        assert (path is None) == (end not in costs)
        if path:
            assert sum(step_cost(layout, floors, *step) for step in pairwise(path)) == costs[end]
            assert (len(path) - 1) * layout.hex_m + paths.effort(layout, path).extra_m == costs[end]


def test_a_parapet_stands_on_its_roof():
    roof = hexsets.of(Hex(column, row) for column in (3, 4) for row in range(6))
    layout = Layout(5, 6, 1, relief=Relief((LowLine(*chain((2.75, 0), (2.75, 6)), 1, True),), ((3, roof),)))
    assert set(tops(layout).values()) == {4}


@pytest.mark.parametrize(("gap", "is_closed"), [(0.2, True), (0.3, False)])
def test_a_low_wall_is_joined_to_a_wall_that_it_nearly_meets(gap, is_closed):
    start, end = Hex(0, 2), Hex(2, 2)
    y = centre(start, 1).y
    low = LowLine(*chain((1.1, y + gap / 2), (1.1, 9)), 1, True)
    layout = Layout(5, 5, 1, walls=chain((1.1, -1), (1.1, y - gap / 2)), relief=Relief((low,)))
    assert sees(layout, Eye(start, 0.3), Eye(end, 0.3)) != is_closed
