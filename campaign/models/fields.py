"""Field factories that carry their limits, so forms, imports and archives all refuse the same values."""

import hashlib
import json
from decimal import Decimal
from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

from campaign.forms.fields import MeasureField, WholeField
from campaign.numbers import unit_of
from campaign.terms import plain

NOTES_LENGTH = 20_000


def _form_options(field: "models.Field[Any, Any]", options: dict[str, Any]) -> dict[str, Any]:
    """Options for a number's form field. The admin's widget is dropped, because it is a type="number" input."""
    low, high = (validator.limit_value for validator in field._validators)  # type: ignore[attr-defined]
    options = {name: value for name, value in options.items() if name != "widget"}
    return {"min_value": low, "max_value": high, "unit": unit_of(field.name), **options}


class _Whole(models.IntegerField):  # type: ignore[type-arg]
    def formfield(self, **kwargs: Any) -> Any:  # type: ignore[override]
        return super().formfield(**{"form_class": WholeField, **_form_options(self, kwargs)})

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.IntegerField", args, kwargs


class _Measure(models.DecimalField):  # type: ignore[type-arg]
    def formfield(self, **kwargs: Any) -> Any:  # type: ignore[override]
        return super().formfield(**{"form_class": MeasureField, **_form_options(self, kwargs)})

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.DecimalField", args, kwargs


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
    return _Measure(label, max_digits=12, decimal_places=3, validators=_between(0, high), **options)


def optional_measure(
    label: str | None = None, *, high: int = 1_000_000, **options: Any
) -> "models.DecimalField[Decimal | int | None, Decimal | None]":
    return measure(label, high=high, null=True, blank=True, **options)  # type: ignore[return-value]


def notes(label: str | None = None, **options: Any) -> "models.TextField[str, str]":
    limit = MaxLengthValidator(NOTES_LENGTH)
    return models.TextField(label, blank=True, max_length=NOTES_LENGTH, validators=[limit], **options)


def fingerprint(value: Any) -> str:
    """A short hash of a value, which a form carries to detect concurrent edits."""
    if isinstance(value, models.Model):
        value = value.pk
    if isinstance(value, Decimal):
        value = plain(value)
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").strip()
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:10]
