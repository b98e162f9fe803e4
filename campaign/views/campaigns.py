from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.campaigns import CampaignForm
from campaign.models import Campaign, Membership, Role
from campaign.services import campaigns
from campaign.views.pages import form_page, page, posted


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
