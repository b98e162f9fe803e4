from django.db import models

from campaign.models.owned import Owned


class Portrait(Owned):
    """A character's picture. Sheets name it by its digest, so any number of them can share it."""

    # In pixels. It is square.
    SIDE = 256

    digest = models.SlugField(max_length=16, db_index=False)
    # WebP.
    data = models.BinaryField(max_length=200_000)

    def __str__(self) -> str:
        return f"Portrait {self.number}"
