"""Reads as much of the log as a correction needs."""

from typing import NamedTuple

from django.db.models import QuerySet

from campaign.terms import RefusedError
from combat.engine.history import corrections, flagged
from combat.engine.history.history import History, earliest_needed
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.upkeep import batch
from combat.models import Entry
from combat.store import rows
from combat.store.loading import load_outside
from combat.store.log import entries_of

_ROWS_AT_ONCE = 20


def _earliest(entries: list[LogEntry], first: int) -> int:
    """A summary is rebuilt from all of its entries, so those are needed too."""
    summaries = (entry for entry in entries if entry.kind == EntryKind.SUMMARY and entry.stands)
    summed_up = (number for summary in summaries for number in batch.gathered_by(summary.effects))
    return min([earliest_needed(entries, first), *summed_up])


def _read(entries: QuerySet[Entry]) -> list[LogEntry]:
    """A few at a time, so that the stored JSON of a long log is never all in memory."""
    return list(map(rows.entry_of, entries.order_by("number").iterator(_ROWS_AT_ONCE)))


def _history_since(fight: Fight, first: int) -> History:
    log = entries_of(fight)
    entries = _read(log.filter(number__gte=first))
    while (earliest := _earliest(entries, first)) < first:
        entries = _read(log.filter(number__gte=earliest, number__lt=first)) + entries
        first = earliest
    load_outside(fight, (effect for entry in entries for effect in entry.effects))
    return History(fight, entries)


class OpenRoll(NamedTuple):
    history: History
    entry: LogEntry


def open_roll(fight: Fight, number: int) -> OpenRoll:
    """`fight` must have its removed rows, as one from `load_apart` does."""
    history = _history_since(fight, number)
    entry = next((entry for entry in history.played if entry.number == number), None)
    if entry is None or entry.kind != EntryKind.ROLL:
        raise RefusedError("that roll has been undone or corrected already")
    return OpenRoll(history, entry)


def replay_flagged(fight: Fight) -> list[flagged.Replayed]:
    first = entries_of(fight).filter(flagged=True, struck=False).order_by("number").first()
    if first is None:
        raise RefusedError("no entry is flagged")
    return flagged.replay_flagged(_history_since(fight, first.number))


def accept(fight: Fight, number: int) -> None:
    entry = entries_of(fight).filter(number=number, flagged=True).first()
    if entry is None:
        raise RefusedError("that entry is not flagged")
    corrections.accept(fight, rows.entry_of(entry))
