"""A player's panel: an attack, a move, an offer or a block, drawn from what that player knows."""

import json
from contextlib import suppress
from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.models import PlayersAct
from campaign.terms import RefusedError, plain, sentence
from combat.engine.actions.melee import Strike
from combat.engine.actions.wait import StepIn
from combat.engine.board import pace
from combat.engine.choice import Choice, Deed
from combat.engine.play import assess
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.request import Request
from combat.geometry.hexes import Hex
from combat.knowledge import waiting
from combat.knowledge.known import Known, Open, known_to
from combat.knowledge.visibility import Audience
from combat.rules.procedures import BLOCK_DIE
from combat.web.board import ahead, routes, sentries
from combat.web.common.fragments import drawn, fragment, joined
from combat.web.common.memo import once_for
from combat.web.player import deeds, menus
from combat.web.player.attack import Attacking, Go, Odds, go_for
from combat.web.player.deeds import Chance
from combat.web.player.form import PLACE
from combat.web.player.menus import Button, Option
from combat.web.rolls.form import Data
from combat.web.rolls.handful import Legend, legend_for

# What the GM may have set for a blow that bears on its block, and that the one who blocks would know.
_SEEN_OF_A_BLOW = (
    *("higher", "close_combat", "target_posture", "target_grounded"),
    *("target_shield", "target_wrong_hand", "target_one_handed", "target_guarding", "target_charged"),
)


class _Head(NamedTuple):
    actor: str
    moment: str
    # The player's other figures, while none of them is up.
    actors: tuple[Option, ...]
    # How far the figure may go, as JSON for the map.
    reach: str
    state: str


class _Notice(NamedTuple):
    """A player's request that waits, or that was closed without being played."""

    actor: str
    words: str
    declined: bool
    lapsed: bool


class _Menu(NamedTuple):
    title: str
    buttons: tuple[Button, ...]


class _Move(NamedTuple):
    place: str
    verb: str
    warning: str
    route: str
    danger: str = ""
    may_wait: bool = False
    # What the ground costs, and how exposed the figure will be.
    detail: tuple[str, ...] = ()
    # The chance of being noticed, and whether any sentry would roll.
    risk: str = ""
    is_watched: bool = False


class _Blow(NamedTuple):
    striker: str
    verb: str
    blocker: str
    chance: Chance | None
    may_type: bool
    legend: Legend | None


def _whose(known: Known, asked: str) -> Figure | None:
    """The player's figure that is up; else the one asked for, one that may still walk or act, or the next."""
    fight = known.fight
    able = [figure for figure in known.own if figure.able and figure.acts]
    if fight.up in able:
        return fight.up
    if len(able) < 2:
        return next(iter(able), None)
    coming = fight.among(action.figure for action in fight.turn().coming())
    candidates = [
        *(figure for figure in able if figure.label == asked),
        *(figure for figure in able if pace.may_move(fight, figure)),
        *(figure for figure in able if figure.waiting),
        *(figure for figure in coming if figure in able),
    ]
    return next(iter(candidates), able[0])


def _stopped(known: Known, figure: Figure) -> str:
    now = known.fight.encounter.now
    causes = [condition.with_time(now) for condition in figure.conditions if condition.skips and condition.name]
    return f"{figure.label} cannot act: {', '.join(causes)}." if causes else f"{figure.label} cannot act."


def _state(actor: Figure) -> str:
    """Why the figure's choices are not the usual ones."""
    if actor.unaware:
        return f"{actor.label} is unaware, and takes no actions until alerted."
    if holder := actor.holder:
        return f"Held by {holder.label}: strike or break free."
    if held := actor.holding:
        return f"Holding {held.label}: let go to move."
    if vehicle := actor.riding_in:
        return f"{'Leaning out of' if actor.exposed else 'Riding in'} {vehicle.label}."
    return ""


