"""Upgrades the encounters that ended before Knockdown kept a copy of the map with each.

A migration calls this with its own model classes, so it must use no method of theirs and no newer field.
"""

from collections import defaultdict
from typing import Any


def _withheld(map: Any, picture_is_first: bool) -> str:
    """Edits have no dates, so players keep only what cannot have changed since the map was added."""
    if not map.revision:
        return ""
    return "drawing" if picture_is_first else "all"


def _final_map_number(encounter: Any, entry_model: Any) -> int:
    """The map that the encounter ended on, or that it will end on if an undone ending is redone. 0 is none."""
    state = {"status": encounter.status, "columns": encounter.columns, "map_number": encounter.map_number}
    undone = entry_model.objects.filter(encounter=encounter, number__in=encounter.redo).order_by("number")
    for effects in undone.values_list("effects", flat=True) if encounter.status != "ended" else ():
        state |= {field: after for key, field, _, after in effects if key == f"encounter:{encounter.number}"}
    # An ending of version 3 makes its own copy.
    if "final_map" in state:
        return 0
    return int(state["map_number"]) if state["status"] == "ended" and state["columns"] else 0


def keep_maps(campaign: Any, encounter_model: Any, map_model: Any, entry_model: Any) -> None:
    """The caller saves the campaign, whose counter of maps this raises."""
    maps = map_model.objects.filter(campaign=campaign, copy_of=0).order_by("number")
    ended_on = defaultdict(list)
    for encounter in encounter_model.objects.filter(campaign=campaign, final_map=0):
        ended_on[_final_map_number(encounter, entry_model)].append(encounter.pk)
    # Until a picture is replaced, the nth map that has one has the nth picture.
    pictured = maps.exclude(picture=None).values_list("number", "picture__number")
    unreplaced = {number for nth, (number, picture) in enumerate(pictured, 1) if picture == nth}
    for map in list(maps.filter(number__in=list(ended_on))):
        map.withheld = _withheld(map, map.number in unreplaced)
        campaign.counters["map"] += 1
        map.pk, map.deleted_at, map.copy_of, map.number = None, None, map.number, campaign.counters["map"]
        map.save(force_insert=True)
        encounter_model.objects.filter(pk__in=ended_on[map.copy_of]).update(final_map=map.number)
