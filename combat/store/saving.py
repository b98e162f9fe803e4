"""Writes what a ledger has noted. Call these under the campaign's lock."""

from collections import defaultdict
from typing import Any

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


def _insert(ledger: Ledger, campaign: int) -> None:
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
            continue
        row.save(force_insert=True)
        if isinstance(entity, Sheet | EncounterState):
            entity.id = row.pk
    for model, alike in belongings.items():
        model.objects.bulk_create(alike)


def _update(ledger: Ledger, campaign: int) -> None:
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
        of_campaign = rows.MODELS[kind].objects.filter(campaign=campaign)
        for start in range(0, len(numbers), BATCH):
            of_campaign.filter(number__in=numbers[start : start + BATCH]).update(**columns)


def save_changes(ledger: Ledger, campaign: int) -> None:
    """For a change outside any fight. `campaign` is the primary key."""
    _insert(ledger, campaign)
    _update(ledger, campaign)
    ledger.created, ledger.changed = [], []


def entry_rows(fight: Fight) -> list[Entry]:
    """The unsaved rows of the new entries. Making them needs no lock."""
    return [rows.entry_row(entity, fight) for entity in fight.created if isinstance(entity, LogEntry)]


def save(fight: Fight, entries: list[Entry] | None = None) -> None:
    """`entries` are the `entry_rows`, if they have been made already."""
    entries = entry_rows(fight) if entries is None else entries
    save_changes(fight, fight.campaign.id)
    Entry.objects.bulk_create(entries)
    for entry in entries:
        log.stories.put(entry.identity, entry.story)


def save_encounter(locked: Campaign, planned: EncounterState) -> Encounter:
    """Saves a new encounter under the next number."""
    ledger = Ledger(locked.counters)
    ledger.create(planned)
    save_changes(ledger, locked.pk)
    return Encounter.objects.get(pk=planned.id)
