from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.campaigns import CampaignForm
from campaign.models import Campaign, Membership, Role
from campaign.names import sort_key
from campaign.services import campaigns
from campaign.views.pages import form_page, page, posted


def home(request: HttpRequest) -> HttpResponse:
    rows = Membership.objects.filter(user=access.user_of(request)).select_related("campaign").order_by("campaign")
    seats = sorted(rows, key=lambda seat: sort_key(seat.campaign.name))
    return page(
        request,
        None,
        "campaign/home.html",
        memberships=[seat for seat in seats if not seat.campaign.deleted_at],
        deleted=[seat for seat in seats if seat.campaign.deleted_at and seat.role == Role.GM],
    )


def new(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))

    def save() -> str:
        return campaigns.create_campaign(form.instance, access.user_of(request)).get_absolute_url()

    return form_page(request, None, form, save, title="New campaign", back=reverse("home"), verb="Create campaign")


@require_POST
def delete_campaign(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.gm(request, slug).campaign
    campaigns.delete_campaign(campaign)
    messages.success(request, f"“{campaign}” is deleted. You can restore it below.")
    return redirect("home")


@require_POST
def restore_campaign(request: HttpRequest, slug: str) -> HttpResponse:
    user = access.user_of(request)
    campaign = get_object_or_404(Campaign, slug=slug, memberships__user=user, memberships__role=Role.GM)
    campaigns.restore_campaign(campaign)
    return redirect(campaign)
