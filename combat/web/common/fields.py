"""Field factories for the roll and command forms. The fields are cached and shared, so copy one before altering it."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from campaign import numbers
from campaign.cache import cached
from campaign.forms.fields import MeasureField, WholeField
from campaign.terms import NAME_LENGTH, Term
from combat.geometry.hexes import Hex

Choices = Iterable[tuple[Any, str]]

_GONE = {"invalid_choice": "That is not one of the choices here."}


class PlaceField(forms.RegexField):
    """A hex, as "column,row"."""

    def __init__(self, **options: Any) -> None:
        messages = {"invalid": "Click a hex on the map, or type its column and row, such as 7,4."}
        super().__init__(r"^[0-9]{1,3} *, *[0-9]{1,3}$", error_messages=messages, strip=True, **options)

    def clean(self, value: Any) -> Hex | None:
        name = super().clean(value)
        return Hex.named(name) if name else None


@cached
def flag(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


@cached
def text(label: str, required: bool = False, placeholder: str = "", **options: Any) -> forms.CharField:
    widget = forms.TextInput(attrs={"placeholder": placeholder} if placeholder else {})
    return forms.CharField(label=label, required=required, widget=widget, **{"max_length": NAME_LENGTH, **options})


@cached
def whole(label: str, low: int = 0, high: int = 99, **options: Any) -> WholeField:
    options.setdefault("unit", _unit(label))
    return WholeField(label=label, min_value=low, max_value=high, **options)


@cached
def measure(label: str, high: int = 1_000_000, **options: Any) -> MeasureField:
    options.setdefault("unit", _unit(label))
    return MeasureField(label=label, min_value=0, max_value=high, **options)


def _unit(label: str) -> str:
    """The unit that a label names, so that "Range (m)" accepts "30 m" and "100 ft"."""
    if re.search(r"\(m\b|\bmetres\b", label, re.IGNORECASE):
        return numbers.METRES
    return numbers.ROUNDS if label == "Rounds" else ""


@cached
def _chosen(
    kind: type[forms.TypedChoiceField | forms.TypedMultipleChoiceField],
    label: str,
    choices: tuple[tuple[Any, str], ...],
    coerce: Any,
    **options: Any,
) -> forms.Field:
    """Choice fields are slow to make and keep no state, so forms share them."""
    return kind(label=label, choices=choices, coerce=coerce, error_messages=_GONE, **options)


def choice(label: str, choices: Choices, coerce: Any = str, **options: Any) -> forms.Field:
    return _chosen(forms.TypedChoiceField, label, tuple(choices), coerce, empty_value=None, **options)


def term(label: str, kind: type[Term], **options: Any) -> forms.Field:
    return choice(label, kind.choices(), kind, **options)


def several(label: str, choices: Choices, coerce: Any = str, **options: Any) -> forms.Field:
    options = {"required": False, "widget": forms.CheckboxSelectMultiple, **options}
    return _chosen(forms.TypedMultipleChoiceField, label, tuple(choices), coerce, **options)
