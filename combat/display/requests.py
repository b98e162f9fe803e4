"""The GM's tray of requests, and the cue that tells a player's page to ask for its panel again."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.forms.base import sentence
from campaign.models import PlayersAct
from campaign.terms import RefusedError
from combat import waiting
from combat.display import deeds, routes
from combat.display.deeds import Chance
from combat.display.fragments import drawn, joined
from combat.engine import zones
from combat.engine.actions.roll import Roll
from combat.engine.actions.task import Task
from combat.engine.choice import needs_the_gm
from combat.engine.fight import Fight
from combat.engine.play import assess
from combat.known import on_the_real_fight
from combat.models import Request
from combat.rules.terms import Kind
from combat.visibility import Audience


class _Difficulty(NamedTuple):
    key: str
    label: str
    percent: str
    usual: bool


class _Asked(NamedTuple):
    key: str
    who: str
    words: str
    chance: Chance | None = None
    typed: str = ""
    warning: str = ""
    # The path of a move, for the map.
    line: str = ""
    editable: bool = False
    draws_fire: bool = False
    difficulties: tuple[_Difficulty, ...] = ()
    is_blow: bool = False
    # The keys answer the oldest.
    first: bool = False


def _difficulties(fight: Fight, task: Task) -> tuple[_Difficulty, ...]:
    found = []
    for row in fight.book.difficulties:
        chance = deeds.chance_of(assess(fight, task.model_copy(update={"difficulty": row.key})))
        found.append(_Difficulty(row.key, row.label, chance.percent if chance else "", row.key == task.difficulty))
    return tuple(found)


def _act(fight: Fight, request: Request) -> _Asked:
    actor, choice = fight.figure(request.actor), waiting.choice_of(request)
    known = waiting.known_to_player_of(fight, actor)
    intent, as_known = known.allowed(choice)
    asked = _Asked(
        request.key,
        actor.label,
        f"asks to {deeds.in_words(known.fight, known.actor(choice.actor), choice, intent, as_known)}",
        typed=", ".join(map(str, request.faces.values())),
        line=routes.line(as_known.route.path) if as_known.route else "",
        editable=isinstance(intent, Roll),
    )
    if isinstance(intent, Task):
        return asked._replace(difficulties=_difficulties(fight, intent))
    try:
        real = assess(fight, on_the_real_fight(fight, intent, as_known))
    except RefusedError as refusal:
        return asked._replace(warning=sentence(refusal))
    warnings = [*(item.why for item in real.objections), deeds.danger(fight, actor, real)]
    if needs_the_gm(fight, intent):
        warnings.append("Only the target is caught, unless you edit the rings.")
    chance = deeds.chance_of(real, deeds.spared_by(fight, actor))
    draws_fire = bool(real.route and zones.crossed_by(fight, actor, real.route.path))
    return asked._replace(chance=chance, warning=" ".join(filter(None, warnings)), draws_fire=draws_fire)


def _blow(fight: Fight, request: Request, blocker: int) -> _Asked:
    blow = "grapple" if waiting.kind_of(request) == Kind.GRAPPLE else "blow"
    words = f"may block {fight.figure(request.actor).label}'s {blow}"
    asked = _Asked(request.key, fight.figure(blocker).label, words, is_blow=True)
    try:
        odds = assess(fight, waiting.strike_of(request)).odds
    except RefusedError as refusal:
        return asked._replace(warning=sentence(refusal))
    if odds and len(odds.checks) > 1:
        return asked._replace(chance=deeds.chance_of_check(odds.checks[1], "to block"))
    return asked


def tray(fight: Fight) -> SafeString:
    pieces: list[SafeString] = []
    for request in waiting.requests(fight):
        if not request.declined:
            asked = _blow(fight, request, request.blocker) if request.blocker else _act(fight, request)
            pieces.append(drawn("encounter/request.html", asked._replace(first=not pieces)))
    return joined(pieces)


def cue(fight: Fight, audience: Audience) -> str:
    """What his panel shows and no other part does. Drawing the panel for every stream would slow each roll."""
    campaign = fight.campaign
    if campaign.players_act == PlayersAct.WATCH or not (audience.own and fight.encounter.running):
        return ""
    facts = [campaign.players_act, campaign.players_type_dice, fight.book_digest[:8]]
    facts.append(fight.encounter.movement_follows_map)
    for figure in fight.among(sorted(audience.own)):
        row = figure.row
        facts += [figure.shift, row.movement, row.down, row.two_weapons, row.exposed, row.reserve]
        facts += [figure.waiting, figure.in_a_hold, bool(row.vehicle)]
        facts += [f"{weapon.ammunition}{weapon.trouble}{weapon.short}" for weapon in figure.weapons]
        facts += [weapon.spare for weapon in figure.sheet.weapons]
    for request in waiting.requests(fight):
        if (request.blocker or request.actor) in audience.own:
            facts += ["blow" if request.blocker else "asked", request.declined]
    return " ".join(map(str, facts))
