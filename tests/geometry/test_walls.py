import random
from dataclasses import replace
from decimal import Decimal
from math import dist, sqrt, tau

import pytest

from combat.geometry import hexes, hexsets, paths, scale, sight
from combat.geometry.clipping import clipped
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.geometry.plane import Segment, centre, cover, hex_at
from combat.geometry.walls import Layout
from tests.geometry.layouts import awkward_angle, awkward_point, chain, cluttered, every_hex, ray


def region(layout, place):
    return sum(paths.rings(layout, place))


def side(segment, point):
    """Metres from the segment's line, signed."""
    x1, y1, x2, y2 = segment
    return ((x2 - x1) * (point[1] - y1) - (y2 - y1) * (point[0] - x1)) / dist((x1, y1), (x2, y2))


def test_a_point_is_in_the_hex_with_the_nearest_centre():
    rng = random.Random(0)
    assert centre(Hex(1, 2), Decimal("1.5")) == pytest.approx((2.5 * 1.5 / sqrt(3), 4.5))
    for _ in range(300):
        point = rng.uniform(-5, 50), rng.uniform(-5, 50)
        place = hex_at(*point, 1.5)
        assert all(dist(point, centre(place, 1.5)) <= dist(point, centre(place.step(d), 1.5)) for d in range(6))


@pytest.mark.parametrize(("picture", "hex_m", "size"), [((72, 40.5), 0.5, (167, 81)), ((2.1, 2.1), 0.3, (9, 7))])
def test_the_grid_covers_a_picture(picture, hex_m, size):
    assert cover(*picture, hex_m) == size


@pytest.mark.parametrize("seed", range(30))
def test_a_line_is_blocked_by_what_plainly_crosses_it_and_a_step_likewise(seed):
    layout, rng = cluttered(seed), random.Random(seed)
    places, painted = every_hex(layout), replace(layout, walls=(), doors=())
    segments = [segment for segment in layout.walls + layout.doors if segment[:2] != segment[2:]]
    for start in places:
        around = [other for other in map(start.step, range(6)) if layout.holds(other) and other not in layout.solid]
        assert layout.neighbours(start) == [other for other in around if not layout.blocked(start, other)]
        end = rng.choice(places)
        on_the_map = (set(filter(layout.holds, step)) for step in hexes.line(start, end))
        assert painted.blocked(start, end) == any(step and step <= layout.solid for step in on_the_map)
        if start == end or painted.blocked(start, end):
            continue
        line = Segment(*centre(start, layout.hex_m), *centre(end, layout.hex_m))
        sides = [(side(s, line[:2]), side(s, line[2:]), side(line, s[:2]), side(line, s[2:])) for s in segments]
        if all(abs(metres) > 0.07 for four in sides for metres in four):
            assert layout.blocked(start, end) == any(a * b < 0 and c * d < 0 for a, b, c, d in sides)


@pytest.mark.parametrize("seed", range(60))
def test_nothing_is_seen_or_walked_out_of_a_room_with_its_corners_on_centres_and_lines(seed):
    rng, open_ground = random.Random(seed), Layout(13, 11, 1)
    corners = [
        rng.choice(
            [centre(place, 1), centre(place, 1), ray(centre(place, 1), rng.randrange(6) * tau / 6 + tau / 4, 0.5)]
        )
        for place in (
            Hex(rng.randint(1, 4), rng.randint(1, 3)),
            Hex(rng.randint(8, 11), rng.randint(1, 3)),
            Hex(rng.randint(8, 11), rng.randint(7, 9)),
            Hex(rng.randint(1, 4), rng.randint(7, 9)),
        )
    ]
    door, *walls = chain(*corners, corners[0])
    layout = replace(open_ground, walls=tuple(walls), doors=(door,))
    inside, outside = region(layout, Hex(6, 5)), region(layout, Hex(0, 0))
    assert not inside & outside
    assert not any(sight.seen(layout, sight.Eye(at, 1.7), 1.7) & outside for at in hexsets.members(inside))
    assert region(replace(layout, doors=()), Hex(6, 5)) & outside


