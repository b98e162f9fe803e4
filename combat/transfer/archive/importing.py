"""Checks an archive whole, and only then saves it as a new campaign."""

import io
from typing import IO

from django.db import transaction

from campaign.models import Campaign, Owned, User
from campaign.services.campaigns import found
from campaign.services.writing import writing
from combat.models import Snapshot
from combat.services.rulebooks import adopt_house_rules, open_house_rules
from combat.transfer.archive import maps, parsing, references
from combat.transfer.archive.contents import Contents
from combat.transfer.archive.schema import SECTIONS, relations_of
from combat.transfer.limits import MAX_UNPACKED_ARCHIVE_BYTES


def read(source: bytes | IO[bytes], limit: int | None = MAX_UNPACKED_ARCHIVE_BYTES) -> Contents:
    """Touches no database, so a long log is checked without holding up anyone's roll."""
    contents = Contents(parsing.rows(io.BytesIO(source) if isinstance(source, bytes) else source, limit))
    references.check(contents)
    maps.check(contents)
    return contents


def _save_house_rules(campaign: Campaign, contents: Contents, gm: User) -> None:
    if contents.house_rules is None:
        record = open_house_rules(campaign)
    else:
        record = adopt_house_rules(campaign, gm.username, contents.house_rules)
        # The archive's own history, which ends in the same rulebook, takes the place of the entry just made.
        record.snapshots.all().delete()
    for batch in contents.batches(Snapshot):
        for snapshot in batch:
            snapshot.rulebook = record
        Snapshot.objects.bulk_create(batch)


def _save_section(campaign: Campaign, contents: Contents, model: type[Owned]) -> None:
    keys = {
        f"{name}_id": dict(related.objects.filter(campaign=campaign).values_list("number", "pk"))
        for name, related in relations_of(model).items()
    }
    for batch in contents.batches(model):
        for row in batch:
            row.campaign = campaign
            for column, by_number in keys.items():
                if (number := getattr(row, column)) is not None:
                    setattr(row, column, by_number[number])
        model.objects.bulk_create(batch)
        campaign.counters[model._meta.model_name] = batch[-1].number


@transaction.atomic
def save(contents: Contents, gm: User) -> Campaign:
    with writing(found(contents.campaign, gm)) as campaign:
        for model in SECTIONS.values():
            _save_section(campaign, contents, model)
    _save_house_rules(campaign, contents, gm)
    return campaign
