"""What a resolution produces. It is saved with the roll, so a later table edit never changes it."""

from decimal import Decimal
from fractions import Fraction

from campaign.locations import Location
from campaign.terms import WoundLevel
from combat.rules.dice import D10, Die
from combat.rules.situation import Landing
from combat.rules.terms import FumbleEffect, Knock, Origin, Outcome, Purpose
from combat.rules.values import value


@value
class Modifier:
    key: str
    label: str
    value: int
    origin: Origin
    why: str = ""
    # The reason that it does not count, when it does not.
    cancelled: str = ""
    # "table-key" of the rulebook row behind it.
    row: str = ""


def total(modifiers: tuple[Modifier, ...]) -> int:
    return sum([modifier.value for modifier in modifiers if not modifier.cancelled])


@value
class Check:
    """One d10 against a difficulty. `figure` rolls it, or in area fire and a blast is rolled for."""

    purpose: Purpose
    figure: int
    name: str
    title: str
    difficulty: int
    origin: Origin
    modifiers: tuple[Modifier, ...]
    # Faces up to this one fail whatever the modifiers.
    natural: int
    face: int | None = None

    @property
    def bonus(self) -> int:
        return total(self.modifiers)

    @property
    def needed(self) -> int:
        return self.difficulty - self.bonus

    @property
    def lowest_success(self) -> int:
        return max(self.needed, self.natural + 1)

    @property
    def chance(self) -> Fraction:
        return Fraction(max(0, D10.stop - self.lowest_success), len(D10))

    @property
    def passed(self) -> bool:
        return (
            self.face is not None and self.face > self.natural and self.face + total(self.modifiers) >= self.difficulty
        )

    @property
    def botched(self) -> bool:
        return self.face is not None and self.face <= self.natural

    @property
    def outcome(self) -> Outcome:
        """Of an attack that has been rolled, before any block."""
        if self.botched:
            return Outcome.FUMBLE
        return Outcome.HIT if self.passed else Outcome.MISS


@value
class Impact:
    """One figure's side of a collision: its own rating, and the entries read at the other's."""

    figure: int
    name: str
    modifiers: tuple[Modifier, ...]
    against: int
    column: str
    # -1 below the first column, where no roll is low enough.
    knock_down: int
    knock_back: int
    face: int | None = None
    phases: int = 0
    # How far a knock-back makes the figure fall.
    drop_m: Decimal = Decimal(0)

    @property
    def rating(self) -> int:
        return total(self.modifiers)

    @property
    def knock(self) -> Knock:
        if self.face is None or self.face > self.knock_back:
            return Knock.STANDS
        return Knock.DOWN if self.face <= self.knock_down or self.drop_m else Knock.BACK


@value
class Hit:
    figure: int
    name: str
    stray: bool
    damage: Decimal
    # None on an object.
    location: Location | None = None
    wound: WoundLevel = WoundLevel.NONE
    shock: int = 0
    stun: int = 0
    knocks_down: bool = False
    # What comes off an object's structure.
    structure: Decimal = Decimal(0)
    steps: tuple[str, ...] = ()
    # The name of what it met on the way, and whether that took all of it.
    cover: str = ""
    stopped: bool = False


@value
class Fumble:
    effect: FumbleEffect
    dam: int
    working: str


@value
class Result:
    outcome: Outcome | None = None
    band: str = ""
    checks: tuple[Check, ...] = ()
    impacts: tuple[Impact, ...] = ()
    hits: tuple[Hit, ...] = ()
    fumble: Fumble | None = None
    # Of a blast that was no dud.
    landing: Landing | None = None
    dice: tuple[Die, ...] = ()

    @property
    def faces(self) -> dict[str, int]:
        return {die.field: die.face for die in self.dice if die.face is not None}