@pytest.mark.parametrize("direction", range(12))
def test_a_hex_on_a_wall_joins_one_side_only(direction):
    middle, angle = centre(Hex(5, 5), 1.5), direction * tau / 12
    layout = Layout(11, 11, 1.5, walls=chain(ray(middle, angle, 30), middle, ray(middle, angle, -30)))
    one, other = (region(layout, hex_at(*ray(middle, angle + tau / 4, metres), 1.5)) for metres in (3, -3))
    assert not one & other
    assert one | other == hexsets.whole(11, 11)
    assert not any(sight.seen(layout, sight.Eye(at, 1.7), 1.7) & other for at in hexsets.members(one))


def test_a_doorway_one_hex_wide_is_passable_at_any_angle_and_offset_until_it_is_shut():
    rng = random.Random(0)
    for _ in range(400):
        hex_m, angle = rng.choice([0.5, 0.75, 1, 1.5]), awkward_angle(rng)
        x, y = awkward_point(rng, 2, 2, hex_m)
        hinge = x + 4 * hex_m * sqrt(3) / 2, y + 4 * hex_m
        before, door, after = chain(*(ray(hinge, angle, steps * hex_m) for steps in (-16, 0, 1, 16)))
        start, end = (hex_at(*ray(hinge, angle + tau / 4, steps * hex_m), hex_m) for steps in (1.5, -1.5))
        layout = Layout(11, 11, hex_m, walls=(before, after))
        assert paths.shortest(layout, start, end)
        assert paths.shortest(replace(layout, doors=(door,)), start, end) is None


def test_a_passage_one_hex_wide_is_passable():
    rng = random.Random(0)
    for _ in range(100):
        angle = awkward_angle(rng)
        x, y = awkward_point(rng, 2, 2, 1)
        left = x + 6 * sqrt(3) / 2, y + 6
        right = ray(left, angle, 1)
        walls = chain(ray(left, angle, -20), left, ray(left, angle + tau / 4, 3))
        walls += chain(ray(right, angle, 20), right, ray(right, angle + tau / 4, 3))
        start, end = (hex_at(*ray(left, angle + tau / 4, metres), 1) for metres in (-1, 4))
        assert paths.shortest(Layout(16, 15, 1, walls=walls), start, end)


@pytest.mark.parametrize("first", ["walls", "doors"])
@pytest.mark.parametrize("second", ["walls", "doors"])
@pytest.mark.parametrize(("gap", "shut"), [(0, True), (0.001, True), (0.2, True), (0.25, False)])
def test_a_narrow_gap_is_closed_and_a_loophole_is_not(first, second, gap, shut):
    start, end = Hex(2, 1), Hex(2, 6)
    x, _ = centre(start, 1)
    level = chain((-1, 4), (x - gap / 2, 4))
    for other in (chain((x + gap / 2, 4), (9, 4)), chain((x + gap / 2 - 0.0001, 3.7), (x + gap / 2 + 0.0002, 4.4))):
        parts = {"walls": (), "doors": ()}
        parts[first] += level
        parts[second] += other
        assert Layout(6, 8, 1, **parts).blocked(start, end) == shut


def test_a_wall_that_ends_on_a_slanted_one_leaves_no_way_between():
    rng = random.Random(0)
    for _ in range(100):
        joint, angle = centre(Hex(5, 5), 1), awkward_angle(rng)
        stem = chain(ray(joint, angle + tau / 4, rng.choice([0, 0.02])), ray(joint, angle + tau / 4, 15))
        layout = Layout(11, 11, 1, walls=chain(ray(joint, angle, -13), ray(joint, angle, 17)) + stem)
        start, end = (hex_at(*ray(joint, angle + eighths * tau / 8, 3), 1) for eighths in (1, 3))
        assert paths.shortest(layout, start, end) is None


def test_no_path_leads_round_a_wall_by_the_hexes_that_overhang_the_picture():
    layout = Layout(*cover(9, 5.2, 1), 1, walls=chain((4, 0), (4, 5.2)))
    assert paths.shortest(layout, Hex(0, 0), Hex(8, 0))
    assert paths.shortest(replace(layout, picture=(9, 5.2)), Hex(0, 0), Hex(8, 0)) is None


