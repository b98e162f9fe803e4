"""Reads log entries. A story never changes, so each is parsed once however often the log is drawn."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from combat.models import Entry, Story
from combat.store.recent import Recent

CHUNK = 25

# The time guards against a primary key that a restored database gives out again.
Identity = tuple[int, datetime]


class Line(NamedTuple):
    identity: Identity
    number: int
    kind: str
    turn: int
    secret: bool
    struck: bool
    flagged: bool
    story: Story


stories: Recent[Identity, Story] = Recent(400)


def _stories_of(identities: list[Identity]) -> dict[Identity, Story]:
    found = {identity: story for identity in identities if (story := stories.get(identity))}
    if missing := [identity[0] for identity in identities if identity not in found]:
        for pk, created_at, payload in Entry.objects.filter(pk__in=missing).values_list("pk", "created_at", "payload"):
            found[pk, created_at] = stories.put((pk, created_at), Story.model_validate(payload))
    return found


def lines(entries: QuerySet[Entry], skip: int = 0, chunk: int = CHUNK) -> Iterator[Line]:
    """Newest first, fetched a chunk at a time as they are wanted."""
    rows = entries.order_by("-number").values_list(
        "pk", "created_at", "number", "kind", "turn", "secret", "struck", "flagged"
    )
    fetched = list(rows[skip : skip + chunk])
    while fetched:
        told = _stories_of([row[:2] for row in fetched])
        for row in fetched:
            yield Line(row[:2], *row[2:], told[row[:2]])
        fetched = list(rows.filter(number__lt=fetched[-1][2])[:chunk]) if len(fetched) == chunk else []
