import random
from decimal import Decimal

import pytest

from combat.geometry import hexes, hexsets, sight
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.geometry.plane import Segment, centre
from combat.geometry.walls import Layout
from tests.geometry.layouts import chain, cluttered, every_hex

HEAD_M = 1.7


def eye(place):
    return sight.Eye(place, HEAD_M)


def view(layout, place, range_m=None):
    return set(hexsets.members(sight.seen(layout, eye(place), HEAD_M, range_m)))


@pytest.mark.parametrize("seed", range(40))
def test_sight_is_symmetric_and_is_the_line_test(seed):
    layout = cluttered(seed)
    places = every_hex(layout)
    views = {place: view(layout, place) for place in places}
    for place in places:
        assert views[place] == {other for other in places if not layout.blocked(place, other)}
        assert all(place in views[other] for other in views[place])


def test_sight_is_the_line_test_across_the_largest_map():
    rng = random.Random(1)
    places = every_hex(Layout(MAX_SIDE, MAX_SIDE, 0.5))
    ends = rng.sample(places, 40)
    walls = tuple(Segment(*centre(end, 0.5), *centre(Hex(end.column + 6, end.row + 3), 0.5)) for end in ends)
    layout = Layout(MAX_SIDE, MAX_SIDE, 0.5, frozenset(rng.sample(places, 100)), walls)
    for place in (places[0], places[-1], ends[0]):
        seen = sight.seen(layout, eye(place), HEAD_M)
        for other in ends + rng.sample(places, 300):
            assert hexsets.has(seen, other) != layout.blocked(place, other)


@pytest.mark.parametrize(("range_m", "steps"), [(0, 0), (Decimal("0.29"), 2), (0.3, 3), (Decimal("0.3"), 3), (500, 99)])
def test_a_range_counts_whole_hexes(range_m, steps):
    layout, place = Layout(12, 12, Decimal("0.1"), walls=chain((0.62, 0), (0.62, 0.7))), Hex(5, 5)
    within = {other for other in view(layout, place) if hexes.distance(place, other) <= steps}
    assert view(layout, place, range_m) == within


def test_nothing_is_seen_from_off_the_map():
    assert sight.seen(Layout(4, 4, 1), eye(Hex(4, 0)), HEAD_M) == 0


def test_the_whole_face_of_a_painted_wall_is_drawn_and_nothing_behind_it():
    layout = Layout(5, 20, 1, frozenset(Hex(column, row) for column in (2, 3) for row in range(20)))
    seen = sight.seen(layout, eye(Hex(1, 0)), HEAD_M)
    assert not hexsets.has(seen, Hex(2, 19))
    assert sight.with_faces(layout, seen) == hexsets.whole(3, 20)


def test_a_thin_wall_hides_the_face_behind_it():
    layout = Layout(5, 5, 1, frozenset({Hex(2, 2)}), chain((1.9, -1), (1.9, 9)))
    assert sight.with_faces(layout, sight.seen(layout, eye(Hex(1, 2)), HEAD_M)) == hexsets.whole(2, 5)


def test_figures_on_both_sides_of_a_door_see_everything_between_them():
    layout = Layout(6, 4, 1, doors=chain((2.7, -1), (2.7, 9)))
    west, east = (sight.seen(layout, eye(place), HEAD_M) for place in (Hex(0, 0), Hex(5, 3)))
    assert (west, west | east) == (hexsets.whole(3, 4), hexsets.whole(6, 4))
