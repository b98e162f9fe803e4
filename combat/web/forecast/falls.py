"""The encounter's map, with where each side tends to fall."""

from collections import Counter
from math import sqrt
from typing import NamedTuple

from combat.engine.forecast import forecast
from combat.engine.forecast.endings import Tally
from combat.engine.state.fight import Fight
from combat.engine.state.sides import Side
from combat.geometry.hexes import Hex
from combat.web.board import hexmap
from combat.web.common.fragments import drawn
from combat.web.maps import map_layers

# The hexes shown round the figures and the falls, and the fewest across.
_MARGIN = 3
_FEWEST_ACROSS = 18
_SMALLEST_RADIUS = 3.5


class _Mark(NamedTuple):
    side: str
    x: str
    y: str
    radius: str
    says: str


class _Marks(NamedTuple):
    view_box: str
    falls: list[_Mark]
    starts: list[_Mark]
    sides: list[Side]


def _span(used: list[int], size: int, fewest: int) -> tuple[int, int]:
    margin = max(_MARGIN, (fewest - max(used) + min(used)) // 2)
    return max(0, min(used) - margin), min(size - 1, max(used) + margin)


def _view_box(fight: Fight, places: list[Hex]) -> str:
    left, right = _span([place.column for place in places], fight.encounter.columns, _FEWEST_ACROSS)
    top, bottom = _span([place.row for place in places], fight.encounter.rows, _FEWEST_ACROSS // 2)
    across, down = 1.5 * hexmap.RADIUS, sqrt(3) * hexmap.RADIUS
    box = left * across, top * down, (right - left) * across + 2 * hexmap.RADIUS, (bottom - top + 1.5) * down
    return " ".join(f"{length:.0f}" for length in box)


def layers(fight: Fight) -> list[str]:
    """The picture and the ground, which are sent once. Empty with no map."""
    if not fight.encounter.columns:
        return []
    map = fight.site.map
    url = f"../picture.webp?v={map.pictured.digest}" if map.pictured else ""
    return [map_layers.picture_layer(map, url), map_layers.ground_layer(map)]


def marks(fight: Fight, tally: Tally) -> str:
    """A disc's area follows the number who fell there. The small ones lie on top."""
    placed = [(figure, figure.hex) for figure in forecast.contenders(fight) if figure.hex]
    most, falls = max([1, *tally.falls.values()]), []
    by_side = Counter(side for side, _, _ in tally.falls.elements())
    for (side, column, row), count in sorted(tally.falls.items(), key=lambda fall: (-fall[1], fall[0])):
        radius = max(_SMALLEST_RADIUS, 0.85 * hexmap.RADIUS * sqrt(count / most))
        says = f"{Side(side).heading}: {max(1, round(100 * count / by_side[side]))}% of their falls"
        falls.append(_Mark(side, *hexmap.centre(Hex(column, row)), f"{radius:.1f}", says))
    starts = [
        _Mark(figure.side, *hexmap.centre(place), str(hexmap.RADIUS - 1), figure.label) for figure, place in placed
    ]
    places = [place for _, place in placed] + [Hex(column, row) for _, column, row in tally.falls]
    sides = [side for side in Side if any(figure.side == side for figure, _ in placed)]
    return drawn("forecast/falls.html", _Marks(_view_box(fight, places), falls, starts, sides))
