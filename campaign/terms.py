"""Enums, limits and formatting that the character sheet shares with the rules. Pure Python."""

from decimal import Decimal
from enum import StrEnum
from functools import lru_cache

NAME_LENGTH = 80
MAX_SPARE = 999_999
ATTRIBUTES = ("size", "strength", "dexterity", "endurance", "determination", "intelligence", "eloquence", "education")


class RefusedError(Exception):
    """The rules do not allow this. `field` names the input at fault, when one is."""

    def __init__(self, why: str, field: str | None = None) -> None:
        super().__init__(why)
        self.field = field


class Term(StrEnum):
    @property
    def label(self) -> str:
        return self.value.replace("_", " ")

    @property
    def heading(self) -> str:
        """The label with a capital."""
        return f"{self.label[0].upper()}{self.label[1:]}"

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(term.value, term.heading) for term in cls]


class CharacterKind(Term):
    PLAYER = "player"
    NPC = "npc"
    TEMPLATE = "template"
    VEHICLE = "vehicle"
    # Lives in one encounter and stays off the roster.
    COPY = "copy"
    # Made by a player, and stays off the roster until the GM approves it.
    DRAFT = "draft"

    @property
    def label(self) -> str:
        labels = {"player": "player character", "npc": "NPC", "template": "NPC template", "vehicle": "vehicle template"}
        return labels.get(self.value, self.value)


# These keep their wounds and equipment from fight to fight.
LASTING_KINDS = (CharacterKind.PLAYER, CharacterKind.NPC)
# These never fight: copies of them do.
TEMPLATE_KINDS = (CharacterKind.TEMPLATE, CharacterKind.VEHICLE)


class WoundLevel(Term):
    NONE = "none"
    GRAZE = "graze"
    LIGHT = "light"
    SERIOUS = "serious"
    KILL = "kill"

    @property
    def noun(self) -> str:
        return {"graze": "graze", "kill": "killing wound"}.get(self.value, f"{self.value} wound")

    def shifted(self, levels: int) -> "WoundLevel":
        return _LADDER[min(max(_LADDER.index(self) + levels, 0), len(_LADDER) - 1)]


_LADDER = tuple(WoundLevel)


class Treatment(Term):
    """The outcome of first aid."""

    FAILED = "failed"
    TREATED = "treated"


class WeaponType(Term):
    SIDEARM = "sidearm"
    RIFLE = "rifle"
    HEAVY = "heavy"
    MELEE = "melee"
    UNARMED = "unarmed"

    @property
    def fires(self) -> bool:
        return self not in (WeaponType.MELEE, WeaponType.UNARMED)


USUAL_SKILL = {
    WeaponType.SIDEARM: "Sidearm",
    WeaponType.RIFLE: "Combat Rifleman",
    WeaponType.HEAVY: "Heavy Weapons",
    WeaponType.MELEE: "Melee",
    WeaponType.UNARMED: "Melee",
}


def usual_skill(type: WeaponType, thrown: bool) -> str:
    return "Thrown Weapon" if thrown and type.fires else USUAL_SKILL[type]


class Eyesight(Term):
    BLIND = "blind"
    POOR = "poor"
    AVERAGE = "average"
    EXCELLENT = "excellent"
    EXCEPTIONAL = "exceptional"


class Light(Term):
    BRIGHT = "bright"
    DIM = "dim"
    DARK = "dark"


class Residue(Term):
    """What a blast leaves behind."""

    SMOKE = "smoke"
    LIGHT = "light"


class Tactic(Term):
    HOLD = "hold"
    ADVANCE = "advance"
    CHARGE = "charge"
    SKIRMISH = "skirmish"
    BY_HAND = "by_hand"


class Boldness(Term):
    """How a skirmisher weighs the harm that he may take against the harm that he may do."""

    CAUTIOUS = "cautious"
    STEADY = "steady"
    RECKLESS = "reckless"


@lru_cache(1024)
def plain(number: Decimal | int) -> str:
    """A number as a person writes it: no exponent and no trailing zeros."""
    return f"{Decimal(number).normalize():f}"


def shown(value: object, separator: str = ", ") -> str:
    """A field's value as a person writes it. Empty for none."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return separator.join(value).replace("_", " ")
    if isinstance(value, Decimal):
        return plain(value)
    return "" if value is None else str(value)


def quoted(value: object) -> str:
    """Quotes user input for a message: truncated, on one line, and without terminal control characters."""
    text = str(value)
    shown = "".join(map(_printable, text[:60]))
    return f"“{shown}…”" if len(text) > 60 else f"“{shown}”"


def _printable(char: str) -> str:
    if char.isprintable():
        return char
    return " " if char.isspace() else "\ufffd"


def sentence(clause: object) -> str:
    """Gives a clause, such as a refusal, a capital and a full stop."""
    text = str(clause)
    return f"{text[:1].upper()}{text[1:]}."
