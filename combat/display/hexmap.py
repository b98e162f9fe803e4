"""The map as SVG."""

from collections.abc import Iterable
from math import sqrt

from combat.rules.cache import MEGABYTE, cached
from combat.rules.hexes import Hex

# A hex's radius in SVG units; static/js/hexes.js has the same.
RADIUS = 20
_ACROSS, _DOWN = 1.5 * RADIUS, sqrt(3) * RADIUS
_OUTLINE = "m-20 0l10-17.32h20l10 17.32-10 17.32h-20z"


def centre(place: Hex) -> tuple[str, str]:
    return f"{RADIUS + place.column * _ACROSS:g}", f"{(place.row + (1 + place.column % 2) / 2) * _DOWN:.1f}"


def outlines(places: Iterable[Hex]) -> str:
    return "".join("M{} {}".format(*centre(place)) + _OUTLINE for place in places)


@cached(MEGABYTE)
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
