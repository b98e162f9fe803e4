"""Who has a page open. It is kept in the database, so that all workers agree and a page that polls counts too."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from threading import Lock

from cachetools import TTLCache
from django.db import OperationalError, transaction
from django.utils import timezone

from campaign.models import Campaign, Membership
from campaign.models.campaign import new_token

# A process records each member at most this often, and a member who misses two records has gone.
NOTE_SECONDS = 10
GONE_SECONDS = 30

# By campaign and user.
_noted: TTLCache[tuple[int, int], bool] = TTLCache(100_000, NOTE_SECONDS)
_lock = Lock()


def _due(members: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    with _lock:
        due = {member for member in members if member not in _noted}
        _noted.update(dict.fromkeys(due, True))
    return due


def note(members: Iterable[tuple[int, int]]) -> None:
    """Records these (campaign, user) pairs as connected. Each worker's next poll shows who came or went."""
    if due := _due(members):
        # Pages must stay live while the database can be read but not written, as on a full disk.
        with suppress(OperationalError):
            _record(due)


def _record(due: set[tuple[int, int]]) -> None:
    now = timezone.now()
    overdue = now - timedelta(seconds=GONE_SECONDS)
    rows = list(Membership.objects.filter(campaign__in={campaign for campaign, _ in due}))
    here = [row for row in rows if (row.campaign_id, row.user_id) in due]
    gone = [row for row in rows if row.seen_at and row.seen_at < overdue and row not in here]
    changed = {row.campaign_id for row in (*gone, *(row for row in here if not row.seen_at))}
    with transaction.atomic():
        # The campaign first, as in every write, so that two cannot deadlock.
        Campaign.objects.filter(pk__in=changed).update(chat_stamp=new_token())
        Membership.objects.filter(pk__in=[row.pk for row in here]).update(seen_at=now)
        Membership.objects.filter(pk__in=[row.pk for row in gone], seen_at__lt=overdue).update(seen_at=None)