def test_opening_a_door_keeps_the_work_done_on_the_walls():
    shut = Layout(9, 9, 1, walls=chain((4, 0), (4, 5)), doors=chain((4, 5), (4, 7)))
    assert replace(shut).survey is shut.survey
    assert replace(shut, doors=()).survey.walls is shut.survey.walls


def test_a_set_of_hexes_is_listed_grown_and_stored():
    rng, last = random.Random(0), MAX_SIDE - 1
    places = {Hex(rng.randrange(MAX_SIDE), rng.randrange(MAX_SIDE)) for _ in range(200)}
    places |= {Hex(column, row) for column in (0, 1, last - 1, last) for row in (0, last)}
    held, layout = hexsets.of(places), Layout(MAX_SIDE, MAX_SIDE, 1)
    assert hexsets.members(held) == sorted(places)
    margin = {other for place in places for other in layout.neighbours(place)}
    assert hexsets.members(hexsets.grown(held)) == sorted(places | margin)
    assert hexsets.members(hexsets.grown(hexsets.of([Hex(0, 0)]), 1, 5)) == [Hex(0, 0), Hex(0, 1)]
    for stored in (0, held, hexsets.whole(MAX_SIDE, MAX_SIDE)):
        assert hexsets.unpack(hexsets.pack(stored)) == stored


@pytest.mark.parametrize("packed", [b"fog", hexsets.pack(12345)[:-3], hexsets.pack(1 << 10**6)])
def test_a_damaged_set_of_hexes_is_refused(packed):
    with pytest.raises(ValueError, match="set of hexes"):
        hexsets.unpack(packed)


@pytest.mark.parametrize("seed", range(10))
def test_clipping_keeps_just_what_lies_in_the_hexes(seed):
    rng, layout = random.Random(seed), Layout(12, 12, 1)
    known = set(rng.sample(every_hex(layout), 70))
    segments = chain(*((rng.uniform(1, 9), rng.uniform(1, 11)) for _ in range(5)))
    parts = clipped(layout, segments, hexsets.of(known))
    for number, (x1, y1, x2, y2) in enumerate(segments):
        kept = [part.segment for part in parts if part.number == number]
        assert all(abs(side(segments[number], end)) < 0.001 for part in kept for end in (part[:2], part[2:]))
        spans = [(dist((x1, y1), part[:2]), dist((x1, y1), part[2:])) for part in kept]
        for share in (rng.random() for _ in range(40)):
            point = x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
            along = dist((x1, y1), point)
            if all(abs(along - end) > 0.002 for span in spans for end in span):
                assert any(start < along < end for start, end in spans) == (hex_at(*point, 1) in known)


def test_walls_on_the_edge_of_a_picture_are_whole_once_it_is_explored():
    layout, frame = Layout(*cover(15, 15, 1), 1), chain((0, 0), (15, 0), (15, 15), (0, 15), (0, 0))
    assert [part.segment for part in clipped(layout, frame, layout.survey.whole)] == list(frame)
    assert clipped(layout, frame, hexsets.of([Hex(8, 8)])) == []
    assert clipped(layout, chain((40, 0), (40, 15)), layout.survey.whole) == []


@pytest.mark.parametrize(
    ("width_m", "doors", "square_m", "hex_m"),
    [
        (30, [], 1.5, "1.5"),
        (30, [], 1.524, "1.524"),
        (30, [1.5, 3], 1.5, "1.5"),
        (30, [1.131, 1.5], 1.5, "1"),
        (30, [0.8, 0.2], 1.5, "0.75"),
        (200, [0.6], 1.5, "1"),
        (600, [], 1.5, "3"),
    ],
)
def test_hexes_are_as_large_as_the_doors_allow_and_as_small_as_the_map_does(width_m, doors, square_m, hex_m):
    segments = [Segment(0.1, 0, 0.1 + width, 0) for width in doors]
    assert scale.hex_size(width_m, 20, segments, square_m) == Decimal(hex_m)


def test_a_map_too_large_for_any_hex_is_refused():
    with pytest.raises(ValueError, match="too large"):
        scale.hex_size(10**6, 20, [])
