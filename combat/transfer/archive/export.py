"""Writes an archive, a row at a time. The same campaign gives the same bytes on either database."""

import base64
import gzip
import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import IO, Any

from django.db import models

from campaign.models import Campaign
from campaign.services.connections import one_moment
from campaign.terms import plain
from combat.models import Snapshot
from combat.rulebook.store import in_force, record_for
from combat.transfer.archive.schema import FORMAT, SECTIONS, VERSION, binary_fields_of, fields_of

_ESCAPE = re.compile(r"\\(?:u0000|.)")


def _scalar(value: Decimal | datetime | bytes | memoryview) -> str:
    if isinstance(value, Decimal):
        return plain(value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return base64.b64encode(value).decode()


def _json(row: dict[str, Any]) -> str:
    # Sorted, because PostgreSQL reorders the keys of stored JSON. ASCII, so that no shell can garble it.
    text = json.dumps(row, sort_keys=True, separators=(",", ":"), default=_scalar)
    if "\\u0000" in text:
        # SQLite can hold a NUL, but PostgreSQL cannot, so the import would refuse it.
        return _ESCAPE.sub(lambda escape: "\\ufffd" if escape[0] == "\\u0000" else escape[0], text)
    return text


def _lines(rows: "models.QuerySet[Any]") -> Iterator[str]:
    """One line of JSON for each row. A foreign key is written as the other row's number."""
    model: type[models.Model] = rows.model
    fields = fields_of(model)
    paths = [f"{name}__number" if field.is_relation else name for name, field in fields.items()]
    for values in rows.values_list(*paths).iterator(chunk_size=1 if binary_fields_of(model) else 20):
        yield _json(dict(zip(fields, values, strict=True)))


def _write_list(name: str, rows: "models.QuerySet[Any]", out: Callable[[str], object]) -> None:
    out(f',\n"{name}": [')
    written = False
    for line in _lines(rows):
        out(f",\n{line}" if written else f"\n{line}")
        written = True
    out("\n]" if written else "]")


def _site_rules(campaign: Campaign) -> str:
    """The tables in force, unless they are the campaign's own."""
    record = record_for(campaign)
    return "null" if record.campaign_id else _json(in_force(record).book.model_dump(mode="json"))


def write(campaign: Campaign, out: Callable[[str], object]) -> None:
    """Hands the text to `out` in pieces. It has one row a line."""
    with one_moment():
        (details,) = _lines(Campaign.objects.filter(pk=campaign.pk))
        out(f'{{\n"format": "{FORMAT}",\n"version": {VERSION},\n"campaign": {details}')
        out(f',\n"site_rules": {_site_rules(campaign)}')
        _write_list("house_rules", Snapshot.objects.filter(rulebook__campaign=campaign).order_by("pk"), out)
        for name, model in SECTIONS.items():
            _write_list(name, model.objects.filter(campaign=campaign).order_by("number"), out)
    out("\n}\n")


def write_file(campaign: Campaign, file: IO[bytes], compressed: bool) -> None:
    if compressed:
        # The gzip header gets no name or time, so that the same campaign gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            write(campaign, lambda text: packed.write(text.encode()))
    else:
        write(campaign, lambda text: file.write(text.encode()))
