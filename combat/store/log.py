"""Reads log entries. A story never changes, so each is parsed once however often the log is drawn."""

from collections.abc import Iterator
from datetime import datetime
from sys import getsizeof
from typing import Any

from django.db.models import QuerySet

from campaign.cache import Cache
from combat.engine.state.fight import Fight
from combat.engine.state.story import Story, Subjects
from combat.models import Entry

# The first query fetches enough entries for a page. Later ones double in size, up to CHUNK.
FIRST_CHUNK = 30
CHUNK = 500

_SUBJECT_PATHS = (
    "payload__words",
    "payload__unseen",
    "payload__situation__attacker__key",
    "payload__situation__target__key",
    "payload__situation__targets",
    "payload__result__hits",
)


def _weight(story: Story) -> int:
    """An estimate, since measuring a story would slow the roll that made it."""
    text = sum(map(getsizeof, story.words)) + 300 * (len(story.names) + len(story.aftermath) + len(story.summary))
    situation = story.situation
    return 5000 + text + (15_000 * len(situation.figures) + 1000 * len(situation.landings) if situation else 0)


stories: Cache[Story] = Cache(_weight)
_subjects: Cache[Subjects] = Cache(lambda subjects: 450 + 8 * len(subjects.figures + subjects.unseen))


def entries_of(fight: Fight) -> QuerySet[Entry]:
    return Entry.objects.filter(encounter=fight.encounter.id)


def _bare(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """Without the story and the effects, which are nearly all of an entry."""
    return entries.only("created_at", "number", "kind", "turn", "secret", "struck", "flagged", "remark")


def _chunks(rows: "QuerySet[Entry, Any]") -> Iterator[list[Any]]:
    """Fetches rows lazily in chunks, newest first."""
    rows = rows.order_by("-number")
    size, chunk = FIRST_CHUNK, list(rows[:FIRST_CHUNK])
    yield chunk
    while len(chunk) == size:
        size = min(2 * size, CHUNK)
        chunk = list(rows.filter(number__lt=chunk[-1].number)[:size])
        yield chunk


def newest_first(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """The entries come without their stories. Pass those that will be shown to `with_stories`."""
    for chunk in _chunks(_bare(entries)):
        yield from chunk


def with_stories(entries: list[Entry]) -> list[Entry]:
    missing = {}
    for entry in entries:
        if story := stories.find(entry.identity):
            entry.story = story
        else:
            missing[entry.pk] = entry
    if missing:
        for pk, payload in Entry.objects.filter(pk__in=missing).values_list("pk", "payload"):
            missing[pk].story = stories.put(missing[pk].identity, Story.model_validate(payload))
    return entries


def oldest_first(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """For reading a whole log once. It holds one chunk at a time, and bypasses the cache."""
    rows, after = entries.defer("effects").order_by("number"), 0
    while chunk := list(rows.filter(number__gt=after)[:CHUNK]):
        after = chunk[-1].number
        chunk.reverse()
        while chunk:
            yield chunk.pop()


def _read_subjects(pks: list[int]) -> Iterator[tuple[int, datetime, Subjects]]:
    """Extracts the subjects in the database, which is far faster than parsing each story."""
    rows = Entry.objects.filter(pk__in=pks).values_list("pk", "created_at", *_SUBJECT_PATHS)
    for pk, created_at, words, unseen, attacker, target, targets, hits in rows:
        parties = []
        if attacker is not None:
            parties = [attacker] if target is None else [attacker, target]
            parties += [profile["key"] for profile in targets or ()]
            parties += [hit["figure"] for hit in hits or ()]
        yield pk, created_at, Subjects.of(words or (), parties, unseen or ())


def subjects(entries: QuerySet[Entry]) -> Iterator[tuple[int, Subjects]]:
    """Each entry's primary key and whom it is about, newest first, without reading the stories."""
    for chunk in _chunks(entries.values_list("pk", "created_at", "number", named=True)):
        found = {row.pk: _subjects.find((row.pk, row.created_at)) for row in chunk}
        if missing := [pk for pk, known in found.items() if known is None]:
            for pk, created_at, read in _read_subjects(missing):
                found[pk] = _subjects.put((pk, created_at), read)
        yield from ((pk, known) for pk, known in found.items() if known is not None)
