from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from campaign.models.campaign import User
from campaign.models.character import Character


class Subject(models.TextChoices):
    # The whole of a draft, which is to join the player characters.
    DRAFT = "draft"
    # The key is the name of a field of Character.
    FIELD = "field"
    # The key is the skill's name, and the value its level or null.
    SKILL = "skill"
    # The key is the item's name, and the value how many more or fewer.
    GEAR = "gear"
    # The key is that of an armoury item.
    GIVE = "give"
    # The key is that of a weapon or armour on the sheet.
    TAKE = "take"


class Proposal(models.Model):
    """One change that a player wants on a sheet.

    A different wish replaces the row, so a primary key stands for exactly what the GM was shown.
    """

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=8, choices=Subject.choices)
    key = models.TextField(blank=True)
    value: "models.JSONField[Any, Any]" = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    # It is kept until the player has seen that.
    declined = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.user}'s change to {self.character}"
