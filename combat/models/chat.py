"""What members say and show to each other. None of it is part of a fight, so Undo never reaches it."""

from django.db import models
from django.utils import timezone

from campaign.models import Campaign, Owned, User, fields
from campaign.terms import NAME_LENGTH
from combat.models.encounter import Encounter
from combat.models.map import Picture

MESSAGE_LENGTH = 2000


class Said(models.Model):
    author = models.CharField(max_length=150)
    text = models.CharField(max_length=MESSAGE_LENGTH, blank=True)
    # Only a roll has these: its total or outcome, and the dice that led to it.
    result = models.CharField(max_length=40, blank=True)
    working = models.CharField(max_length=MESSAGE_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Message(Said, Owned):
    """Said to everyone."""

    class Meta(Owned.Meta):
        pass

    def __str__(self) -> str:
        return f"Message {self.number}"


class PrivateMessage(Said):
    """In a table of its own, so that no archive or copy of a campaign can pick it up."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    sender = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    recipient = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Private message {self.pk}"


class Handout(Owned):
    name = models.CharField("title", max_length=NAME_LENGTH)
    text = fields.notes()
    picture = models.ForeignKey(Picture, models.RESTRICT, null=True, blank=True, related_name="+")
    # When the GM last showed it. Until then, players do not know of it.
    shown_at = models.DateTimeField(null=True, blank=True)
    # Whether it is up on the table's screen. At most one of a campaign's is.
    on_show = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def with_pictures(cls, campaign: Campaign) -> "models.QuerySet[Handout]":
        """Each has its picture's `digest`, which is all that a page needs of that."""
        return cls.living(campaign).annotate(digest=models.F("picture__digest"))

    @classmethod
    def on_the_table(cls, campaign: Campaign) -> "models.QuerySet[Handout]":
        return cls.with_pictures(campaign).filter(on_show=True).exclude(shown_at=None)


class Ping(models.Model):
    """Kept for a few seconds, so that every worker and every page that polls can find it."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    column = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    # Whether it brings everyone's view to the hex.
    gathers = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Ping at {self.column},{self.row}"
