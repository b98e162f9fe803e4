"""The rulebook's fixed vocabulary."""

from enum import Enum, auto
from typing import assert_never

from pydantic import BaseModel, ConfigDict

from campaign.terms import Term


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Origin(Term):
    TEXT = "text"
    BASE = "base"
    HOUSE = "house"


class Procedure(Enum):
    """A way of rolling, which several kinds of roll may share."""

    FIRE = auto()
    AREA_FIRE = auto()
    BLAST = auto()
    MELEE = auto()
    COLLISION = auto()
    UNJAM = auto()
    TASK = auto()


class Kind(Term):
    FIRE = "fire"
    AREA_FIRE = "area_fire"
    MELEE = "melee"
    COLLISION = "collision"
    UNJAM = "unjam"
    TASK = "task"
    BLAST = "blast"
    # Lasting area fire, at someone who enters or leaves the area.
    CROSSING = "crossing"
    GRAPPLE = "grapple"
    BREAK_FREE = "break_free"
    MORALE = "morale"
    FIRST_AID = "first_aid"

    @property
    def procedure(self) -> Procedure:
        match self:
            case Kind.FIRE:
                return Procedure.FIRE
            case Kind.AREA_FIRE | Kind.CROSSING:
                return Procedure.AREA_FIRE
            case Kind.BLAST:
                return Procedure.BLAST
            case Kind.MELEE | Kind.GRAPPLE:
                return Procedure.MELEE
            case Kind.COLLISION:
                return Procedure.COLLISION
            case Kind.UNJAM:
                return Procedure.UNJAM
            case Kind.TASK | Kind.BREAK_FREE | Kind.MORALE | Kind.FIRST_AID:
                return Procedure.TASK
            case _:
                assert_never(self)


class Option(Term):
    CAREFUL_AIM = "careful_aim"
    HASTY = "hasty"
    BLIND = "blind"
    CROWD = "crowd"
    BEHIND = "behind"
    SURPRISE = "surprise"
    CLOSE_COMBAT = "close_combat"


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


class Ring(Term):
    INNER = "inner"
    OUTER = "outer"


class Outcome(Term):
    HIT = "hit"
    HELD = "held"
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
    SCATTER = "scatter"
    BLAST = "blast"
    TASK = "task"


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 burst" or "3 bursts"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"
