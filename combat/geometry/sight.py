"""What can be seen from a hex: exactly those hexes to which `Layout.blocked` finds a clear line.

Each sixth of the view is swept outward, one line of hexes at a time. A direction in it is a slope from 0 to 1: the
position along the line over the depth. Walls and solid hexes shade ranges of slopes, and what is left is lit.
On uneven ground a `Horizon` then takes out each hex where `Heights.in_the_way` would find a head hidden.
"""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from campaign.cache import Cache, cached
from combat.geometry import hexsets
from combat.geometry.barriers import AXES, HEX, Axis, Piece
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.geometry.hexsets import STRIDES, HexSet
from combat.geometry.horizon import BITS, ONE, SLACK, Horizon
from combat.geometry.plane import Metres
from combat.geometry.walls import Layout

_SOLID_RUN = re.compile(b"1+")
_DIGITS = b"01"
_ACROSS_ANY_MAP = 2 * MAX_SIDE

_VIEWS: Cache[HexSet] = Cache(lambda view: view.bit_length() // 7 + 400)


class Eye(NamedTuple):
    """A point above the centre of a hex."""

    place: Hex
    # Above that hex's floor.
    height_m: float


def seen(layout: Layout, eye: Eye, head_m: float, range_m: Metres | None = None) -> HexSet:
    """The hexes where a head at this height would be in sight, and the eye's own."""
    place, heights = eye.place, layout.survey.heights
    if not layout.holds(place):
        return 0
    reach = _ACROSS_ANY_MAP if range_m is None else layout.hexes_in(range_m)
    if heights and heights.highest > min(layout.floor(place) + eye.height_m, heights.lowest + head_m):
        key = (layout.survey.token, eye, head_m, reach)
        return _VIEWS.get(key, lambda: _view(layout, place, reach, (eye.height_m, head_m)))
    return _VIEWS.get((layout.survey.token, place, reach), lambda: _view(layout, place, reach))


def with_faces(layout: Layout, view: HexSet) -> HexSet:
    """A view, and the solid or raised hexes that border it: the ground to draw, but not the figures to show.

    Along a painted wall each hex hides the centre of the next, though its face is in plain sight.
    """
    survey = layout.survey
    floors = layout.relief.floors if layout.relief else ()
    raised = sum(places for height, places in floors if height > 0)
    return (
        view
        | (survey.beside(view & ~survey.solid) & survey.solid)
        | (survey.beside(view & ~(survey.solid | raised)) & raised)
    )


def _view(layout: Layout, place: Hex, reach: int, eye_and_head_m: tuple[float, float] | None = None) -> HexSet:
    heights = layout.survey.heights
    digits = bytearray(b"0" * layout.survey.whole.bit_length())
    digits[hexsets.bit(place)] = ord("1")
    for axis in AXES:
        for sign in (1, -1):
            horizon = (
                Horizon(layout.floor(place), *eye_and_head_m, heights.lowest) if heights and eye_and_head_m else None
            )
            _Sixth(layout, place, axis, sign, horizon).sweep(reach, digits)
    return int(digits[::-1], 2)


@cached
def _extents(columns: int, rows: int, axis: Axis) -> dict[int, tuple[int, int]]:
    """The first and last position that each line has on the map."""
    border = [Hex(column, row) for column in range(columns) for row in (0, rows - 1)]
    border += [Hex(column, row) for column in (0, columns - 1) for row in range(rows)]
    extents: dict[int, tuple[int, int]] = {}
    for place in border:
        q, r, _ = place.cube
        depth, position = axis.measure(q, r)
        first, last = extents.get(depth, (position, position))
        extents[depth] = min(first, position), max(last, position)
    return extents


class _Sixth:
    """The part of a view that lies out along an axis, or with `sign` -1 the opposite part."""

    def __init__(self, layout: Layout, place: Hex, axis: Axis, sign: int, horizon: Horizon | None) -> None:
        q, r, _ = place.cube
        self.layout, self.axis, self.sign, self.horizon = layout, axis, sign, horizon
        self.bit = hexsets.bit(place)
        self.depth, self.position = axis.measure(q, r)
        # The slopes at which light begins and ends, by turns.
        self.lit = [-SLACK, ONE + SLACK]

    def sweep(self, reach: int, digits: bytearray) -> None:
        """Marks each hex's digit as seen or not."""
        survey, axis, sign, lit = self.layout.survey, self.axis, self.sign, self.lit
        extents = _extents(self.layout.columns, self.layout.rows, axis)
        strips = (survey.walls.pieces[axis], survey.doors.pieces[axis])
        for ring in range(1, reach + 1):
            line = self.depth + sign * ring
            if not lit or line not in extents:
                return
            for strip in strips:
                if lit and (pieces := strip.get(min(line, line - sign))):
                    self._shade_behind(pieces, ring)
            if not lit:
                return
            near, far = sorted(sign * (position - self.position) for position in extents[line])
            first, last = max(near, 0, lit[0] * ring >> BITS), min(far, ring, (lit[-1] * ring >> BITS) + 1)
            if self.horizon:
                self._add_low_walls(self.horizon, min(line, line - sign), ring)
            if first > last:
                continue
            run, apart = self._run(ring, first, last), ONE // ring
            slopes = range(first * apart, (last + 1) * apart, apart)
            digits[run] = [_DIGITS[bisect_right(lit, slope) & 1] for slope in slopes]
            if self.horizon and survey.heights:
                # With a hex to spare at each end, since along an edge the lower of two hexes counts.
                start = max(near, first - 1)
                floors = survey.heights.floor_at[self._run(ring, start, min(far, last + 1))]
                for index in self.horizon.hidden(ring, start, floors):
                    if first <= start + index <= last:
                        digits[run.start + (start + index - first) * run.step] = _DIGITS[0]
            if survey.solid:
                for solid in _SOLID_RUN.finditer(survey.solid_digits[run]):
                    start, end = first + solid.start(), first + solid.end()
                    # Light grazes solid ground along its edge, but does not slip between it and the map's edge.
                    before, after = -SLACK if start == near else SLACK, -SLACK if end > far else SLACK
                    self._shade(start * apart - apart // 2 + before, end * apart - apart // 2 - after)

    def _run(self, ring: int, first: int, last: int) -> slice:
        """The digits of some hexes in a row, counted from the sixth's first side."""
        out, along = self.sign * STRIDES[self.axis.out], self.sign * STRIDES[self.axis.along]
        corner = self.bit + ring * out
        stop = corner + (last + 1) * along
        return slice(corner + first * along, stop if stop >= 0 else None, along)

    def _lit_positions(self, ring: int) -> list[int]:
        """The least and the most that light reaches between a ring and the one before."""
        first, last = self.lit[0] * (ring - 1) >> BITS, (self.lit[-1] * ring >> BITS) + 1
        return sorted((self.position + self.sign * first, self.position + self.sign * last))

    def _add_low_walls(self, horizon: Horizon, strip: int, ring: int) -> None:
        assert self.layout.survey.heights is not None
        for top, _, barriers, _ in self.layout.survey.heights.groups:
            if top is not None and top > horizon.harmless and (pieces := barriers.pieces[self.axis].get(strip)):
                least, most = self._lit_positions(ring)
                for piece in pieces:
                    if piece.high >= least and piece.low <= most:
                        horizon.add_wall(piece, top, self.depth * HEX, self.position * HEX, self.sign)

    def _shade_behind(self, pieces: list[Piece], ring: int) -> None:
        sign, depth, position = self.sign, self.depth * HEX, self.position * HEX
        least, most = self._lit_positions(ring)
        for piece in pieces:
            if piece.high < least or piece.low > most:
                continue
            # A piece that starts level with the eye has no end to its slope: the least depth stands in for 0.
            one = (piece.start_position - position << BITS) // (piece.start_depth - depth or sign)
            other = (piece.end_position - position << BITS) // (piece.end_depth - depth or sign)
            if one < other:
                self._shade(one, other)
            elif other < one:
                self._shade(other, one)

    def _shade(self, start: int, end: int) -> None:
        before, after = bisect_left(self.lit, start), bisect_right(self.lit, end)
        # An odd count of edges before a slope means that it was lit, so light now ends or begins there.
        edges = []
        if before % 2:
            edges.append(start)
        if after % 2:
            edges.append(end)
        self.lit[before:after] = edges
