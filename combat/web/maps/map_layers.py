"""A campaign's map as SVG layers, in the units of `hexmap`. A page that shows them needs map.css and map_layers.css."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from combat.engine.state.battle_map import BattleMap
from combat.engine.state.drawing import LineKind
from combat.engine.state.duration import Moment
from combat.engine.state.sources import Source
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point
from combat.geometry.walls import Layout
from combat.rules.terms import counted
from combat.web.board import hexmap
from combat.web.common.fragments import drawn, fragment
from combat.web.maps import line_paths
from combat.web.maps.patches import patches

# One whole hex, and the edge that joins it to the next but one.
_PATTERN = "M0 17.32L10 0H30L40 17.32L30 34.641H10ZM40 17.32H60"
# A shorter line has no room for its height.
_LABEL_HEXES = 3
_SIGNED = (LineKind.LOCKED_DOOR, LineKind.SECRET_DOOR)


class _Marker(NamedTuple):
    kind: str
    at: str
    # In SVG units.
    radius: str
    # The next two are for a GM alone. The drawing tools read the first.
    metres: str
    turns: str


def units_per_metre(map: BattleMap) -> float:
    return sqrt(3) * hexmap.RADIUS / float(map.hex_m)


def picture_size(map: BattleMap) -> dict[str, str]:
    scale = units_per_metre(map)
    return {"width": f"{float(map.width_m) * scale:.2f}", "height": f"{float(map.height_m) * scale:.2f}"}


def extent(map: BattleMap) -> dict[str, str]:
    """The size to which shading is cut. With no picture, the hexes are its only edge."""
    return picture_size(map) if map.pictured else {"width": "100000", "height": "100000"}


def picture_layer(map: BattleMap, url: str) -> SafeString:
    """A layer separate from the ground, so that a change to the ground does not make the picture flicker."""
    if not map.pictured:
        return mark_safe("")
    return render_to_string("maps/picture.html", {"url": url, "size": picture_size(map)})


def _ground(map: BattleMap, paths: list[line_paths.Path], known: HexSet | None, square_m: float = 0) -> SafeString:
    scale, whole = units_per_metre(map), hexsets.whole(map.columns, map.rows)

    def spot(point: Point) -> str:
        return f"{point.x * scale:.1f} {point.y * scale:.1f}"

    painted = patches(map.terrain, whole if known is None else whole & known)
    labels = [(patch.label, at) for patch in painted for at in patch.spots]
    for path in paths:
        labels += [(f"{path.style.height} m", spot(at)) for at in path.labelled_at(_LABEL_HEXES * float(map.hex_m))]
    context = {
        "map": map,
        "size": picture_size(map),
        "square_m": f"{square_m:.10g}" if square_m else "",
        "pattern": _PATTERN,
        "edge": hexmap.edge(map.columns, map.rows),
        "patches": painted,
        "scale": f"{scale:.10g}",
        "paths": paths,
        "signs": [(path.style.kind, spot(path.segments[0].at(0.5))) for path in paths if path.style.kind in _SIGNED],
        "labels": labels,
    }
    return drawn("maps/ground.html", context)


def ground_layer(map: BattleMap) -> SafeString:
    """The grid, the painted hexes and the lines, for a GM."""
    return _ground(map, line_paths.for_gm(map.lines), None, float(map.width_m / map.squares) if map.squares else 0)


def players_ground_layer(map: BattleMap, layout: Layout, known: HexSet | None = None) -> SafeString:
    """Of a map that has been through `visibility.players_map`. Under fog, lines reach one hex beyond known ground."""
    margin = None if known is None else hexsets.grown(known, map.columns, map.rows)
    return _ground(map, line_paths.for_players(map.lines, layout, margin), known)


def sources_layer(map: BattleMap, sources: Iterable[Source], is_gm: bool, now: Moment | None = None) -> SafeString:
    """A marker on each lamp, flare and cloud."""
    scale, markers = units_per_metre(map), []
    for source in sources:
        at = f"{source.x * scale:.1f} {source.y * scale:.1f}"
        if not is_gm:
            markers.append(_Marker(source.kind, at, "", "", ""))
            continue
        metres = f"{source.x:.3f} {source.y:.3f} {source.radius_m:g}"
        turns = counted(now.turns_until(source.until), "turn") if now and source.until else ""
        markers.append(_Marker(source.kind, at, f"{source.radius_m * scale:.1f}", metres, turns))
    return fragment("maps/sources.html", tuple(markers)) if markers else mark_safe("")
