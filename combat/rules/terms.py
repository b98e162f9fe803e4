"""The rulebook's fixed vocabulary."""

from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class RefusedError(Exception):
    """The rules do not allow this. `field` names the input at fault, when one is."""

    def __init__(self, why: str, field: str | None = None) -> None:
        super().__init__(why)
        self.field = field


class Term(StrEnum):
    @property
    def label(self) -> str:
        return self.value.replace("_", " ")

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(term.value, term.label.capitalize()) for term in cls]


class Origin(Term):
    TEXT = "text"
    BASE = "base"
    HOUSE = "house"


class Kind(Term):
    FIRE = "fire"
    AREA_FIRE = "area_fire"
    MELEE = "melee"
    COLLISION = "collision"
    UNJAM = "unjam"
    TASK = "task"


class Option(Term):
    CAREFUL_AIM = "careful_aim"
    HASTY = "hasty"
    BLIND = "blind"
    CROWD = "crowd"
    BEHIND = "behind"
    SURPRISE = "surprise"
    CLOSE_COMBAT = "close_combat"


class Location(Term):
    HEAD = "head"
    UPPER_TORSO = "upper_torso"
    WEAPON_ARM = "weapon_arm"
    OFF_ARM = "off_arm"
    HAND = "hand"
    LOWER_TORSO = "lower_torso"
    LEG = "leg"
    FOOT = "foot"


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
        ladder = list(WoundLevel)
        return ladder[min(max(ladder.index(self) + levels, 0), len(ladder) - 1)]


class WeaponType(Term):
    SIDEARM = "sidearm"
    RIFLE = "rifle"
    HEAVY = "heavy"
    MELEE = "melee"
    UNARMED = "unarmed"

    @property
    def fires(self) -> bool:
        return self not in (WeaponType.MELEE, WeaponType.UNARMED)


class Eyesight(Term):
    BLIND = "blind"
    POOR = "poor"
    AVERAGE = "average"
    EXCELLENT = "excellent"
    EXCEPTIONAL = "exceptional"


class Posture(Term):
    STANDING = "standing"
    KNEELING = "kneeling"
    LYING = "lying"


class Movement(Term):
    STATIONARY = "stationary"
    WALKING = "walking"
    RUNNING = "running"
    VEHICLE = "vehicle"
    VEHICLE_EVADING = "vehicle_evading"


class Heading(Term):
    FORWARD = "forward"
    OBLIQUE = "oblique"
    BACKWARD = "backward"


class Face(Term):
    FRONT = "front"
    SIDE = "side"
    REAR = "rear"


class Outcome(Term):
    HIT = "hit"
    MISS = "miss"
    FUMBLE = "fumble"
    BLOCKED = "blocked"
    CLEARED = "cleared"
    JAMMED = "jammed"
    SUCCESS = "success"
    FAILURE = "failure"


class Knock(Term):
    STANDS = "stands"
    BACK = "knocked_back"
    DOWN = "knocked_down"


class FumbleEffect(Term):
    NO_EFFECT = "no_effect"
    STRAY = "stray"
    JAMMED = "jammed"
    BROKEN = "broken"


class Purpose(Term):
    """What a die is rolled for."""

    COLLISION = "collision"
    RECOVERY = "recovery"
    ATTACK = "attack"
    BLOCK = "block"
    LOCATION = "location"
    WOUND = "wound"
    CROWD = "crowd"
    FUMBLE = "fumble"
    UNJAM = "unjam"
    VICTIM = "victim"
    TASK = "task"


def plain(number: Decimal | int) -> str:
    """A number as a person writes it: no exponent and no trailing zeros."""
    return f"{Decimal(number).normalize():f}"


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")
