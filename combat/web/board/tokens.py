"""The figures on the map, and those that wait to be placed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.template.defaultfilters import truncatechars
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from combat.engine.board import room
from combat.engine.state.encounter import Fog
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side
from combat.engine.upkeep import groups
from combat.engine.upkeep.labels import unmarked
from combat.knowledge.visibility import Audience, Glimpse
from combat.rules.terms import Posture, counted
from combat.web.board import hexmap
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for
from combat.web.encounter import tracker
from combat.web.encounter.groups import numbers

_UPRIGHT = "M-13 0a13 13 0 0 0 26 0a13 13 0 0 0-26 0z"
_LYING = "M-7-9h14a9 9 0 0 1 0 18h-14a9 9 0 0 1 0-18z"
_MOST_LABELS = 3
_ROUND = mark_safe('<clipPath id="round"><circle r="10.6"/></clipPath>')
_OBJECT = "M-12-12h24v24h-24z"


class _Label(NamedTuple):
    text: str
    secret: bool
    y: int


class _Token(NamedTuple):
    glimpse: Glimpse
    x: str
    y: str
    up: bool
    mine: bool
    wrecked: bool
    # Fallen, wrecked, fled or surrendered.
    out: bool
    waiting: bool
    # The figure rides a vehicle that the viewer sees, and is drawn on its token.
    aboard: bool
    hull: hexmap.Hull | None
    # The remaining fields are set only for the GM.
    number: int | None = None
    hidden: bool = False
    reserve: bool = False
    arrives: int | None = None
    # As the glimpse's conditions.
    secrets: tuple[tuple[str, int | None], ...] = ()

    @property
    def conditions(self) -> list[_Label]:
        """Stacked upward. Someone who is out of the fight has a cross instead."""
        everyone = [*((*one, False) for one in self.glimpse.conditions), *((*one, True) for one in self.secrets)]
        labels = [(f"{truncatechars(name, 12)} {turns or ''}".strip(), secret) for name, turns, secret in everyone]
        if len(labels) > _MOST_LABELS:
            labels[_MOST_LABELS - 1 :] = [(f"{len(labels) - _MOST_LABELS + 1} more", False)]
        return (
            [] if self.out else [_Label(text, secret, -21 - 10 * place) for place, (text, secret) in enumerate(labels)]
        )

    @property
    def initials(self) -> str:
        first, *rest = self.glimpse.label.split() or [""]
        if not rest:
            return first[:2]
        if rest[-1].isdecimal():
            return first[:1] + rest[-1][-2:]
        return first[:1] + rest[0][:1].upper()

    @property
    def mark(self) -> str:
        """The number or letter that tells apart copies, which share a picture."""
        return self.glimpse.label.removeprefix(unmarked(self.glimpse.label)).strip()[-2:]

    @property
    def shape(self) -> str:
        if self.glimpse.inanimate:
            return _OBJECT
        return _LYING if self.glimpse.lying else _UPRIGHT

    @property
    def classes(self) -> str:
        states = {
            "up": self.up,
            "fallen": self.out,
            "concealed": self.hidden,
            "reserve": self.reserve,
            "object": self.glimpse.inanimate,
            "with-face": bool(self.glimpse.portrait),
            "rider": self.aboard,
            "unaware": "unaware" in self.glimpse.states,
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
        words += [
            f"{name} ({counted(turns, 'turn')}, secret)" if turns else f"{name} (secret)"
            for name, turns in self.secrets
        ]
        if self.reserve:
            words.append(f"in reserve until turn {self.arrives}" if self.arrives else "in reserve")
        elif self.hidden:
            words.append("hidden")
        return ", ".join(words)


class _Hold(NamedTuple):
    holder: str
    held: str


class _Unplaced(NamedTuple):
    number: int
    label: str


class _Batch(NamedTuple):
    name: str
    fighters: str


class _Side(NamedTuple):
    name: str
    batches: tuple[_Batch, ...]
    figures: tuple[_Unplaced, ...]


class _Tray(NamedTuple):
    sides: tuple[_Side, ...]
    # A player's figure is not on the map, so under fog it reveals nothing.
    blind: bool


def _token(fight: Fight, figure: Figure, seen: Mapping[int, Glimpse], audience: Audience, up: bool) -> _Token:
    glimpse, mine, now = seen[figure.number], figure.number in audience.own, fight.encounter.now
    assert glimpse.hex is not None
    waiting = (audience.is_gm or mine) and figure.waiting
    out = bool(glimpse.fallen) or figure.wrecked or figure.gave_up
    x, y = hexmap.centre(glimpse.hex)
    aboard, shape = figure.vehicle in seen, room.large_shape(fight, figure)
    hull = hexmap.hull(shape, figure.facing) if shape and not aboard else None
    token = _Token(glimpse, x, y, up, mine, figure.wrecked, out, waiting, aboard, hull)
    if not audience.is_gm:
        return token
    secrets = tuple((one.name, one.turns_left(now)) for one in figure.conditions if not one.is_seen)
    return token._replace(
        secrets=secrets, number=figure.number, hidden=figure.unseen, reserve=figure.reserve, arrives=figure.arrives
    )


def layer(fight: Fight, audience: Audience) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    up, anyone = tracker.seen_up(fight, audience), audience.without_figures
    seen = {number: glimpse for number, glimpse in tracker.glimpses(fight, audience).items() if glimpse.hex}
    figures = fight.among(seen)

    def tokens_of(figures: list[Figure], audience: Audience) -> dict[int, SafeString]:
        tokens = {figure.number: _token(fight, figure, seen, audience, figure.number == up) for figure in figures}
        return {number: fragment("map/token.html", token) for number, token in tokens.items()}

    # Riders come after their vehicles, so that they lie on top and a hex's first token is the vehicle.
    # Large figures come first, so that they cover nobody.
    in_order = sorted(figures, key=lambda figure: (figure.vehicle in seen, not room.large_shape(fight, figure)))
    shared = once_for(fight, ("tokens", anyone), lambda: tokens_of(in_order, anyone))
    drawn = list((shared | tokens_of(fight.among(audience.own & seen.keys()), audience)).values())
    for figure in figures:
        if figure.held_by in seen:
            drawn.append(fragment("map/hold.html", _Hold(seen[figure.held_by].label, figure.label)))
    return format_html('<svg class="layer" role="group" aria-label="Figures">{}{}</svg>', _ROUND, joined(drawn))


def _batches(fight: Fight, waiting: Sequence[Figure]) -> list[_Batch]:
    """The sets of one side that one button places: everyone but the reserves, and then each group."""
    here = [figure for figure in waiting if not figure.reserve]
    found = [(f"All {waiting[0].side}", here)]
    for members in groups.groups(fight).values():
        members = [figure for figure in members if figure in waiting]
        if members and members != here:
            found.append((groups.name(members), members))
    return [_Batch(name, numbers(members)) for name, members in found if len(members) > 1]


def tray(fight: Fight) -> SafeString:
    if not fight.encounter.columns:
        return mark_safe("")
    unplaced = [figure for figure in fight.present if not (figure.hex or figure.riding_in or figure.fled)]
    sides = []
    for side in Side:
        if waiting := [figure for figure in unplaced if figure.side == side]:
            each = tuple(_Unplaced(figure.number, figure.label) for figure in waiting)
            sides.append(_Side(side, tuple(_batches(fight, waiting)), each))
    by_sight = fight.encounter.running and fight.encounter.fog == Fog.SIGHT
    blind = by_sight and any(figure.is_players and not figure.reserve for figure in unplaced)
    return fragment("map/tray.html", _Tray(tuple(sides), blind))
