"""The GM's tray of requests, and the cue that tells a player's page to ask for its panel again."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from django.utils.safestring import SafeString

from campaign.models import PlayersAct
from campaign.terms import RefusedError, sentence
from combat.engine.actions.intent import Intent
from combat.engine.actions.move import Move
from combat.engine.actions.roll import Roll
from combat.engine.board import pace, room, zones
from combat.engine.choice import in_words
from combat.engine.play import assess
from combat.engine.state.conditions import Condition
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.request import Request
from combat.knowledge import waiting
from combat.knowledge.visibility import Audience
from combat.knowledge.waiting import Plan
from combat.rules.tables import band_for
from combat.web.board import routes, sentries
from combat.web.common.fragments import drawn, joined
from combat.web.common.memo import once_for
from combat.web.player import deeds
from combat.web.player.deeds import Chance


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
    # False when something that the player does not know forbids it. Edit can still overrule an objection.
    playable: bool = True
    draws_fire: bool = False
    difficulties: tuple[_Difficulty, ...] = ()
    is_blow: bool = False
    # Keyboard shortcuts answer the oldest request.
    first: bool = False
    # The cards after this one, which may be scrolled out of sight.
    below: int = 0


def _difficulties(fight: Fight, task: Intent, usual: str) -> tuple[_Difficulty, ...]:
    found = []
    for row in fight.book.difficulties:
        chance = deeds.chance_of(assess(fight, task.model_copy(update={"difficulty": row.key})), fight.book)
        found.append(_Difficulty(row.key, row.label, chance.percent if chance else "", row.key == usual))
    return tuple(found)


def _cut_short(fight: Fight, actor: Figure, move: Move) -> str:
    others = room.met_at(fight, actor, move.place)
    obstacle = others[0].label if others else "a wall or a closed door"
    return f"{actor.label} will be stopped on the way by {obstacle}, which the player does not know."


def _act(present: Fight, request: Request) -> _Asked:
    choice, known = waiting.choice_of(request), waiting.known_to_player_of(present, present.figure(request.actor))
    (chosen, as_known), plan = known.allowed(choice), Plan.of_choice(present, known, choice)
    fight, intent = plan.staged(present), plan.intent
    actor = fight.figure(request.actor)
    asked = _Asked(
        request.key,
        actor.label,
        f"asks to {in_words(known.fight, known.actor(choice.actor), choice, chosen, as_known)}",
        typed=", ".join(map(str, request.faces.values())),
        line=routes.line(as_known.route.path) if as_known.route else "",
        editable=isinstance(intent, Roll),
    )
    try:
        real = assess(fight, intent)
    except RefusedError as refusal:
        return asked._replace(warning=sentence(refusal), playable=False)
    warnings = [item.why for item in real.objections]
    if isinstance(intent, Move) and intent != chosen:
        warnings.append(_cut_short(fight, actor, intent))
    if intent.gm_sets_difficulty and real.situation:
        asked = asked._replace(difficulties=_difficulties(fight, intent, real.situation.difficulty))
    elif intent.needs_the_gm(fight):
        warnings.append("Only the target is caught, unless you edit the rings.")
    risk = sentries.risk(fight, actor, real.route.path) if real.route else ""
    if plan.ahead and plan.ahead.turn > present.encounter.turn:
        warnings.append(f"This begins turn {plan.ahead.turn}; unseen actions are kept.")
    return asked._replace(
        chance=None if asked.difficulties else deeds.chance_of(real, fight.book, deeds.spared_by(fight, actor)),
        warning=" ".join(filter(None, [*warnings, deeds.danger(fight, actor, real), risk])),
        line=routes.line(real.route.path) if real.route else "",
        draws_fire=bool(risk or (real.route and zones.crossed_by(fight, actor, real.route.path))),
        playable=not real.objections,
    )


def _blow(fight: Fight, request: Request, blocker: int) -> _Asked:
    blow = waiting.strike_of(request)
    words = f"may block {fight.figure(request.actor).label}'s {blow.noun}"
    asked = _Asked(request.key, fight.figure(blocker).label, words, is_blow=True)
    try:
        odds = assess(fight, blow).odds
    except RefusedError as refusal:
        return asked._replace(warning=sentence(refusal))
    if odds and len(odds.checks) > 1:
        return asked._replace(chance=deeds.chance_of_check(odds.checks[1], "to block"))
    return asked


def tray(fight: Fight) -> SafeString:
    pieces: list[SafeString] = []
    requests = waiting.requests(fight)
    for place, request in enumerate(requests, 1):
        asked = _blow(fight, request, request.blocker) if request.blocker else _act(fight, request)
        pieces.append(drawn("encounter/request.html", asked._replace(first=place == 1, below=len(requests) - place)))
    return joined(pieces)


def _public(conditions: Sequence[Condition]) -> list[Condition]:
    return [
        condition for condition in conditions if (condition.modifier or condition.modifiers) and not condition.secret
    ]


def _in_plain_view(fight: Fight, hidden: frozenset[int]) -> int:
    """A checksum of what the players can see that changes their odds, though it may change nothing else on the page."""
    book = fight.book
    facts: list[object] = [_public(fight.encounter.conditions)]
    for figure in fight.present:
        if figure.number not in hidden:
            weapon = figure.melee_weapon
            size = band_for(book.sizes, figure.sheet.height_m)
            speed = band_for(book.speeds, figure.speed_m)
            guard = bool(weapon and weapon.item.long), figure.shielded, figure.wrong_hand, figure.one_handed
            facts.append((size.key, speed.key, guard, pace.as_target(fight, figure), _public(figure.conditions)))
            facts.append(figure.stride.charged)
    return crc32(repr(facts).encode())


def cue(fight: Fight, audience: Audience) -> str:
    """What only the player's panel shows. Drawing the panel for every stream would slow each roll."""
    campaign = fight.campaign
    if campaign.players_act == PlayersAct.WATCH or not (audience.own and fight.encounter.running):
        return ""
    facts = [campaign.players_act, campaign.players_type_dice, fight.book_digest[:8]]
    facts.append(fight.encounter.movement_follows_map)
    facts.append(once_for(fight, ("in plain view", audience.hidden), lambda: _in_plain_view(fight, audience.hidden)))
    for figure in fight.among(sorted(audience.own)):
        facts += [figure.shift, figure.movement, figure.down, figure.two_weapons, figure.exposed, figure.reserve]
        facts += [figure.waiting, figure.in_a_hold, bool(figure.vehicle)]
        facts += [f"{weapon.ammunition}{weapon.trouble}{weapon.short}" for weapon in figure.weapons]
        facts += [weapon.spare_rounds for weapon in figure.sheet.weapons]
    for request in waiting.with_closed(fight):
        if (request.blocker or request.actor) in audience.own:
            facts += ["blow" if request.blocker else "asked", request.declined, request.lapsed]
    return " ".join(map(str, facts))
