"""An encounter's picture, ground and fog. They are separate parts, so that a move sends only what it changed."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from combat.display import hexmap, map_layers, map_tiles
from combat.display.fragments import fragment
from combat.display.memo import once_for
from combat.engine import fog
from combat.engine.fight import Fight
from combat.models import Map
from combat.models.map import Tile
from combat.rules import hexsets
from combat.rules.cache import MEGABYTE, Cache, cached
from combat.rules.clipping import clipped
from combat.rules.hexes import DIRECTIONS, Hex, opposite
from combat.rules.hexsets import HexSet
from combat.rules.walls import Segment
from combat.visibility import Audience

PARTS = ("map-picture", "map-ground", "map-fog")
# Clockwise from the start of the north side, in half radii across and half hexes down.
_CORNERS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))

_GROUNDS: Cache[SafeString] = Cache(16 * MEGABYTE, lambda html: 10 * len(html))


class _Shown(NamedTuple):
    url: str
    x: str
    y: str
    width: str
    height: str


class _Link(NamedTuple):
    slug: str
    map: int
    encounter: int


@cached(8 * MEGABYTE)
def border(places: HexSet) -> str:
    """A path around a set of hexes, in the units of `_CORNERS`. It grows with the border and not with the area."""
    onward: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for side in DIRECTIONS:
        for column, row in hexsets.members(places & ~hexsets.stepped(places, opposite(side))):
            across, down = _CORNERS[side]
            onward[2 + 3 * column + across, 2 * row + 1 + column % 2 + down].append(side)
    steps = []
    for x, y in list(onward):
        if onward[x, y]:
            steps.append(f"M{x} {y}l")
        while onward[x, y]:
            side = onward[x, y].pop()
            across, down = (end - start for start, end in zip(_CORNERS[side], _CORNERS[(side + 1) % 6], strict=True))
            steps.append(f"{across} {down} ")
            x, y = x + across, y + down
    return "".join(steps).replace(" -", "-")


def _whole_picture(map: Map) -> SafeString:
    return map_layers.picture_layer(map, f"picture.webp?v={map.pictured.digest}") if map.pictured else mark_safe("")


def _known_picture(map: Map, known: HexSet) -> SafeString:
    if not map.pictured:
        return mark_safe("")
    cutting, tiles = map_tiles.Cutting.of(map), []
    across, down = hexmap.RADIUS / cutting.across, hexmap.RADIUS / cutting.down
    for square in map_tiles.squares(cutting).values():
        if shown := square.hexes & known:
            left, top = square.column * Tile.SIDE, square.row * Tile.SIDE
            width, height = min(Tile.SIDE, cutting.width - left), min(Tile.SIDE, cutting.height - top)
            box = (f"{length:.2f}" for length in (left * across, top * down, width * across, height * down))
            tiles.append(_Shown(f"tiles/{square.column}-{square.row}.jpg?v={map_tiles.version(cutting, shown)}", *box))
    return render_to_string("map/tiles.html", {"tiles": tiles})


def _ground(fight: Fight, is_gm: bool) -> SafeString:
    map, layout = fight.site.map, fight.site.layout
    doors = tuple((door["id"], door["open"], *door["ends"]) for door in map.doors)
    key: Hashable = (layout, tuple(map.terrain.items()), doors, is_gm)
    return _GROUNDS.get(key, lambda: map_layers.ground_layer(map, numbered=is_gm))


def _known_ground(fight: Fight, known: HexSet) -> SafeString:
    """Sorted, since the order in which things were drawn says something of what is left out."""
    map, layout = fog.as_last_seen(fight), fight.site.layout
    margin = hexsets.grown(known, map.columns, map.rows)
    map.terrain = {name: kind for name, kind in map.terrain.items() if hexsets.has(known, Hex.named(name))}
    map.walls = sorted(list(part.segment) for part in clipped(layout, layout.walls, margin))
    doors = clipped(layout, tuple(Segment(*door["ends"]) for door in map.doors), margin)
    doors.sort(key=lambda part: part.segment)
    map.doors = [{**map.doors[part.number], "ends": list(part.segment)} for part in doors]
    return map_layers.ground_layer(map, numbered=False)


def _fog(fight: Fight, view: fog.View, is_gm: bool) -> SafeString:
    map = fight.site.map
    context = {
        "is_gm": is_gm,
        "pictured": bool(map.picture_id),
        # A rectangle, since a picture fills the notches of the grid.
        "all": f"M0 0H{3 * map.columns + 1}V{2 * map.rows + 1}H0Z",
        "lit": border(view.lit),
        "known": border(view.known),
        "margin": border(hexsets.grown(view.known, map.columns, map.rows)),
    }
    if is_gm:
        believed = zip(map.doors, fog.as_last_seen(fight).doors, strict=True)
        context["unseen"] = " ".join(str(number) for number in sorted(fog.out_of_sight(fight)))
        context["misremembered"] = " ".join(str(real["id"]) for real, seen in believed if real != seen)
    return render_to_string("map/fog.html", context)


def _parts(fight: Fight, is_gm: bool) -> tuple[SafeString, ...]:
    map, nothing = fight.site.map, mark_safe("")
    if not fight.encounter.columns:
        return nothing, nothing, nothing
    if not fog.is_on(fight):
        return _whole_picture(map), _ground(fight, is_gm), nothing
    view = fog.view(fight)
    if is_gm:
        return _whole_picture(map), _ground(fight, is_gm), _fog(fight, view, is_gm)
    return _known_picture(map, view.known), _known_ground(fight, view.known), _fog(fight, view, is_gm)


def _link(fight: Fight) -> SafeString:
    if fight.map is None or fight.map.removed:
        return mark_safe("")
    return fragment("map/link.html", _Link(fight.campaign.slug, fight.map.number, fight.encounter.number))


def map_parts(fight: Fight, audience: Audience) -> dict[str, SafeString]:
    """The players share one view, so it is drawn once for them all."""
    parts = once_for(fight, ("map", audience.is_gm), lambda: _parts(fight, audience.is_gm))
    drawn = dict(zip(PARTS, parts, strict=True))
    if audience.is_gm:
        drawn["map-link"] = _link(fight)
    return drawn
