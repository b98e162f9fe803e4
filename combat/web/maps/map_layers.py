"""A campaign's map as SVG layers, in the units of `hexmap`. A page that shows them needs map.css and map_layers.css."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from combat.engine.state.battle_map import BattleMap
from combat.engine.state.drawing import Line
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.plane import Segment
from combat.rules.values import changed
from combat.web.board import hexmap

# One whole hex, and the edge that joins it to the next but one.
_PATTERN = "M0 17.32L10 0H30L40 17.32L30 34.641H10ZM40 17.32H60"


def units_per_metre(map: BattleMap) -> float:
    return sqrt(3) * hexmap.RADIUS / float(map.hex_m)


def _path(lines: Iterable[Segment], scale: float) -> str:
    """A line that starts where the last one ended continues it, which halves the size of a typical map."""
    steps, pen = [], ""
    for line in lines:
        x1, y1, x2, y2 = [f"{value * scale:.1f}".removesuffix(".0") for value in line]
        if pen != f"{x1} {y1}":
            steps.append(f"M{x1} {y1}")
        pen = f"{x2} {y2}"
        steps.append(f"L{pen}")
    return "".join(steps)


def picture_size(map: BattleMap) -> dict[str, str]:
    scale = units_per_metre(map)
    return {"width": f"{float(map.width_m) * scale:.2f}", "height": f"{float(map.height_m) * scale:.2f}"}


def picture_layer(map: BattleMap, url: str) -> SafeString:
    """A layer separate from the ground, so that a change to the ground does not make the picture flicker."""
    if not map.pictured:
        return mark_safe("")
    return render_to_string("maps/picture.html", {"url": url, "size": picture_size(map)})


def _in_no_order(lines: Iterable[Line]) -> list[Line]:
    """The order and direction in which lines were drawn would hint at those that the players do not know of."""
    turned = (
        changed(line, ends=Segment(*min(line.ends.start, line.ends.end), *max(line.ends.start, line.ends.end)))
        for line in lines
    )
    return sorted(turned, key=lambda line: line.order)


def ground_layer(map: BattleMap, is_gm: bool = True) -> SafeString:
    """The grid, painted hexes, walls and doors. To show fewer, or doors as they now stand, pass an altered copy.

    Players get doors without their ids, since a gap in the numbers would be a door that they have not found.
    """
    scale = units_per_metre(map)
    painted: defaultdict[str, list[Hex]] = defaultdict(list)
    for name, kind in sorted(map.terrain.items()):
        place = Hex.named(name)
        if place.column < map.columns and place.row < map.rows and isinstance(kind, Terrain):
            painted[kind].append(place)
    painted_doors = [*painted.get(Terrain.DOOR, ()), *painted.get(Terrain.OPEN_DOOR, ())]
    lines = map.lines if is_gm else _in_no_order(map.lines)
    context = {
        "map": map,
        "numbered": is_gm,
        "size": picture_size(map),
        "pattern": _PATTERN,
        "edge": hexmap.edge(map.columns, map.rows),
        "terrain": {kind: hexmap.outlines(places) for kind, places in painted.items()},
        "painted_doors": " ".join(place.name for place in painted_doors),
        "walls": _path([line.ends for line in lines if not line.is_door], scale),
        "doors": [
            {"id": door.id, "open": door.open, "path": _path([door.ends], scale)} for door in lines if door.is_door
        ],
    }
    return render_to_string("maps/ground.html", context)
