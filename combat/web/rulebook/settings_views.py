"""A campaign's settings: its own fields and its rulings, under one Save."""

from copy import copy

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaign import access
from campaign.forms.campaigns import SettingsForm
from campaign.services import writing
from campaign.views.pages import attempt, page, posted, saved
from combat.rulebook.catalogue import TABLES
from combat.rulebook.store import own_record
from combat.web.rulebook.table_edit import TableEdit

RULES_SEEN = "rules_seen"


@transaction.atomic
def _save(seat: access.Seat, form: SettingsForm, rulings: TableEdit) -> int:
    """Saves both or neither, and returns the HTTP status."""
    # A copy, so that the page does not show a name that was rolled back.
    campaign = copy(seat.campaign)
    status = attempt(form, lambda: writing.edit(campaign, campaign, form.values(), form.saw()))
    if status == 200 and rulings.form.is_bound:
        status = rulings.save(seat.user.username)
    if status != 200:
        transaction.set_rollback(True)
    return status


def edit(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = SettingsForm(posted(request), instance=copy(seat.campaign))
    # A script may post the campaign's fields alone.
    chosen = request.POST if RULES_SEEN in request.POST else None
    rulings = TableEdit(own_record(seat.campaign), TABLES["rulings"], chosen, RULES_SEEN)
    status = 200
    if form.is_bound:
        status = _save(seat, form, rulings)
        if status == 200:
            if rulings.changes:
                messages.success(request, rulings.report())
            return saved(request, seat.campaign.get_absolute_url())
    return page(
        request,
        seat,
        "rulebook/settings.html",
        status,
        form=form,
        edit=rulings,
        title="Campaign settings",
        tab="settings",
        back=seat.campaign.get_absolute_url(),
        delete=reverse("delete_campaign", args=[slug]),
    )
