"""Real dice for an action of several rolls, such as a move and the fire or notice rolls that it draws.

Nothing is kept between requests. Each sends every die typed so far, and the action is played again from its start.
"""

from collections.abc import Mapping
from typing import NamedTuple

from combat.rules.dice import RNG, Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.services.typed_dice import Slot, TypedDice


class Thrown(NamedTuple):
    """One roll, as far as its dice have been typed."""

    situation: Situation
    # Comes before the names of its dice's fields.
    prefix: str
    slots: list[Slot]
    result: Result | None


class DiceWantedError(Exception):
    """Rolls the write back, to ask for the next die of the last of `rolls`."""

    def __init__(self, rolls: list[Thrown], book: Rulebook) -> None:
        self.rolls, self.book = rolls, book


class DrawnDice:
    """The engine's `Ask`. It gives each roll its typed dice, and asks for a missing die unless it `rolls_the_rest`."""

    def __init__(self, typed: Mapping[str, str], rolls_the_rest: bool) -> None:
        self.typed, self.rolls_the_rest = typed, rolls_the_rest
        self.rolls: list[Thrown] = []

    def __call__(self, situation: Situation, book: Rulebook) -> Dice:
        # A charge's own dice have the names that the roll form gives them.
        prefix = f"fire{len(self.rolls) + 1}-" if situation.kind.is_reaction else ""
        typed = TypedDice(self.typed, prefix)
        slots, result = typed.trial(situation, book)
        self.rolls.append(Thrown(situation, prefix, slots, result))
        if result is None and (slots[-1].error or not self.rolls_the_rest):
            raise DiceWantedError(self.rolls, book)
        return typed.dice(RNG)
