"""How an encounter's map looks after dark, and its smoke. Players are sent only what falls on ground in their view."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaign.terms import Residue
from combat.engine.board import fog, light
from combat.engine.state.fight import Fight
from combat.engine.state.sources import Source
from combat.geometry import hexsets
from combat.web.board import hexmap
from combat.web.maps import map_layers


def _seen_lamps(fight: Fight) -> list[Source]:
    if fight.encounter.time_of_day == "day":
        return []
    lit, layout = fog.view(fight).lit, fight.site.layout
    lamps = (source for source in light.sources(fight) if source.kind == Residue.LIGHT)
    return [lamp for lamp in lamps if hexsets.has(lit, light.hex_of(layout, lamp.at))]


def light_layer(fight: Fight, is_gm: bool) -> SafeString:
    encounter, map = fight.encounter, fight.site.map
    if not encounter.columns:
        return mark_safe("")
    bright, dim, smoke = light.lighting(fight) if is_gm else fog.seen_lighting(fight)
    sources = light.sources(fight) if is_gm else _seen_lamps(fight)
    if encounter.time_of_day == "day" and not (smoke or sources):
        return mark_safe("")
    context = {
        "time_of_day": encounter.time_of_day,
        "size": map_layers.extent(map),
        "bright": hexmap.runs(bright),
        "dim": hexmap.runs(dim),
        "smoke": hexmap.runs(smoke),
        "sources": map_layers.sources_layer(map, sources, is_gm, encounter.now),
    }
    return render_to_string("map/light.html", context)
