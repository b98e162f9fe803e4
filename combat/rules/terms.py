"""The rulebook's fixed vocabulary."""

from enum import IntEnum, auto
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict
from pydantic_core import PydanticKnownError, core_schema

from campaign.terms import Term


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Origin(Term):
    TEXT = "text"
    BASE = "base"
    HOUSE = "house"


class Procedure(IntEnum):
    """A way of rolling, which several kinds of roll may share."""

    FIRE = auto()
    AREA_FIRE = auto()
    BLAST = auto()
    MELEE = auto()
    COLLISION = auto()
    UNJAM = auto()
    TASK = auto()


class TaskRule(NamedTuple):
    """How one kind of task is rolled: a d10 against a difficulty."""

    # Empty when the GM names one.
    difficulty: str = ""
    # Coolness is added in place of a skill.
    coolness: bool = False
    has_target: bool = False
    # The roller's Strength is set against the target's.
    opposed: bool = False
    # Eyesight is set against the target's Stealth, in place of a skill.
    notices: bool = False


_PLAIN_TASK = TaskRule()


class Kind(str):
    """A kind of roll, stored by its name. It is not an enum, so that a new action can declare its own."""

    known: ClassVar[dict[str, "Kind"]] = {}

    FIRE: ClassVar["Kind"]
    AREA_FIRE: ClassVar["Kind"]
    BLIND_FIRE: ClassVar["Kind"]
    MELEE: ClassVar["Kind"]
    COLLISION: ClassVar["Kind"]
    UNJAM: ClassVar["Kind"]
    TASK: ClassVar["Kind"]
    BLAST: ClassVar["Kind"]
    CROSSING: ClassVar["Kind"]
    GRAPPLE: ClassVar["Kind"]
    CHARGE: ClassVar["Kind"]
    BREAK_FREE: ClassVar["Kind"]
    MORALE: ClassVar["Kind"]
    FIRST_AID: ClassVar["Kind"]
    NOTICE: ClassVar["Kind"]

    procedure: Procedure
    task: TaskRule
    # The rules make this roll in answer to another figure's act.
    is_reaction: bool

    def __new__(cls, name: str, procedure: Procedure, task: TaskRule = _PLAIN_TASK, is_reaction: bool = False) -> Self:
        if name in cls.known:
            raise ValueError(f"there is already a kind of roll called {name}")
        kind = cls.known[name] = super().__new__(cls, name)
        kind.procedure, kind.task, kind.is_reaction = procedure, task, is_reaction
        return kind

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    @classmethod
    def named(cls, name: object) -> "Kind":
        if isinstance(name, str) and name in cls.known:
            return cls.known[name]
        *others, last = map(repr, cls.known)
        raise PydanticKnownError("enum", {"expected": f"{', '.join(others)} or {last}"})

    def __reduce__(self) -> tuple[Any, ...]:
        return Kind.named, (str(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.named, serialization=core_schema.simple_ser_schema("str")
        )


# The rulebook's own kinds, which `manage.py resolve` rolls with no fight.
Kind.FIRE = Kind("fire", Procedure.FIRE)
Kind.AREA_FIRE = Kind("area_fire", Procedure.AREA_FIRE)
Kind.MELEE = Kind("melee", Procedure.MELEE)
Kind.COLLISION = Kind("collision", Procedure.COLLISION)
Kind.UNJAM = Kind("unjam", Procedure.UNJAM)
Kind.TASK = Kind("task", Procedure.TASK)
Kind.BLAST = Kind("blast", Procedure.BLAST)
# Lasting area fire, at someone who enters or leaves the area.
Kind.CROSSING = Kind("crossing", Procedure.AREA_FIRE, is_reaction=True)
Kind.BLIND_FIRE = Kind("blind_fire", Procedure.FIRE)
Kind.GRAPPLE = Kind("grapple", Procedure.MELEE)
Kind.CHARGE = Kind("charge", Procedure.MELEE)
Kind.BREAK_FREE = Kind("break_free", Procedure.TASK, TaskRule("routine", has_target=True, opposed=True))
Kind.MORALE = Kind("morale", Procedure.TASK, TaskRule("difficult", coolness=True))
Kind.FIRST_AID = Kind("first_aid", Procedure.TASK, TaskRule("routine", has_target=True))
Kind.NOTICE = Kind("notice", Procedure.TASK, TaskRule("simple", has_target=True, notices=True), is_reaction=True)


class Option(Term):
    CAREFUL_AIM = "careful_aim"
    HASTY = "hasty"
    BLIND = "blind"
    CROWD = "crowd"
    BEHIND = "behind"
    SURPRISE = "surprise"
    CLOSE_COMBAT = "close_combat"
    CHARGE = "charge"


class Hindrance(Term):
    """What makes a figure harder for a sentry to notice."""

    DIM = "dim"
    # Lying, or with the lower torso covered.
    LOW = "low"
    FAR = "far"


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


class Pace(Term):
    """The fastest that a condition allows, from no limit down."""

    RUN = "run"
    WALK = "walk"
    CRAWL = "crawl"
    STILL = "still"

    @property
    def label(self) -> str:
        return {"run": "any", "still": "none"}.get(self.value, self.value)
