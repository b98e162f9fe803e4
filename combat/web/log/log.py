"""The log as a page of HTML."""

from collections.abc import Collection, Iterator
from itertools import groupby, islice
from sys import getsizeof
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.cache import Cache
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.fight import Fight
from combat.engine.upkeep import batch
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, EntryView
from combat.models import Entry
from combat.store import log, tail
from combat.store.tail import PAGE
from combat.web.common.fragments import drawn, fragment, joined
from combat.web.common.memo import once_for
from combat.web.log.arithmetic import Sum
from combat.web.log.narration import Card, card_for, fold_summary, folded

# The lines that an opened fold lists. The downloads have them all.
FOLD = 20

_cards: Cache[SafeString] = Cache(lambda card: getsizeof(card) + 1500)


class _Modifier(NamedTuple):
    value: int
    label: str
    link: str
    cancelled: str


class _Sum(NamedTuple):
    lead: str
    modifiers: SafeString
    tail: str


class _Shown(NamedTuple):
    card: Card
    sums: list[_Sum]
    struck: bool
    # For the GM alone: the gaps in the entries' numbers would count the secret rolls.
    entry: Entry | None
    correctable: bool


class _Fold(NamedTuple):
    oldest: int
    newest: int
    summary: str
    latest: str
    lines: SafeString
    more: int


class _Summary(NamedTuple):
    oldest: int
    number: int
    card: Card
    struck: bool
    flagged: int


class _Page(NamedTuple):
    told: list[EntryView]
    has_older: bool
    any_flagged: bool


class _Paging(NamedTuple):
    number: int
    has_older: bool
    empty: bool


def shown_entries(fight: Fight, figure: int | None = None) -> QuerySet[Entry]:
    if figure:
        # The figure's own entries already show what was undone, or summed up.
        unlisted = (EntryKind.SUMMARY, *REWINDS)
        return tail.shown(fight).filter(figures__contains=f",{figure},").exclude(kind__in=unlisted)
    return tail.shown(fight)


def whole_log(fight: Fight, audience: Audience) -> Iterator[EntryView]:
    """Without the summaries that only make several steps one Undo. The page hides those too."""
    shown = shown_entries(fight).exclude(kind=EntryKind.SUMMARY, folded=True)
    entries = log.oldest_first(visibility.readable(shown, audience.is_gm))
    return filter(None, (visibility.entry_view(entry, audience) for entry in entries))


def entry_views(
    entries: QuerySet[Entry], audience: Audience, figure: int | None, count: int, skip: int = 0
) -> list[EntryView]:
    """Some of the newest entries that the audience may read, and in which the figure, if given, had a part."""
    readable = (
        pk
        for pk, subjects in log.subjects(visibility.readable(entries, audience.is_gm))
        if visibility.may_read(subjects, audience) and (figure is None or subjects.concern(figure))
    )
    wanted = Entry.objects.filter(pk__in=list(islice(readable, skip, skip + count)))
    found = log.with_stories(list(log.newest_first(wanted)))
    return list(filter(None, (visibility.entry_view(entry, audience) for entry in found)))


def _sum(line: Sum, rules_url: str) -> _Sum:
    """Each roll's card is new, but its modifiers have mostly been drawn before."""
    modifiers = (
        _Modifier(item.value, item.label, f"{rules_url}#{item.row}" if item.row else "", item.cancelled)
        for item in line.modifiers
    )
    return _Sum(line.lead, mark_safe("\n".join(fragment("log/modifier.html", item) for item in modifiers)), line.tail)


def _summary_html(view: EntryView, flagged: Collection[int] = ()) -> SafeString:
    """`flagged` are the numbers of the fight's flagged entries, which a closed fold would hide."""
    entry, held = view.entry, batch.gathered_by(view.entry.changes)
    oldest, inside = min(held, default=entry.number), sum(number in flagged for number in held)
    return drawn("log/summary.html", _Summary(oldest, entry.number, card_for(view), entry.struck, inside))


def draw_card(view: EntryView, rules_url: str, correctable: bool = False) -> SafeString:
    entry = view.entry if view.is_gm else None
    if entry and entry.kind == EntryKind.SUMMARY:
        return _summary_html(view)
    card = card_for(view)
    sums = [_sum(line, rules_url) for line in card.sums]
    return drawn("log/entry.html", _Shown(card, sums, view.entry.struck, entry, correctable))


