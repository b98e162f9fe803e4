"""Field factories that carry their limits, so forms, imports and archives all refuse the same values."""

import hashlib
import json
from decimal import Decimal
from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

from campaign.terms import plain

NAME_LENGTH = 80
NOTES_LENGTH = 20_000


class _Whole(models.IntegerField):  # type: ignore[type-arg]
    """Hands its limits to the form field, so the input shows them."""

    def formfield(self, **kwargs: Any) -> Any:  # type: ignore[override]
        low, high = (validator.limit_value for validator in self._validators)  # type: ignore[attr-defined]
        return super().formfield(**{"min_value": low, "max_value": high, **kwargs})

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.IntegerField", args, kwargs


def _between(low: int | Decimal, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def whole(label: str | None = None, *, low: int = 0, high: int = 99, **options: Any) -> "models.IntegerField[int, int]":
    return _Whole(label, validators=_between(low, high), **options)


def optional_whole(
    label: str | None = None, *, low: int = 0, high: int = 99, **options: Any
) -> "models.IntegerField[int | None, int | None]":
    return _Whole(label, validators=_between(low, high), null=True, blank=True, **options)


def measure(
    label: str | None = None, *, high: int = 1_000_000, **options: Any
) -> "models.DecimalField[Decimal | int, Decimal]":
    return models.DecimalField(label, max_digits=12, decimal_places=3, validators=_between(0, high), **options)


def optional_measure(
    label: str | None = None, *, high: int = 1_000_000, **options: Any
) -> "models.DecimalField[Decimal | int | None, Decimal | None]":
    return measure(label, high=high, null=True, blank=True, **options)  # type: ignore[return-value]


def notes(label: str | None = None, **options: Any) -> "models.TextField[str, str]":
    limit = MaxLengthValidator(NOTES_LENGTH)
    return models.TextField(label, blank=True, max_length=NOTES_LENGTH, validators=[limit], **options)


def fingerprint(value: Any) -> str:
    """Lets a form remember a value that it was drawn with, without carrying it."""
    if isinstance(value, models.Model):
        value = value.pk
    if isinstance(value, Decimal):
        value = plain(value)
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").strip()
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:10]
