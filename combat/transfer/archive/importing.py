"""Checks an archive whole, and only then saves it as a new campaign."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Event
from typing import IO

from django.db import models, transaction
from django.utils import timezone

from campaign.models import Campaign, Owned, Role, User
from campaign.services.campaigns import found
from combat.models import Encounter, Entry, Map, Snapshot
from combat.rulebook.changes import Change, differences, in_brief
from combat.rulebook.store import rulebook_for
from combat.services import pictures
from combat.services.rulebooks import adopt_house_rules, open_house_rules
from combat.store import old_endings
from combat.transfer.archive import maps, parsing, references, upgrading
from combat.transfer.archive.contents import Contents
from combat.transfer.archive.schema import SECTIONS, relations_of
from combat.transfer.limits import MAX_UNPACKED_ARCHIVE_BYTES, UnusableError

# A key in `counters` that marks a campaign whose import is unfinished.
_UNFINISHED = "importing"
_UNWANTED = "The connection was cut, so nothing was imported."


def read(source: bytes | IO[bytes], limit: int | None = MAX_UNPACKED_ARCHIVE_BYTES) -> Contents:
    """Touches no database, so a long log is checked without holding up anyone's roll."""
    rows = parsing.rows(io.BytesIO(source) if isinstance(source, bytes) else source, limit)
    contents = Contents(upgrading.upgraded(rows))
    references.check(contents)
    maps.check(contents)
    return contents


def _unlike_this_site(contents: Contents) -> list[Change]:
    """How the tables of the site that exported the campaign differ from this site's."""
    if contents.house_rules or not contents.site_rules:
        return []
    return differences(rulebook_for(None), contents.site_rules)


def remark_on_rules(contents: Contents) -> str:
    """What the GM should know about the tables that the campaign plays by here, if anything."""
    if changes := _unlike_this_site(contents):
        return (
            "The campaign followed a site whose tables differ from this one's, so it keeps them as its house rules "
            f"({in_brief(changes)})."
        )
    if not contents.house_rules and not contents.site_rules:
        return "The archive is too old to hold its site's tables, so the campaign follows this site's."
    return ""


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
    if _unlike_this_site(contents):
        adopt_house_rules(campaign, gm.username, contents.site_rules)


def _save_section(campaign: Campaign, contents: Contents, model: type[Owned], cut_off: Event | None) -> None:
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
        with transaction.atomic():
            model.objects.bulk_create(batch)
        campaign.counters[model._meta.model_name] = batch[-1].number
        if cut_off and cut_off.is_set():
            raise UnusableError(_UNWANTED)


def _unfinished() -> "models.QuerySet[Campaign]":
    return Campaign.objects.filter(counters__has_key=_UNFINISHED, memberships=None).exclude(deleted_at=None)


def clear_leftovers() -> None:
    """Deletes imports that a stopped server left unfinished."""
    _unfinished().filter(deleted_at__lt=timezone.now() - timedelta(days=1)).delete()


@transaction.atomic
def _begin(campaign: Campaign, gm: User) -> Campaign:
    """Saves the campaign as deleted and without members, so that nobody can open it yet."""
    clear_leftovers()
    campaign.deleted_at, campaign.counters = timezone.now(), {_UNFINISHED: 1}
    found(campaign, gm).memberships.all().delete()
    return campaign


@contextmanager
def staged(contents: Contents, gm: User, cut_off: Event | None = None) -> Iterator[Callable[[], Campaign]]:
    """Saves the rows in many short transactions, since on SQLite a long one would block every campaign.

    Yields a function that hands the campaign to its GM. Unless that succeeds, the campaign is deleted. The import stops
    once `cut_off` is set: a GM who saw it fail will try again, and would get two campaigns.
    """
    campaign = _begin(contents.campaign, gm)

    @transaction.atomic
    def hand_over() -> Campaign:
        del campaign.counters[_UNFINISHED]
        old_endings.keep_maps(campaign, Encounter, Map, Entry)
        campaign.deleted_at = None
        campaign.save()
        campaign.memberships.create(user=gm, role=Role.GM)
        _save_house_rules(campaign, contents, gm)
        if cut_off and cut_off.is_set():
            raise UnusableError(_UNWANTED)
        return campaign

    try:
        for model in SECTIONS.values():
            _save_section(campaign, contents, model, cut_off)
        pictures.cut_for(Map.objects.filter(campaign=campaign))
        yield hand_over
    finally:
        _unfinished().filter(pk=campaign.pk).delete()


def save(contents: Contents, gm: User) -> Campaign:
    with staged(contents, gm) as hand_over:
        return hand_over()
