"""The newest scene of recently used encounters. The campaign's stamp says whether one is still true."""

from typing import TypeVar

from campaign.models import Campaign, Owned
from combat.models import Encounter
from combat.scene.fighter import Fighter
from combat.scene.recent import Recent
from combat.scene.scene import Scene, load_scene
from combat.scene.sheet import Sheet

T = TypeVar("T", bound=Owned)

_scenes: Recent[tuple[int, int], Scene] = Recent(24)


def _copy(row: T) -> T:
    # copy.copy goes through Django's pickling support, at ten times the cost.
    twin = object.__new__(type(row))
    twin.__dict__.update(row.__dict__)
    return twin


def remember(scene: Scene) -> None:
    _scenes.put((scene.campaign.pk, scene.encounter.number), scene)


def cached(campaign: Campaign, number: int) -> Scene | None:
    scene = _scenes.get((campaign.pk, number))
    return scene if scene and scene.campaign.stamp == campaign.stamp else None


def working_copy(scene: Scene, campaign: Campaign) -> Scene:
    """A scene to change, without reading it again. Shallow is enough: services replace values, never alter them."""
    sheets = {id(f.sheet): f.sheet for f in scene.fighters.values()}
    twins = {
        key: Sheet(_copy(sheet.character), sheet.book, [_copy(row) for row in sheet.belongings])
        for key, sheet in sheets.items()
    }
    fighters = {number: Fighter(_copy(f.row), twins[id(f.sheet)]) for number, f in scene.fighters.items()}
    return Scene(campaign, _copy(scene.encounter), scene.book, scene.book_digest, fighters)


def current_scene(campaign: Campaign, number: int) -> Scene | None:
    """A shared scene, for reading only. None when there is no such encounter."""
    scene = cached(campaign, number)
    if scene is None and (encounter := Encounter.living(campaign).filter(number=number).first()):
        scene = load_scene(campaign, encounter)
        remember(scene)
    return scene
