"""The log. What an entry says and did is never rewritten; only its marks change."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Annotated, ClassVar, Literal, NamedTuple

from django.db import models
from django.utils import timezone
from pydantic import Field, JsonValue, StrictInt, TypeAdapter

from campaign.models import Owned
from combat.models.encounter import Encounter
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Frozen

# Text and combatant numbers. A figure is named only when shown, since that depends on who looks.
Words = tuple[str | StrictInt, ...]


class Effect(NamedTuple):
    key: str
    # "terrain.3,4" is one key of a JSON field, with null for absent.
    field: str
    before: JsonValue
    after: JsonValue


class Score(Frozen):
    """One figure's line in the summary of an ended encounter."""

    name: str
    shots: int = 0
    strikes: int = 0
    hits: int = 0
    wounds_dealt: int = 0
    wounds_taken: int = 0
    fallen: Annotated[str, Field(pattern="^(dead|unconscious)?$")] = ""
    # A summary stored by version 1 has only the name.
    figure: int | None = None
    # How he was out of the fight, before stun cleared.
    fate: Annotated[str, Field(pattern="^(dead|unconscious|fled|surrendered|wrecked)?$")] = ""

    @property
    def state(self) -> str:
        return self.fallen or ("knocked out" if self.fate == "unconscious" else self.fate)


class Credit(Frozen):
    """The player whose act an entry is. It may have been the GM who sent it, by approving."""

    player: str
    # Some of its dice were his own.
    typed: bool = False
    # Only the block was his.
    block: bool = False

    def __str__(self) -> str:
        by = f"block by {self.player}" if self.block else f"by {self.player}"
        return f"{by}, dice typed" if self.typed else by


def listing(figures: Sequence[int]) -> Words:
    """Such as "Guard 1, Guard 2 and Guard 3"."""
    listed: list[str | int] = [part for figure in figures for part in (", ", figure)]
    if len(figures) > 1:
        listed[-2] = " and "
    return tuple(listed[1:])


def being(figures: Sequence[int], state: str) -> Words:
    """Such as "Guard 1 and Guard 2 are in reserve."; `state` is all that follows the verb."""
    return *listing(figures), f" {'are' if len(figures) > 1 else 'is'} {state}"


def joining(figures: Sequence[int], verb: str = "join") -> Words:
    """`verb` is "arrive" for reserves."""
    return *listing(figures), f" {verb}." if len(figures) > 1 else f" {verb}s."


def is_joining(words: Sequence[str | int]) -> bool:
    return len(words) > 1 and words[-1] in (" join.", " arrive.")


class Subjects(NamedTuple):
    """Whom an entry is about, which decides who may read it. A bystander whom nothing hit is not among them."""

    figures: tuple[int, ...]
    # Everyone in the entry who was hidden at the time.
    unseen: tuple[int, ...]
    # A roll, or a group's joining, can be told with some of its figures left out.
    divisible: bool

    @classmethod
    def of(cls, words: Sequence[str | int], parties: Sequence[int], unseen: Sequence[int]) -> "Subjects":
        """`parties` made a roll, were aimed at or were hit. Any other entry has none."""
        if parties:
            return cls(tuple(dict.fromkeys(parties)), tuple(unseen), divisible=True)
        return cls(tuple(part for part in words if isinstance(part, int)), tuple(unseen), is_joining(words))

    def concern(self, figure: int) -> bool:
        """Whether the entry belongs in the history of a figure whom it names."""
        return figure in self.figures or not self.divisible


class Step(Frozen):
    """An entry's place among the steps of one intent, such as a move under fire or a tactic's action."""

    # That intent, as `Intent.stored` gives it. Empty for a plain edit.
    of: dict[str, JsonValue] = {}
    # The number of the entry with which it began.
    first: int
    index: int
    # What the intent led to here, if the GM's correction has put something else in its place.
    replaces: dict[str, JsonValue] = {}


