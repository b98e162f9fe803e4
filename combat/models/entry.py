"""The rows of the log. `LogEntry` says what each column means. Pages read these rows; the engine never does."""

from datetime import datetime
from functools import cached_property

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from campaign.models import Owned
from combat.engine.state.entity import Effect
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.story import Story, Subjects
from combat.models.encounter import Encounter


class Entry(Owned):
    SHAPES = {"payload": TypeAdapter(Story), "effects": TypeAdapter(list[Effect])}

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="entries", db_index=False)
    kind = models.CharField(max_length=8, choices=EntryKind.choices())
    turn = models.PositiveIntegerField(default=0)
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    payload = models.JSONField()
    effects = models.JSONField(default=list, blank=True)
    # Combatant numbers as ",3,5,", so that one substring filter works on both databases.
    figures = models.TextField(blank=True)
    secret = models.BooleanField(default=False)
    token = models.CharField(max_length=64, blank=True, db_index=True)
    struck = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    remark = models.TextField(blank=True, default="")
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
        return self.story.subjects

    @property
    def identity(self) -> tuple[int, datetime]:
        """A key for caches. The time guards against a primary key that a restored database gives out again."""
        return self.pk, self.created_at

    @property
    def changes(self) -> list[Effect]:
        """The effects, with their values as JSON. `store.rows.effects_of` gives those that a ledger can apply."""
        return [Effect(*effect) for effect in self.effects]

    @property
    def stands(self) -> bool:
        """Whether the entry still counts: it is not struck out, and is not itself an undo or redo."""
        return not self.struck and self.kind not in REWINDS

    @property
    def corrects(self) -> int | None:
        """The same as `story.corrects`, but without parsing the payload: a summary reads thousands of entries."""
        if "story" in self.__dict__:
            return self.story.corrects
        number: int | None = self.payload.get("corrects")
        return number

    @property
    def first_rolled(self) -> int:
        return self.corrects or self.number
