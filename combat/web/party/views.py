"""The Party tab, and first aid after a fight."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.access import Seat
from campaign.forms.base import all_errors, refuse
from campaign.models import Character
from campaign.services.writing import once
from campaign.terms import RefusedError, sentence
from campaign.views.pages import page, posted
from combat.rules.dice import RNG, Dice
from combat.rules.terms import Purpose
from combat.services import downtime, downtime_undo
from combat.services.downtime import Report
from combat.web.common import replies
from combat.web.party.forms import FirstAidForm, RestForm, SparesForm
from combat.web.party.health import prospects
from combat.web.party.parts import medics_for, party_parts


def way_back(request: HttpRequest, slug: str, character: Character) -> str:
    """The URL to return to, for a page that both the Party tab and a sheet link to."""
    if request.GET.get("from") == "party":
        return reverse("party", args=[slug])
    return reverse("sheet", args=[slug, character.number])


def _press(change: Callable[[HttpRequest, Seat], Report]) -> Callable[..., HttpResponse]:
    """Makes a view of one of the tab's buttons, which is safe to repeat."""

    @require_POST
    def view(request: HttpRequest, slug: str) -> HttpResponse:
        seat = access.gm(request, slug)
        try:
            with once(replies.idempotency_key(request)) as receipt:
                report = change(request, seat) if receipt.is_new else Report("That was done.")
        except RefusedError as refusal:
            return replies.reply({"report": render_to_string("party/report.html", {"error": sentence(refusal)})}, 422)
        return replies.done({**party_parts(seat), "report": render_to_string("party/report.html", {"report": report})})

    return view


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise RefusedError(all_errors(form).removesuffix("."))
    return form.cleaned_data


def _ticked(request: HttpRequest) -> set[int]:
    return {number for text in request.POST.getlist("who") if (number := replies.number(text))}


def party(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    parts = party_parts(seat)
    return page(request, seat, "party/page.html", tab="party", parts=parts, form=RestForm(), spares=SparesForm())


@_press
def rest(request: HttpRequest, seat: Seat) -> Report:
    days = _cleaned(RestForm(request.POST))["days"]
    return downtime.rest(seat.campaign, _ticked(request), days, seat.user.username)


@_press
def restock(request: HttpRequest, seat: Seat) -> Report:
    return downtime.restock(seat.campaign, _ticked(request), seat.user.username)


@_press
def set_spares(request: HttpRequest, seat: Seat) -> Report:
    magazines = _cleaned(SparesForm(request.POST))["magazines"]
    return downtime.set_spares(seat.campaign, _ticked(request), magazines, seat.user.username)


@_press
def undo(request: HttpRequest, seat: Seat) -> Report:
    return downtime_undo.undo(seat.campaign, replies.number(request.POST.get("batch")) or 0, seat.user.username)


def first_aid(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`number` is the patient's, and `?wound=` names the wound."""
    seat = access.gm(request, slug)
    campaign, back = seat.campaign, way_back(request, slug, seat.character(number))
    try:
        patient, wound = downtime.treatable(campaign, number, replies.number(request.GET.get("wound")) or 0)
    except RefusedError as refusal:
        messages.info(request, sentence(refusal))
        return redirect(back)
    medics = medics_for(campaign, patient)
    form = FirstAidForm(posted(request), medics=[medic.character.number for medic in medics])
    if form.is_valid():
        medic, face = form.cleaned_data["medic"], form.cleaned_data["die"]
        dice = Dice({Purpose.TASK: [face]}, RNG)
        try:
            report = downtime.first_aid(campaign, number, wound.number, medic, dice, bool(face), seat.user.username)
        except RefusedError as refusal:
            refuse(form, refusal)
        else:
            messages.add_message(request, messages.SUCCESS if report.done else messages.INFO, str(report))
            return redirect(back)
    return page(
        request,
        seat,
        "party/first_aid.html",
        422 if form.errors else 200,
        form=form,
        patient=patient,
        wound=wound,
        prospects=prospects(patient, wound),
        medics=medics,
        back=back,
    )
