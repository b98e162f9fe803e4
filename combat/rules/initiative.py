"""One of a figure's two actions in a turn, and how he moved in his latest, as they are stored."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ConfigDict, StrictBool, StrictInt

from combat.rules.terms import Movement


@dataclass
class Action:
    figure: int
    # 0 or 1. Those carried over from earlier turns, waiting or kept, count up to -1.
    index: int
    point: int
    # One that is waiting may be taken at any moment, until his next comes up.
    state: Literal["pending", "done", "skipped", "waiting"] = "pending"
    # "aiming" becomes "aimed" at the first shot. A spoiled aim keeps its later point.
    # One that waits is "secret" if the players were not told, and "waited" once it is taken.
    shift: Literal["", "hasty", "aiming", "aimed", "spoiled", "secret", "waited"] = ""
    shots: int = 0

    @property
    def id(self) -> tuple[int, int]:
        return self.figure, self.index

    @property
    def pending(self) -> bool:
        return self.state == "pending"

    @property
    def kept(self) -> bool:
        """Left over from a turn that a player ended without seeing the figure. It comes before all others."""
        return self.index < 0 and self.pending and self.shift != "waited"


@dataclass(frozen=True)
class Stride:
    """What a figure did in his latest action, when movement follows the map."""

    # A stored one with any other key is damaged.
    __pydantic_config__ = ConfigDict(extra="forbid")

    # Which action that was. Turn 0 is before his first.
    turn: StrictInt = 0
    index: StrictInt = 0
    movement: Movement = Movement.STATIONARY
    # The GM set the movement, so his steps do not change it.
    by_hand: StrictBool = False
    steps: StrictInt = 0
    postured: StrictBool = False
    attacked: StrictBool = False
    # He moved before he attacked, so he may not walk afterwards.
    moved_first: StrictBool = False
    # He attacked and nobody has acted since, so the action is still his although the marker may have moved on.
    lingers: StrictBool = False
    # He has run into someone whom he could not see.
    stopped: StrictBool = False
    # Steps that the players' log has yet to tell, since only secret fire broke his move there.
    untold: StrictInt = 0

    def stored(self) -> dict[str, Any]:
        values = vars(self) | {"movement": str(self.movement)}
        return {name: value for name, value in values.items() if value and value != Movement.STATIONARY}
