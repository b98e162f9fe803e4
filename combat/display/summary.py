"""The summary of an ended encounter for players. It is counted again, from the entries that they may read."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from combat import visibility
from combat.display import tracker
from combat.display.fragments import fragment
from combat.engine.fight import Fight
from combat.engine.tally import COUNTED, Tally
from combat.models import Entry, Side
from combat.models.entry import Score
from combat.rules.cache import MEGABYTE, Cache
from combat.visibility import Audience

# The campaign's later writes leave an ended encounter's log alone, so they need not walk it again.
_tallies: Cache[Tally] = Cache(2 * MEGABYTE, lambda tally: 1000 + 600 * len(tally.names))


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


def _tally(fight: Fight, audience: Audience) -> Tally:
    tally = Tally()
    entries = fight.encounter.entries.filter(kind__in=COUNTED, struck=False).order_by("number")
    for entry in visibility.readable(entries, audience.is_gm).iterator():
        if telling := visibility.telling(entry, audience):
            tally.count(entry, telling.unseen, known=telling.own)
    return tally


def _fallen_at_the_end(end: Entry, figure: int, label: str) -> str:
    """His sheet no longer says: he may have been healed, or hurt in a later fight."""
    for score in end.story.summary:
        if score.figure == figure or (score.figure is None and score.name == label):
            return score.fallen
    return ""


def summary(fight: Fight, audience: Audience) -> Summary | None:
    if not fight.encounter.ended:
        return None
    end = fight.encounter.entries.filter(kind=Entry.Kind.END, struck=False).order_by("number").last()
    if end is None:
        return None
    tally = _tallies.get((end.identity, audience), lambda: _tally(fight, audience))
    seen = tracker.glimpses(fight, audience)
    lines = []
    for number, figure in fight.figures.items():
        if number in seen and (figure.acts or number in tally.names):
            label = seen[number].label
            lines.append(Line(tally.score(number, label, _fallen_at_the_end(end, number, label)), seen[number].side))
        elif number in tally.names:
            lines.append(Line(tally.score(number, tally.names[number], fallen=""), side=""))
    told = visibility.telling(end, audience)
    return Summary(told.turn if told else end.turn, tuple(lines))


def summary_html(fight: Fight, audience: Audience, room: int | None = None) -> SafeString:
    found = summary(fight, audience)
    if found is None:
        return SafeString()
    return fragment("encounter/summary_player.html", found.shortened(room) if room else found)
