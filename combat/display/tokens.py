"""The figures on the map, and those that wait to be placed."""

from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.display import hexmap, tracker
from combat.display.fragments import fragment, joined
from combat.engine.fight import Fight
from combat.rules.terms import Posture
from combat.visibility import Audience, Glimpse


class _Token(NamedTuple):
    glimpse: Glimpse
    x: str
    y: str
    initials: str
    kneeling: bool
    up: bool
    mine: bool
    # The GM's alone.
    number: int | None = None
    hidden: bool = False


class _Waiting(NamedTuple):
    number: int
    label: str
    side: str


def _initials(label: str) -> str:
    first, *rest = label.split() or [""]
    if not rest:
        return first[:2]
    if rest[-1].isdecimal():
        return first[:1] + rest[-1][-2:]
    return first[:1] + rest[0][:1].upper()


def layer(fight: Fight, audience: Audience) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    up = tracker.seen_up(fight, audience)
    drawn = []
    for number, glimpse in tracker.glimpses(fight, audience).items():
        if not glimpse.hex:
            continue
        x, y = hexmap.centre(glimpse.hex)
        kneeling = Posture.KNEELING in glimpse.states
        token = _Token(glimpse, x, y, _initials(glimpse.label), kneeling, up=number == up, mine=number in audience.own)
        if audience.is_gm:
            token = token._replace(number=number, hidden=fight.figures[number].row.hidden)
        drawn.append(fragment("map/token.html", token))
    return format_html('<svg class="layer" role="group" aria-label="Figures">{}</svg>', joined(drawn))


def tray(fight: Fight) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    waiting = (_Waiting(figure.number, figure.label, figure.row.side) for figure in fight.present if not figure.hex)
    return fragment("map/tray.html", tuple(waiting))
