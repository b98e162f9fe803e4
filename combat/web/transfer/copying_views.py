"""Copying to another of the GM's campaigns: the form, and then the report."""

import hashlib
from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaign import access
from campaign.access import Seat
from campaign.forms.base import refuse
from campaign.models import Armour, Character, Owned, Weapon
from campaign.models.campaign import new_token
from campaign.names import by_name
from campaign.services.writing import answer_to, once
from campaign.terms import RefusedError
from campaign.views.pages import page, posted
from combat.models import Encounter, Map
from combat.transfer.copying import sending
from combat.transfer.copying.report import Report
from combat.web.transfer.copying_forms import CopyForm

# Each kind's model, and the route of its page.
_KINDS: dict[str, tuple[type[Owned], str]] = {
    "encounter": (Encounter, "encounter"),
    "map": (Map, "map"),
    "character": (Character, "sheet"),
}


def _receipt(seat: Seat, done: str) -> str:
    return f"{seat.user.pk}:copy:{done}"


def _send(seat: Seat, form: CopyForm, rows: Sequence[Owned]) -> str:
    """Copies once, and returns the idempotency key. It covers the choices, which may change after Back."""
    asked = (form.cleaned_data["token"] or new_token(), seat.campaign.pk, form.target.pk)
    done = hashlib.sha256(repr([*asked, *(row.key for row in rows)]).encode()).hexdigest()[:24]
    with once(_receipt(seat, done)) as receipt:
        if receipt.is_new:
            receipt.answer = sending.send(seat.campaign, rows, form.target).model_dump_json()
    return done


def _page(request: HttpRequest, seat: Seat, thing: Owned | None, **context: Any) -> HttpResponse:
    """If `thing` is None, the GM picks items from the armoury."""
    campaigns = access.others_run_by(seat.user, seat.campaign)
    done = request.GET.get("done", "")
    if request.method != "POST" and done.isalnum() and (answer := answer_to(_receipt(seat, done))):
        report = Report.model_validate_json(answer)
        if target := next((campaign for campaign in campaigns if campaign.slug == report.campaign), None):
            return page(request, seat, "copying/done.html", report=report, target=target, thing=thing, **context)

    offered = None
    if thing is None:
        offered = [*by_name(Weapon.living(seat.campaign)), *by_name(Armour.living(seat.campaign))]
    form = CopyForm(
        posted(request),
        origin=seat.campaign,
        campaigns=campaigns,
        offered=offered,
        initial={"item": request.GET.getlist("item")},
    )
    if form.is_valid():
        try:
            return redirect(f"{request.path}?done={_send(seat, form, [thing] if thing else form.ticked)}")
        except RefusedError as refusal:
            refuse(form, refusal)
    status = 422 if form.is_bound else 200
    return page(request, seat, "copying/ask.html", status, form=form, campaigns=campaigns, thing=thing, **context)


def copy(request: HttpRequest, slug: str, kind: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    if kind not in _KINDS:
        raise Http404
    model, route = _KINDS[kind]
    thing = seat.row(model, number)
    if not sending.can_be_sent(thing):
        raise Http404
    return _page(request, seat, thing, kind=kind, back=reverse(route, args=[slug, number]))


def copy_equipment(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, access.gm(request, slug), None, tab="armoury", back=reverse("armoury", args=[slug]))
