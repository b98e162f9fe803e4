"""The summary of an ended encounter for players. It is counted again, from the entries that they may read."""

from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from campaign.access import ONLOOKER
from campaign.cache import Cache
from combat.engine.edits.scoreboard import COUNTED, Scoreboard, score_in
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.sides import Side
from combat.engine.state.story import Score
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, EntryView
from combat.models import Entry
from combat.store import rows
from combat.store.log import entries_of
from combat.web.characters import equipment
from combat.web.common.fragments import fragment
from combat.web.encounter import tracker
from combat.web.summary.highlights import Highlights
from combat.web.summary.recap import Member, recap


class Line(NamedTuple):
    score: Score
    # Empty for someone who is out of sight.
    side: str

    @property
    def weight(self) -> tuple[bool, int, int]:
        score = self.score
        return self.side == Side.PARTY, score.wounds_dealt + score.wounds_taken, score.shots + score.strikes


class Summary(NamedTuple):
    turns: int
    lines: tuple[Line, ...]
    # Figures for whom there was no room.
    more: int = 0

    def shortened(self, room: int) -> "Summary":
        """Keeps the party, then those who did or suffered most, in their order."""
        ranked = sorted(range(len(self.lines)), key=lambda place: self.lines[place].weight, reverse=True)
        kept = tuple(self.lines[place] for place in sorted(ranked[:room]))
        return Summary(self.turns, kept, more=len(self.lines) - len(kept))


class _Seen(NamedTuple):
    scoreboard: Scoreboard
    highlights: Highlights
    # How many turns had more in them than passes and waiting. Never less than one.
    turns: int


# The campaign's later writes leave an ended encounter's log alone, so they need not walk it again.
_readings: Cache[_Seen] = Cache(lambda seen: 3000 + 2000 * len(seen.highlights.names))


def _as_played(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """A correction takes the place of the roll that it corrects."""
    in_order = entries.order_by("number")
    correcting = [pk for pk, corrects in in_order.values_list("pk", "payload__corrects") if corrects]
    corrections = sorted(in_order.in_bulk(correcting).values(), key=lambda entry: entry.first_rolled)
    others = (entry for entry in in_order.iterator() if not entry.corrects)
    return merge(others, corrections, key=lambda entry: entry.first_rolled)


def _read(fight: Fight, end: Entry, audience: Audience) -> _Seen:
    scoreboard, highlights, turns = Scoreboard(), Highlights(), set()
    for entry in _as_played(entries_of(fight).filter(kind__in=COUNTED, struck=False)):
        highlights.witness(entry.story, visibility.in_view(entry, audience))
        if view := visibility.entry_view(entry, audience):
            scoreboard.count(rows.entry_of(entry), view.unseen, known=view.own)
            highlights.note(view)
            if entry.first_rolled < end.number:
                turns.add(_turn_played(fight, view))
    # Turn 0 is the set-up.
    return _Seen(scoreboard, highlights, max(len(turns - {0}), 1))


def _turn_played(fight: Fight, view: EntryView) -> int:
    """A correction is made later than the roll that it stands for."""
    if number := view.entry.corrects:
        return entries_of(fight).filter(number=number).values_list("turn", flat=True).first() or 0
    return view.turn


def _seen(fight: Fight, end: Entry, audience: Audience) -> _Seen:
    return _readings.get((end.identity, audience), lambda: _read(fight, end, audience))


def ending(fight: Fight) -> Entry | None:
    if not fight.encounter.ended:
        return None
    return entries_of(fight).filter(kind=EntryKind.END, struck=False).order_by("number").last()


def summary(fight: Fight, audience: Audience) -> Summary | None:
    end = ending(fight)
    if end is None:
        return None
    scoreboard, highlights, turns = _seen(fight, end, audience)
    seen = tracker.glimpses(fight, audience)
    lines = []
    for number, figure in fight.figures.items():
        last = score_in(end.story, figure)
        if number in seen and (figure.acts or number in scoreboard.names or last.fate):
            lines.append(Line(scoreboard.score(number, seen[number].label, last.fallen, last.fate), seen[number].side))
        elif last.fate and (number, last.fate) in highlights.told:
            lines.append(Line(scoreboard.score(number, highlights.names[number], last.fallen, last.fate), side=""))
        elif number in scoreboard.names:
            lines.append(Line(scoreboard.score(number, scoreboard.names[number], fallen="", fate=""), side=""))
    return Summary(turns, tuple(lines))


def recap_text(fight: Fight, end: Entry) -> str:
    """The same for everyone, since it is for passing on: what a player with no figure saw."""
    audience = visibility.audience_of(ONLOOKER, fight)
    scoreboard, highlights, turns = _seen(fight, end, audience)
    in_view = tracker.glimpses(fight, audience)
    members = []
    for number, figure in fight.figures.items():
        last = score_in(end.story, figure)
        fate = last.fate or ("" if figure.present else "left")
        if number in in_view:
            name = figure.label
        elif number in highlights.names:
            name, fate = highlights.names[number], fate if (number, fate) in highlights.told else ""
        else:
            continue
        wounds = scoreboard.score(number, name, "", "").wounds_taken
        # Someone who was taken out of the encounter unharmed was as a rule put in by mistake.
        fights = figure.acts and (figure.present or number in scoreboard.names)
        members.append(Member(number, name, figure.side, fights, fate, wounds, number in in_view))
    return recap(fight.encounter.name, members, highlights, turns)


def recap_html(fight: Fight) -> SafeString:
    end = ending(fight)
    return fragment("encounter/recap.html", recap_text(fight, end)) if end else SafeString()


def for_gm(fight: Fight) -> dict[str, object]:
    """What the GM's template shows."""
    end = ending(fight)
    if end is None:
        return {}
    return {"scores": end.story.summary, "recap": recap_html(fight), "spoils": equipment.spoils(fight, end)}


def summary_html(fight: Fight, audience: Audience, room: int | None = None) -> SafeString:
    found = summary(fight, audience)
    if found is None:
        return SafeString()
    return fragment("encounter/summary_player.html", found.shortened(room) if room else found)
