"""What every write shares: the campaign's lock, idempotency keys, and the merging of concurrent edits."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.db import models, transaction
from django.dispatch import Signal
from django.utils import timezone

from campaign.models import Campaign, Owned, Receipt, Weapon
from campaign.models.campaign import new_token
from campaign.models.fields import fingerprint

T = TypeVar("T", bound=Owned)

# Sent inside every write's transaction, with the campaign's primary key as `campaign`.
written = Signal()


@contextmanager
def writing(campaign: Campaign) -> Iterator[Campaign]:
    """One transaction under the campaign's lock. Use the row that it yields: its counters are current."""
    with transaction.atomic():
        locked = Campaign.objects.select_for_update().get(pk=campaign.pk)
        yield locked
        campaign.stamp = locked.stamp = new_token()
        locked.save(update_fields=["stamp", "counters"])
        written.send(Campaign, campaign=locked.pk)


@contextmanager
def chatting(campaign: Campaign) -> Iterator[None]:
    """As `writing`, for a change that no fight depends on. Cached fights, forms and forecasts stay good."""
    with transaction.atomic():
        campaign.chat_stamp = new_token()
        # The update also takes the campaign's lock.
        Campaign.objects.filter(pk=campaign.pk).update(chat_stamp=campaign.chat_stamp)
        yield
        written.send(Campaign, campaign=campaign.pk)


def insert(locked: Campaign, row: T) -> T:
    """Saves a new row under the next number of its kind."""
    row.take_number(locked)
    row.save(force_insert=True)
    return row


@contextmanager
def once(idempotency_key: str) -> Iterator[Receipt]:
    """Write only if the receipt `is_new`. Its `answer`, such as a URL, is kept for repeats. An error keeps nothing."""
    if not idempotency_key:
        yield Receipt()
        return
    with transaction.atomic():
        receipt, created = Receipt.objects.get_or_create(token=idempotency_key)
        receipt.is_new = created
        yield receipt
        if created:
            receipt.save()
            Receipt.objects.filter(created_at__lt=timezone.now() - timedelta(days=7)).delete()


def answer_to(token: str) -> str | None:
    """The result that `once` stored for this key, if it has not expired."""
    return Receipt.objects.filter(token=token).values_list("answer", flat=True).first()


# For each field, the fingerprint of the value that an editor was shown. Skills have one each.
Seen = Mapping[str, Any]


def remembered(value: Any) -> str | dict[str, str]:
    if isinstance(value, dict):
        return {key: fingerprint(item) for key, item in value.items()}
    return fingerprint(value)


class ConflictError(Exception):
    """Someone else changed the same fields. `theirs` holds what is saved now; of skills, only those that clash."""

    def __init__(self, theirs: dict[str, Any]) -> None:
        super().__init__(", ".join(theirs))
        self.theirs = theirs


def merged(row: models.Model, values: Mapping[str, Any], seen: Seen | None) -> dict[str, Any]:
    """The values that this editor changed, and any that follow from them. Raises ConflictError on a clash."""
    mine, theirs = _three_way_merge({name: getattr(row, name) for name in values}, values, seen or {})
    if theirs:
        raise ConflictError(theirs)
    return row.with_skill(mine) if isinstance(row, Weapon) else mine


def _three_way_merge(
    saved: Mapping[str, Any], values: Mapping[str, Any], seen: Seen
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A three-way merge. Returns this editor's changes, and the saved values that conflict with them."""
    mine: dict[str, Any] = {}
    theirs: dict[str, Any] = {}
    for name, value in values.items():
        current = saved.get(name)
        saw = seen.get(name, fingerprint(current))
        if isinstance(saw, dict) and isinstance(value, dict) and isinstance(current, dict):
            # An entry that is absent counts as None, so adding and removing one are changes like any other.
            keys = current | value | saw
            typed = {key: value.get(key) for key in keys}
            changes, clashes = _three_way_merge(current, typed, dict.fromkeys(keys, fingerprint(None)) | saw)
            if changes:
                mine[name] = {key: item for key, item in (current | changes).items() if item is not None}
            if clashes:
                theirs[name] = clashes
        elif fingerprint(value) not in (saw, fingerprint(current)):
            mine[name] = value
            if fingerprint(current) != saw:
                theirs[name] = current
    return mine, theirs


def edit(campaign: Campaign, row: models.Model, values: Mapping[str, Any], seen: Seen | None = None) -> None:
    """Edits a row that no fight's log follows: the campaign itself, an armoury item, a note."""
    with writing(campaign):
        if row.pk:
            row.refresh_from_db()
        for name, value in merged(row, values, seen).items():
            setattr(row, name, value)
        row.save()
