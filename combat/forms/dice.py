"""The real dice typed into a roll form."""

import re
from dataclasses import dataclass

from combat.forms.roll import Data
from combat.rules.dice import BadFaceError, Dice, Die, DieNeededError
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Purpose

_FIELD = re.compile(rf"die-({'|'.join(Purpose)})-([0-9]{{1,3}})")
# No die has this face, so text that is no number fails the way an 11 does.
_NO_FACE = -1


@dataclass(frozen=True)
class Slot:
    die: Die
    typed: str
    asked: bool = False
    error: str = ""


class TypedDice:
    def __init__(self, data: Data) -> None:
        self.typed = {name: str(data[name]).strip() for name in data if _FIELD.fullmatch(name)}
        self.faces: dict[Purpose, list[int | None]] = {}
        for name, typed in self.typed.items():
            _, purpose, index = name.split("-")
            faces = self.faces.setdefault(Purpose(purpose), [])
            faces += [None] * (int(index) + 1 - len(faces))
            if typed:
                faces[int(index)] = int(typed) if re.fullmatch("[0-9]{1,4}", typed) else _NO_FACE

    def trial(self, situation: Situation, book: Rulebook) -> tuple[list[Slot], Result | None]:
        """The dice used so far and the next one needed; or, when none is, the result."""
        dice, result, last = Dice(self.faces), None, []
        try:
            result = resolve(situation, book, dice)
        except DieNeededError as needed:
            last = [Slot(needed.die, "", asked=True)]
        except BadFaceError as bad:
            last = [Slot(bad.die, self.typed[bad.die.field], True, f"This die shows {bad.die.span}.")]
        return [*(Slot(die, die.shown) for die in dice.used), *last], result
