"""Writes an archive. The same campaign gives the same bytes on either database."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django.db import models, transaction

from campaign.models import Campaign
from campaign.terms import plain
from combat.models import Snapshot
from combat.transfer.archive.schema import FORMAT, SECTIONS, VERSION, Document, fields_of


def _rows(rows: "models.QuerySet[Any]") -> list[dict[str, Any]]:
    """A row names the rows that it points to by their numbers."""
    model: type[models.Model] = rows.model
    fields = fields_of(model)
    paths = [f"{name}__number" if field.is_relation else name for name, field in fields.items()]
    return [dict(zip(fields, values, strict=True)) for values in rows.values_list(*paths)]


@transaction.atomic
def _document(campaign: Campaign) -> Document:
    # Under the campaign's lock, so that no roll is caught half made.
    (details,) = _rows(Campaign.objects.select_for_update().filter(pk=campaign.pk))
    document: Document = {"format": FORMAT, "version": VERSION, "campaign": details}
    document["house_rules"] = _rows(Snapshot.objects.filter(rulebook__campaign=campaign).order_by("pk"))
    for name, model in SECTIONS.items():
        document[name] = _rows(model.objects.filter(campaign=campaign).order_by("number"))
    return document


def _scalar(value: Decimal | datetime) -> str:
    return plain(value) if isinstance(value, Decimal) else value.astimezone(UTC).isoformat()


def _json(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(map(_json, value)) + "\n]"
    # Sorted, because PostgreSQL reorders the keys of stored JSON. ASCII, so that no shell can garble it.
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=_scalar)


def dumps(campaign: Campaign) -> str:
    """One row a line."""
    return "{\n" + ",\n".join(f'"{name}": {_json(part)}' for name, part in _document(campaign).items()) + "\n}\n"
