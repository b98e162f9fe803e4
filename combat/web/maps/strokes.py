"""Reads a stroke as the drawing tools send it: JSON, with any height, armour or radius as the GM typed it."""

import json
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeVar

import pydantic
from django import forms

from campaign.forms.fields import MeasureField
from campaign.numbers import METRES
from campaign.terms import sentence
from combat.engine.state.drawing import MAX_ARMOUR, MAX_HEIGHT_M
from combat.engine.state.sources import MAX_RADIUS_M
from combat.engine.state.strokes import Stroke

S = TypeVar("S", bound=Stroke)

# More than are stored, so that 1.125 is rounded and not refused.
_DECIMALS = 6


def _field(label: str, low: Decimal | int, high: int, unit: str = "") -> MeasureField:
    return MeasureField(label=label, unit=unit, min_value=low, max_value=high, decimal_places=_DECIMALS)


_OF_A_LINE = {
    "height_m": _field("Height", Decimal("0.1"), MAX_HEIGHT_M, METRES),
    "armour": _field("Armour", 0, MAX_ARMOUR),
}
_OF_A_BRUSH = {"height_m": _field("Height", -MAX_HEIGHT_M, MAX_HEIGHT_M, METRES)}
_OF_A_SOURCE = {"radius_m": _field("Radius", Decimal("0.1"), MAX_RADIUS_M, METRES)}


def _read_numbers(part: Any, fields: dict[str, MeasureField]) -> None:
    for name, field in fields.items():
        if isinstance(part, dict) and isinstance(part.get(name), str):
            try:
                part[name] = float(field.clean(part[name]))
            except forms.ValidationError as error:
                raise forms.ValidationError(f"{field.label}: {error.messages[0]}") from None


def _problem(error: pydantic.ValidationError) -> str:
    first = error.errors(include_input=False)[0]
    if first["type"] == "value_error":
        return sentence(first["ctx"]["error"])
    if first["type"] == "too_long" and first["loc"][-1] in ("draw", "erase", "places"):
        things = "hexes" if first["loc"][-1] == "places" else "lines"
        return f"That is too much at once: a stroke takes at most {first['ctx']['max_length']:,} {things}."
    return f"That change cannot be read: {first['msg']}."


def read_stroke(kind: type[S], text: str) -> S:
    """Raises Django's ValidationError, with a sentence for the GM."""
    # Whatever is not JSON of the right shape is left for pydantic to describe.
    with suppress(ValueError, RecursionError, AttributeError, TypeError):
        sent = json.loads(text)
        _read_numbers(sent.get("brush"), _OF_A_BRUSH)
        for line in sent.get("draw", ()):
            _read_numbers(line, _OF_A_LINE)
        for source in sent.get("sources", ()):
            _read_numbers(source, _OF_A_SOURCE)
        text = json.dumps(sent)
    try:
        return kind.model_validate_json(text)
    except pydantic.ValidationError as error:
        raise forms.ValidationError(_problem(error)) from None


class StrokeField(forms.CharField):
    def clean(self, value: Any) -> Stroke:
        return read_stroke(Stroke, super().clean(value))
