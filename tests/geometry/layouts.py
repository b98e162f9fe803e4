"""Seeded maps for the geometry's tests."""

import random
from itertools import pairwise
from math import cos, sin, tau

from combat.geometry.hexes import Hex
from combat.geometry.plane import Segment, centre
from combat.geometry.walls import Layout


def every_hex(layout):
    return [Hex(column, row) for column in range(layout.columns) for row in range(layout.rows)]


def chain(*points):
    return tuple(Segment(*start, *end) for start, end in pairwise(points))


def awkward_point(rng, columns, rows, hex_m):
    """Mostly where ties arise: on a centre, half way between two, or on a square grid."""
    one, other = (centre(Hex(rng.randrange(columns), rng.randrange(rows)), hex_m) for _ in range(2))
    return rng.choice(
        [
            one,
            ((one.x + other.x) / 2, (one.y + other.y) / 2),
            (rng.randint(0, 2 * columns) * hex_m / 2, rng.randint(0, 2 * rows) * hex_m / 2),
            (rng.uniform(-1, columns) * hex_m, rng.uniform(-1, rows + 1) * hex_m),
        ]
    )


def cluttered(seed):
    rng = random.Random(seed)
    columns, rows, hex_m = rng.randint(1, 12), rng.randint(1, 9), rng.choice([0.5, 1, 1.5, 2])

    def segments(count):
        return tuple(
            segment
            for _ in range(count)
            for segment in chain(*(awkward_point(rng, columns, rows, hex_m) for _ in range(rng.randint(2, 3))))
        )

    share = rng.choice([0, 0.1, 0.3])
    solid = frozenset(place for place in every_hex(Layout(columns, rows, hex_m)) if rng.random() < share)
    return Layout(columns, rows, hex_m, solid, segments(rng.randint(0, 3)), segments(rng.randint(0, 1)))


def ray(point, angle, length):
    return point[0] + length * cos(angle), point[1] + length * sin(angle)


def awkward_angle(rng):
    """Half are along the grid or across it."""
    return rng.choice([rng.randrange(12) * tau / 12, rng.uniform(0, tau)])
