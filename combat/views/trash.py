from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.base import sentence
from campaign.models import Owned
from campaign.terms import RefusedError
from campaign.views.pages import page
from combat.services import trash

_LISTED_ON = {"weapon": "armoury", "armour": "armoury", "map": "maps"}


def _model(kind: str) -> type[Owned]:
    if kind not in trash.KINDS:
        raise Http404
    return trash.KINDS[kind]


def listing(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    rows = [(row._meta.model_name, row) for row in trash.deleted(seat.campaign)]
    return page(request, seat, "campaign/trash.html", tab="trash", rows=rows)


@require_POST
def delete(request: HttpRequest, slug: str, kind: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    row = seat.row(_model(kind), number)
    trash.delete(seat.campaign, row, seat.user.username)
    messages.success(request, f"“{row}” is deleted. You can restore it from the Deleted tab.")
    return redirect(_LISTED_ON.get(kind, "campaign"), slug)


@require_POST
def restore(request: HttpRequest, slug: str, kind: str, number: int) -> HttpResponse:
    campaign = access.gm(request, slug).campaign
    row = get_object_or_404(_model(kind), campaign=campaign, number=number)
    try:
        trash.restore(campaign, row)
        messages.success(request, f"“{row}” is restored.")
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
    return redirect("trash", slug)
