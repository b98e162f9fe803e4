"""What a fight has besides its figures: its status, the turn's count, and its own view of the map."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field

from campaign.terms import Term
from combat.engine.state.conditions import Condition
from combat.engine.state.drawing import HexName, Line, Paint
from combat.engine.state.duration import Moment
from combat.engine.state.entity import Entity
from combat.engine.state.request import Request
from combat.engine.state.sources import Source
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet
from combat.rules.terms import Frozen


class Status(Term):
    PLANNED = "planned"
    RUNNING = "running"
    ENDED = "ended"


class Fog(Term):
    NONE = "none"
    BRUSH = "brush"
    SIGHT = "sight"

    @property
    def label(self) -> str:
        return {"brush": "revealed by brush", "sight": "by sight"}.get(self.value, self.value)


class TimeOfDay(Term):
    DAY = "day"
    DUSK = "dusk"
    NIGHT = "night"


def _packed(text: str) -> str:
    hexsets.from_text(text)
    return text


class UnnoticedEdit(Frozen):
    """What one edit of the campaign's map drew or erased, and the ground where the players have yet to see it."""

    # Names the map and the grid that it was made on.
    site: Annotated[str, Field(max_length=100)]
    where: Annotated[str, AfterValidator(_packed)]
    lines: tuple[Line, ...]
    terrain: tuple[tuple[HexName, Paint], ...]


@dataclass(slots=True, eq=False)
class EncounterState(Entity):
    KIND = "encounter"
    TRACKED = (
        *("removed", "name", "gm_notes", "range_m", "status", "turn", "count", "floor", "up", "conditions"),
        *("exploring", "count_held", "toss"),
        *("columns", "rows", "hex_m", "terrain", "columns_put_away", "map_number", "width_m", "height_m", "doors"),
        *("movement_follows_map", "fog", "sight_m", "explored", "revealed", "seen_terrain", "seen_doors"),
        *("fog_declined", "final_map", "final_view", "lines", "seen_lines"),
        *("time_of_day", "sources"),
    )
    # An effect may change one key of these, as "terrain.3,4".
    BY_KEY = ("terrain", "lines", "doors", "seen_terrain", "seen_lines", "seen_doors", "sources")
    # An undo takes back its own hexes from these, whatever has been added since.
    HEX_SETS = ("explored", "revealed")

    name: str
    gm_notes: str = ""
    # With no map, the range of each figure's first shot.
    range_m: Decimal = Decimal(20)
    status: Status = Status.PLANNED
    # Fought on copies, out of the players' sight.
    rehearsal: bool = False
    # Counts the log's entries.
    revision: int = 0

    # As in `Turn`.
    turn: int = 0
    count: int | None = None
    floor: int | None = None
    up: tuple[int, int] | None = None
    # No enemy is alert, so there is no count: nobody is dealt actions, and whoever is alert may act at any time.
    exploring: bool = False
    # The GM has started the count, so it runs although no enemy is alert.
    count_held: bool = False
    # 0 or 1, from the start: which side leads at a tie. A fight that an earlier version started has none, and its
    # ties go by arrival, as its log has them.
    toss: int | None = None

    # Play NPCs is left on. It is no part of the fight's history, so no Undo turns it on.
    npcs_play: bool = False
    # How long the table then has to follow each action.
    npc_pause_s: int = 3

    conditions: tuple[Condition, ...] = ()
    # The numbers of the undone entries that can still be redone, the next one last.
    redo: tuple[int, ...] = ()
    # They are no part of the fight's history, and `knowledge.waiting` says which still count.
    requests: tuple[Request, ...] = ()

    # No columns means no map.
    columns: int = 0
    rows: int = 0
    hex_m: Decimal = Decimal(2)
    # The hexes painted in this encounter, by name.
    terrain: dict[str, Paint] = field(default_factory=dict)
    # The lines drawn in it, by `site.key_of`. Each takes the place of any that the map has with the same ends.
    lines: dict[str, Line] = field(default_factory=dict)
    columns_put_away: int = 0
    movement_follows_map: bool = True

    # The campaign's map, or 0. The encounter keeps the grid and the picture's size that its hexes refer to,
    # so that its log stays true when the map gets another scale.
    map_number: int = 0
    width_m: Decimal = Decimal(0)
    height_m: Decimal = Decimal(0)
    # Whether each thin door that has been moved is open, by its id.
    doors: dict[str, bool] = field(default_factory=dict)

    time_of_day: TimeOfDay = TimeOfDay.DAY
    # Its own lights and smoke, by `Source.key`. Each takes the place of any that the map has at the same point.
    sources: dict[str, Source] = field(default_factory=dict)

    fog: Fog = Fog.NONE
    # The GM has turned the fog off on this map, so its walls do not turn it on again.
    fog_declined: bool = False
    sight_m: Decimal | None = None
    # What the players' figures have seen, and what the GM's brush has shown.
    explored: HexSet = 0
    revealed: HexSet = 0
    # `terrain`, `lines` and `doors` as the players last saw them.
    seen_terrain: dict[str, Paint] = field(default_factory=dict)
    seen_lines: dict[str, Line] = field(default_factory=dict)
    seen_doors: dict[str, bool] = field(default_factory=dict)
    # Like the edits themselves, these are no part of the fight's history.
    unnoticed: tuple[UnnoticedEdit, ...] = ()

    # Read only once it has ended: the number of the copy that keeps its map as it was then, or 0, and the hexes
    # that were in sight. None, unlike an empty set, means that they were not recorded.
    final_map: int = 0
    final_view: HexSet | None = None

    # The primary key, for the store.
    id: int = 0
    number: int = 0
    removed: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def running(self) -> bool:
        return self.status == "running"

    @property
    def ended(self) -> bool:
        return self.status == "ended"

    @property
    def has_smoke(self) -> bool:
        return any(source.kind == "smoke" for source in self.sources.values())

    @property
    def is_murky(self) -> bool:
        """Whether darkness or smoke may hide what no wall does."""
        return self.time_of_day == "night" or self.has_smoke

    @property
    def now(self) -> Moment:
        """Before the start, that is the top of the first turn."""
        return Moment(self.turn, self.count) if self.turn else Moment(1)

    @property
    def shown_map(self) -> int:
        """The number of the map that is on the table, or 0."""
        if not self.columns:
            return 0
        return self.final_map if self.ended else self.map_number
