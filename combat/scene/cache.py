"""The newest scene of recently used encounters. The campaign's stamp says whether one is still true."""

from campaign.models import Campaign
from combat.models import Encounter
from combat.scene.recent import Recent
from combat.scene.scene import Scene, load_scene

_scenes: Recent[tuple[int, int], Scene] = Recent(24)


def remember(scene: Scene) -> None:
    _scenes.put((scene.campaign.pk, scene.encounter.number), scene)


def cached(campaign: Campaign, number: int) -> Scene | None:
    scene = _scenes.get((campaign.pk, number))
    return scene if scene and scene.campaign.stamp == campaign.stamp else None


def current_scene(campaign: Campaign, number: int) -> Scene | None:
    """A shared scene, for reading only. None when there is no such encounter."""
    scene = cached(campaign, number)
    if scene is None and (encounter := Encounter.living(campaign).filter(number=number).first()):
        scene = load_scene(campaign, encounter)
        remember(scene)
    return scene