class _Panel:
    """`picks` are the fields that the player has set. The rest follow the fight."""

    def __init__(self, known: Known, actor: Figure, picks: Data) -> None:
        self.known, self.fight, self.actor = known, known.fight, actor
        self.is_up = self.fight.is_turn_of(actor)
        self.typing = self.fight.campaign.players_type_dice and bool(picks.get("typing"))
        self.asks = self.fight.campaign.players_act == PlayersAct.APPROVED
        self.picks = picks if picks.get("actor") in (None, actor.label) else Data()
        self.may_walk = menus.may_walk(self.fight, actor)
        asked = str(self.picks.get("place", ""))
        self.tapped = Hex.named(asked) if PLACE.match(asked) else None

    def _moving(self, place: Hex) -> SafeString:
        choice = Choice(deed=Deed.MOVE, actor=self.actor.label, place=place)
        try:
            assessment = self.known.look(choice)[1]
        except RefusedError as refusal:
            return drawn("player/move.html", _Move(place.name, "Move", sentence(refusal), "{}"))
        route, warning = assessment.route, " ".join(item.why for item in assessment.objections)
        assert route is not None
        danger = deeds.danger(self.fight, self.actor, assessment)
        verb = f"{route.gait} {plain(route.metres)} m"
        shown = json.dumps({"line": routes.line(route.path), "kind": route.gait, "warning": warning or danger})
        verb = f"Ask to {verb}" if self.asks else verb.capitalize()
        exposed = "" if warning else ahead.exposed_at(self.fight, self.actor, place, self.known.explored)
        # With no way there the route is a straight line, whose climbs are not worth counting.
        is_blocked = any(item.about == "wall" for item in route.objections)
        detail = () if is_blocked else tuple(filter(None, [ahead.effort(route), exposed]))
        may_wait = not warning and self.known.may_wait_for_dice(self.actor, assessment)
        move = _Move(place.name, verb, warning, shown, danger, may_wait, detail)
        if not warning:
            risk = sentries.risk(self.fight, self.actor, route.path)
            move = move._replace(risk=risk or sentries.assurance(self.fight, self.actor), is_watched=bool(risk))
        return drawn("player/move.html", move)

    def _rolling(self, picked: Open) -> list[SafeString]:
        """An offer with a roll shows its odds first, and takes the player's own dice."""
        choice = Choice(deed=Deed.OFFER, actor=self.actor.label, offer=picked.key)
        weighed = self.known.look(choice)
        go = go_for(self.known, choice, "Roll", weighed, self.typing)
        return [
            fragment("player/title.html", picked.offer.title),
            drawn("player/odds.html", Odds(deeds.chance_of(weighed[1], self.fight.book))),
            fragment("player/go.html", go._replace(cancels=True)),
        ]

    def _out_of_turn(self, offers: list[Open]) -> Go:
        """The button keeps its place, so that one tap too many lands on nothing else."""
        for item in offers:
            if isinstance(item.offer.intent, StepIn):
                verb = f"Ask to {item.offer.label.lower()}" if self.asks else item.offer.label
                return Go(Deed.OFFER, verb, offer=item.key)
        return Go("", "Not your turn", enabled=False)

    def _body(self) -> list[SafeString]:
        known, actor, tapped = self.known, self.actor, self.tapped
        offers = known.open_offers(actor)
        if picked := next((item for item in offers if item.key == self.picks.get("offer")), None):
            return self._rolling(picked)
        if listed := [item for item in offers if item.offer.menu and item.offer.menu == self.picks.get("menu")]:
            buttons = tuple(menus.button_for(item, item.offer.label) for item in listed)
            return [fragment("player/menu.html", _Menu(listed[0].offer.menu, buttons))]
        attacking = Attacking(known, actor, self.picks, tapped, self.typing)
        # Once the attack is made, a tap can only mean the walk that is left.
        aims = attacking.at_a_spot and (self.is_up or not self.may_walk)
        if tapped and tapped != actor.hex and self.may_walk and (self.picks.get("moving") or not aims):
            return [self._moving(tapped)]
        others = once_for(known.fight, ("menu", actor.number), lambda: menus.other_deeds(known, actor, offers))
        if aims:
            others = menus.while_aiming(others, has_tapped=bool(tapped))
        pieces = attacking.pieces(instead=None if self.is_up else self._out_of_turn(offers))
        return [*pieces, fragment("player/deeds.html", others)]

    def html(self) -> SafeString:
        known, actor = self.known, self.actor
        actors: tuple[Option, ...] = ()
        if self.fight.up is not actor:
            actors = tuple(Option(other.label, other.label, other is actor) for other in known.own if other.able)
        reach = []
        if self.may_walk:
            reach = once_for(known.fight, ("reach", actor.number), lambda: routes.reach(known.walking, actor))
        actors = actors if len(actors) > 1 else ()
        head = _Head(actor.label, known.moment(actor), actors, json.dumps(reach), _state(actor))
        return joined([fragment("player/head.html", head), *self._body()])


def _blow(known: Known, request: Request, blocker: int, picks: Data) -> SafeString:
    fight, chance = known.fight, None
    striker = None if request.actor in known.audience.hidden else fight.figures.get(request.actor)
    with suppress(RefusedError):
        plain_to_see = {name: value for name, value in request.strike.items() if name in _SEEN_OF_A_BLOW}
        blow = Strike.model_validate({**plain_to_see, "actor": request.actor, "target": blocker})
        odds = assess(fight, blow, paid=True).odds
        if odds and len(odds.checks) > 1:
            chance = deeds.chance_of_check(odds.checks[1], "to block", estimate=True)
    may_type = fight.campaign.players_type_dice
    legend = legend_for([BLOCK_DIE]) if may_type and picks.get("typing") else None
    verb = waiting.strike_of(request).threat
    names = striker.label if striker else "Someone unseen", verb, fight.figure(blocker).label
    return fragment("player/blow.html", _Blow(*names, chance, may_type, legend))


def _controls(known: Known, requests: list[Request], picks: Data) -> SafeString:
    for request in requests:
        if request.blocker and request.blocker in known.audience.own:
            return _blow(known, request, request.blocker, picks)
    actor = _whose(known, str(picks.get("actor", "")))
    if actor is None:
        fallen = [f"{figure.label} is {figure.sheet.fallen}." for figure in known.own if figure.sheet.fallen]
        fallen += [f"{figure.label} is in reserve." for figure in known.own if figure.reserve]
        fallen += [
            _stopped(known, figure)
            for figure in known.own
            if not (figure.able or figure.reserve or figure.sheet.fallen)
        ]
        return fragment("player/fallen.html", " ".join(fallen)) if fallen else SafeString()
    if any(item.actor == actor.number and not (item.blocker or item.declined or item.lapsed) for item in requests):
        return SafeString()
    return _Panel(known, actor, picks).html()


def panel(fight: Fight, audience: Audience, picks: Data) -> str:
    """The requests of all the player's figures stand above the controls, whichever figure those are for."""
    if not (audience.own and fight.encounter.running):
        return ""
    requests = once_for(fight, "requests", lambda: waiting.with_closed(fight))
    pieces = []
    for request in requests:
        if not request.blocker and request.actor in audience.own and fight.figures[request.actor].present:
            notice = _Notice(fight.figures[request.actor].label, request.words, request.declined, request.lapsed)
            pieces.append(drawn("player/waiting.html", notice))
    if fight.campaign.players_act != PlayersAct.WATCH:
        known = once_for(fight, ("known", audience), lambda: known_to(audience, fight))
        pieces.append(_controls(known, requests, picks))
    return joined(pieces)
