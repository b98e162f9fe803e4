"""Checks an archive whole, and only then saves it as a new campaign."""

from django.db import transaction

from campaign.models import Campaign, User
from campaign.services.campaigns import found
from campaign.services.writing import writing
from combat.models import Snapshot
from combat.rulebook.store import digest_of
from combat.services.rulebooks import adopt_house_rules
from combat.transfer.archive import parsing, references
from combat.transfer.archive.contents import Contents
from combat.transfer.archive.schema import SECTIONS


def read(data: bytes) -> Contents:
    """Touches no database, so a long log is checked without holding up anyone's roll."""
    contents = Contents(parsing.parse(data))
    references.check(contents)
    return contents


def _save_house_rules(campaign: Campaign, contents: Contents, gm: User) -> None:
    record = adopt_house_rules(campaign, gm.username, contents.house_rules[-1][1])
    # The archive's own history, which ends in the same rulebook, takes the place of the entry just made.
    record.snapshots.all().delete()
    for snapshot, book in contents.house_rules:
        snapshot.rulebook, snapshot.digest, snapshot.tables = record, digest_of(book), book.model_dump(mode="json")
    Snapshot.objects.bulk_create((snapshot for snapshot, _ in contents.house_rules), batch_size=100)


@transaction.atomic
def save(contents: Contents, gm: User) -> Campaign:
    with writing(found(contents.campaign, gm)) as campaign:
        for model in SECTIONS.values():
            rows = contents.all(model)
            for row in rows:
                row.campaign = campaign
            model.objects.bulk_create(rows, batch_size=500)
            if rows:
                campaign.counters[model._meta.model_name] = rows[-1].number
    if contents.house_rules:
        _save_house_rules(campaign, contents, gm)
    return campaign
