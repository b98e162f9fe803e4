from collections.abc import Collection
from typing import Any, ClassVar, Self

import pydantic
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from campaign.models.campaign import Campaign


class Owned(models.Model):
    """A row of one campaign. URLs, log entries and archives name it by `number`, never by primary key."""

    # The schema of each JSON field.
    SHAPES: ClassVar[dict[str, pydantic.TypeAdapter[Any]]] = {}

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="%(class)s_number")]

    @classmethod
    def living(cls, campaign: Campaign | int) -> models.QuerySet[Self]:
        """The undeleted rows, oldest first. Without an ordering, PostgreSQL's would change with every edit."""
        return cls.objects.filter(campaign=campaign, deleted_at=None).order_by("number")

    def take_number(self, campaign: Campaign) -> None:
        """`campaign` must be the locked row, whose counters are current."""
        kind = str(self._meta.model_name)
        self.number = campaign.counters[kind] = campaign.counters.get(kind, 0) + 1
        self.campaign = campaign

    @property
    def key(self) -> str:
        return f"{self._meta.model_name}:{self.number}"

    @property
    def removed(self) -> bool:
        return self.deleted_at is not None

    @removed.setter
    def removed(self, removed: bool) -> None:
        self.deleted_at = timezone.now() if removed else None

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        super().clean_fields(exclude)
        for name, shape in self.SHAPES.items():
            if name not in (exclude or ()):
                try:
                    shape.validate_python(getattr(self, name))
                except pydantic.ValidationError as error:
                    first = error.errors()[0]
                    raise ValidationError({name: " ".join([*map(str, first["loc"]), first["msg"]])}) from None
