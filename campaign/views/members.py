from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.accounts import SignUpForm
from campaign.forms.campaigns import InvitationForm
from campaign.models import Role, User
from campaign.models.campaign import NAME_TAKEN
from campaign.services import members
from campaign.terms import RefusedError, sentence
from campaign.views.accounts import sign_in, sign_in_again
from campaign.views.links import Link
from campaign.views.pages import page, posted
from campaign.views.roster import Roster


def roster(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    rejoin = Link.to(request, seat.campaign.get_absolute_url())
    return page(request, seat, "campaign/members.html", tab="members", parts=Roster(request).parts(seat), rejoin=rejoin)


@require_POST
def invitation(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.gm(request, slug).campaign
    form = InvitationForm(request.POST)
    if "revoke" in request.POST:
        members.revoke(campaign)
        messages.success(request, "The invitation no longer works.")
    elif form.is_valid():
        members.invite(campaign, timedelta(hours=form.cleaned_data["hours"]))
    else:
        messages.error(request, "Choose how long the invitation should last.")
    return redirect("members", slug)


@require_POST
def screen_link(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.gm(request, slug).campaign
    if "revoke" in request.POST:
        members.close_screen(campaign)
        messages.success(request, "The link to the table's screen no longer works.")
        return redirect("members", slug)
    members.open_screen(campaign)
    return redirect(reverse("members", args=[slug], fragment="table-screen"))


@require_POST
def change(request: HttpRequest, slug: str, user: int) -> HttpResponse:
    seat = access.gm(request, slug)
    person = get_object_or_404(User, pk=user, memberships__campaign=seat.campaign)
    role = request.POST.get("role")
    try:
        if role in Role.values:
            members.set_role(seat.campaign, person, Role(role))
        elif role == "none":
            members.remove(seat.campaign, person)
            messages.success(request, f"{person} is removed, and any open invitation is revoked.")
            if seat.campaign.screen_token:
                messages.info(request, "The table's screen has a new link. Open that one on the television.")
        else:
            raise RefusedError("choose a role")
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
        return redirect("members", slug)
    return redirect("home") if person == seat.user else redirect("members", slug)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = members.open_invitations().filter(token=token).first()
    if invitation is None:
        return page(request, None, "accounts/invitation_over.html", 404)
    campaign, form = invitation.campaign, SignUpForm(posted(request))
    if isinstance(request.user, User):
        if request.method == "POST" or campaign.memberships.filter(user=request.user).exists():
            members.join(campaign, request.user)
            return redirect(campaign)
    elif form.is_bound:
        if form.is_valid() and members.sign_up(campaign, form.save(commit=False)):
            sign_in(request, form.instance)
            return redirect(campaign)
        if user := sign_in_again(request, request.POST.get("username", ""), request.POST.get("password1", "")):
            members.join(campaign, user)
            return redirect(campaign)
        if not form.errors:
            form.add_error("username", NAME_TAKEN)
    return page(request, None, "accounts/join.html", 422 if form.is_bound else 200, form=form, name=campaign.name)
