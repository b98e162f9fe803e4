"""Checks one value against its model field. Nothing is coerced: what is accepted is stored as it was written."""

import base64
import json
from dataclasses import fields
from datetime import datetime
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import models

from campaign.terms import quoted
from combat.engine.state.activity import Action
from combat.geometry.hexes import MAX_SIDE
from combat.models import Combatant

_JSON_TYPES: tuple[tuple[type[Any], tuple[type, ...], str], ...] = (
    (models.BooleanField, (bool,), "true or false"),
    (models.IntegerField, (int,), "a whole number"),
    (models.ForeignKey, (int,), "a row's number"),
    (models.DecimalField, (str, int, float), "a number"),
    (models.Field, (str,), "text"),
)
# A rank is optional.
_ACTION = {field.name for field in fields(Action)} - {"rank"}
_YEARS = range(1970, 3000)


def _check_schema(model: type[models.Model], name: str, value: Any) -> None:
    if shape := getattr(model, "SHAPES", {}).get(name):
        try:
            shape.validate_json(json.dumps(value), strict=True)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            inside = f"at {quoted('.'.join(map(str, first['loc'])))}: " if first["loc"] else ""
            raise ValidationError(inside + first["msg"]) from None
    # A key that was lost would take its default, and give a figure its spent action back.
    if model is Combatant and name == "actions" and any(action.keys() - {"rank"} != _ACTION for action in value):
        raise ValidationError(f"an action must have exactly: {', '.join(sorted(_ACTION))}")
    if model is Combatant and name == "hex" and value and not all(0 <= side < MAX_SIDE for side in value):
        raise ValidationError(f"{quoted(value)} is not on any map")
    if name == "effects" and not all(isinstance(effect, list) for effect in value):
        raise ValidationError("an effect must be a list of key, field, before and after")


def _datetime(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in _YEARS:
        raise ValidationError(f"{quoted(text)} is not a time such as 2025-01-31T20:00:00+00:00")
    return moment


def _binary(field: "models.Field[Any, Any]", text: str) -> bytes:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise ValidationError("it is not base64") from None
    field.run_validators(data)
    return data


def checked(field: "models.Field[Any, Any]", value: Any) -> Any:
    """The value to store, or for a relation the row's number. Raises ValidationError."""
    if value is None:
        if not field.null:
            raise ValidationError("it cannot be null")
        return None
    if isinstance(field, models.JSONField):
        _check_schema(field.model, field.name, value)
        return value
    types, wanted = next((types, wanted) for kind, types, wanted in _JSON_TYPES if isinstance(field, kind))
    if type(value) not in types:
        raise ValidationError(f"{quoted(json.dumps(value))} is not {wanted}")
    if field.is_relation:
        return value
    if isinstance(field, models.DateTimeField):
        return _datetime(value)
    if isinstance(field, models.BinaryField):
        return _binary(field, value)
    try:
        return field.clean(str(value) if isinstance(field, models.DecimalField) else value, None)
    except ValidationError as error:
        cause = error.messages[0].replace(repr(value), "").replace(f"“{value}” value", "It")
        raise ValidationError(f"{quoted(value)} is not allowed. {' '.join(cause.split())[:200]}") from None
