"""The real dice typed into a roll form."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from combat.rules.dice import BadFaceError, Dice, Die, DieNeededError
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Purpose

_FIELD = re.compile(rf"die-({'|'.join(Purpose)})-(for)?[0-9]{{1,9}}")
# No die has this face, so text that is no number fails the way an 11 does.
_NO_FACE = -1


@dataclass(frozen=True)
class Slot:
    die: Die
    typed: str
    asked: bool = False
    error: str = ""


class TypedDice:
    def __init__(self, data: Mapping[str, Any], prefix: str = "") -> None:
        """`prefix` sets one roll's fields apart, in a form that has several."""
        own = (name.removeprefix(prefix) for name in data if name.startswith(prefix))
        self.typed = {name: str(data[prefix + name]).strip() for name in own if _FIELD.fullmatch(name)}
        self.faces = {
            name: int(typed) if re.fullmatch("[0-9]{1,4}", typed) else _NO_FACE
            for name, typed in self.typed.items()
            if typed
        }

    def dice(self, rng: random.Random | None = None) -> Dice:
        return Dice(rng=rng, named=self.faces)

    def trial(self, situation: Situation, book: Rulebook) -> tuple[list[Slot], Result | None]:
        """The dice used so far and the next one needed; or, when none is, the result."""
        dice, result, last = self.dice(), None, []
        try:
            result = resolve(situation, book, dice)
        except DieNeededError as needed:
            last = [Slot(needed.die, "", asked=True)]
        except BadFaceError as bad:
            typed = self.typed[bad.die.field]
            advice = " Type 10 for its 0." if typed == "0" and bad.die.high == 10 else ""
            last = [Slot(bad.die, typed, True, f"This die shows {bad.die.span}.{advice}")]
        return [*(Slot(die, die.shown) for die in dice.used), *last], result
