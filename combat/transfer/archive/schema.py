"""What an archive holds. It is derived from the models, so a new field travels without being listed here."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import models

from campaign.models import Armour, Campaign, CarriedWeapon, Character, Owned, Weapon, WornArmour, Wound
from combat.models import Combatant, Encounter, Entry, Snapshot

FORMAT = "knockdown-campaign"
VERSION = 1

Document = dict[str, Any]

# Each turns a document of that version into one of the next. A change to the fields of any model below
# needs a new VERSION and a step here; the archives kept under tests/fixtures fail until it has one.
UPGRADES: dict[int, Callable[[Document], None]] = {}

# A row comes after those that it points to.
SECTIONS: dict[str, type[Owned]] = {
    "weapons": Weapon,
    "armour": Armour,
    "characters": Character,
    "carried_weapons": CarriedWeapon,
    "worn_armour": WornArmour,
    "wounds": Wound,
    "encounters": Encounter,
    "combatants": Combatant,
    "log": Entry,
}

# What belongs to one installation: its keys, its accounts and its form tokens.
_STAYS_BEHIND: dict[type[models.Model], tuple[str, ...]] = {
    Campaign: ("stamp", "counters", "deleted_at"),
    Character: ("owner",),
    Entry: ("token",),
    Snapshot: ("rulebook", "digest"),
}


@cache
def fields_of(model: type[models.Model]) -> "dict[str, models.Field[Any, Any]]":
    left_out = ("id", "campaign", *_STAYS_BEHIND.get(model, ()))
    return {field.name: field for field in model._meta.fields if field.name not in left_out}
