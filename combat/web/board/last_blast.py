"""Finds the blast that was the latest action, if any. It is read from the log, so it follows undo and corrections."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet

from combat.engine.actions.intent import Act
from combat.engine.actions.take_aim import TakeAim
from combat.engine.kinds import INTENTS
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.fight import Fight
from combat.engine.upkeep import batch
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, EntryView
from combat.models import Entry
from combat.store import log, tail
from combat.store.log import entries_of

# These clear the marker.
_ACTIONS = {TakeAim.kind} | {name for name, kind in INTENTS.items() if issubclass(kind, Act) and not kind.is_aftermath}
# If one of these changes, the landing's hex no longer means the same place.
_GRID = ("map_number", "hex_m", "width_m", "height_m")


def _standing_before(fight: Fight, entry: Entry) -> QuerySet[Entry]:
    return tail.shown(fight).filter(struck=False, number__lt=entry.number).exclude(kind__in=REWINDS)


def _for_gm(fight: Fight) -> Iterator[Entry]:
    page = tail.first_page(fight)
    for entry in page.entries:
        if entry.kind == EntryKind.SUMMARY and entry.stands:
            yield from log.newest_first(
                tail.shown(fight).filter(folded=True, number__in=batch.gathered_by(entry.changes))
            )
        else:
            yield entry
    if page.has_older:
        older = _standing_before(fight, page.entries[-1])
        # This may repeat entries that a summary at the foot of the page has already given, which is harmless.
        yield from log.newest_first(older.exclude(kind=EntryKind.SUMMARY))


def _for_players(fight: Fight) -> Iterator[Entry]:
    newest = tail.public(fight)
    yield from newest
    if len(newest) == tail.PUBLIC:
        yield from log.newest_first(_standing_before(fight, newest[-1]).filter(secret=False))


def _visible_entries(fight: Fight, audience: Audience) -> Iterator[EntryView]:
    """The entries that still count, newest first, as this audience may see them."""
    for entry in _for_gm(fight) if audience.is_gm else _for_players(fight):
        if entry.stands and (view := visibility.entry_view(_with_story(entry), audience)):
            yield view


def _with_story(entry: Entry) -> Entry:
    return entry if "story" in vars(entry) else log.with_stories([entry])[0]


def _latest_action(fight: Fight, audience: Audience) -> EntryView | None:
    """Looks back at most one page of the log. A correction counts from when its roll was first made."""
    latest = None
    for view in islice(_visible_entries(fight, audience), tail.PAGE):
        entry = view.entry
        is_later = latest is None or entry.first_rolled > latest.entry.first_rolled
        if is_later and entry.story.intent.get("kind") in _ACTIONS:
            latest = view
        if latest and latest.entry.first_rolled >= entry.number:
            break
    return latest


def _regridded_since(fight: Fight, number: int) -> bool:
    later = entries_of(fight).filter(number__gt=number, struck=False).exclude(kind__in=REWINDS)
    effects = (effect for entry in later.only("effects", "encounter") for effect in entry.changes)
    return any(effect.key == fight.encounter.key and effect.field in _GRID for effect in effects)


def last_blast(fight: Fight, audience: Audience) -> EntryView | None:
    """None once the audience has seen another action, or if the blast did not land on this map."""
    view = _latest_action(fight, audience) if fight.encounter.running else None
    result = view.entry.story.result if view else None
    if view is None or not (result and result.landing and result.landing.place):
        return None
    return None if _regridded_since(fight, view.entry.first_rolled) else view
