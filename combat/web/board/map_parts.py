"""The layers of an encounter's map. They are separate parts, so that a move sends only what it changed."""

from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.cache import Cache, cached
from combat.engine.board import fog
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.fight import Fight
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet
from combat.knowledge import map_tiles
from combat.knowledge.map_tiles import Cutting
from combat.knowledge.visibility import Audience, players_map
from combat.models.map import Tile
from combat.web.board import hexmap, map_marks
from combat.web.board.map_light import light_layer
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for
from combat.web.maps import map_layers

PARTS = ("map-picture", "map-ground", "map-fog", "map-light", "map-marks")

_GROUNDS: Cache[SafeString] = Cache(lambda html: 10 * len(html))


class _Link(NamedTuple):
    slug: str
    map: int
    encounter: int


def _whole_picture(map: BattleMap) -> SafeString:
    return map_layers.picture_layer(map, f"picture.webp?v={map.pictured.digest}") if map.pictured else mark_safe("")


@cached
def _tile(cutting: Cutting, column: int, row: int, shown: HexSet) -> SafeString:
    across, down = hexmap.RADIUS / cutting.across, hexmap.RADIUS / cutting.down
    left, top = column * Tile.SIDE, row * Tile.SIDE
    width, height = min(Tile.SIDE, cutting.width - left), min(Tile.SIDE, cutting.height - top)
    box = (f"{length:.2f}" for length in (left * across, top * down, width * across, height * down))
    url = f"tiles/{column}-{row}.jpg?v={map_tiles.version(cutting, shown)}"
    return format_html('<image href="{}" x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none"/>', url, *box)


def _known_picture(map: BattleMap, known: HexSet) -> SafeString:
    if not map.pictured:
        return mark_safe("")
    cutting = Cutting.of(map)
    squares = (square for square in map_tiles.squares(cutting).values() if square.hexes & known)
    tiles = joined(_tile(cutting, square.column, square.row, square.hexes & known) for square in squares)
    return format_html('<svg class="layer" aria-hidden="true" shape-rendering="crispEdges">{}</svg>', tiles)


def _ground(fight: Fight, map: BattleMap, is_gm: bool) -> SafeString:
    def draw() -> SafeString:
        return map_layers.ground_layer(map) if is_gm else map_layers.players_ground_layer(map, fight.site.layout)

    grid = map.columns, map.rows, map.hex_m, map.width_m, map.height_m
    key = (grid, bool(map.pictured), map.squares, tuple(map.terrain.items()), tuple(map.lines), is_gm)
    return _GROUNDS.get(key, draw)


def _known_ground(fight: Fight, known: HexSet) -> SafeString:
    def draw() -> SafeString:
        map = players_map(fight.encounter, fog.as_last_seen(fight))
        return map_layers.players_ground_layer(map, fight.site.layout, known)

    return once_for(fight, "known ground", draw)


def _fog(fight: Fight, map: BattleMap, view: fog.View, is_gm: bool) -> SafeString:
    context = {
        "is_gm": is_gm,
        "pictured": bool(map.pictured),
        "size": map_layers.extent(map),
        "lit": hexmap.runs(view.lit),
        "known": hexmap.runs(view.known),
        "margin": hexmap.runs(hexsets.grown(view.known, map.columns, map.rows)),
    }
    if is_gm:
        context["unseen"] = " ".join(str(number) for number in sorted(fog.out_of_sight(fight)))
    return render_to_string("map/fog.html", context)


def _parts(fight: Fight, is_gm: bool) -> tuple[SafeString, ...]:
    map, nothing = fight.site.map if is_gm else players_map(fight.encounter, fight.site.map), mark_safe("")
    if not fight.encounter.columns:
        return nothing, nothing, nothing
    if not fog.is_on(fight):
        return _whole_picture(map), _ground(fight, map, is_gm), nothing
    view = fog.view(fight)
    if is_gm:
        return _whole_picture(map), _ground(fight, map, is_gm), _fog(fight, map, view, is_gm)
    return _known_picture(map, view.known), _known_ground(fight, view.known), _fog(fight, map, view, is_gm)


def _link(fight: Fight) -> SafeString:
    if fight.map is None or fight.map.removed or fight.encounter.ended:
        return mark_safe("")
    return fragment("map/link.html", _Link(fight.campaign.slug, fight.map.number, fight.encounter.number))


def map_parts(fight: Fight, audience: Audience) -> dict[str, SafeString]:
    """The players share one view, so every part but the marks is rendered once for all of them."""
    parts = once_for(
        fight, ("map", audience.is_gm), lambda: (*_parts(fight, audience.is_gm), light_layer(fight, audience.is_gm))
    )
    drawn = dict(zip(PARTS, (*parts, map_marks.marks(fight, audience)), strict=True))
    if audience.is_gm:
        drawn["map-link"] = _link(fight)
    return drawn
