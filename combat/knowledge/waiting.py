"""The players' pending requests. One lapses when the fight moves on for its figure."""

from typing import NamedTuple, Self

from campaign.access import Viewer
from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.intent import Intent
from combat.engine.actions.melee import Strike
from combat.engine.actions.roll import Roll
from combat.engine.choice import Choice, Deed
from combat.engine.kinds import ROLLS
from combat.engine.play import play
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.request import Request
from combat.knowledge.known import Known, known_to, on_the_real_fight
from combat.knowledge.visibility import audience_of
from combat.rules.procedures import traits_of


class Plan(NamedTuple):
    """What a player's choice plays on the real fight. The GM's card, the Edit form and Approve all come from this."""

    ahead: GoAhead | None
    intent: Intent
    all_shots: bool = False

    @classmethod
    def of_choice(cls, fight: Fight, known: Known, choice: Choice) -> Self:
        intent = on_the_real_fight(fight, known, choice)
        ahead = known.go_ahead(fight, known.actor(choice.actor), hasty=choice.hasty or choice.deed == Deed.HASTEN)
        return cls(ahead, intent, choice.all_shots and "all_shots" in choice.choosable and isinstance(intent, Roll))

    @classmethod
    def of_request(cls, fight: Fight, request: Request) -> Self:
        if request.blocker:
            return cls(None, strike_of(request))
        return cls.of_choice(fight, known_to_player_of(fight, fight.figure(request.actor)), choice_of(request))

    def edited(self, roll: Roll) -> Roll:
        """The GM's version of the roll. A charge still does not swerve for figures that the player cannot see."""
        return roll.model_copy(update=self.intent.model_dump(include={"ignoring"}))

    def staged(self, fight: Fight) -> Fight:
        """The fight as the intent will find it. Read-only."""
        if self.ahead is None:
            return fight
        copy = fight.copy()
        play(copy, self.ahead)
        return copy


def known_to_player_of(fight: Fight, figure: Figure) -> Known:
    owner = figure.sheet.owner_id
    if owner is None:
        raise RefusedError(f"nobody plays {figure.label}")
    return known_to(audience_of(Viewer(owner, is_gm=False), fight), fight)


def choice_of(request: Request) -> Choice:
    return Choice.model_validate(request.choice)


def strike_of(request: Request) -> Roll:
    """The GM has rolled the strike, which overrules any objection."""
    chosen = {name: value for name, value in request.strike.items() if name != "kind"}
    blow = ROLLS.get(str(request.strike.get("kind")), Strike)
    return blow.model_validate({**chosen, "overrule": True})


def kind_of(request: Request) -> str:
    return strike_of(request).kind if request.blocker else choice_of(request).kind


def moment_of_blow(fight: Fight, striker: Figure, blocker: Figure) -> str:
    return repr((fight.encounter.turn, list(striker.actions), striker.able, blocker.able))


def _fits(fight: Fight, request: Request) -> bool:
    actor = fight.figure(request.actor)
    if request.blocker:
        return request.moment == moment_of_blow(fight, actor, fight.figure(request.blocker))
    if fight.campaign.players_act == PlayersAct.WATCH:
        return False
    known, choice = known_to_player_of(fight, actor), choice_of(request)
    known.allowed(choice)
    return request.moment == known.moment(known.actor(choice.actor))


def _waits(fight: Fight, request: Request) -> bool:
    try:
        return fight.encounter.running and not (request.declined or request.lapsed) and _fits(fight, request)
    except RefusedError:
        return False


def with_closed(fight: Fight) -> list[Request]:
    """All requests, oldest first, even if declined or lapsed. A blow that has lapsed is simply gone."""
    found = []
    for request in fight.encounter.requests:
        if request.declined or _waits(fight, request):
            found.append(request)
        elif not request.blocker:
            found.append(request.model_copy(update={"lapsed": True}))
    return found


def requests(fight: Fight) -> list[Request]:
    """The requests that wait for an answer, oldest first."""
    return [request for request in with_closed(fight) if not (request.declined or request.lapsed)]


def find(fight: Fight, key: str) -> Request:
    for request in requests(fight):
        if request.key == key:
            return request
    raise RefusedError("that request has been taken back or answered, or has lapsed, so nothing was done")


def _keep(fight: Fight, kept: list[Request]) -> None:
    fight.set(fight.encounter, requests=tuple(kept))


def drop(fight: Fight, actor: int) -> None:
    _keep(fight, [request for request in fight.encounter.requests if request.actor != actor])


def add(fight: Fight, request: Request) -> None:
    _keep(fight, [*(other for other in with_closed(fight) if other.actor != request.actor), request])


def settle(fight: Fight) -> None:
    """Marks the requests that a change has made lapse, so that an undo does not bring them back."""
    stories = (entry.story for entry in fight.entries if not (entry.secret or entry.story.corrects))
    rolled = {(story.situation.attacker.key, story.situation.kind) for story in stories if story.situation}
    kept = []
    for request in with_closed(fight):
        # The GM has already made that kind of roll for the figure, so approving the request would repeat it.
        if request.declined or (request.actor, kind_of(request)) not in rolled:
            kept.append(request)
        elif not request.blocker:
            kept.append(request.model_copy(update={"lapsed": True}))
    _keep(fight, kept)


def has_own_blocker(fight: Fight, strike: Roll) -> bool:
    """Whether a player would roll the block. A secret blow is not announced to the player."""
    target = strike.opponent(fight) if traits_of(strike.kind).blockable else None
    if target is None or fight.campaign.players_act == PlayersAct.WATCH or fight.encounter.rehearsal:
        return False
    return target.sheet.owner_id is not None and not strike.completed(fight).secret
