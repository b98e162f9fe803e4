"""Reads as much of the log as a correction needs."""

from campaign.services.connections import one_moment
from campaign.terms import RefusedError
from combat.engine.history import batch, corrections, flagged
from combat.engine.history.history import History, earliest_needed
from combat.engine.state.fight import Fight
from combat.models import Encounter, Entry
from combat.store.loading import load_fight, load_outside


def _earliest(entries: list[Entry], first: int) -> int:
    """A summary is told again from all of its entries, so those are needed too."""
    summaries = (entry for entry in entries if entry.kind == Entry.Kind.SUMMARY and entry.stands)
    return min([earliest_needed(entries, first), *(batch.gathered_by(summary)[0] for summary in summaries)])


def _history_since(fight: Fight, first: int) -> History:
    log = fight.encounter.entries.order_by("number")
    entries = list(log.filter(number__gte=first))
    while (earliest := _earliest(entries, first)) < first:
        entries = [*log.filter(number__gte=earliest, number__lt=first), *entries]
        first = earliest
    load_outside(fight, (effect for entry in entries for effect in entry.changes))
    return History(fight, entries)


def with_removed_rows(fight: Fight) -> Fight:
    """A private fight to try a correction on."""
    with one_moment():
        encounter = Encounter.objects.get(pk=fight.encounter.pk)
        return load_fight(Fight.copy_of(fight).campaign, encounter, removed_too=True)


def open_roll(fight: Fight, number: int) -> tuple[History, Entry]:
    """`fight` must have its removed rows."""
    history = _history_since(fight, number)
    entry = next((entry for entry in history.played if entry.number == number), None)
    if entry is None or entry.kind != Entry.Kind.ROLL:
        raise RefusedError("that roll has been undone or corrected already")
    return history, entry


def replay_flagged(fight: Fight) -> list[flagged.Replayed]:
    first = fight.encounter.entries.filter(flagged=True, struck=False).order_by("number").first()
    if first is None:
        raise RefusedError("no entry is flagged")
    return flagged.replay_flagged(_history_since(fight, first.number))


def accept(fight: Fight, number: int) -> None:
    entry = fight.encounter.entries.filter(number=number, flagged=True).first()
    if entry is None:
        raise RefusedError("that entry is not flagged")
    corrections.accept(fight, entry)
