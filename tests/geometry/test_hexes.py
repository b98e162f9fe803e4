from hypothesis import given
from hypothesis import strategies as st

from combat.geometry import hexes
from combat.geometry.hexes import Face, Heading, Hex

places = st.builds(Hex, st.integers(0, 99), st.integers(0, 99)) | st.builds(Hex, st.integers(0, 6), st.integers(0, 6))
pairs = st.tuples(places, places).filter(lambda pair: pair[0] != pair[1])
sides = st.integers(0, 5)


def turned(place):
    """A sixth of a circle clockwise about the corner of the map."""
    _, r, s = place.cube
    return Hex.at(-r, -s)


@given(places, places, places)
def test_distance_is_symmetric_and_no_detour_is_shorter(a, b, c):
    assert hexes.distance(a, b) == hexes.distance(b, a) <= hexes.distance(a, c) + hexes.distance(c, b)


@given(pairs)
def test_a_line_is_the_same_from_either_end(pair):
    assert hexes.line(*pair) == hexes.line(*pair[::-1])[::-1]


@given(pairs)
def test_a_line_takes_a_shortest_way_one_step_at_a_time(pair):
    start, end = pair
    length = hexes.distance(start, end)
    steps = hexes.line(start, end)
    assert len(steps) == length - 1
    for count, step in enumerate(steps, 1):
        assert {(hexes.distance(start, place), hexes.distance(place, end)) for place in step} == {
            (count, length - count)
        }


@given(pairs, sides)
def test_turning_the_map_changes_no_distance_line_face_or_knock_back(pair, facing):
    a, b = pair
    assert hexes.distance(turned(a), turned(b)) == hexes.distance(a, b)
    assert hexes.line(turned(a), turned(b)) == [frozenset(map(turned, step)) for step in hexes.line(a, b)]
    assert hexes.face_toward(turned(a), (facing + 1) % 6, turned(b)) == hexes.face_toward(a, facing, b)
    assert hexes.away(turned(a), turned(b)) == turned(hexes.away(a, b))


@given(pairs)
def test_a_knock_back_ends_one_hex_further_away(pair):
    place, other = pair
    assert hexes.distance(hexes.away(place, other), other) == hexes.distance(place, other) + 1


@given(places, sides)
def test_a_figure_has_one_front_one_rear_and_four_sides(place, facing):
    around = [place.step((facing + turn) % 6) for turn in range(6)]
    assert [hexes.face_toward(place, facing, other) for other in around] == [
        *(Face.FRONT, Face.SIDE, Face.SIDE, Face.REAR, Face.SIDE, Face.SIDE)
    ]
    assert [hexes.heading_toward(place, facing, other) for other in around[:4]] == [
        *(Heading.FORWARD, Heading.OBLIQUE, Heading.OBLIQUE, Heading.BACKWARD)
    ]


def test_a_line_along_an_edge_counts_both_hexes_and_takes_two_walls_to_block():
    start, end, above, below = Hex(0, 1), Hex(2, 1), Hex(1, 0), Hex(1, 1)
    assert hexes.line(start, end) == [{above, below}]
    assert [hexes.blocked(start, end, walls) for walls in ({above}, {below}, {above, below})] == [False, False, True]


@given(pairs)
def test_each_step_of_a_line_is_the_hexes_nearest_to_it(pair):
    start, end = pair
    length = hexes.distance(start, end)
    for count, step in enumerate(hexes.line(start, end), 1):
        point = [a * (length - count) + b * count for a, b in zip(start.cube, end.cube, strict=True)]
        around = [min(step), *map(min(step).step, range(6))]
        errors = [sum((a * length - b) ** 2 for a, b in zip(place.cube, point, strict=True)) for place in around]
        assert step == {place for place, error in zip(around, errors, strict=True) if error == min(errors)}
