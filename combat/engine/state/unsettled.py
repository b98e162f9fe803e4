"""What has happened since upkeep last ran, so that it looks only at what may need it."""

from dataclasses import dataclass, field

from combat.engine.state.entity import Entity
from combat.engine.state.figure import Figure

# Nothing that is kept follows from these fields, and they change with nearly every action.
INERT = frozenset(
    (
        *("habit", "stride", "movement", "down", "last_seen", "turned", "sprung", "patrol", "watch", "searched"),
        *("turn", "count", "floor", "up", "revision", "redo", "requests", "npcs_play", "npc_pause_s"),
        *("rounds", "spare", "jammed", "dam"),
    )
)
# Nor does what follows from where figures stand, who can fight and who sees whom depend on these, except for posture
# on uneven ground, a weapon after dark and a large figure's facing. Any other change is a new arrangement.
ROUTINE = INERT | {"actions", "posture", "facing", "weapon"}
# A change of one of these may change what one figure sees, or how it is seen.
_OF_A_FIGURE = ("hex", "posture", "hidden", "side", "left", "removed", "conditions", "flash", "weapon", "unaware")
# After a change of one of these, remembered hexes mean nothing.
_OF_THE_GRID = ("columns", "rows", "hex_m", "map_number")
_OF_THE_SCENE = ("status", "sight_m", "doors", "terrain", "lines", "time_of_day", "sources", *_OF_THE_GRID)


@dataclass(slots=True)
class Unsettled:
    # Any field that is not routine has changed.
    rearranged: bool = False
    # Those who have moved, hidden, come, gone or fallen.
    figures: set[Figure] = field(default_factory=set)
    # Anyone may now see something new.
    scene: bool = False
    grid: bool = False

    def note(self, entity: Entity, name: str) -> None:
        if isinstance(entity, Figure):
            if name in _OF_A_FIGURE:
                self.figures.add(entity)
            self.scene |= entity.lit or name == "lit" or entity.inanimate
        elif name in _OF_THE_SCENE:
            self.scene = True
            self.grid |= name in _OF_THE_GRID
