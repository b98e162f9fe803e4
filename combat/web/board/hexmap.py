"""The map as SVG."""

from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from campaign.cache import cached
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.shapes import MOST_ACROSS, Shape, filled

# A hex's radius in SVG units; static/js/hexes.js has the same.
RADIUS = 20
_ACROSS, _DOWN = 1.5 * RADIUS, sqrt(3) * RADIUS
_OUTLINE = "m-20 0l10-17.32h20l10 17.32-10 17.32h-20z"
# From a hex's centre, in half radii across and half hexes down. Hexside N runs from corner N to the next.
_CORNERS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))
_HALF_RADIUS, _HALF_HEX = RADIUS / 2, _DOWN / 2


def centre(place: Hex) -> tuple[str, str]:
    return f"{RADIUS + place.column * _ACROSS:g}", f"{(place.row + (1 + place.column % 2) / 2) * _DOWN:.1f}"


def outlines(places: Iterable[Hex]) -> str:
    return "".join("M{} {}".format(*centre(place)) + _OUTLINE for place in places)


class Hull(NamedTuple):
    """A large figure that faces north, around its middle."""

    outline: str
    nose: str
    width: str
    # The border of the hexes that it fills as it really faces, and the shift that centres that. Empty for one hex.
    footprint: str
    shift: str


@cached
def hull(shape: Shape, facing: int) -> Hull:
    # A little is left off, so that neighbours do not run together.
    across, ahead = (max(3, size * _DOWN / 2 - 2) for size in (shape.width, shape.length or shape.width))
    if shape.length:
        bevel = min(across, ahead) / 3
        front = f"l{bevel:.1f}-{bevel:.1f}H{across - bevel:.1f}l{bevel:.1f} {bevel:.1f}"
        outline = f"M-{across:.1f} {ahead:.1f}V-{ahead - bevel:.1f}{front}V{ahead:.1f}z"
    else:
        arc = f"A{across:.1f} {across:.1f} 0 0 0 "
        outline = f"M-{across:.1f} 0{arc}{across:.1f} 0{arc}-{across:.1f} 0z"
    nose = f"M0-{ahead - 2 if shape.length else ahead + 9:.1f}l7 16-7-4-7 4z"
    middle = Hex(MOST_ACROSS, MOST_ACROSS)
    places = filled(shape, middle, facing)
    footprint = border(hexsets.of(places)) if len(places) > 1 else ""
    return Hull(outline, nose, f"{2 * min(across, ahead):.1f}", footprint, "-{} -{}".format(*centre(middle)))


def line(path: Sequence[Hex]) -> str:
    return "M" + " ".join(" ".join(centre(place)) for place in path)


def _corner(place: Hex, corner: int) -> tuple[int, int]:
    across, down = _CORNERS[corner % len(_CORNERS)]
    return 2 + 3 * place.column + across, 2 * place.row + 1 + place.column % 2 + down


def border(places: HexSet) -> str:
    """An SVG path around a set of hexes. It grows with the perimeter, whereas separate outlines grow with the area."""
    following = {}
    for side in hexes.DIRECTIONS:
        for place in hexsets.members(places & ~hexsets.stepped(places, hexes.opposite(side))):
            following[_corner(place, side)] = _corner(place, side + 1)
    loops = []
    while following:
        corner, points = next(iter(following)), []
        while corner in following:
            points.append(f"{corner[0] * _HALF_RADIUS:g} {corner[1] * _HALF_HEX:.0f}")
            corner = following.pop(corner)
        loops.append(f"M{' '.join(points)}z")
    return "".join(loops)


@cached
def edge(columns: int, rows: int) -> str:
    """The map's outer edge, so that the grid pattern ends on whole hexes."""
    top, bottom = [], []
    for column in range(columns):
        x, y = RADIUS + column * _ACROSS, column % 2 * _DOWN / 2
        top += [(x - 10, y), (x + 10, y)]
        bottom += [(x - 10, y + rows * _DOWN), (x + 10, y + rows * _DOWN)]
    (left, _), (right, drop) = top[0], top[-1]
    east = [(right + 10 * (half % 2), drop + half * _DOWN / 2) for half in range(1, 2 * rows)]
    west = [(left - 10 * (half % 2), half * _DOWN / 2) for half in range(1, 2 * rows)]
    return " ".join(f"{x:g},{y:.1f}" for x, y in (*top, *east, *reversed(bottom), *reversed(west)))


@cached
def runs(places: HexSet) -> str:
    """Run-length encodes hexes for map_fog.js. Drawing their border here would take too long and too many bytes."""
    return " ".join(f"{first.column},{first.row},{length}" for first, length in hexsets.runs(places))
