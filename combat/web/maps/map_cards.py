"""Summaries of a campaign's maps, and the URLs of their pictures."""

from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from campaign.models import Campaign
from campaign.names import by_name
from campaign.terms import plain
from combat.engine.state.drawing import LineKind
from combat.models import Map, Picture


class Card(NamedTuple):
    number: int
    name: str
    summary: str
    thumbnail: str


def windows(map: Map) -> list[list[float]]:
    return [line["ends"] for line in map.lines if line.get("kind") == LineKind.WINDOW]


def windows_note(map: Map) -> str:
    count = len(windows(map))
    if not count:
        return ""
    return f"This map has {count:,} window{pluralize(count)}. Some programs save an open door as a window."


def summary(map: Map) -> str:
    parts = [f"{map.columns} × {map.rows} hexes of {plain(map.hex_m)} m"]
    if map.width_m:
        parts.insert(0, f"{plain(round(map.width_m, 1))} × {plain(round(map.height_m, 1))} m")
    glazed = len(windows(map))
    walls = len(map.walls) + len(map.lines) - glazed
    for count, noun in ((walls, "wall"), (len(map.doors), "door"), (glazed, "window"), (len(map.lights), "light")):
        if count:
            parts.append(f"{count:,} {noun}{pluralize(count)}")
    return ", ".join(parts)


def _addresses(campaign: Campaign, route: str, maps: list[Map]) -> dict[int | None, str]:
    pictures = Picture.objects.filter(pk__in=[map.picture_id for map in maps if map.picture_id])
    return {
        pk: f"{reverse(route, args=[campaign.slug, number])}?v={digest}"
        for pk, number, digest in pictures.values_list("pk", "number", "digest")
    }


def picture_url(campaign: Campaign, map: Map) -> str:
    """The URL of the whole picture, which only a GM can fetch. Empty for a map without one."""
    return _addresses(campaign, "picture", [map]).get(map.picture_id, "")


def cards(campaign: Campaign) -> list[Card]:
    maps = by_name(Map.living(campaign).defer("terrain"))
    thumbnails = _addresses(campaign, "thumbnail", maps)
    return [Card(map.number, map.name, summary(map), thumbnails.get(map.picture_id, "")) for map in maps]
