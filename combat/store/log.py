"""Reads log entries. A story never changes, so each is parsed once however often the log is drawn."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet

from combat.models import Entry, Story
from combat.rules.cache import MEGABYTE, Cache

CHUNK = 25

Identity = tuple[int, datetime]


stories: Cache[Story] = Cache(16 * MEGABYTE)


def _stories_of(identities: list[Identity]) -> dict[Identity, Story]:
    found = {identity: story for identity in identities if (story := stories.find(identity))}
    if missing := [identity[0] for identity in identities if identity not in found]:
        for pk, created_at, payload in Entry.objects.filter(pk__in=missing).values_list("pk", "created_at", "payload"):
            found[pk, created_at] = stories.put((pk, created_at), Story.model_validate(payload))
    return found


def newest_first(entries: QuerySet[Entry], skip: int = 0, chunk: int = CHUNK) -> Iterator[Entry]:
    """Entries with their stories but not their effects, fetched a chunk at a time as they are wanted."""
    rows = entries.order_by("-number").only("created_at", "number", "kind", "turn", "secret", "struck", "flagged")
    fetched = list(rows[skip : skip + chunk])
    while fetched:
        told = _stories_of([entry.identity for entry in fetched])
        for entry in fetched:
            entry.story = told[entry.identity]
            yield entry
        fetched = list(rows.filter(number__lt=fetched[-1].number)[:chunk]) if len(fetched) == chunk else []
