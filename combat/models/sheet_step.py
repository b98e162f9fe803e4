from django.db import models

from campaign.models import Character


class SheetStep(models.Model):
    """One click on a sheet outside a fight, where there is no log to take it back by."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # Of the wound or the piece of equipment.
    key = models.CharField(max_length=32)
    # Whether the click took it away or gave it.
    removed = models.BooleanField()
    # Who got it, if it was handed over.
    taker = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "key"], name="one_step_a_thing")]

    def __str__(self) -> str:
        return f"{self.character}'s {self.key}"
