"""The one way that a rulebook changes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from campaign.models import Campaign
from campaign.models.campaign import new_token
from campaign.services.writing import writing
from combat import models
from combat.live.hub import announce
from combat.rulebook.catalogue import Rows, Table
from combat.rulebook.changes import Change, differences, merged
from combat.rulebook.checks import validate
from combat.rulebook.stock import STOCK
from combat.rulebook.store import digest_of, parsed, rulebook_for
from combat.rulebook.tidy import tidied
from combat.rulebook.upgrade import stock_keys, upgraded
from combat.rules.tables import Rulebook


class CrossedError(Exception):
    """Someone else saved first. `digest` is of the rulebook as it is now."""

    def __init__(self, digest: str, theirs: list[Change]) -> None:
        super().__init__(digest)
        self.digest, self.theirs = digest, theirs


@contextmanager
def _locked(record: models.Rulebook) -> Iterator[None]:
    """House rules change under their campaign's lock, like everything else of the campaign's."""
    with writing(record.campaign) if record.campaign else transaction.atomic():
        record.digest = models.Rulebook.objects.select_for_update().get(pk=record.pk).digest
        yield


def _write(record: models.Rulebook, book: Rulebook, author: str, summary: str) -> bool:
    if digest_of(book) == record.digest:
        return False
    for table, model in models.TABLE_MODELS.items():
        model._default_manager.filter(rulebook=record).delete()
        model._default_manager.bulk_create(
            model(rulebook=record, position=position, **row.model_dump())
            for position, row in enumerate(getattr(book, table))
        )
    record.digest, record.offered = digest_of(book), stock_keys()
    record.save()
    record.snapshots.create(digest=record.digest, tables=book.model_dump(mode="json"), author=author, summary=summary)
    if record.campaign is None:
        # Scenes are cached under the campaign's stamp, with their rulebook inside.
        followers = Campaign.objects.filter(house_rules=None)
        followers.update(stamp=new_token())
        for follower in followers.values_list("pk", flat=True):
            announce(follower)
    return True


def save_rulebook(record: models.Rulebook, book: Rulebook, author: str, summary: str, seen: str | None = None) -> bool:
    """Returns whether anything changed. Raises ValidationError, or CrossedError if `seen` is not the current digest."""
    validate(book)
    book = tidied(book)
    with _locked(record):
        if seen is not None and record.digest not in (seen, digest_of(book)):
            raise CrossedError(record.digest, [])
        return _write(record, book, author, summary)


def edit_table(
    record: models.Rulebook, table: Table, base: Rulebook, rows: Rows, author: str, overrule: str = ""
) -> list[Change]:
    """Saves the rows that differ from `base`, the rulebook that the editor was shown.

    A row that someone else has changed since is overwritten only when `overrule` is the digest from a CrossedError.
    """
    with _locked(record):
        current = parsed(record.digest)
        rows, clashes = merged(table.rows(base), rows, table.rows(current))
        if clashes and overrule != record.digest:
            theirs = [change for change in differences(base, current) if change.table == table]
            raise CrossedError(record.digest, [change for change in theirs if change.key in clashes])
        save_rulebook(record, current.replaced(**{table.name: rows}), author, f"{table.title} edited")
        return differences(current, parsed(record.digest))


@transaction.atomic
def install_stock() -> None:
    """Runs after every migration: installs the site's rulebook, and hands new stock rows to every rulebook."""
    if not models.Rulebook.objects.filter(campaign=None).exists():
        save_rulebook(models.Rulebook.objects.create(), STOCK, "", "Stock rulebook installed")
    for record in models.Rulebook.objects.select_related("campaign"):
        if record.offered != stock_keys():
            with _locked(record):
                book = upgraded(record.snapshots.latest("pk").tables, record.offered)
                _write(record, book, "", "New stock rows added by an upgrade")
                models.Rulebook.objects.filter(pk=record.pk).update(offered=stock_keys())


def adopt_house_rules(campaign: Campaign, author: str, book: Rulebook | None = None) -> models.Rulebook:
    """Gives the campaign its own rulebook, by default a copy of the site's, unless it has one."""
    with writing(campaign):
        book = book or rulebook_for(campaign)
        record, created = models.Rulebook.objects.get_or_create(campaign=campaign)
        if created:
            save_rulebook(record, book, author, "House rules started")
    return record


def drop_house_rules(record: models.Rulebook, seen: str) -> None:
    """The campaign follows the site's rulebook again."""
    assert record.campaign is not None
    with _locked(record):
        if record.digest != seen:
            raise CrossedError(record.digest, [])
        record.delete()
