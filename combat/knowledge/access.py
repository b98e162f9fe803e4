"""Views fetch an encounter only through here. One that the user may not see is a 404."""

from django.http import Http404

from campaign.access import Seat
from combat.engine.state.fight import Fight
from combat.knowledge.visibility import sees_encounter
from combat.store.cache import current_fight


def fight_for(seat: Seat, number: int) -> Fight:
    fight = current_fight(seat.campaign, number)
    if fight is None or not sees_encounter(seat.viewer, fight.encounter):
        raise Http404
    return fight
