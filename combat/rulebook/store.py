"""Finds the rulebook in force."""

import hashlib
from functools import lru_cache

from django.db.models import F, Q

from campaign.models import Campaign
from combat import models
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
