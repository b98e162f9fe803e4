"""The log as a page of HTML."""

from collections.abc import Hashable, Iterator
from itertools import groupby, islice

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat import visibility
from combat.display.fragments import fragment, joined
from combat.display.memo import once_for
from combat.display.narration import account
from combat.engine.fight import Fight
from combat.models import Entry
from combat.store import log
from combat.store.recent import Recent
from combat.visibility import Sight, Telling

PAGE = 20

_cards: Recent[Hashable, SafeString] = Recent(4096)


def entries_of(fight: Fight, figure: int | None = None) -> QuerySet[Entry]:
    entries = Entry.objects.filter(encounter=fight.encounter)
    return entries.filter(figures__contains=f",{figure},") if figure else entries


def tellings(entries: QuerySet[Entry], sight: Sight, chunk: int = log.CHUNK) -> Iterator[Telling]:
    lines = log.lines(visibility.readable(entries, sight.is_gm), chunk=chunk)
    return filter(None, (visibility.telling(line, sight) for line in lines))


def card(telling: Telling, rules_url: str, correctable: bool = False) -> SafeString:
    line = telling.line
    key = (line.identity, line.struck, line.flagged, telling.is_gm, telling.unseen, telling.own, rules_url, correctable)
    return _cards.get(key) or _cards.put(key, draw_card(telling, rules_url, correctable))


def draw_card(telling: Telling, rules_url: str, correctable: bool = False) -> SafeString:
    context = {"account": account(telling), "struck": telling.line.struck, "rules_url": rules_url}
    if telling.is_gm:
        # Entry numbers stay with the GM: their gaps would count the secret rolls.
        context |= {"line": telling.line, "correctable": correctable}
    return mark_safe(render_to_string("log/entry.html", context))


def _page(fight: Fight, sight: Sight, figure: int | None, page: int) -> list[Telling]:
    """One more than a page, if there is more."""
    skip = (page - 1) * PAGE
    if sight.is_gm:
        lines = islice(log.lines(entries_of(fight, figure), skip), PAGE + 1)
        return [Telling(line, True, frozenset(), frozenset()) for line in lines]
    if figure is None and page == 1:
        # The players' audiences share one query for the newest entries.
        public = visibility.readable(entries_of(fight), is_gm=False)
        newest = once_for(fight, "public lines", lambda: list(islice(log.lines(public), log.CHUNK)))
        told = list(islice(filter(None, (visibility.telling(line, sight) for line in newest)), PAGE + 1))
        if len(told) > PAGE or len(newest) < log.CHUNK:
            return told
    return list(islice(tellings(entries_of(fight, figure), sight), skip, skip + PAGE + 1))


def log_html(fight: Fight, sight: Sight, rules_url: str, figure: int | None = None, page: int = 1) -> SafeString:
    told = _page(fight, sight, figure, page)
    turns = (
        format_html(
            '<h3 class="turn">{}</h3><ol class="entries">{}</ol>',
            f"Turn {turn}" if turn else "Set-up",
            joined(card(telling, rules_url, fight.encounter.running) for telling in group),
        )
        for turn, group in groupby(told[:PAGE], key=lambda telling: telling.line.turn)
    )
    return joined([*turns, fragment("log/pages.html", (page, len(told) > PAGE, not told))])
