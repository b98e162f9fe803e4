from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from campaign.models import Character, Owned
from combat.engine.state.entity import Effect


class Downtime(Owned):
    """What one rest, restocking or first aid between fights did to one character."""

    class Kind(models.TextChoices):
        REST = "rest"
        RESTOCK = "restock"
        FIRST_AID = "first_aid"

    SHAPES = {"lines": TypeAdapter(list[str]), "effects": TypeAdapter(list[Effect])}

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # Shared by the rows that one button press made, which are undone together.
    batch = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind.choices)
    title = models.CharField(max_length=200)
    # What changed, in words that the character's player may read.
    lines = models.JSONField(default=list, blank=True)
    # For the GM alone: it may give an NPC's name and numbers.
    working = models.TextField(blank=True)
    effects = models.JSONField(default=list, blank=True)
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    @property
    def changes(self) -> list[Effect]:
        return [Effect(*effect) for effect in self.effects]
