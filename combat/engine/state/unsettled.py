"""What has happened since upkeep last ran, so that it looks only at what may need it."""

from dataclasses import dataclass, field

from combat.engine.state.entity import Entity
from combat.engine.state.figure import Figure

# Nothing that follows from where figures stand, who can fight and who sees whom depends on these fields.
# They change with nearly every action. A change of any other field counts as a new arrangement.
# So does one of posture, on ground that is not flat, one of weapon after dark, and one of a large figure's facing.
ROUTINE = frozenset(
    (
        *("actions", "habit", "stride", "movement", "posture", "down", "facing", "last_seen", "weapon", "turned"),
        *("sprung", "turn", "count", "floor", "up", "revision", "redo", "requests"),
        *("patrol", "watch", "searched", "npcs_play", "npc_pause_s"),
    )
)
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
