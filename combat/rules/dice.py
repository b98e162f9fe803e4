"""Dice are handed in by purpose, so real and rolled dice take the same path."""

import random
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Self

from campaign.terms import RefusedError
from combat.rules.terms import Purpose
from combat.rules.values import value

D10 = range(1, 11)
PERCENTILE = range(100)
# Every die that Knockdown rolls in play. Nobody can predict it from earlier rolls.
RNG = random.SystemRandom()


class Seeded:
    """Rolls the same faces for the same seed. Seeding a `Random` takes as long as a tenth of a whole roll."""

    def __init__(self, seed: str) -> None:
        self._digest = seed.encode()

    def choice(self, faces: range) -> int:
        self._digest = blake2b(self._digest, digest_size=16).digest()
        return faces[int.from_bytes(self._digest) % len(faces)]


@value
class Die:
    purpose: Purpose
    index: int
    label: str
    low: int
    high: int
    # In area fire and a blast, the figure whom it concerns; 0 is the fumble.
    subject: int | None = None
    face: int | None = None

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
        """Named by subject where there is one, so that a corrected hit cannot take another figure's dice."""
        return f"die-{self.purpose}-{self.index if self.subject is None else f'for{self.subject}'}"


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
        self,
        given: Mapping[Purpose, Sequence[int | None]] | None = None,
        rng: random.Random | Seeded | None = None,
        named: Mapping[str, int] | None = None,
    ) -> None:
        """`named` gives faces by `Die.field`, and wins over `given`."""
        self._given, self._named, self._rng = given or {}, named or {}, rng
        self._subject: int | None = None
        self.used: list[Die] = []

    @property
    def can_roll(self) -> bool:
        return self._rng is not None

    def copy(self) -> "Dice":
        """With the same faces, none of them used yet."""
        return Dice(self._given, self._rng, self._named)

    def afresh(self) -> "Dice":
        """For another roll that this one leads to. Nobody can have typed its faces, so it rolls them."""
        return Dice(rng=self._rng or RNG)

    def about(self, subject: int) -> Self:
        self._subject = subject
        return self

    def roll(self, purpose: Purpose, faces: range, label: str) -> int:
        index = 0
        for earlier in self.used:
            index += earlier.purpose == purpose
        if self._rng and not (self._given or self._named):
            rolled = self._rng.choice(faces)
            self.used.append(Die(purpose, index, label, faces[0], faces[-1], self._subject, rolled))
            return rolled
        die = Die(purpose, index, label, faces[0], faces[-1], self._subject)
        given = self._given.get(purpose, ())
        face = given[index] if index < len(given) else None
        if self._named:
            face = self._named.get(die.field, face)
        if face is None:
            if self._rng is None:
                raise DieNeededError(die)
            face = self._rng.choice(faces)
        elif face not in faces:
            raise BadFaceError(die, face)
        self.used.append(Die(purpose, index, label, die.low, die.high, die.subject, face))
        return face
