"""The live parts of the table's screen: which fight it shows, and what a player with no figure sees of it."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from django.db.models import Case, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from django.utils.html import escape

from campaign.access import ONLOOKER
from campaign.models import Campaign
from combat.engine.kinds import roll_of
from combat.engine.state.encounter import Status
from combat.engine.state.entry import REWINDS, EntryKind
from combat.engine.state.fight import Fight
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, EntryView, Glimpse
from combat.models import Encounter, Entry
from combat.store import tail
from combat.store.cache import current_fight
from combat.store.log import entries_of
from combat.web.board import map_parts, tokens
from combat.web.chat import parts as chat
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for
from combat.web.encounter import tracker
from combat.web.log import log
from combat.web.log.narration import Card, card_for
from combat.web.summary.summary import summary_html

# The last result, and those before it for which there may be room.
RESULTS = 4
# More lines of a summary than this could not be read across a room.
SCORES = 12

_TOLD = frozenset(EntryKind).difference(REWINDS)
_EMPTY = dict.fromkeys((*map_parts.PARTS, "map-tokens", "fight", "turn", "cast", "results", "scores", "pings"), "")


class _Roll(NamedTuple):
    card: Card
    verdict: str


class _Results(NamedTuple):
    rolls: tuple[_Roll, ...]
    # What has happened since the last roll.
    since: Card | None


class _Member(NamedTuple):
    glimpse: Glimpse
    up: bool


def _newest(fight: Fight, audience: Audience, count: int, kinds: Collection[str] = _TOLD) -> list[EntryView]:
    """Of the entries that stand. Those that the players' pages share are enough as a rule, and cost no query."""
    shared = tail.public(fight)
    standing = (entry for entry in shared if entry.kind in kinds and not entry.struck)
    told = list(islice(filter(None, (visibility.entry_view(entry, audience) for entry in standing)), count))
    if len(told) == count or len(shared) < tail.PUBLIC:
        return told
    return log.entry_views(
        log.shown_entries(fight).filter(kind__in=kinds, struck=False), audience, figure=None, count=count
    )


def _last_seen(fight: Fight, at_most: int) -> int:
    """The number of the newest entry that the table noticed: the ending, or else the newest that it may read."""
    entries = entries_of(fight).order_by("-number").values_list("number", flat=True)
    if fight.encounter.ended:
        seen = entries.filter(kind=EntryKind.END).first() or 0
    else:
        newest = _newest(fight, visibility.audience_of(ONLOOKER, fight), 1)
        seen = newest[0].entry.number if newest else 0
    if seen == at_most:
        return seen
    # Undo and Redo are secret, but everyone sees a fight reopen, or end again.
    turned = entries.filter(number__gt=seen, kind__in=REWINDS, effects__icontains='"status"')
    return turned.first() or seen


def shown_fight(campaign: Campaign) -> Fight | None:
    """The one in which the players last saw something happen, be it the ending. No secret moves the screen."""
    entries = Entry.objects.filter(encounter=OuterRef("pk")).order_by("-number").values("number")
    endings = entries.filter(kind__in=[EntryKind.END, EntryKind.REDO])
    noticeable = entries.filter(Q(secret=False) | Q(kind__in=REWINDS))
    latest = Case(When(status=Status.ENDED, then=Subquery(endings[:1])), default=Subquery(noticeable[:1]))
    encounters = Encounter.living(campaign).filter(rehearsal=False).exclude(status=Status.PLANNED)
    dated = encounters.annotate(latest=Coalesce(latest, 0))
    shown, shown_at = None, -1
    for number, at_most in dated.order_by("-latest", "-number").values_list("number", "latest"):
        # The table cannot have seen anything later than that, so as a rule only one fight is loaded.
        if at_most <= shown_at:
            break
        fight = current_fight(campaign, number)
        if fight and visibility.sees_encounter(ONLOOKER, fight.encounter):
            seen_at = _last_seen(fight, at_most)
            if seen_at > shown_at:
                shown, shown_at = fight, seen_at
    return shown


def _roll(view: EntryView) -> _Roll:
    card, situation = card_for(view), view.entry.story.situation
    assert situation is not None
    return _Roll(card, roll_of(situation.kind).verdicts.get(card.outcome, card.outcome))


def _results(fight: Fight, audience: Audience) -> _Results:
    rolls = tuple(map(_roll, _newest(fight, audience, RESULTS, [EntryKind.ROLL])))
    others = (view for view in _newest(fight, audience, 1) if view.entry.kind != EntryKind.ROLL)
    return _Results(rolls, since=next(map(card_for, others), None))


def _fight_parts(fight: Fight) -> dict[str, str]:
    audience = visibility.audience_of(ONLOOKER, fight)
    name = escape(fight.encounter.name)
    if fight.encounter.ended:
        return {"fight": name, "scores": summary_html(fight, audience, SCORES)}
    up = tracker.seen_up(fight, audience)
    cast = (_Member(glimpse, up=number == up) for number, glimpse in tracker.glimpses(fight, audience).items())
    return {
        **map_parts.map_parts(fight, audience),
        "map-tokens": tokens.layer(fight, audience),
        "fight": name,
        "turn": fragment("table/turn.html", tracker.standing(fight, audience)),
        "cast": joined(fragment("table/figure.html", member) for member in cast),
        "results": fragment("table/results.html", _results(fight, audience)),
    }


def table_parts(campaign: Campaign) -> dict[str, str]:
    """Always the same parts, so that one page serves from fight to fight."""
    parts = {**_EMPTY, "layout": "table", "campaign": escape(campaign.name)}
    parts["handout"] = chat.handout_on_the_table(campaign)
    if fight := shown_fight(campaign):
        parts |= once_for(fight, "table", lambda: _fight_parts(fight))
        parts["pings"] = chat.pings(campaign, fight)
    return parts
