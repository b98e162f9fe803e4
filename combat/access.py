"""The only way that a view gets an encounter for a user. One that is not his to see is a 404."""

from django.http import Http404

from campaign.access import Seat
from combat.scene.cache import current_scene
from combat.scene.scene import Scene
from combat.visibility import sees_encounter


def scene_for(seat: Seat, number: int) -> Scene:
    scene = current_scene(seat.campaign, number)
    if scene is None or not sees_encounter(seat.viewer, scene.encounter):
        raise Http404
    return scene
