"""One of a figure's two actions in a turn, as it is stored."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Action:
    figure: int
    index: int
    point: int
    state: Literal["pending", "done", "skipped"] = "pending"
    # "aiming" becomes "aimed" at the first shot. A spoiled aim keeps its later point.
    shift: Literal["", "hasty", "aiming", "aimed", "spoiled"] = ""
    shots: int = 0

    @property
    def id(self) -> tuple[int, int]:
        return self.figure, self.index

    @property
    def pending(self) -> bool:
        return self.state == "pending"
