from combat.models.chat import Handout, Message, Ping, PrivateMessage
from combat.models.downtime import Downtime
from combat.models.encounter import Combatant, Encounter
from combat.models.entry import Entry
from combat.models.map import Map, Picture, Tile
from combat.models.rulebook import TABLE_MODELS, Rulebook, Snapshot
from combat.models.sheet_step import SheetStep

__all__ = [
    "TABLE_MODELS",
    "Combatant",
    "Downtime",
    "Encounter",
    "Entry",
    "Handout",
    "Map",
    "Message",
    "Picture",
    "Ping",
    "PrivateMessage",
    "Rulebook",
    "SheetStep",
    "Snapshot",
    "Tile",
]
