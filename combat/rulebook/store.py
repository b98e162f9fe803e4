"""Finds the rulebook in force."""

import hashlib
import re
from functools import lru_cache

from django.db.models import F, Q

from campaign.models import Campaign
from combat import models
from combat.rulebook.files import completed
from combat.rules.tables import Rulebook


def digest_of(book: Rulebook) -> str:
    return hashlib.sha256(book.model_dump_json().encode()).hexdigest()


def record_for(campaign: Campaign | None) -> models.Rulebook:
    """The campaign's house rules if it has any, else the site's rulebook."""
    records = models.Rulebook.objects.filter(Q(campaign=campaign) | Q(campaign=None))
    return records.order_by(F("campaign").asc(nulls_last=True))[0]


@lru_cache(maxsize=256)
def parsed(digest: str) -> Rulebook:
    return Rulebook.model_validate(models.Snapshot.objects.filter(digest=digest)[0].tables)


def rulebook_for(campaign: Campaign | None) -> Rulebook:
    return parsed(record_for(campaign).digest)


def earlier(record: models.Rulebook, digest: str) -> Rulebook | None:
    """A version that this rulebook has had, or the site's has, which a campaign follows until it has its own."""
    if not re.fullmatch("[0-9a-f]{64}", digest):
        return None
    snapshot = models.Snapshot.objects.filter(Q(rulebook=record) | Q(rulebook__campaign=None), digest=digest).first()
    return completed(snapshot.tables) if snapshot else None