def card_html(view: EntryView, rules_url: str, correctable: bool = False) -> SafeString:
    entry = view.entry
    viewed = (view.is_gm, view.unseen, view.own, rules_url, correctable)
    key = (entry.identity, entry.struck, entry.flagged, entry.remark, viewed)
    return _cards.get(key, lambda: draw_card(view, rules_url, correctable))


def _fold_html(run: list[EntryView], rules_url: str) -> SafeString:
    listed = run[:FOLD]
    fold = _Fold(
        oldest=run[-1].entry.number,
        newest=run[0].entry.number,
        summary=fold_summary(run),
        latest=str(card_for(run[0])),
        lines=joined(card_html(view, rules_url) for view in listed),
        more=len(run) - len(listed),
    )
    return fragment("log/fold.html", fold)


def folded_html(fight: Fight, summary: Entry, rules_url: str) -> SafeString:
    """The entries in a summary. They are rendered only when the GM opens it, since there may be hundreds."""
    held = shown_entries(fight).filter(folded=True, number__in=batch.gathered_by(summary.changes))
    entries = log.with_stories(list(log.newest_first(held)))
    return joined(card_html(EntryView.for_gm(entry), rules_url, fight.encounter.running) for entry in entries)


def _gm_page(fight: Fight, skip: int) -> _Page:
    page = tail.read_page(fight, skip) if skip else tail.first_page(fight)
    told = [EntryView.for_gm(entry) for entry in page.entries]
    # A long run of undos lists only a few, so the rest of its stories are not read.
    log.with_stories([entry for entry in page.entries if entry.kind not in REWINDS])
    log.with_stories([view.entry for run in folded(told) if run[0].entry.kind in REWINDS for view in run[:FOLD]])
    return _Page(told, page.has_older, page.any_flagged)


def _newest_for_players(fight: Fight, audience: Audience) -> list[EntryView] | None:
    """The players' audiences share one list. None if that is too little to fill this one's page."""
    newest, anyone = tail.public(fight), audience.without_figures
    shared = once_for(fight, ("told", anyone), lambda: [visibility.entry_view(entry, anyone) for entry in newest])

    def told_to_him(entry: Entry, to_anyone: EntryView | None) -> EntryView | None:
        is_about_others = audience.own.isdisjoint(entry.story.names) and audience.own.isdisjoint(entry.story.stragglers)
        return to_anyone if is_about_others else visibility.entry_view(entry, audience)

    told = list(islice(filter(None, map(told_to_him, newest, shared)), PAGE + 1))
    return told if len(told) > PAGE or len(newest) < tail.PUBLIC else None


def _page(fight: Fight, audience: Audience, figure: int | None, number: int) -> _Page:
    skip = (number - 1) * PAGE
    if audience.is_gm and figure is None:
        return _gm_page(fight, skip)
    told = _newest_for_players(fight, audience) if figure is None and not skip else None
    if told is None:
        told = entry_views(shown_entries(fight, figure), audience, figure, PAGE + 1, skip)
    return _Page(told[:PAGE], len(told) > PAGE, any_flagged=audience.is_gm and tail.flagged(fight).exists())


def log_html(fight: Fight, audience: Audience, rules_url: str, figure: int | None = None, page: int = 1) -> SafeString:
    shown, correctable = _page(fight, audience, figure, page), fight.encounter.running
    flagged = set(tail.flagged(fight).values_list("number", flat=True)) if shown.any_flagged else set()

    def line(run: list[EntryView]) -> SafeString:
        if flagged and run[0].entry.kind == EntryKind.SUMMARY:
            return _summary_html(run[0], flagged)
        return card_html(run[0], rules_url, correctable) if len(run) == 1 else _fold_html(run, rules_url)

    pieces = [fragment("log/flagged.html", None)] if shown.any_flagged and correctable else []
    listed = list(folded(shown.told))
    # The page puts messages in among the entries by these.
    times = [f"{run[0].entry.created_at.timestamp():.3f}" for run in listed]
    for turn, runs in groupby(listed, key=lambda run: run[0].turn):
        heading = f"Turn {turn}" if turn else "Set-up"
        lines = joined(map(line, runs))
        pieces.append(format_html('<h3 class="turn">{}</h3><ol class="entries">{}</ol>', heading, lines))
    pieces.append(format_html('<span id="log-times" hidden>{}</span>', " ".join(times)))
    pieces.append(fragment("log/pages.html", _Paging(page, shown.has_older, empty=not shown.told)))
    return joined(pieces)
