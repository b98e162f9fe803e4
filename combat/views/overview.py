"""A campaign's front page: its encounters and its characters."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from campaign import access
from campaign.access import sees_sheet
from campaign.models import Character
from campaign.views.pages import page
from combat.models import Encounter
from combat.visibility import sees_encounter


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.member(request, slug)
    present = Q(combatants__left=False, combatants__deleted_at=None)
    encounters = Encounter.living(seat.campaign).annotate(size=Count("combatants", filter=present)).order_by("-number")
    shown = [encounter for encounter in encounters if sees_encounter(seat.viewer, encounter)]
    roster = Character.living(seat.campaign).exclude(kind=Character.Kind.COPY).select_related("owner").order_by("name")
    characters = [character for character in roster if sees_sheet(seat.viewer, character)]
    groups = {"player": "Player characters", "npc": "NPCs", "template": "NPC templates"}
    return page(
        request,
        seat,
        "campaign/overview.html" if seat.is_gm else "campaign/overview_player.html",
        tab="overview",
        encounters=sorted(shown, key=lambda encounter: (not encounter.running, encounter.ended)),
        characters=characters,
        groups=[(kind, title, [c for c in characters if c.kind == kind]) for kind, title in groups.items()],
    )
