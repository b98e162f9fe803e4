"""Real dice for a deed of several rolls, such as a move and the fire that it draws.

Nothing is kept between requests. Each sends every die typed so far, and the deed is played again from its start.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from combat.rules.dice import RNG, Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.web.rolls.dice import Slot, TypedDice


class Thrown(NamedTuple):
    """One roll, as far as its dice have been typed."""

    situation: Situation
    # Comes before the names of its dice's fields.
    prefix: str
    slots: list[Slot]
    result: Result | None


class DiceWantedError(Exception):
    """Leaves the write, to ask for the next die of the last of `rolls`."""

    def __init__(self, rolls: list[Thrown], book: Rulebook) -> None:
        self.rolls, self.book = rolls, book


class DrawnDice:
    """The field `throw` is "typed" to ask for each die, or "rest" to roll those that are not typed."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data, self.rolls_the_rest = data, data.get("throw") == "rest"
        self.rolls: list[Thrown] = []

    @classmethod
    def if_asked(cls, data: Mapping[str, Any]) -> Self | None:
        return cls(data) if "throw" in data else None

    def __call__(self, situation: Situation, book: Rulebook) -> Dice:
        # A charge's own dice have the names that the roll form gives them.
        prefix = f"fire{len(self.rolls) + 1}-" if situation.kind.is_reaction else ""
        typed = TypedDice(self.data, prefix)
        slots, result = typed.trial(situation, book)
        self.rolls.append(Thrown(situation, prefix, slots, result))
        if result is None and (slots[-1].error or not self.rolls_the_rest):
            raise DiceWantedError(self.rolls, book)
        return typed.dice(RNG)
