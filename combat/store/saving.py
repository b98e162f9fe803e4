"""Writes what a ledger has noted."""

from collections import defaultdict

from campaign.models import Owned
from combat.engine.state.ledger import Ledger
from combat.models import Entry
from combat.store import log

# Within the number of parameters that any SQLite takes in one statement.
BATCH = 900


def _insert(rows: list[Owned]) -> None:
    """In the order given, since a row may point to one before it."""
    entries = [row for row in rows if isinstance(row, Entry)]
    for row in rows:
        if not isinstance(row, Entry):
            row.save(force_insert=True)
    for entry in entries:
        entry.payload = entry.story.model_dump(mode="json")
    Entry.objects.bulk_create(entries)
    for entry in entries:
        log.stories.put(entry.identity, entry.story)


def save(ledger: Ledger) -> None:
    """Call it under the campaign's lock."""
    new = {row.key for row in ledger.created}
    _insert(ledger.created)
    # Rows that get the same values share a statement: one correction can flag thousands of entries.
    alike: dict[tuple[type[Owned], str], list[Owned]] = defaultdict(list)
    for key, (row, columns) in ledger.changed.items():
        if key not in new:
            alike[type(row), repr([(name, getattr(row, name)) for name in sorted(columns)])].append(row)
    for (model, _), rows in alike.items():
        values = {name: getattr(rows[0], name) for name in ledger.changed[rows[0].key].columns}
        for start in range(0, len(rows), BATCH):
            model._default_manager.filter(pk__in=[row.pk for row in rows[start : start + BATCH]]).update(**values)
    ledger.created.clear()
    ledger.changed.clear()
