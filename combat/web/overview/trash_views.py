from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaign import access
from campaign.models import Armour, Campaign, Owned, Weapon
from campaign.terms import RefusedError, sentence
from campaign.views.pages import page
from combat.services import armoury, reach, trash

_LISTED_ON = {"weapon": "armoury", "armour": "armoury", "map": "maps"}


def _model(kind: str) -> type[Owned]:
    if kind not in trash.KINDS:
        raise Http404
    return trash.KINDS[kind]


class _Listed(NamedTuple):
    kind: str
    row: Owned
    # The running fights that restoring it would change.
    reached: list[reach.Reach]


def _listed(campaign: Campaign, row: Owned) -> _Listed:
    reached = reach.by_fight(armoury.holders(campaign, [row])) if isinstance(row, Weapon | Armour) else []
    return _Listed(str(row._meta.model_name), row, reached)


def listing(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    rows = [_listed(seat.campaign, row) for row in trash.deleted(seat.campaign)]
    return page(request, seat, "campaign/trash.html", tab="trash", rows=rows)


@require_POST
def delete(request: HttpRequest, slug: str, kind: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    row = seat.row(_model(kind), number)
    more = trash.delete(seat.campaign, row, seat.user.username)
    messages.success(request, " ".join([f"“{row}” is deleted.", *more, "You can restore it from the Deleted tab."]))
    return redirect(_LISTED_ON.get(kind, "campaign"), slug)


@require_POST
def restore(request: HttpRequest, slug: str, kind: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    row = get_object_or_404(_model(kind), campaign=seat.campaign, number=number)
    try:
        more = trash.restore(seat.campaign, row, seat.user.username)
        messages.success(request, " ".join([f"“{row}” is restored.", *more]))
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
    return redirect("trash", slug)
