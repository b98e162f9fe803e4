"""Upgrades the encounters that ended before Knockdown kept a copy of the map with each.

A migration calls this with its own model classes, so it must use no method of theirs and no newer field.
"""

from typing import Any


def _withheld(map: Any, picture_is_first: bool) -> str:
    """Edits have no dates, so players keep only what cannot have changed since the map was added."""
    if not map.revision:
        return ""
    return "drawing" if picture_is_first else "all"


def keep_maps(campaign: Any, encounter_model: Any, map_model: Any) -> None:
    """The caller saves the campaign, whose counter of maps this raises."""
    maps = map_model.objects.filter(campaign=campaign, copy_of=0).order_by("number")
    ended = encounter_model.objects.filter(campaign=campaign, status="ended", columns__gt=0, final_map=0)
    # Until a picture is replaced, the nth map that has one has the nth picture.
    pictured = maps.exclude(picture=None).values_list("number", "picture__number")
    unreplaced = {number for nth, (number, picture) in enumerate(pictured, 1) if picture == nth}
    for map in list(maps.filter(number__in=ended.values("map_number"))):
        map.withheld = _withheld(map, map.number in unreplaced)
        campaign.counters["map"] += 1
        map.pk, map.deleted_at, map.copy_of, map.number = None, None, map.number, campaign.counters["map"]
        map.save(force_insert=True)
        ended.filter(map_number=map.copy_of).update(final_map=map.number)
