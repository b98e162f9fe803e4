"""Every change to a rulebook goes through here."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from campaign.models import Campaign
from campaign.models.campaign import new_token
from campaign.models.fields import fingerprint
from campaign.services.writing import writing
from combat import models
from combat.live.hub import announce
from combat.rulebook.catalogue import Rows, Table
from combat.rulebook.changes import Change, differences, merged
from combat.rulebook.checks import validate
from combat.rulebook.stock import STOCK
from combat.rulebook.store import Version, digest_of, in_force, own_record, rulebook_for, stored_tables
from combat.rulebook.tidy import tidied
from combat.rulebook.upgrade import stock_keys, upgraded
from combat.rules.tables import Rulebook
from combat.services.rule_notices import casualties, tell_fights


class CrossedError(Exception):
    """Someone else saved first. `digest` is of the rulebook as it is now."""

    def __init__(self, digest: str, theirs: list[Change]) -> None:
        super().__init__(digest)
        self.digest, self.theirs = digest, theirs


class UnwarnedError(Exception):
    """The change would kill, knock out or revive someone in a running fight, and its author has not been warned."""

    def __init__(self, sentences: list[str]) -> None:
        super().__init__(*sentences)
        self.sentences = sentences


def open_house_rules(campaign: Campaign) -> models.Rulebook:
    """Gets or creates the record that the editor's URLs refer to. The campaign goes on following the site."""
    return models.Rulebook.objects.get_or_create(campaign=campaign)[0]


@contextmanager
def _locked(record: models.Rulebook) -> Iterator[Version]:
    """House rules change under their campaign's lock, like everything else of the campaign's."""
    with writing(record.campaign) if record.campaign else transaction.atomic():
        if record.campaign and record.pk is None:
            record.pk = open_house_rules(record.campaign).pk
        record.digest = models.Rulebook.objects.select_for_update().get(pk=record.pk).digest
        yield in_force(record)


@contextmanager
def _changing(record: models.Rulebook, author: str) -> Iterator[Version]:
    """As `_locked`, and the fights that are running by the rulebook are told what changed."""
    with transaction.atomic():
        with _locked(record) as current:
            yield current
        tell_fights(record, current.book, in_force(record).book, author)


def _remember(record: models.Rulebook, book: Rulebook, author: str, summary: str, follows_site: bool = False) -> None:
    record.snapshots.create(
        digest=digest_of(book),
        tables=book.model_dump(mode="json"),
        author=author,
        summary=summary,
        follows_site=follows_site,
    )


def _clear(record: models.Rulebook) -> None:
    for model in models.TABLE_MODELS.values():
        model._default_manager.filter(rulebook=record).delete()


def _store(record: models.Rulebook, book: Rulebook) -> None:
    _clear(record)
    for table, model in models.TABLE_MODELS.items():
        model._default_manager.bulk_create(
            model(rulebook=record, position=position, **row.model_dump())
            for position, row in enumerate(getattr(book, table))
        )
    record.digest, record.offered = digest_of(book), stock_keys()
    record.save()


def _wake_followers() -> None:
    # Fights are cached with their rulebook, so each campaign needs a new cache version.
    followers = models.Rulebook.followers()
    followers.update(stamp=new_token())
    for follower in followers.values_list("pk", flat=True):
        announce(follower)


def _write(record: models.Rulebook, book: Rulebook, author: str, summary: str) -> None:
    _store(record, book)
    _remember(record, book, author, summary)
    if record.campaign is None:
        _wake_followers()


def _remember_start(record: models.Rulebook, book: Rulebook, author: str) -> None:
    """Records the tables that house rules start from, so that their first change can be shown and reverted."""
    _remember(record, book, author, "House rules started again" if record.snapshots.exists() else "House rules started")


def _replace(record: models.Rulebook, current: Rulebook, book: Rulebook, author: str, summary: str) -> None:
    """A campaign that follows the site gets house rules by its first change."""
    if record.follows_site:
        _remember_start(record, current, author)
    _write(record, book, author, summary)


def save_rulebook(record: models.Rulebook, book: Rulebook, author: str, summary: str, seen: str | None = None) -> bool:
    """Returns whether anything changed. Raises ValidationError, or CrossedError if `seen` is not the current digest."""
    validate(book)
    book = tidied(book)
    with _changing(record, author) as current:
        if book == current.book:
            return False
        if seen not in (None, current.digest):
            raise CrossedError(current.digest, [])
        _replace(record, current.book, book, author, summary)
    return True


def edit_table(
    record: models.Rulebook,
    table: Table,
    base: Rulebook,
    rows: Rows,
    author: str,
    overrule: str = "",
    warned: str | None = None,
) -> list[Change]:
    """Saves the cells that differ from `base`, the rulebook that the editor was shown.

    A cell that someone else has changed since is overwritten only if `overrule` is the digest from a CrossedError.
    Unless `warned` is None, a change that affects wounded figures needs the fingerprint of an UnwarnedError's
    sentences.
    """
    with _changing(record, author) as current:
        merge = merged(table.rows(base), rows, table.rows(current.book))
        if merge.clashes and overrule != current.digest:
            theirs = [change for change in differences(base, current.book) if change.table.slug == table.slug]
            raise CrossedError(current.digest, [change for change in theirs if change.key in merge.clashes])
        book = table.with_rows(current.book, merge.rows)
        validate(book)
        book = tidied(book)
        if warned is not None and (sentences := casualties(record, book)) and fingerprint(sentences) != warned:
            raise UnwarnedError(sentences)
        if book != current.book:
            _replace(record, current.book, book, author, f"{table.title} edited")
        return differences(current.book, book)


def adopt_house_rules(campaign: Campaign, author: str, book: Rulebook | None = None) -> models.Rulebook:
    """Gives a campaign that follows the site its own rules: `book`, or by default the site's current tables."""
    record = own_record(campaign)
    with _locked(record) as current:
        if record.follows_site:
            book = book or current.book
            validate(book)
            book = tidied(book)
            _remember_start(record, book, author)
            _store(record, book)
    return record


def follow_site(record: models.Rulebook, author: str, seen: str) -> None:
    """The campaign gives up its house rules. Their history stays."""
    assert record.campaign is not None
    with _changing(record, author) as current:
        if record.follows_site:
            return
        if seen != current.digest:
            raise CrossedError(current.digest, [])
        _clear(record)
        record.digest = ""
        record.save()
        _remember(record, rulebook_for(None), author, "Following the site's rulebook again", follows_site=True)


@transaction.atomic
def install_stock() -> None:
    """Runs after every migration: installs the site's rulebook, and hands new stock rows to every rulebook."""
    if not models.Rulebook.objects.filter(campaign=None).exists():
        _write(models.Rulebook.objects.create(), tidied(STOCK), "", "Stock rulebook installed")
    for record in models.Rulebook.objects.exclude(digest="").select_related("campaign"):
        if record.offered != stock_keys():
            with _locked(record):
                book = upgraded(stored_tables(record), record.offered)
                if digest_of(book) != record.digest:
                    _write(record, book, "", "New stock rows added by an upgrade")
                models.Rulebook.objects.filter(pk=record.pk).update(offered=stock_keys())
