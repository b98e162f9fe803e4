"""A player's panel: the likely attack with its odds, and whatever else his figure can do, all as he knows it."""

import json
from contextlib import suppress
from typing import NamedTuple

from django.utils.safestring import SafeString
from pydantic import ValidationError

from campaign.forms.base import sentence
from campaign.models import PlayersAct
from campaign.terms import Location, RefusedError, plain
from combat import waiting
from combat.display import deeds, routes
from combat.display.deeds import Chance
from combat.display.fragments import drawn, fragment, joined
from combat.display.memo import once_for
from combat.display.overlay import charge, line_of_fire
from combat.engine import pace
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.actions.roll import usual_target
from combat.engine.actions.take_aim import TakeAim
from combat.engine.all_shots import shots_left
from combat.engine.choice import BLOCK_DIE, Choice, Deed, may_hasten, own_dice
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.intent import Intent
from combat.engine.play import Assessment, assess
from combat.forms.player import PLACE
from combat.forms.roll import Data
from combat.known import Known, known_to
from combat.models import Request
from combat.panels import player_menus as menus
from combat.panels.player_menus import Option
from combat.rules.dice import Die
from combat.rules.hexes import Hex
from combat.visibility import Audience

_ATTACK_FIELDS = ("hasty", "careful_aim", "called", "bursts")


class _Box(NamedTuple):
    label: str
    span: str


class _Head(NamedTuple):
    actor: str
    moment: str
    # His other figures, while none of them is up.
    actors: tuple[Option, ...]
    # How far he may go, as JSON for the map.
    reach: str
    declined: str


class _Lists(NamedTuple):
    targets: tuple[Option, ...]
    means: tuple[Option, ...]


class _Manner(NamedTuple):
    aim: Option | None
    hasty: Option | None
    called: tuple[Option, ...]
    bursts: tuple[Option, ...]


class _Odds(NamedTuple):
    chance: Chance | None = None
    hint: str = ""
    overlay: str = ""


class _Go(NamedTuple):
    deed: str
    verb: str
    enabled: bool = True
    may_type: bool = False
    boxes: tuple[_Box, ...] = ()
    all_shots: bool = False


class _Move(NamedTuple):
    place: str
    verb: str
    warning: str
    route: str


class _Blow(NamedTuple):
    striker: str
    blocker: str
    chance: Chance | None
    may_type: bool
    boxes: tuple[_Box, ...]


def _boxes(dice: list[Die]) -> tuple[_Box, ...]:
    return tuple(_Box(die.label, die.span) for die in dice)


def _whose(known: Known, asked: str) -> Figure | None:
    """Whichever of his figures is up; else the one that he asks for, that may still walk, or that comes next."""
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
        *(figure for figure in coming if figure in able),
    ]
    return next(iter(candidates), able[0])


