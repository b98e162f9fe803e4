"""Real dice for an action of several rolls, such as a move and the fire that it draws, or Play NPCs.

Nothing is kept between requests. Each sends every die typed so far, and the action is played again from its start.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from combat.rules.dice import RNG, Dice
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.services.typed_dice import HANDFUL, Reading, TypedDice


class Thrown(NamedTuple):
    """One roll, as far as its dice have been typed."""

    situation: Situation
    # Comes before the names of its boxes.
    prefix: str
    # The name of its line.
    line: str
    reading: Reading


class DiceWantedError(Exception):
    """Rolls the write back, to ask for the dice of the last of `rolls`."""

    def __init__(self, rolls: list[Thrown], typed: Mapping[str, str], book: Rulebook) -> None:
        self.rolls, self.typed, self.book = rolls, typed, book


@dataclass
class DrawnDice:
    """The engine's `Ask`. It gives each roll its typed dice, and asks for a missing die unless it `rolls_the_rest`."""

    typed: Mapping[str, str]
    rolls_the_rest: bool
    # The first roll that is no reaction is the roll form's own, and its dice keep the names that the form gives them.
    for_the_form: bool = False
    rolls: list[Thrown] = field(default_factory=list, init=False)

    def __call__(self, situation: Situation, book: Rulebook) -> Dice:
        is_own = self.for_the_form and not situation.kind.is_reaction and all(roll.prefix for roll in self.rolls)
        numbered = f"fire{len(self.rolls) + 1}-"
        prefix, line = "" if is_own else numbered, numbered + HANDFUL
        reading = TypedDice(self.typed, prefix, line).read(situation, book)
        self.rolls.append(Thrown(situation, prefix, line, reading))
        if reading.error or not (reading.result or self.rolls_the_rest):
            raise DiceWantedError(self.rolls, self.typed, book)
        return Dice(rng=RNG, named=reading.faces)