class Story(Frozen):
    version: Literal[1] = 1
    words: Words = ()
    names: dict[int, str] = {}
    # The figures who were hidden at the time.
    unseen: tuple[int, ...] = ()
    # Unseen figures who alone had actions left, so that the players' marker was already in the next turn.
    stragglers: tuple[int, ...] = ()
    # Labels that changed, as (former, new), such as a copy's on coming into sight. For the GM alone.
    renamed: tuple[tuple[str, str], ...] = ()
    summary: tuple[Score, ...] = ()
    # What was chosen, as `Intent.stored` gives it. A change without one is replayed by its effects.
    intent: dict[str, JsonValue] = {}
    # Why his tactic chose that. For the GM alone.
    reason: str = ""
    credit: Credit | None = None
    step: Step | None = None

    # The rest is for rolls.
    situation: Situation | None = None
    result: Result | None = None
    aftermath: tuple[Words, ...] = ()
    # In a correction: the lines of the aftermath that tell of the present, and not of the roll.
    since: tuple[Words, ...] = ()
    # The form as it was sent, in a roll that was stored without an intent.
    inputs: dict[str, list[str]] = {}
    # The effects that made its wounds, among others.
    consequences: tuple[Effect, ...] = ()
    # In a correction, and in its undo or redo: the number of the entry as first made.
    corrects: int | None = None


class Entry(Owned):
    class Kind(models.TextChoices):
        ROLL = "roll"
        CHANGE = "change"
        TURN = "turn"
        SHEET = "sheet"
        NOTE = "note"
        END = "end"
        UNDO = "undo"
        REDO = "redo"
        # Tells of a change made outside the encounter, which is taken back where it was made.
        NOTICE = "notice"
        # Edits the map. It can be undone, but no log shows it.
        MAP = "map"
        # Sums up the folded entries before it, and is their one Undo.
        SUMMARY = "summary"

    REWINDS: ClassVar[tuple[Kind, ...]] = (Kind.UNDO, Kind.REDO)
    # Undo passes over these, and they neither move the turn nor clear what can be redone.
    ASIDES = (*REWINDS, Kind.NOTICE)

    TRACKED = ("struck", "flagged", "remark")
    SHAPES = {"payload": TypeAdapter(Story), "effects": TypeAdapter(list[Effect])}

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="entries", db_index=False)
    kind = models.CharField(max_length=8, choices=Kind.choices)
    turn = models.PositiveIntegerField(default=0)
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    payload = models.JSONField()
    effects = models.JSONField(default=list, blank=True)
    # Combatant numbers as ",3,5,": a filter that works alike on both databases.
    figures = models.TextField(blank=True)
    # For the GM alone.
    secret = models.BooleanField(default=False)
    token = models.CharField(max_length=64, blank=True, db_index=True)
    struck = models.BooleanField(default=False)
    # It would have gone differently after the correction of an earlier roll.
    flagged = models.BooleanField(default=False)
    # For the GM: why it is flagged, or what a summary says now that its entries have been corrected.
    remark = models.TextField(blank=True, default="")
    # The GM's log shows it inside the summary that follows. No log shows a folded undo or redo: it is of a map's edit.
    folded = models.BooleanField(default=False)

    class Meta(Owned.Meta):
        verbose_name_plural = "log entries"
        indexes = [
            models.Index(fields=["encounter", "-number"], name="entry_newest"),
            models.Index(fields=["encounter"], condition=models.Q(flagged=True, struck=False), name="entry_flagged"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.number}"

    @cached_property
    def story(self) -> Story:
        return Story.model_validate(self.payload)

    @cached_property
    def subjects(self) -> Subjects:
        story, parties = self.story, []
        if story.situation and story.result:
            parties = [profile.key for profile in (story.situation.attacker, *story.situation.aimed_at)]
            parties += [hit.figure for hit in story.result.hits]
        return Subjects.of(story.words, parties, story.unseen)

    @property
    def identity(self) -> tuple[int, datetime]:
        """A key for caches. The time guards against a primary key that a restored database gives out again."""
        return self.pk, self.created_at

    @property
    def changes(self) -> list[Effect]:
        return [Effect(*effect) for effect in self.effects]

    @property
    def stands(self) -> bool:
        """Whether it is part of the fight as it now is."""
        return not self.struck and self.kind not in Entry.REWINDS

    @property
    def corrects(self) -> int | None:
        """As the story has it, without parsing a stored one: a summary asks this of thousands."""
        if "story" in self.__dict__:
            return self.story.corrects
        number: int | None = self.payload.get("corrects")
        return number

    @property
    def first_rolled(self) -> int:
        return self.corrects or self.number

    @property
    def position(self) -> tuple[int, int]:
        """Its place in the order of play. A correction has the place of what it corrects."""
        step = self.story.step
        return (step.first, step.index) if step else (self.first_rolled, 0)