class _Panel:
    """`picks` are the fields that he has set himself. The rest follow the fight."""

    def __init__(self, known: Known, actor: Figure, picks: Data) -> None:
        self.known, self.fight, self.actor = known, known.fight, actor
        self.is_up = self.fight.up is actor
        self.may_type = self.fight.campaign.players_type_dice
        self.typing = self.may_type and bool(picks.get("typing"))
        self.asks = self.fight.campaign.players_act == PlayersAct.APPROVED
        self.picks = picks if picks.get("actor") in (None, actor.label) else Data()
        self.could_hasten = may_hasten(self.fight, actor)

    def _target(self) -> Figure | None:
        """Never a friend or one who has fallen, unless he picks that one."""
        others = (figure for figure in self.fight.present if figure is not self.actor)
        if picked := next((figure for figure in others if figure.label == self.picks.get("target")), None):
            return picked
        usual = usual_target(self.fight, self.actor)
        return usual if usual and self.actor.opposes(usual) and not usual.sheet.fallen else None

    def _attack(self, means: str, target: Figure | None) -> Choice:
        actor, (deed, _, weapon) = self.actor, means.partition("-")
        plainest = Choice(deed=Deed(deed), actor=actor.label, target=target.label if target else "", weapon=int(weapon))
        manner = {name: self.picks[name] for name in _ATTACK_FIELDS if name in self.picks}
        if actor.in_mid_action and target and actor.habit.target == target.number:
            manner.setdefault("called", str(actor.habit.declared.get("called", "")))
        if not self.could_hasten:
            manner.pop("hasty", None)
        if actor.shots_fired or actor.shift in ("hasty", "aiming") or manner.get("hasty"):
            manner.pop("careful_aim", None)
        try:
            return Choice.model_validate(vars(plainest) | {name: value for name, value in manner.items() if value})
        except ValidationError:
            return plainest

    def _manner(self, choice: Choice) -> _Manner:
        actor, fires = self.actor, choice.deed == Deed.FIRE
        aim = hasty = None
        if fires and actor.holds_aim:
            aim = Option("", "Aimed", chosen=True, fixed=True)
        elif fires and not actor.shots_fired and actor.shift != "hasty":
            aim = Option("", "Aim", choice.careful_aim)
        if actor.shift == "hasty":
            hasty = Option("", "Hasty", chosen=True, fixed=True)
        elif self.could_hasten and choice.deed != Deed.TACKLE:
            hasty = Option("", "Hasty", choice.hasty)
        called: list[Option] = []
        bursts: list[Option] = []
        if fires:
            callable_ = (place for place in Location if self.fight.book.called_shot(place))
            called = [Option(place, f"Call: {place.label}", place == choice.called) for place in callable_]
        if choice.deed == Deed.AREA_FIRE:
            most = min(actor.sheet.weapons[choice.weapon - 1].most_bursts, 99)
            bursts = [Option(str(count), f"Bursts: {count}", count == choice.bursts) for count in range(1, most + 1)]
        return _Manner(aim, hasty, tuple(called), tuple(bursts))

    def _overlay(self, target: Figure | None, assessment: Assessment) -> str:
        ground = Ground(self.fight)
        ends = ground.ends(self.actor, target)
        if ends is None:
            return ""
        if assessment.route and assessment.route.steps:
            return charge(assessment.route.path, ends[1])
        return line_of_fire(*ends, (), None, any(item.about == "wall" for item in assessment.objections))

    def _remedy(self, choice: Choice) -> tuple[Choice, str, str]:
        """The choice, its button and a hint, once a weapon that cannot be used is allowed for."""
        weapon = self.actor.sheet.weapons[choice.weapon - 1] if choice.weapon else None
        if weapon and weapon.trouble == "jammed":
            return choice.model_copy(update={"deed": Deed.UNJAM}), "Unjam", f"The {weapon.name} is jammed."
        if weapon and weapon.trouble == "empty":
            return choice.model_copy(update={"deed": Deed.RELOAD}), "Reload", f"The {weapon.name} is empty."
        if weapon and choice.deed == Deed.FIRE and self.actor.shots_fired:
            return choice, f"Roll shot {self.actor.shots_fired + 1}", ""
        return choice, "Roll", ""

    def _has_shots_to_spare(self, intent: Intent) -> bool:
        return isinstance(intent, Fire) and not self.typing and shots_left(self.fight, intent) > 1

    def _weigh(self, attack: Choice, target: Figure | None) -> tuple[_Odds, _Go]:
        choice, verb, hint = self._remedy(attack)
        deed = f"{choice.deed}-{choice.weapon}"
        if target is None and choice is attack:
            return _Odds(hint="No enemy is in sight."), _Go(deed, verb, enabled=False)
        try:
            intent, assessment = self.known.look(choice)
            shown = assessment
            if isinstance(intent, TakeAim):
                verb, hint = "Take aim", "The shot comes a little later, if nothing spoils the aim."
                shown = assess(self.fight, intent.shot, paid=True)
        except RefusedError as refusal:
            return _Odds(hint=sentence(refusal)), _Go(deed, verb, enabled=False)
        objections = [item.why for item in assessment.objections if self.is_up or item.about not in ("turn", "late")]
        overlay = self._overlay(target, assessment) if choice is attack else ""
        odds = _Odds(deeds.chance_of(shown), " ".join(objections) or hint, overlay)
        situation = assessment.situation
        go = _Go(
            deed,
            f"Ask to {verb.lower()}" if self.asks else verb,
            enabled=not objections,
            may_type=self.may_type and situation is not None,
            boxes=_boxes(own_dice(situation)) if self.typing and situation else (),
            all_shots=self._has_shots_to_spare(intent) and not objections,
        )
        return odds, go

    def _attacking(self) -> list[SafeString]:
        target = self._target()
        means = menus.means(self.actor, str(self.picks.get("deed", "")))
        choice = self._attack(next(option.value for option in means if option.chosen), target)
        odds, go = self._weigh(choice, target)
        pieces = [
            fragment("player/lists.html", _Lists(menus.targets(self.fight, self.actor, target), means)),
            fragment("player/manner.html", self._manner(choice)),
            fragment("player/odds.html", odds),
        ]
        if not self.is_up:
            # The button keeps its place, so that one tap too many lands on nothing else.
            go = _Go(go.deed, "Not your turn", enabled=False)
        return [*pieces, fragment("player/go.html", go)]

    def _moving(self) -> SafeString | None:
        asked = str(self.picks.get("place", ""))
        if not (PLACE.match(asked) and pace.may_move(self.fight, self.actor)):
            return None
        place = Hex.named(asked)
        if place == self.actor.hex:
            return None
        choice = Choice(deed=Deed.MOVE, actor=self.actor.label, place=place)
        try:
            assessment = self.known.look(choice)[1]
        except RefusedError as refusal:
            return drawn("player/move.html", _Move(place.name, "Move", sentence(refusal), "{}"))
        route, warning = assessment.route, " ".join(item.why for item in assessment.objections)
        assert route is not None
        verb = f"{route.gait} {plain(route.metres)} m"
        shown = json.dumps({"line": routes.line(route.path), "kind": route.gait, "warning": warning})
        verb = f"Ask to {verb}" if self.asks else verb.capitalize()
        return drawn("player/move.html", _Move(place.name, verb, warning, shown))

    def _asked(self, request: Request) -> str:
        choice = waiting.choice_of(request)
        return deeds.in_words(self.actor, choice, *self.known.look(choice))

    def html(self, request: Request | None) -> SafeString:
        known, actor = self.known, self.actor
        if request and not request.declined:
            return drawn("player/waiting.html", f"{actor.label} asks to {self._asked(request)}.")
        actors: tuple[Option, ...] = ()
        if not self.is_up:
            actors = tuple(Option(other.label, other.label, other is actor) for other in known.own if other.able)
        reach = once_for(known.fight, ("reach", actor.number), lambda: routes.reach(known.walking, actor))
        declined = self._asked(request) if request else ""
        head = _Head(actor.label, known.moment(actor), actors if len(actors) > 1 else (), json.dumps(reach), declined)
        if move := self._moving():
            return joined([fragment("player/head.html", head), move])
        others = once_for(known.fight, ("menu", actor.number), lambda: menus.other_deeds(known, actor))
        return joined([fragment("player/head.html", head), *self._attacking(), fragment("player/deeds.html", others)])


