"""The live parts of an encounter page, drawn once per audience and scene."""

from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse

from campaign.access import Viewer
from combat import visibility
from combat.display import hexmap, log, tracker
from combat.display.fragments import fragment, joined
from combat.rules.terms import signed
from combat.scene.scene import Scene
from combat.visibility import Sight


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


def _gm_parts(scene: Scene) -> dict[str, str]:
    encounter, turn = scene.encounter, scene.turn()
    conditions = tuple(f"{condition.name} {signed(condition.modifier)}" for condition in scene.conditions)
    bar = _Bar(encounter.name, encounter.status, encounter.rehearsal, encounter.turn, encounter.count, conditions)
    return {
        "bar": fragment("encounter/bar.html", bar),
        "steps": fragment("encounter/steps.html", (encounter.status, bool(encounter.redo))),
        "order": tracker.strip(scene, turn),
        "tracker": tracker.tracker(scene, turn),
        "map-tray": hexmap.tray(scene),
        "log-filter": fragment(
            "log/filter.html", tuple((f.number, f.label) for f in scene.fighters.values() if not f.row.removed)
        ),
        "version": scene.version,
    }


def _player_parts(scene: Scene, sight: Sight) -> dict[str, str]:
    standing, seen = tracker.standing(scene, sight), tracker.glimpses(scene, sight)
    rows = (fragment("encounter/glimpse.html", (glimpse, number in sight.own)) for number, glimpse in seen.items())
    return {
        "standing": fragment("encounter/standing.html", standing),
        "order": fragment("encounter/order_player.html", standing.coming),
        "tracker": joined(rows),
    }


def board_parts(viewer: Viewer, scene: Scene) -> dict[str, str]:
    sight = visibility.sight(viewer, scene)
    # The reply to a write and the streams that it wakes ask at the same moment.
    with scene.drawing:
        if sight not in scene.rendered:
            scene.rendered[sight] = {
                "log": log.log_html(scene, sight, rules_url(scene.campaign.slug)),
                **hexmap.map_parts(scene, sight),
                **(_gm_parts(scene) if sight.is_gm else _player_parts(scene, sight)),
            }
    parts: dict[str, str] = scene.rendered[sight]
    return parts
