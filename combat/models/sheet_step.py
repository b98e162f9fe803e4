from django.db import models

from campaign.models import Character


class SheetStep(models.Model):
    """An undoable change to a sheet outside a fight, where there is no log to undo it from."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # The key of the wound or piece of equipment.
    key = models.CharField(max_length=32)
    # True if the change removed the item, False if it added it.
    removed = models.BooleanField()
    # The character who received the item, if it was handed over.
    taker = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "key"], name="one_step_a_thing")]

    def __str__(self) -> str:
        return f"{self.character}'s {self.key}"
