"""Pointing at a hex for everyone."""

from datetime import timedelta

from django.utils import timezone

from campaign.access import ONLOOKER, Seat
from campaign.services.writing import chatting
from campaign.terms import RefusedError
from combat.engine.state.fight import Fight
from combat.geometry.hexes import Hex
from combat.knowledge.visibility import sees_encounter, sees_figure
from combat.models import Ping

# A ping is kept at least this long, and within that time one member may make this many.
KEPT_SECONDS = 10
MOST_PINGS = 6


def _require_no_secret(fight: Fight, place: Hex) -> None:
    """A GM who hesitates before dragging an unseen figure must not show the players where it is."""
    there = [figure for figure in fight.present if figure.hex == place or fight.placed.get(place) is figure]
    if there and sees_encounter(ONLOOKER, fight.encounter) and not any(sees_figure(ONLOOKER, one) for one in there):
        raise RefusedError(f"no ping was sent, because the players cannot see {there[0].label}. Ping a hex nearby")


def ping(seat: Seat, fight: Fight, place: Hex, gathers: bool = False) -> None:
    """`gathers` also brings everyone's view to the hex, which only a GM may do."""
    if not (0 <= place.column < fight.encounter.columns and 0 <= place.row < fight.encounter.rows):
        raise RefusedError("that hex is not on the map")
    if gathers and not seat.is_gm:
        raise RefusedError("only the GM can bring everyone's view to a hex")
    if seat.is_gm:
        _require_no_secret(fight, place)
    with chatting(seat.campaign):
        pings = Ping.objects.filter(encounter=fight.encounter.id)
        pings.filter(created_at__lt=timezone.now() - timedelta(seconds=KEPT_SECONDS)).delete()
        if pings.filter(user=seat.user).count() >= MOST_PINGS:
            raise RefusedError(f"you have sent {MOST_PINGS} pings in {KEPT_SECONDS} seconds. Wait a moment")
        pings.create(
            encounter_id=fight.encounter.id, user=seat.user, column=place.column, row=place.row, gathers=gathers
        )
