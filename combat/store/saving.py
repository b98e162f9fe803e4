"""Writes what a ledger has noted."""

from collections import defaultdict

from campaign.models import Owned
from combat.engine.ledger import Ledger
from combat.models import Entry
from combat.store import log

# Within the number of parameters that any SQLite takes in one statement.
BATCH = 900


def _insert(row: Owned) -> None:
    if isinstance(row, Entry):
        row.payload = row.story.model_dump(mode="json")
    row.save(force_insert=True)
    if isinstance(row, Entry):
        log.stories.put(row.identity, row.story)


def save(ledger: Ledger) -> None:
    """Call it under the campaign's lock."""
    new = {row.key for row in ledger.created}
    for row in ledger.created:
        _insert(row)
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
