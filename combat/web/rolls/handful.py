"""The line for a handful of real dice, and the words under it that say which die is which."""

from collections.abc import Iterable
from typing import NamedTuple

from combat.rules.dice import Die
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Purpose
from combat.services.typed_dice import Reading, is_d10, to_come

# Their purpose says enough, unless the roll has several targets.
_PLAIN = (Purpose.ATTACK, Purpose.BLOCK, Purpose.LOCATION, Purpose.WOUND, Purpose.FUMBLE, Purpose.TASK, Purpose.UNJAM)


class Legend(NamedTuple):
    # Each die that is typed, with its face, and then those still to throw.
    dice: tuple[tuple[str, str], ...] = ()
    # Faces that the roll does not need.
    spare: str = ""
    # The next die is of another kind, so it cannot be on this line.
    asks_after: bool = False
    error: str = ""


def _name(die: Die) -> str:
    name = die.purpose.label.capitalize() if die.purpose in _PLAIN and die.subject is None else die.label
    return name if is_d10(die) else f"{name} ({die.span})"


def _named(dice: Iterable[Die]) -> tuple[tuple[str, str], ...]:
    return tuple((_name(die), die.shown) for die in dice)


def legend_for(dice: Iterable[Die]) -> Legend:
    """For a player, who types all of these at once."""
    return Legend(_named(dice))


def legend(reading: Reading, situation: Situation, book: Rulebook) -> Legend:
    wanted, handful = reading.wanted, reading.handful
    asks_after = bool(wanted and handful and is_d10(handful[0]) and not is_d10(wanted))
    dice = _named([*handful, *to_come(reading, situation, book)])
    return Legend(dice, " ".join(reading.spare), asks_after, reading.line_error)
