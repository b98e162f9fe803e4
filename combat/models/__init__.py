from combat.models.downtime import Downtime
from combat.models.encounter import FRIENDLY_SIDES, Combatant, Encounter, Side
from combat.models.entry import Credit, Effect, Entry, Story, Words
from combat.models.map import Map, Picture, Tile
from combat.models.request import Request
from combat.models.rulebook import TABLE_MODELS, Rulebook, Snapshot
from combat.models.sheet_step import SheetStep

__all__ = [
    "FRIENDLY_SIDES",
    "TABLE_MODELS",
    "Combatant",
    "Credit",
    "Downtime",
    "Effect",
    "Encounter",
    "Entry",
    "Map",
    "Picture",
    "Request",
    "Rulebook",
    "SheetStep",
    "Side",
    "Snapshot",
    "Story",
    "Tile",
    "Words",
]
