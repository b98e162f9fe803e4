"""What a number of simulated fights came to. Only whole counts, so that tallies add up alike in any order."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

# In place of the winning side.
DRAW = "draw"
# Standard deviations that hold 95 % of a normal distribution.
_Z = 1.959964


class Ending(NamedTuple):
    winner: str
    turns: int


class Interval(NamedTuple):
    low: float
    high: float


def interval(count: int, runs: int) -> Interval:
    """Wilson's 95 % interval, which stays honest for few runs and for shares near 0 or 1."""
    spread = _Z * sqrt(count * (runs - count) / runs + _Z**2 / 4)
    centre, weight = count + _Z**2 / 2, runs + _Z**2
    return Interval((centre - spread) / weight if count else 0.0, (centre + spread) / weight if count < runs else 1.0)


@dataclass
class Tally:
    endings: Counter[Ending] = field(default_factory=Counter)
    # The first run that ended in each way.
    examples: dict[Ending, int] = field(default_factory=dict)
    rolls: int = 0
    # The runs in which one of the party was killed.
    mourned: int = 0
    # By figure: the runs in which each happened, and the rounds fired in all.
    wounded: Counter[int] = field(default_factory=Counter)
    out: Counter[int] = field(default_factory=Counter)
    killed: Counter[int] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    # The draws, by their `draws.Cause`.
    causes: Counter[str] = field(default_factory=Counter)
    # Those who fell in the first runs, by side, column and row.
    falls: Counter[tuple[str, int, int]] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.endings.update(other.endings)
        for ending, run in other.examples.items():
            self.examples[ending] = min(run, self.examples.get(ending, run))
        self.rolls += other.rolls
        self.mourned += other.mourned
        self.wounded.update(other.wounded)
        self.out.update(other.out)
        self.killed.update(other.killed)
        self.rounds.update(other.rounds)
        self.causes.update(other.causes)
        self.falls.update(other.falls)

    @property
    def runs(self) -> int:
        return self.endings.total()

    def wins(self, side: str) -> int:
        return sum(count for ending, count in self.endings.items() if ending.winner == side)

    @property
    def lengths(self) -> dict[int, int]:
        """The runs that lasted each number of turns, shortest first."""
        lengths: Counter[int] = Counter()
        for ending, count in self.endings.items():
            lengths[ending.turns] += count
        return dict(sorted(lengths.items()))

    @property
    def mean_turns(self) -> Fraction:
        return Fraction(sum(turns * count for turns, count in self.lengths.items()), self.runs)

    def typical(self, winners: list[str]) -> int | None:
        """A run of middling length among those that one of these sides won."""
        won = [ending for ending in self.endings.elements() if ending.winner in winners]
        won.sort(key=lambda ending: (ending.turns, ending.winner))
        return self.examples[won[len(won) // 2]] if won else None
