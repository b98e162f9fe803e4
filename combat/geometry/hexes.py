"""House geometry: flat-topped hexes in columns, with every odd column half a hex lower.

Directions run clockwise from 0, straight up. All of it is integer arithmetic, so ties are exact.
"""

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from campaign.terms import Term

MAX_SIDE = 250
# Kept by each of the functions that a forecast calls most.
_SMALL_ANSWERS = 4096

Cube = tuple[int, int, int]
STEPS: tuple[Cube, ...] = ((0, -1, 1), (1, -1, 0), (1, 0, -1), (0, 1, -1), (-1, 1, 0), (-1, 0, 1))
DIRECTIONS = range(len(STEPS))


class Heading(Term):
    FORWARD = "forward"
    OBLIQUE = "oblique"
    BACKWARD = "backward"


class Face(Term):
    FRONT = "front"
    SIDE = "side"
    REAR = "rear"


class Terrain(Term):
    WALL = "wall"
    DOOR = "door"
    OPEN_DOOR = "open_door"


class Hex(NamedTuple):
    column: int
    row: int

    @property
    def cube(self) -> Cube:
        r = self.row - self.column // 2
        return self.column, r, -self.column - r

    @classmethod
    def at(cls, q: int, r: int) -> "Hex":
        return cls(q, r + q // 2)

    @classmethod
    def named(cls, name: str) -> "Hex":
        return cls(*map(int, name.split(",")))

    @property
    def name(self) -> str:
        return f"{self.column},{self.row}"

    def step(self, direction: int) -> "Hex":
        dq, dr, _ = STEPS[direction]
        column = self.column + dq
        return Hex(column, self.row - self.column // 2 + dr + column // 2)


@lru_cache(_SMALL_ANSWERS)
def neighbours(place: Hex) -> tuple[Hex, ...]:
    """By direction."""
    return tuple(map(place.step, DIRECTIONS))


def opposite(direction: int) -> int:
    return (direction + 3) % 6


def _offset(start: Hex, end: Hex) -> Cube:
    (q0, r0, s0), (q1, r1, s1) = start.cube, end.cube
    return q1 - q0, r1 - r0, s1 - s0


def distance(start: Hex, end: Hex) -> int:
    (column, row), (end_column, end_row) = start, end
    across, down = end_column - column, end_row - end_column // 2 - row + column // 2
    if across < 0:
        across, down = -across, -down
    if down >= 0:
        return across + down
    return across if across > -down else -down


@lru_cache(_SMALL_ANSWERS)
def directions(start: Hex, end: Hex) -> tuple[int, ...]:
    """The hexside by which the line to `end` leaves `start`; both sides when it leaves by a corner."""
    q, r, s = _offset(start, end)
    scores = [q * dq + r * dr + s * ds for dq, dr, ds in STEPS]
    best = max(scores)
    return tuple(direction for direction in DIRECTIONS if scores[direction] == best)


@lru_cache(_SMALL_ANSWERS)
def direction(start: Hex, end: Hex) -> int:
    """As `directions`, taking the clockwise side of a corner."""
    found = directions(start, end)
    return 0 if found == (0, 5) else found[-1]


def between(start: Hex, end: Hex) -> Iterator[tuple[Hex, ...]]:
    """Each step between two hexes, ends excluded: one hex, or on an edge the left one and the right one."""
    length, (q, r, _), (dq, dr, _) = distance(start, end), start.cube, _offset(start, end)
    # The line is `length` steps out, and `aside` steps in the direction two further clockwise.
    for out in DIRECTIONS:
        (out_q, out_r, _), (side_q, side_r, _) = STEPS[out], STEPS[(out + 2) % 6]
        if dq * side_r - dr * side_q == length:
            break
    aside = dr * out_q - dq * out_r
    for step in range(1, length):
        nearest, off_edge = divmod(2 * aside * step + length, 2 * length)
        here_q, here_r = q + step * out_q + nearest * side_q, r + step * out_r + nearest * side_r
        if off_edge:
            yield (Hex.at(here_q, here_r),)
        else:
            yield Hex.at(here_q - side_q, here_r - side_r), Hex.at(here_q, here_r)


def line(start: Hex, end: Hex) -> list[frozenset[Hex]]:
    """As `between`, and the same from either end."""
    return [frozenset(step) for step in between(start, end)]


def blocked(start: Hex, end: Hex, walls: Container[Hex]) -> bool:
    return any(step[0] in walls and step[-1] in walls for step in between(start, end))


@lru_cache(_SMALL_ANSWERS)
def face_toward(place: Hex, facing: int, other: Hex) -> Face:
    """The face that a figure shows to another. Exactly over a corner, it shows the better one."""
    turns = {(side - facing) % 6 for side in directions(place, other)}
    return Face.FRONT if 0 in turns else Face.REAR if turns == {3} else Face.SIDE


def heading_toward(place: Hex, facing: int, other: Hex) -> Heading:
    headings = {Face.FRONT: Heading.FORWARD, Face.SIDE: Heading.OBLIQUE, Face.REAR: Heading.BACKWARD}
    return headings[face_toward(place, facing, other)]


def away(place: Hex, other: Hex) -> Hex:
    """The next hex straight away from another."""
    return place.step(direction(other, place))