def _blow(known: Known, request: Request, blocker: int, picks: Data) -> SafeString:
    fight, chance = known.fight, None
    striker = fight.figures.get(request.actor)
    with suppress(RefusedError):
        odds = assess(fight, Strike(actor=request.actor, target=blocker), paid=True).odds
        if odds and len(odds.checks) > 1:
            chance = deeds.chance_of_check(odds.checks[1], "to block", estimate=True)
    may_type = fight.campaign.players_type_dice
    boxes = _boxes([BLOCK_DIE]) if may_type and picks.get("typing") else ()
    blow = _Blow(striker.label if striker else "Someone unseen", fight.figure(blocker).label, chance, may_type, boxes)
    return fragment("player/blow.html", blow)


def panel(fight: Fight, audience: Audience, picks: Data) -> str:
    if fight.campaign.players_act == PlayersAct.WATCH or not (audience.own and fight.encounter.running):
        return ""
    known = once_for(fight, ("known", audience), lambda: known_to(audience, fight))
    requests = once_for(fight, "requests", lambda: waiting.requests(fight))
    for request in requests:
        if request.blocker and request.blocker in audience.own:
            return _blow(known, request, request.blocker, picks)
    actor = _whose(known, str(picks.get("actor", "")))
    if actor is None:
        fallen = [f"{figure.label} is {figure.sheet.fallen}." for figure in known.own if figure.sheet.fallen]
        return fragment("player/fallen.html", " ".join(fallen)) if fallen else ""
    own_request = next((item for item in requests if item.actor == actor.number and not item.blocker), None)
    return _Panel(known, actor, picks).html(own_request)
