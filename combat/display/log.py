"""The log as a page of HTML."""

from collections.abc import Iterator
from itertools import groupby, islice

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat import visibility
from combat.display.fragments import fragment, joined
from combat.display.memo import once_for
from combat.display.narration import card_for
from combat.engine.fight import Fight
from combat.models import Entry
from combat.rules.cache import MEGABYTE, Cache
from combat.store import log
from combat.visibility import Audience, Telling

PAGE = 20

_cards: Cache[SafeString] = Cache(8 * MEGABYTE)


def entries_of(fight: Fight, figure: int | None = None) -> QuerySet[Entry]:
    entries = Entry.objects.filter(encounter=fight.encounter).exclude(kind=Entry.Kind.MAP)
    return entries.filter(figures__contains=f",{figure},") if figure else entries


def tellings(entries: QuerySet[Entry], audience: Audience, chunk: int = log.CHUNK) -> Iterator[Telling]:
    found = log.newest_first(visibility.readable(entries, audience.is_gm), chunk=chunk)
    return filter(None, (visibility.telling(entry, audience) for entry in found))


def card_html(telling: Telling, rules_url: str, correctable: bool = False) -> SafeString:
    entry = telling.entry
    key = (
        entry.identity,
        entry.struck,
        entry.flagged,
        telling.is_gm,
        telling.unseen,
        telling.own,
        rules_url,
        correctable,
    )
    return _cards.get(key, lambda: draw_card(telling, rules_url, correctable))


def draw_card(telling: Telling, rules_url: str, correctable: bool = False) -> SafeString:
    context = {"card": card_for(telling), "struck": telling.entry.struck, "rules_url": rules_url}
    if telling.is_gm:
        # Entry numbers stay with the GM: their gaps would count the secret rolls.
        context |= {"entry": telling.entry, "correctable": correctable}
    return mark_safe(render_to_string("log/entry.html", context))


def _page(fight: Fight, audience: Audience, figure: int | None, page: int) -> list[Telling]:
    """One more than a page, if there is more."""
    skip = (page - 1) * PAGE
    if audience.is_gm:
        found = islice(log.newest_first(entries_of(fight, figure), skip), PAGE + 1)
        return [Telling.for_gm(entry) for entry in found]
    if figure is None and page == 1:
        # The players' audiences share one query for the newest entries.
        public = visibility.readable(entries_of(fight), is_gm=False)
        newest = once_for(fight, "public entries", lambda: list(islice(log.newest_first(public), log.CHUNK)))
        told = list(islice(filter(None, (visibility.telling(entry, audience) for entry in newest)), PAGE + 1))
        if len(told) > PAGE or len(newest) < log.CHUNK:
            return told
    return list(islice(tellings(entries_of(fight, figure), audience), skip, skip + PAGE + 1))


def log_html(fight: Fight, audience: Audience, rules_url: str, figure: int | None = None, page: int = 1) -> SafeString:
    told = _page(fight, audience, figure, page)
    turns = (
        format_html(
            '<h3 class="turn">{}</h3><ol class="entries">{}</ol>',
            f"Turn {turn}" if turn else "Set-up",
            joined(card_html(telling, rules_url, fight.encounter.running) for telling in group),
        )
        for turn, group in groupby(told[:PAGE], key=lambda telling: telling.entry.turn)
    )
    return joined([*turns, fragment("log/pages.html", (page, len(told) > PAGE, not told))])
