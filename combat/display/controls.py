"""Draws the controls of the roll forms. Django's widget templates are too slow for a form redrawn on every roll."""

from typing import Any, NamedTuple

from django import forms
from django.utils.safestring import SafeString

from combat.display.fragments import fragment


class _Control(NamedTuple):
    kind: str
    name: str
    label: str
    value: str
    # Value, label and whether it is chosen.
    choices: tuple[tuple[str, str, bool], ...]
    placeholder: str
    note: str
    error: str


def _kind(field: forms.Field) -> str:
    if isinstance(field, forms.BooleanField):
        return "chip"
    if isinstance(field, forms.MultipleChoiceField):
        return "checkbox"
    if isinstance(field, forms.ChoiceField):
        return "radio" if isinstance(field.widget, forms.RadioSelect) else "select"
    return "number" if isinstance(field, forms.IntegerField) else "text"


def control(field: forms.Field, name: str, values: list[str], note: str, error: str) -> SafeString:
    options: Any = getattr(field, "choices", ())
    choices = tuple((str(value), str(label), str(value) in values) for value, label in options)
    value = values[0] if values else ""
    placeholder = field.widget.attrs.get("placeholder", "")
    return fragment(
        "roll/control.html", _Control(_kind(field), name, str(field.label), value, choices, placeholder, note, error)
    )
