"""The values that decide whether rows of two campaigns are identical. Names are compared elsewhere."""

from typing import Any

from campaign.models import Armour, Owned, Weapon
from campaign.terms import CharacterKind
from combat.engine.state.belongings import Carried
from combat.engine.state.sheet import Sheet
from combat.models import Map, Picture
from combat.store import rows

_INCIDENTAL = ("id", "campaign", "number", "deleted_at", "name", "owner", "picture", "revision", "last_door")


def _values(row: Owned) -> dict[str, Any]:
    return {field.name: getattr(row, field.name) for field in row._meta.fields if field.name not in _INCIDENTAL}


def of_item(item: Weapon | Armour) -> dict[str, Any]:
    if isinstance(item, Weapon):
        return _values(item) | {"skill": item.skill_name}
    return _values(item) | {"covers": set(item.covers)}


def of_map(map: Map) -> dict[str, Any]:
    return _values(map) | {"picture": Picture.objects.filter(pk=map.picture_id or 0).values_list("digest").first()}


def of_carried(weapon: Carried) -> tuple[int, int, int]:
    """A sortable key. Rounds, jams and damage change in play, so they are left out."""
    return weapon.item.id, weapon.mq or 0, -1 if weapon.stocked is None else weapon.stocked


def of_sheet(sheet: Sheet) -> dict[str, Any]:
    """Both sheets' equipment must come from one armoury. Wounds count for a template, but not for an NPC."""
    wounds = [] if sheet.kind == CharacterKind.NPC else sheet.wounds
    return _values(rows.new_row(sheet, {})) | {
        "weapons": sorted(map(of_carried, sheet.weapons)),
        "armour": sorted(worn.item.id for worn in sheet.worn),
        "wounds": sorted((wound.location, wound.level, wound.shock, wound.stun) for wound in wounds),
    }
