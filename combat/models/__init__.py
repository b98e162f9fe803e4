from combat.models.encounter import Combatant, Encounter, Side
from combat.models.entry import Effect, Entry, Story, Words
from combat.models.map import Map, Picture, Tile
from combat.models.rulebook import TABLE_MODELS, Rulebook, Snapshot
from combat.models.sheet_step import SheetStep

__all__ = [
    "TABLE_MODELS",
    "Combatant",
    "Effect",
    "Encounter",
    "Entry",
    "Map",
    "Picture",
    "Rulebook",
    "SheetStep",
    "Side",
    "Snapshot",
    "Story",
    "Tile",
    "Words",
]
