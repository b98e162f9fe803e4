"""Writes what a ledger has noted. Call these under the campaign's lock, unless they say otherwise."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from django.db import connection
from django.db.models import Q
from django.db.models.sql import InsertQuery, UpdateQuery

from campaign.models import Campaign, Owned
from combat.engine.state.belongings import Belonging
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Entity
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.models import Encounter, Entry
from combat.store import log, rows

# Within the number of parameters that any SQLite takes in one statement.
BATCH = 900

# Something for the database to do. The ORM takes far longer to compile a statement than the database does to run it,
# so they are compiled first, when a long change has not yet taken the lock.
Write = Callable[[], object]


def _execute(sql: str, parameters: list[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        # On PostgreSQL `executemany` sets up a pipeline, which costs more than one statement does.
        if len(parameters) == 1:
            cursor.execute(sql, parameters[0])
        else:
            cursor.executemany(sql, parameters)


def _compiled(queries: Iterable[InsertQuery | UpdateQuery]) -> Iterator[Write]:
    alike = defaultdict(list)
    for query in queries:
        compiled = query.get_compiler(connection=connection).as_sql()
        sql, parameters = compiled[0] if isinstance(query, InsertQuery) else compiled
        alike[sql].append(parameters)
    return (partial(_execute, sql, parameters) for sql, parameters in alike.items())


def _bulk_inserts(model: type[Owned], new: Sequence[Owned]) -> Iterator[InsertQuery]:
    """The rows do not learn their primary keys."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    size = BATCH // len(fields)
    for start in range(0, len(new), size):
        query = InsertQuery(model)
        query.insert_values(fields, list(new[start : start + size]))
        yield query


def _update(model: type[Owned], matching: Q, columns: dict[str, Any]) -> UpdateQuery:
    query = UpdateQuery(model)
    query.add_q(matching)
    query.add_update_values(columns)
    return query


def _insert_with_id(entity: Entity, row: Owned) -> None:
    row.save(force_insert=True)
    if isinstance(entity, Sheet | EncounterState):
        entity.id = row.pk


def _inserts(ledger: Ledger, campaign: int) -> Iterator[Write]:
    """In the order of their making, since a row may point to one before it. Nothing points to a belonging."""
    belongings: dict[type[Owned], list[Owned]] = defaultdict(list)
    for entity in ledger.created:
        if isinstance(entity, LogEntry):
            continue
        links = {}
        if isinstance(ledger, Fight) and isinstance(entity, Figure):
            links["encounter_id"] = ledger.encounter.id
        row = rows.new_row(entity, ledger.sheets, campaign_id=campaign, **links)
        if isinstance(entity, Belonging):
            belongings[type(row)].append(row)
        else:
            yield partial(_insert_with_id, entity, row)
    for model, alike in belongings.items():
        yield from _compiled(_bulk_inserts(model, alike))


def _updates(ledger: Ledger, campaign: int) -> Iterator[UpdateQuery]:
    new, changed = set(ledger.created), defaultdict(set)
    for entity, field in ledger.changed:
        if entity not in new:
            changed[entity].add(field)
    # Entities that get the same values share a statement: one correction can flag thousands of entries.
    alike: dict[tuple[type[Entity], str], tuple[dict[str, Any], list[int]]] = {}
    for entity, fields in changed.items():
        columns = rows.columns_of(entity, sorted(fields), ledger.sheets)
        alike.setdefault((type(entity), repr(columns)), (columns, []))[1].append(entity.number)
    for (kind, _), (columns, numbers) in alike.items():
        for start in range(0, len(numbers), BATCH):
            yield _update(rows.MODELS[kind], Q(campaign=campaign, number__in=numbers[start : start + BATCH]), columns)


def _writes(ledger: Ledger, campaign: int) -> Iterator[Write]:
    yield from _inserts(ledger, campaign)
    yield from _compiled(_updates(ledger, campaign))
    ledger.created, ledger.changed = [], []


def save_changes(ledger: Ledger, campaign: int) -> None:
    """For a change outside any fight. `campaign` is the primary key."""
    for write in _writes(ledger, campaign):
        write()


def _entry_rows(fight: Fight) -> Iterator[Entry]:
    return (rows.entry_row(entity, fight) for entity in fight.created if isinstance(entity, LogEntry))


def save(fight: Fight) -> list[Entry]:
    """Returns the rows of the new entries."""
    entries = list(_entry_rows(fight))
    save_changes(fight, fight.campaign.id)
    Entry.objects.bulk_create(entries)
    for entry in entries:
        log.stories.put(entry.identity, entry.story)
    return entries


def prepare(fight: Fight) -> list[Write]:
    """Does the half of `save` that needs no lock, and returns the rest.

    The change must add no sheet, since the rows that point to one need its primary key.
    """
    entries = list(_entry_rows(fight))
    return [*_writes(fight, fight.campaign.id), *_compiled(_bulk_inserts(Entry, entries))]


def save_encounter(locked: Campaign, planned: EncounterState) -> Encounter:
    """Saves a new encounter under the next number."""
    ledger = Ledger(locked.counters)
    ledger.create(planned)
    save_changes(ledger, locked.pk)
    return Encounter.objects.get(pk=planned.id)
