"""Draws the controls of the roll forms. Django's widget templates are too slow for a form redrawn on every roll."""

from typing import Any, NamedTuple

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.web.common.fragments import drawn, fragment


class _Choice(NamedTuple):
    value: str
    label: str
    chosen: bool


class _Control(NamedTuple):
    kind: str
    name: str
    label: str
    ticked: bool
    choices: tuple[_Choice, ...]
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
    """What was typed never reaches the cache: a box is drawn empty and then filled, and an error may quote it."""
    kind, typed = _kind(field), values[0] if values else ""
    options: Any = getattr(field, "choices", ())
    shown = _Control(
        kind=kind,
        name=name,
        label=str(field.label),
        ticked=kind == "chip" and bool(typed),
        choices=tuple(_Choice(str(value), str(label), str(value) in values) for value, label in options),
        placeholder=field.widget.attrs.get("placeholder", ""),
        note=note,
        error=error,
    )
    draw = drawn if error else fragment
    html = draw("roll/control.html", shown)
    if typed and kind in ("number", "text"):
        return mark_safe(html.replace(' value=""', format_html(' value="{}"', typed), 1))
    return html
