"""Named states and the GM's modifiers."""

from typing import Annotated, Literal, get_args

from pydantic import Field, StrictBool, StrictInt

from campaign.terms import NAME_LENGTH
from combat.engine.state.duration import MAX_TURNS, Moment
from combat.rules.tables import ConditionRow
from combat.rules.terms import Movement, Pace, counted
from combat.rules.values import value

MAX_CONDITIONS = 20
# Knocked into deep water or a chasm. It lasts until the figure is placed on the map again.
OVER_THE_EDGE = "over_the_edge"
# A one-off with such a name is taken for that state, and anyone at the table would notice it.
_OBVIOUS = ("held", "surrendered", "fled", OVER_THE_EDGE)

Applies = Literal["rolls", "fire", "melee", "against", "collision"]
Amount = Annotated[StrictInt, Field(ge=-99, le=99)]
Name = Annotated[str, Field(max_length=NAME_LENGTH)]
Turns = Annotated[StrictInt, Field(ge=1, le=MAX_TURNS)]


@value
class Condition:
    """A row of the table as it was when given, or the GM's one-off. It is on a figure or on the whole scene."""

    name: Name
    # A one-off's only modifier.
    modifier: Amount = 0
    applies: Applies = "rolls"
    skips: StrictBool = False
    # It is left out of the players' odds, log and lists.
    secret: StrictBool = True

    # With neither of these, it stays until it is cleared. It has `turns` only while its time has yet to run.
    until: Moment | None = None
    turns: Turns | None = None

    # The rest is from a row.
    key: Name = ""
    modifiers: tuple[tuple[Applies, Amount], ...] = ()
    initiative: Amount = 0
    pace: Pace = Pace.RUN
    damage: Annotated[StrictInt, Field(ge=0, le=99)] = 0
    then: Name = ""

    @classmethod
    def of(cls, row: ConditionRow, turns: int | None = None) -> "Condition":
        """With no `turns` it lasts as long as usual, and with 0 until it is cleared."""
        return cls(
            row.name,
            skips=row.skips,
            secret=not row.seen,
            turns=row.turns if turns is None else turns or None,
            key=row.key,
            modifiers=tuple((kind, amount) for kind in get_args(Applies) if (amount := getattr(row, kind))),
            initiative=row.initiative,
            pace=row.pace,
            damage=row.damage,
            then=row.then,
        )

    @property
    def state(self) -> str:
        """What the engine knows it by, whatever its row has been renamed to."""
        return self.key or self.name.replace(" ", "_")

    @property
    def is_seen(self) -> bool:
        """Whether players see its name on a figure."""
        return not self.secret or (not self.key and self.state in _OBVIOUS)

    @property
    def is_timed(self) -> bool:
        return bool(self.until or self.turns)

    def amount(self, applying: tuple[str, ...]) -> int:
        """What it adds to a roll of these kinds."""
        own = self.modifier if self.applies in applying else 0
        return own + sum(amount for kind, amount in self.modifiers if kind in applying)

    def is_over(self, now: Moment) -> bool:
        return self.until is not None and now.has_reached(self.until)

    def turns_left(self, now: Moment) -> int | None:
        return now.turns_until(self.until) if self.until else self.turns

    def time_left(self, now: Moment) -> str:
        """Such as "2 turns". Empty if it stays."""
        turns = self.turns_left(now)
        return counted(turns, "turn") if turns else ""

    def with_time(self, now: Moment) -> str:
        """Such as "stunned (2 turns)"."""
        return f"{self.name} ({self.time_left(now)})" if self.is_timed else self.name


def top_pace(conditions: tuple[Condition, ...]) -> Pace:
    """The fastest that they all allow. Someone who skips his actions is stationary."""
    limits = (Pace.STILL if condition.skips else condition.pace for condition in conditions)
    return max(limits, key=list(Pace).index, default=Pace.RUN)


def slowed(movement: Movement, conditions: tuple[Condition, ...]) -> Movement:
    top = top_pace(conditions)
    if top == Pace.STILL:
        return Movement.STATIONARY
    return Movement.WALKING if movement == Movement.RUNNING and top != Pace.RUN else movement
