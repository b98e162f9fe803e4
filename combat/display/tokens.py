"""The figures on the map, and those that wait to be placed."""

from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.display import hexmap, tracker
from combat.display.fragments import fragment, joined
from combat.engine.fight import Fight
from combat.models import Side
from combat.rules.terms import Posture
from combat.visibility import Audience, Glimpse

_UPRIGHT = "M-13 0a13 13 0 0 0 26 0a13 13 0 0 0-26 0z"
_LYING = "M-7-9h14a9 9 0 0 1 0 18h-14a9 9 0 0 1 0-18z"
_OBJECT = "M-12-12h24v24h-24z"


class _Token(NamedTuple):
    glimpse: Glimpse
    x: str
    y: str
    up: bool
    mine: bool
    # The GM's alone.
    number: int | None = None
    hidden: bool = False

    @property
    def initials(self) -> str:
        first, *rest = self.glimpse.label.split() or [""]
        if not rest:
            return first[:2]
        if rest[-1].isdecimal():
            return first[:1] + rest[-1][-2:]
        return first[:1] + rest[0][:1].upper()

    @property
    def shape(self) -> str:
        if self.glimpse.inanimate:
            return _OBJECT
        return _LYING if self.glimpse.lying else _UPRIGHT

    @property
    def kneeling(self) -> bool:
        return Posture.KNEELING in self.glimpse.states

    @property
    def title(self) -> str:
        words = [self.glimpse.label, self.glimpse.side]
        if self.up:
            words.append("up")
        if self.glimpse.fallen:
            words.append(self.glimpse.fallen)
        words += self.glimpse.states
        if self.hidden:
            words.append("hidden")
        return ", ".join(words)


class _Waiting(NamedTuple):
    number: int
    label: str
    side: str


def layer(fight: Fight, audience: Audience) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    up = tracker.seen_up(fight, audience)
    drawn = []
    for number, glimpse in tracker.glimpses(fight, audience).items():
        if not glimpse.hex:
            continue
        x, y = hexmap.centre(glimpse.hex)
        token = _Token(glimpse, x, y, up=number == up, mine=number in audience.own)
        if audience.is_gm:
            token = token._replace(number=number, hidden=fight.figures[number].row.hidden)
        drawn.append(fragment("map/token.html", token))
    return format_html('<svg class="layer" role="group" aria-label="Figures">{}</svg>', joined(drawn))


def tray(fight: Fight) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    waiting = (_Waiting(figure.number, figure.label, figure.row.side) for figure in fight.present if not figure.hex)
    return fragment("map/tray.html", tuple(sorted(waiting, key=lambda figure: Side.values.index(figure.side))))
