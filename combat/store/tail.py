"""Caches the newest log entries of a cached fight, which every page of it shows.

A write that only adds entries passes them on to the next cached fight, so that a roll reads nothing back.
"""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from django.db.models import Exists, Q, QuerySet

from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.fight import Fight
from combat.models import Entry
from combat.store import log

PAGE = 20
# More than a page, since a player may not read them all.
PUBLIC = 30


class Page(NamedTuple):
    """Newest first. Not all of its entries have their stories yet."""

    entries: list[Entry]
    has_older: bool
    any_flagged: bool


_pages: WeakKeyDictionary[Fight, Page] = WeakKeyDictionary()
_public: WeakKeyDictionary[Fight, list[Entry]] = WeakKeyDictionary()


def shown(fight: Fight) -> QuerySet[Entry]:
    """The log without edits of the map, or their undoing and redoing."""
    map_editing = Q(kind=EntryKind.MAP) | Q(kind__in=REWINDS, folded=True)
    return log.entries_of(fight).exclude(map_editing)


def flagged(fight: Fight) -> QuerySet[Entry]:
    return log.entries_of(fight).filter(flagged=True, struck=False)


def _filled(entries: Iterable[Entry]) -> tuple[list[Entry], bool]:
    """One page of entries, and whether any are left. Undo and redo lines do not count toward its size."""
    page: list[Entry] = []
    room = PAGE
    for entry in entries:
        if not room:
            return page, True
        page.append(entry)
        if entry.kind not in REWINDS:
            room -= 1
    return page, False


def read_page(fight: Fight, skip: int) -> Page:
    """For the GM. Undo and redo lines come on the page of the entry that they follow."""
    entries = shown(fight).filter(folded=False)
    if skip:
        counted = entries.exclude(kind__in=REWINDS).order_by("-number").values("number")
        entries = entries.filter(number__lt=counted[skip - 1 : skip])
    page, has_older = _filled(log.newest_first(entries.annotate(any_flagged=Exists(flagged(fight)))))
    return Page(page, has_older, any_flagged=bool(page) and vars(page[0])["any_flagged"])


def first_page(fight: Fight) -> Page:
    if fight not in _pages:
        _pages[fight] = read_page(fight, skip=0)
    return _pages[fight]


def public(fight: Fight) -> list[Entry]:
    """The newest entries that are not secret, with their stories."""
    if fight not in _public:
        entries = log.newest_first(shown(fight).filter(secret=False))
        _public[fight] = log.with_stories(list(islice(entries, PUBLIC)))
    return _public[fight]


def _marks_others(entry: Entry) -> bool:
    """Whether the entry strikes out or flags an older entry."""
    return entry.kind in REWINDS or any(effect.key.startswith("entry:") for effect in entry.changes)


def hand_on(before: Fight, after: Fight, written: list[Entry]) -> None:
    """Carries the cached entries over from `before` to `after`. `written` are the new ones, oldest first."""
    if any(map(_marks_others, written)):
        return
    added = [entry for entry in reversed(written) if entry.kind != EntryKind.MAP]
    if page := _pages.get(before):
        entries, overflows = _filled([*added, *page.entries])
        _pages[after] = Page(entries, page.has_older or overflows, page.any_flagged)
    if before in _public:
        _public[after] = [*(entry for entry in added if not entry.secret), *_public[before]][:PUBLIC]
