"""Dice are handed in by purpose, so real and rolled dice take the same path."""

import random
from collections.abc import Mapping, Sequence

from combat.rules.terms import Frozen, Purpose, RefusedError

D10 = range(1, 11)
PERCENTILE = range(100)


class Die(Frozen):
    purpose: Purpose
    index: int
    label: str
    low: int
    high: int
    face: int | None = None
    typed: bool = False

    @property
    def span(self) -> str:
        return "00 to 99" if self.low == 0 else f"{self.low} to {self.high}"

    @property
    def shown(self) -> str:
        if self.face is None:
            return ""
        return f"{self.face:02d}" if self.low == 0 else str(self.face)

    @property
    def field(self) -> str:
        return f"die-{self.purpose}-{self.index}"


class DieNeededError(Exception):
    """The rules need a die that was not given, and may not roll it."""

    def __init__(self, die: Die) -> None:
        super().__init__(die.label)
        self.die = die


class BadFaceError(RefusedError):
    def __init__(self, die: Die, face: int) -> None:
        super().__init__(f"the {die.purpose} die runs from {die.span}, so it cannot show {face}", die.field)
        self.die = die


class Dice:
    """Gives out the given faces in order, then rolls with `rng`; with no `rng` it asks."""

    def __init__(
        self, given: Mapping[Purpose, Sequence[int | None]] | None = None, rng: random.Random | None = None
    ) -> None:
        self._given = given or {}
        self._rng = rng
        self.used: list[Die] = []

    def roll(self, purpose: Purpose, faces: range, label: str) -> int:
        index = sum(die.purpose == purpose for die in self.used)
        die = Die(purpose=purpose, index=index, label=label, low=faces[0], high=faces[-1])
        given = self._given.get(purpose, ())
        face = given[index] if index < len(given) else None
        typed = face is not None
        if face is None:
            if self._rng is None:
                raise DieNeededError(die)
            face = self._rng.choice(faces)
        elif face not in faces:
            raise BadFaceError(die, face)
        self.used.append(die.model_copy(update={"face": face, "typed": typed}))
        return face
