"""The live parts of an encounter page, drawn once per audience and fight."""

from typing import NamedTuple

from django.urls import reverse

from campaign.access import Viewer
from campaign.cache import cached
from combat.engine.board import watching
from combat.engine.forecast import forecast
from combat.engine.state.conditions import Condition
from combat.engine.state.fight import Fight
from combat.engine.tactics import autoplay, tactics
from combat.engine.upkeep import reserves
from combat.knowledge import visibility
from combat.knowledge.visibility import Audience, Glimpse
from combat.web.board import tokens
from combat.web.board.map_parts import map_parts
from combat.web.characters import proposals
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for
from combat.web.encounter import groups, tracker
from combat.web.log import log
from combat.web.requests import tray as requests
from combat.web.summary.summary import recap_html, summary_html


class _Bar(NamedTuple):
    name: str
    status: str
    rehearsal: bool
    turn: int
    point: int | None
    # Each with the time that it has left.
    conditions: tuple[tuple[Condition, str], ...]
    exploring: bool = False
    # Who has won a rehearsal.
    verdict: str = ""


class _Steps(NamedTuple):
    status: str
    can_redo: bool
    npc_is_up: bool
    won: bool
    exploring: bool = False
    # The count runs although no enemy is alert.
    may_explore: bool = False
    left_on: bool = False


class _Named(NamedTuple):
    number: int
    label: str


class _SeenFigure(NamedTuple):
    glimpse: Glimpse
    mine: bool


@cached
def rules_url(slug: str) -> str:
    return reverse("rules_reference", args=[slug])


def _ever_present(fight: Fight) -> tuple[_Named, ...]:
    return tuple(_Named(figure.number, figure.label) for figure in fight.figures.values() if not figure.removed)


def _is_won(fight: Fight) -> bool:
    """A scene in which nobody has yet been beaten is not won, though it may have only one side.

    A reserve with no turn of arrival may never come, so it does not keep the fight open.
    """
    uncalled = tuple(set(reserves.in_reserve(fight)).difference(reserves.on_their_way(fight)))
    if not (fight.encounter.running and tactics.is_decided(fight, uncalled)):
        return False
    return any(figure.acts and not tactics.keeps_side_fighting(figure) for figure in fight.present)


def _gm_parts(fight: Fight) -> dict[str, str]:
    encounter, turn = fight.encounter, fight.turn()
    conditions = tuple((condition, condition.time_left(encounter.now)) for condition in encounter.conditions)
    bar = _Bar(encounter.name, encounter.status, encounter.rehearsal, encounter.turn, encounter.count, conditions)
    steps = _Steps(encounter.status, bool(encounter.redo), npc_is_up=autoplay.is_due(fight), won=_is_won(fight))
    steps = steps._replace(left_on=encounter.npcs_play and not encounter.ended)
    if encounter.rehearsal and steps.won:
        bar = bar._replace(verdict=forecast.verdict(fight))
    if encounter.running and watching.sentries(fight):
        bar = bar._replace(exploring=encounter.exploring)
        steps = steps._replace(exploring=encounter.exploring, may_explore=watching.may_explore(fight))
    return {
        "bar": fragment("encounter/bar.html", bar),
        "steps": fragment("encounter/steps.html", steps),
        "order": tracker.strip(fight, turn),
        "tracker": tracker.tracker(fight, turn),
        "map-tray": tokens.tray(fight),
        "log-filter": fragment("log/filter.html", _ever_present(fight)),
        "requests": requests.tray(fight),
        "sheet-requests": proposals.in_fight(fight),
        "morale": groups.morale_checks(fight),
        "version": fight.version,
    }


def _player_parts(fight: Fight, audience: Audience) -> dict[str, str]:
    standing, seen = tracker.standing(fight, audience), tracker.glimpses(fight, audience)
    figures = (_SeenFigure(glimpse, mine=number in audience.own) for number, glimpse in seen.items())
    return {
        "left-on": fragment("encounter/left_on.html", fight.encounter.npcs_play and fight.encounter.running),
        "cue": requests.cue(fight, audience),
        "standing": fragment("encounter/standing.html", standing),
        "order": fragment("encounter/order_player.html", standing),
        "summary": joined([recap_html(fight), summary_html(fight, audience)]),
        "tracker": joined(fragment("encounter/glimpse.html", figure) for figure in figures),
    }


def board_parts(viewer: Viewer, fight: Fight) -> dict[str, str]:
    audience = visibility.audience_of(viewer, fight)

    def draw() -> dict[str, str]:
        return {
            "log": log.log_html(fight, audience, rules_url(fight.campaign.slug)),
            **map_parts(fight, audience),
            "map-tokens": tokens.layer(fight, audience),
            **(_gm_parts(fight) if audience.is_gm else _player_parts(fight, audience)),
        }

    return once_for(fight, audience, draw)
