"""The requests that still wait. One lapses when the fight moves on for the figure who acts."""

from campaign.access import Viewer
from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat.engine.actions.grapple import Grapple
from combat.engine.actions.melee import Strike
from combat.engine.choice import Choice
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.known import Known, known_to
from combat.models import Request
from combat.visibility import audience_of


def known_to_player_of(fight: Fight, figure: Figure) -> Known:
    owner = figure.sheet.character.owner_id
    if owner is None:
        raise RefusedError(f"nobody plays {figure.label}")
    return known_to(audience_of(Viewer(owner, is_gm=False), fight), fight)


def choice_of(request: Request) -> Choice:
    return Choice.model_validate(request.choice)


def strike_of(request: Request) -> Strike:
    """The GM has rolled it, so he has overruled whatever spoke against it."""
    chosen = {name: value for name, value in request.strike.items() if name != "kind"}
    blow = Grapple if request.strike.get("kind") == Grapple.kind else Strike
    return blow.model_validate({**chosen, "overrule": True})


def kind_of(request: Request) -> str:
    return strike_of(request).kind if request.blocker else choice_of(request).kind


def moment_of_blow(fight: Fight, striker: Figure, blocker: Figure) -> str:
    return repr((fight.encounter.turn, striker.actions, striker.able, blocker.able))


def _waits(fight: Fight, request: Request) -> bool:
    actor = fight.figure(request.actor)
    if request.blocker:
        return request.moment == moment_of_blow(fight, actor, fight.figure(request.blocker))
    if fight.campaign.players_act == PlayersAct.WATCH:
        return False
    known, choice = known_to_player_of(fight, actor), choice_of(request)
    known.allowed(choice)
    return request.moment == known.moment(known.actor(choice.actor))


def requests(fight: Fight) -> list[Request]:
    """Oldest first."""
    waiting = []
    for stored in fight.encounter.requests if fight.encounter.running else ():
        request = Request.model_validate(stored)
        try:
            if _waits(fight, request):
                waiting.append(request)
        except RefusedError:
            continue
    return waiting


def keep(fight: Fight, waiting: list[Request]) -> None:
    fight.set(fight.encounter, requests=[request.model_dump(mode="json") for request in waiting])


def drop(fight: Fight, actor: int) -> None:
    fight.set(fight.encounter, requests=[stored for stored in fight.encounter.requests if stored["actor"] != actor])


def add(fight: Fight, request: Request) -> None:
    keep(fight, [*(other for other in requests(fight) if other.actor != request.actor), request])


def has_own_blocker(fight: Fight, strike: Strike) -> bool:
    """Whether a player would roll the block. A secret blow is not announced to him."""
    target = strike.opponent(fight)
    if target is None or fight.campaign.players_act == PlayersAct.WATCH or fight.encounter.rehearsal:
        return False
    return target.sheet.character.owner_id is not None and not strike.completed(fight).secret
