"""The figures on the map, and those that wait to be placed."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.display import hexmap, tracker
from combat.display.fragments import fragment, joined
from combat.engine.fight import Fight
from combat.engine.figure import Figure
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
    wrecked: bool
    waiting: bool
    # He is drawn on the token of his vehicle, which the viewer sees.
    aboard: bool
    # The GM's alone.
    number: int | None = None
    hidden: bool = False
    reserve: bool = False
    arrives: int | None = None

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
    def classes(self) -> str:
        states = {
            "up": self.up,
            "fallen": self.glimpse.fallen or self.wrecked,
            "concealed": self.hidden,
            "reserve": self.reserve,
            "object": self.glimpse.inanimate,
            "rider": self.aboard,
        }
        return " ".join(["token", self.glimpse.side, *(name for name, applies in states.items() if applies)])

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
        if self.reserve:
            words.append(f"in reserve until turn {self.arrives}" if self.arrives else "in reserve")
        elif self.hidden:
            words.append("hidden")
        return ", ".join(words)


class _Hold(NamedTuple):
    holder: str
    held: str


class _Waiting(NamedTuple):
    number: int
    label: str
    side: str


def _token(figure: Figure, seen: Mapping[int, Glimpse], audience: Audience, up: bool) -> _Token:
    row, glimpse, mine = figure.row, seen[figure.number], figure.number in audience.own
    assert glimpse.hex is not None
    waiting = (audience.is_gm or mine) and figure.waiting
    token = _Token(glimpse, *hexmap.centre(glimpse.hex), up, mine, figure.wrecked, waiting, aboard=row.vehicle in seen)
    if not audience.is_gm:
        return token
    return token._replace(number=figure.number, hidden=figure.unseen, reserve=row.reserve, arrives=row.arrives)


def layer(fight: Fight, audience: Audience) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    up = tracker.seen_up(fight, audience)
    seen = {number: glimpse for number, glimpse in tracker.glimpses(fight, audience).items() if glimpse.hex}
    figures = fight.among(seen)
    tokens = [_token(figure, seen, audience, up=figure.number == up) for figure in figures]
    # Riders come after their vehicles, so that they lie on top and a hex's first token is the vehicle.
    drawn = [fragment("map/token.html", token) for token in sorted(tokens, key=lambda token: token.aboard)]
    for figure in figures:
        if figure.row.held_by in seen:
            drawn.append(fragment("map/hold.html", _Hold(seen[figure.row.held_by].label, figure.label)))
    return format_html('<svg class="layer" role="group" aria-label="Figures">{}</svg>', joined(drawn))


def tray(fight: Fight) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    unplaced = (figure for figure in fight.present if not (figure.hex or figure.vehicle))
    waiting = (_Waiting(figure.number, figure.label, figure.row.side) for figure in unplaced)
    return fragment("map/tray.html", tuple(sorted(waiting, key=lambda figure: Side.values.index(figure.side))))
