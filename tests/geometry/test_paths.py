import random
from itertools import pairwise

import pytest

from combat.geometry import hexes, hexsets, paths
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.geometry.walls import Layout
from tests.geometry.layouts import chain, cluttered, every_hex


def touching(layout, place, other):
    return hexes.distance(place, other) == 1 and not layout.blocked(place, other)


def plain_search(layout, start, barred):
    steps, queue = {start: 0}, [start]
    for place in queue:
        for other in map(place.step, range(6)):
            free = layout.holds(other) and other not in layout.solid and other not in barred
            if free and other not in steps and touching(layout, place, other):
                steps[other] = steps[place] + 1
                queue.append(other)
    return steps


def check(layout, path, start, barred):
    assert path[0] == start
    for place, other in pairwise(path):
        assert layout.holds(other)
        assert touching(layout, place, other)
        assert other not in layout.solid | barred


@pytest.mark.parametrize("seed", range(60))
def test_paths_are_legal_and_as_short_as_a_plain_search_finds(seed):
    layout, rng = cluttered(seed), random.Random(seed)
    places = every_hex(layout)
    start, barred = rng.choice(places), set(rng.sample(places, len(places) // 10))
    steps = plain_search(layout, start, barred)
    for end in places:
        path = paths.shortest(layout, start, end, barred)
        assert (path is not None) == (end in steps)
        if path:
            check(layout, path, start, barred)
            assert (path[-1], len(path) - 1) == (end, steps[end])
        if end == start:
            continue
        charge = paths.approach(layout, start, end, barred)
        beside = [count for place, count in steps.items() if touching(layout, place, end)]
        assert (charge is not None) == bool(beside)
        if charge:
            check(layout, charge, start, barred | {end})
            assert touching(layout, charge[-1], end)
            assert len(charge) - 1 == min(beside)
    for limit in (0, 1, 4):
        within = hexsets.of(place for place, count in steps.items() if count <= limit)
        assert paths.reachable(layout, start, limit * layout.hex_m, barred) == within


def test_on_open_ground_a_path_is_the_line_and_ends_facing_along_it():
    layout, start = Layout(15, 15, 2), Hex(7, 7)
    for end in set(every_hex(layout)) - {start}:
        path = paths.shortest(layout, start, end)
        assert all(place in step for place, step in zip(path[1:-1], hexes.line(start, end), strict=True))
        assert paths.facing(path) == hexes.direction(start, end)
        assert paths.approach(layout, start, end, [end]) == path[:-1]


def test_past_a_corner_a_path_runs_straight_to_its_end():
    layout, end = Layout(30, 20, 1, walls=chain((3, -1), (3, 15))), Hex(25, 11)
    path = paths.shortest(layout, Hex(0, 0), end)
    corner = next(number for number, place in enumerate(path) if place.column == 3)
    (x0, y0), (x1, y1) = centre(path[corner], 1), centre(end, 1)
    for x, y in (centre(place, 1) for place in path[corner:]):
        assert abs(y - y0 - (y1 - y0) * (x - x0) / (x1 - x0)) <= 1


def test_one_who_stays_has_no_new_facing_and_none_leaves_the_map():
    layout, place = Layout(3, 3, 1), Hex(1, 1)
    assert paths.shortest(layout, place, place, [place]) == paths.approach(layout, place, place) == [place]
    assert paths.facing([place]) is None
    for outside in (Hex(3, 1), Hex(-1, 1), Hex(1, 999)):
        assert paths.shortest(layout, place, outside) is None
        assert paths.approach(layout, outside, place) is None
        assert paths.reachable(layout, outside, 3) == 0
