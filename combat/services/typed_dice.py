"""Real dice, as typed: a handful on one line, and a box for each die that is already known."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from campaign.terms import RefusedError, sentence
from combat.rules.dice import D10, PERCENTILE, BadFaceError, Dice, Die, DieNeededError
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Purpose

HANDFUL = "handful"
_FIELD = re.compile(rf"die-({'|'.join(Purpose)})-(for)?[0-9]{{1,9}}")
# Their 0 is a real zero.
_PERCENTILE_FIELDS = (f"die-{Purpose.COLLISION}-", f"die-{Purpose.CROWD}-")
_NUMBER = re.compile("[0-9]{1,4}")
# A phone's number pad has a point or a comma, but may have no space.
_WORD = re.compile(r"[^\s.,]+")
# No die has this face, so text that is no number fails the way an 11 does.
_NO_FACE = -1
_MOST_FACES = 200
_LONGEST_QUOTED = 12
_MOST_TO_COME = 6


def words_in(line: str) -> list[str]:
    """The faces of a handful, such as "7 8 4", still as text."""
    words: list[str] = _WORD.findall(line)
    if len(words) > _MOST_FACES:
        raise RefusedError(f"a handful has at most {_MOST_FACES} dice")
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise RefusedError(f"“{word[:_LONGEST_QUOTED]}” is not a die's face: type numbers, with spaces between")
    return words


def _face(field: str, typed: str) -> int:
    """A d10 shows 0 for its 10."""
    if not _NUMBER.fullmatch(typed):
        return _NO_FACE
    return int(typed) or (0 if field.startswith(_PERCENTILE_FIELDS) else D10[-1])


def face_of(die: Die, word: str) -> int:
    face = _face(die.field, word)
    if not die.low <= face <= die.high:
        raise RefusedError(f"{die.label}: this die shows {die.span}, not {word}")
    return face


def is_d10(die: Die) -> bool:
    return range(die.low, die.high + 1) == D10


def _is_meant_for(die: Die, word: str, first: Die) -> bool:
    """A handful of d10s has spare dice in it. One of those must not be taken for a d6 or a percentile roll."""
    return is_d10(die) or not is_d10(first) or not re.fullmatch("[0-9]|10", word)


def _require_faces(spare: list[str], faces: range) -> None:
    """A spare die that shows the impossible is a slip, such as a missing space, and the others may be wrong too."""
    for word in spare:
        if int(word) > faces[-1]:
            raise RefusedError(f"no die of this handful shows {word}")


@dataclass(frozen=True)
class Slot:
    die: Die
    typed: str
    error: str = ""


@dataclass(frozen=True)
class Reading:
    """What the typed dice make of one roll."""

    # By `Die.field`, from the boxes and the line.
    faces: dict[str, int]
    # The boxes that the roll has used. Only the last can have an error.
    slots: tuple[Slot, ...] = ()
    line: str = ""
    # The dice that the line gave, its faces that were not needed, and what is wrong with it.
    handful: tuple[Die, ...] = ()
    spare: tuple[str, ...] = ()
    line_error: str = ""
    # The next die that the rules need.
    wanted: Die | None = None
    result: Result | None = None

    @property
    def error(self) -> str:
        return self.line_error or (self.slots[-1].error if self.slots else "")

    def boxed(self) -> "Reading":
        """With the handful moved into boxes, so that the line is free for the next. A faulty line stays as typed."""
        if self.line_error:
            return self
        slots = (*self.slots, *(Slot(die, die.shown) for die in self.handful))
        return replace(self, slots=slots, line="", handful=(), spare=())


class TypedDice:
    def __init__(self, data: Mapping[str, Any], prefix: str = "", line: str = HANDFUL) -> None:
        """In a form that has several rolls, `prefix` sets this one's boxes apart, and `line` names its line."""
        own = (name.removeprefix(prefix) for name in data if name.startswith(prefix))
        self.typed = {name: str(data[prefix + name]).strip() for name in own if _FIELD.fullmatch(name)}
        self.faces = {name: _face(name, typed) for name, typed in self.typed.items() if typed}
        self.line = str(data.get(line) or "")

    @property
    def any(self) -> bool:
        return bool(self.typed or self.line.strip())

    def dice(self, rng: random.Random | None = None) -> Dice:
        """Of the boxes alone."""
        return Dice(rng=rng, named=self.faces)

    def _trial(self, situation: Situation, book: Rulebook, faces: dict[str, int]) -> Reading:
        dice, wanted, result, faulty = Dice(named=faces), None, None, []
        try:
            result = resolve(situation, book, dice)
        except DieNeededError as needed:
            wanted = needed.die
        except BadFaceError as bad:
            faulty = [Slot(bad.die, self.typed[bad.die.field], f"This die shows {bad.die.span}.")]
        slots = (*(Slot(die, die.shown) for die in dice.used if die.field in self.faces), *faulty)
        handful = tuple(die for die in dice.used if die.field not in self.faces)
        return Reading(faces, slots, self.line, handful, wanted=wanted, result=result)

    def read(self, situation: Situation, book: Rulebook) -> Reading:
        """The line's faces go to the dice that have no box, in the order in which the rules ask for them."""
        reading = self._trial(situation, book, self.faces)
        first = reading.wanted
        try:
            words = words_in(self.line)
            while words and first and (die := reading.wanted) and _is_meant_for(die, words[0], first):
                reading = self._trial(situation, book, reading.faces | {die.field: face_of(die, words.pop(0))})
            _require_faces(words, D10 if first and is_d10(first) else PERCENTILE)
        except RefusedError as refusal:
            return replace(reading, line_error=sentence(refusal))
        return replace(reading, spare=tuple(words))


def _next_die(situation: Situation, book: Rulebook, faces: dict[str, int]) -> Die | None:
    try:
        resolve(situation, book, Dice(named=faces))
    except DieNeededError as needed:
        return needed.die
    except BadFaceError:
        return None
    return None


def to_come(reading: Reading, situation: Situation, book: Rulebook) -> list[Die]:
    """The dice to throw next: the one that is wanted, and those that follow if each goes well enough to need more."""
    dice, faces = [reading.wanted] if reading.wanted else [], reading.faces
    while 0 < len(dice) < _MOST_TO_COME:
        last, first = dice[-1], (*reading.handful, *dice)[0]
        if is_d10(first) and not is_d10(last):
            break
        # Ten tries of a percentile die reach both ends of its table.
        for face in range(last.high, last.low - 1, -max(1, last.high // 9)):
            following = _next_die(situation, book, faces | {last.field: face})
            if following and (is_d10(following) or not is_d10(first)):
                dice, faces = [*dice, following], faces | {last.field: face}
                break
        else:
            break
    return dice
