from copy import copy

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaign import access
from campaign.forms.campaigns import CampaignForm
from campaign.models import Character, Membership, Role
from campaign.services import campaigns, writing
from campaign.views.pages import form_page, page, posted
from combat.models import Encounter
from combat.visibility import sees_encounter, sees_sheet


def home(request: HttpRequest) -> HttpResponse:
    user = access.user_of(request)
    deleted = Membership.objects.filter(user=user, role=Role.GM).exclude(campaign__deleted_at=None)
    return page(
        request,
        None,
        "campaign/home.html",
        memberships=access.memberships(user).order_by("campaign__name"),
        deleted=deleted.select_related("campaign"),
    )


def new(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))

    def save() -> str:
        return campaigns.create_campaign(form.instance, access.user_of(request)).get_absolute_url()

    return form_page(request, None, form, save, title="New campaign", back=reverse("home"), verb="Create campaign")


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


def settings(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    campaign = seat.campaign
    form = CampaignForm(posted(request), instance=copy(campaign))

    def save() -> str:
        writing.edit(campaign, campaign, form.values(), form.saw())
        return campaign.get_absolute_url()

    return form_page(
        request,
        seat,
        form,
        save,
        title="Campaign settings",
        tab="settings",
        back=campaign.get_absolute_url(),
        delete=reverse("delete_campaign", args=[slug]),
        after="rulebook/rulings_link.html",
    )
