"""Loads the rulebook in force from its rows. Snapshots are only history."""

import hashlib
import re
from typing import Any, NamedTuple

from django.db.models import F, Q

from campaign.cache import Cache
from campaign.models import Campaign
from combat import models
from combat.rulebook.catalogue import TABLES
from combat.rulebook.files import completed
from combat.rulebook.tidy import tidied
from combat.rules.tables import Rulebook


class Version(NamedTuple):
    book: Rulebook
    digest: str


class _ConcurrentSaveError(Exception):
    """The rulebook was saved while its rows were being read."""


# An upper bound on one row's memory.
_ROW_BYTES = 1300


def _weight(book: Rulebook) -> int:
    return _ROW_BYTES * sum(len(table.rows(book)) for table in TABLES.values())


_books: Cache[Rulebook] = Cache(_weight)


def digest_of(book: Rulebook) -> str:
    return hashlib.sha256(book.model_dump_json().encode()).hexdigest()


def record_for(campaign: Campaign | None) -> models.Rulebook:
    """The campaign's house rules if it has any, else the site's rulebook."""
    records = models.Rulebook.objects.filter(Q(campaign=campaign) | Q(campaign=None)).exclude(digest="")
    return records.order_by(F("campaign").asc(nulls_last=True))[0]


def own_record(campaign: Campaign) -> models.Rulebook:
    """The record that the campaign's edits go to. It is unsaved if the campaign has never needed one."""
    return models.Rulebook.objects.filter(campaign=campaign).first() or models.Rulebook(campaign=campaign)


def stored_tables(record: models.Rulebook) -> dict[str, list[dict[str, Any]]]:
    """The rulebook's rows by table. A table added in a later release has no rows, and is left out."""
    tables = {}
    for name, model in models.TABLE_MODELS.items():
        columns = TABLES[name].row_type.model_fields
        if rows := list(model._default_manager.filter(rulebook=record).values(*columns)):
            tables[name] = rows
    return tables


def _read(record: models.Rulebook) -> Rulebook:
    tables = stored_tables(record)
    # A save between those queries could have mixed the tables of two versions.
    if not models.Rulebook.objects.filter(pk=record.pk, digest=record.digest).exists():
        raise _ConcurrentSaveError
    return tidied(completed(tables))


def in_force(record: models.Rulebook) -> Version:
    """The record's tables, or the site's if it follows them. A process reads the rows once after each change."""
    holder = record_for(None) if record.follows_site else record
    try:
        return Version(_books.get((holder.pk, holder.digest), lambda: _read(holder)), holder.digest)
    except _ConcurrentSaveError:
        return in_force(models.Rulebook.objects.get(pk=record.pk))


def version_for(campaign: Campaign | None) -> Version:
    return in_force(record_for(campaign))


def rulebook_for(campaign: Campaign | None) -> Rulebook:
    return version_for(campaign).book


def earlier(record: models.Rulebook, digest: str) -> Rulebook | None:
    """Finds a past version by its digest, in the history of this rulebook or of the site's."""
    if not re.fullmatch("[0-9a-f]{64}", digest):
        return None
    histories = Q(rulebook__campaign=record.campaign) | Q(rulebook__campaign=None)
    snapshot = models.Snapshot.objects.filter(histories, digest=digest).first()
    return completed(snapshot.tables) if snapshot else None
