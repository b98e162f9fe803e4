"""What an archive holds. It is derived from the models, so a new field travels without being listed here."""

from functools import cache
from typing import Any, cast

from django.db import models

from campaign.models import (
    Armour,
    Campaign,
    CarriedWeapon,
    Character,
    Owned,
    PlayersAct,
    Portrait,
    Weapon,
    WornArmour,
    Wound,
)
from combat.models import Combatant, Downtime, Encounter, Entry, Handout, Map, Message, Picture, Snapshot
from combat.transfer.limits import MAX_ROW_LENGTH, MEGABYTE

FORMAT = "knockdown-campaign"
VERSION = 3

# What older versions lack: parts, such as "wounds", and fields, such as "wounds.stun". An archive without one gets no
# such rows, or the field's default. The archives kept under tests/fixtures fail until a new one is named here.
ADDED = {
    "campaign.players_act",
    "campaign.players_type_dice",
    "campaign.stock_settled",
    "house_rules.follows_site",
    "site_rules",
    "pictures",
    "maps",
    "downtime",
    "messages",
    "handouts",
    "combatants.turned",
    "combatants.stride",
    "combatants.tactic",
    "combatants.last_seen",
    "characters.tactic",
    "characters.hull",
    *("portraits", "characters.portrait", "characters.gear", "campaign.players_edit", "campaign.players_see_armoury"),
    "characters.structure",
    *("characters.width_m", "characters.cover_height_m"),
    "weapons.blast_m",
    "weapons.thrown",
    "armour.shield",
    "carried_weapons.spare",
    "carried_weapons.unloaded",
    "carried_weapons.was_empty",
    "carried_weapons.full_spare",
    *(f"{rows}.{name}" for rows in ("carried_weapons", "worn_armour") for name in ("dropped_in", "dropped_at")),
    "wounds.first_aid",
    "wounds.rested",
    *(f"combatants.{name}" for name in ("second_weapon", "zones", "held_by", "vehicle", "exposed", "damage")),
    *(f"combatants.{name}" for name in ("group", "reserve", "arrives", "morale_checked")),
    "log.folded",
    "encounters.unnoticed",
    *("encounters.fog_declined", "encounters.final_map", "encounters.final_view", "combatants.fogged"),
    *("maps.copy_of", "maps.withheld"),
    "log.remark",
    *("characters.body", "characters.walk_m", "characters.run_m", "weapons.natural"),
    *("maps.lines", "encounters.lines", "encounters.seen_lines"),
    "combatants.sprung",
    *("characters.starting_condition", "characters.starting_turns", "wounds.cause"),
    *(f"weapons.{name}" for name in ("condition", "leaves", "turns", "light_m", "quiet", "only_on_a_wound")),
    *("armour.night_sight", "characters.night_sight", "combatants.lit", "encounters.time_of_day"),
    *("combatants.flash", "encounters.sources", "maps.lights"),
    "combatants.unaware",
    *("encounters.toss", "encounters.npc_pause_s"),
    *("characters.boldness", "combatants.boldness", "combatants.usual_tactic", "combatants.searched"),
    *("combatants.patrol", "combatants.watch", "encounters.exploring", "encounters.count_held"),
    *(
        f"encounters.{name}"
        for name in ("columns_put_away", "movement_follows_map", "map_number", "width_m", "height_m")
    ),
    *(
        f"encounters.{name}"
        for name in ("doors", "fog", "sight_m", "explored", "revealed", "seen_terrain", "seen_doors")
    ),
}

# Where a row that was stored without a field does not get the default of a new one.
FORMERLY: dict[type[models.Model], dict[str, Any]] = {
    Campaign: {"players_act": PlayersAct.WATCH},
    Encounter: {"movement_follows_map": False},
}

# A row comes after those that it points to.
SECTIONS: dict[str, type[Owned]] = {
    "weapons": Weapon,
    "armour": Armour,
    "portraits": Portrait,
    "characters": Character,
    "carried_weapons": CarriedWeapon,
    "worn_armour": WornArmour,
    "wounds": Wound,
    "pictures": Picture,
    "maps": Map,
    "encounters": Encounter,
    "combatants": Combatant,
    "log": Entry,
    "downtime": Downtime,
    "messages": Message,
    "handouts": Handout,
}
LISTS: dict[str, type[models.Model]] = {"house_rules": Snapshot, **SECTIONS}

# For a binary field that has no `max_length`.
_LONGEST_BINARY = 24 * MEGABYTE

# Fields that belong to one installation, and are not exported: secrets, accounts and idempotency keys.
_STAYS_BEHIND: dict[type[models.Model], tuple[str, ...]] = {
    Campaign: ("screen_token", "stamp", "chat_stamp", "counters", "deleted_at"),
    Character: ("owner",),
    Encounter: ("requests", "npcs_play"),
    Entry: ("token",),
    Snapshot: ("rulebook", "digest"),
}


@cache
def fields_of(model: type[models.Model]) -> "dict[str, models.Field[Any, Any]]":
    left_out = ("id", "campaign", *_STAYS_BEHIND.get(model, ()))
    return {field.name: field for field in model._meta.fields if field.name not in left_out}


@cache
def relations_of(model: type[models.Model]) -> dict[str, type[Owned]]:
    fields = fields_of(model).items()
    return {name: cast(type[Owned], field.related_model) for name, field in fields if field.is_relation}


def binary_fields_of(model: type[models.Model]) -> "list[models.Field[Any, Any]]":
    return [field for field in fields_of(model).values() if isinstance(field, models.BinaryField)]


@cache
def longest_row(model: type[models.Model]) -> int:
    """In characters. Base64 takes four for every three bytes."""
    return MAX_ROW_LENGTH + sum(field.max_length or _LONGEST_BINARY for field in binary_fields_of(model)) * 4 // 3
