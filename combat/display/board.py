"""The live parts of an encounter page, drawn once per audience and fight."""

from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse

from campaign.access import Viewer
from combat import visibility
from combat.display import log, tokens, tracker
from combat.display.fragments import fragment, joined
from combat.display.map_parts import map_parts
from combat.display.memo import once_for
from combat.engine.fight import Fight
from combat.rules.terms import signed
from combat.visibility import Audience


class _Bar(NamedTuple):
    name: str
    status: str
    rehearsal: bool
    turn: int
    point: int | None
    conditions: tuple[str, ...]


@lru_cache(maxsize=256)
def rules_url(slug: str) -> str:
    return reverse("rules_reference", args=[slug])


def _gm_parts(fight: Fight) -> dict[str, str]:
    encounter, turn = fight.encounter, fight.turn()
    conditions = tuple(f"{condition.name} {signed(condition.modifier)}" for condition in fight.conditions)
    bar = _Bar(encounter.name, encounter.status, encounter.rehearsal, encounter.turn, encounter.count, conditions)
    return {
        "bar": fragment("encounter/bar.html", bar),
        "steps": fragment("encounter/steps.html", (encounter.status, bool(encounter.redo))),
        "order": tracker.strip(fight, turn),
        "tracker": tracker.tracker(fight, turn),
        "map-tray": tokens.tray(fight),
        "log-filter": fragment(
            "log/filter.html", tuple((f.number, f.label) for f in fight.figures.values() if not f.row.removed)
        ),
        "version": fight.version,
    }


def _player_parts(fight: Fight, audience: Audience) -> dict[str, str]:
    standing, seen = tracker.standing(fight, audience), tracker.glimpses(fight, audience)
    rows = (fragment("encounter/glimpse.html", (glimpse, number in audience.own)) for number, glimpse in seen.items())
    return {
        "standing": fragment("encounter/standing.html", standing),
        "order": fragment("encounter/order_player.html", standing.coming),
        "tracker": joined(rows),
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
