"""Characters' pictures: choosing one, and serving it to those who see the sheet or the figure."""

from django import forms
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign import access
from campaign.access import Seat, Viewer
from campaign.models import Character, Portrait
from campaign.models.proposal import Subject
from campaign.services.writing import writing
from campaign.terms import TEMPLATE_KINDS, RefusedError, sentence
from campaign.views.pages import page
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.knowledge.visibility import audience_of
from combat.services import portraits, proposals
from combat.transfer.limits import MAX_PORTRAIT_BYTES, UnusableError, read_at_most, size
from combat.transfer.maps import pictures
from combat.web.characters.proposals import may_edit
from combat.web.encounter import tracker

MOST_ZOOM = 8


class _CropForm(forms.Form):
    x = forms.FloatField(min_value=0, max_value=1)
    y = forms.FloatField(min_value=0, max_value=1)
    zoom = forms.FloatField(min_value=1, max_value=MOST_ZOOM)


def _served(campaign: int, digest: str) -> HttpResponse:
    data = Portrait.living(campaign).filter(digest=digest).values_list("data", flat=True).first()
    if data is None:
        raise Http404
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(bytes(data), content_type="image/webp", headers=headers)


def of_figure(fight: Fight, viewer: Viewer, digest: str) -> HttpResponse:
    """The address names a picture and no figure. It is a 404 unless the viewer sees someone who has it."""
    if all(seen.portrait != digest for seen in tracker.glimpses(fight, audience_of(viewer, fight)).values()):
        raise Http404
    return _served(fight.campaign.id, digest)


@require_safe
def in_encounter(request: HttpRequest, slug: str, number: int, digest: str) -> HttpResponse:
    seat = access.member(request, slug)
    return of_figure(fight_for(seat, number), seat.viewer, digest)


@require_safe
def on_sheet(request: HttpRequest, slug: str, number: int, digest: str) -> HttpResponse:
    seat = access.member(request, slug)
    character = seat.character(number)
    proposed = proposals.on(character).filter(subject=Subject.FIELD, key="portrait").values_list("value", flat=True)
    if digest != character.portrait and digest not in proposed:
        raise Http404
    return _served(seat.campaign.pk, digest)


def _editable(request: HttpRequest, slug: str, number: int) -> tuple[Seat, Character]:
    seat = access.member(request, slug)
    if not may_edit(seat):
        raise Http404
    return seat, seat.character(number)


def _uploaded(request: HttpRequest) -> bytes:
    """The file as WebP, upright and small enough to crop in a browser."""
    file = request.FILES.get("file")
    if file is None:
        raise UnusableError("Choose a picture.")
    return pictures.read_portrait(read_at_most(file, MAX_PORTRAIT_BYTES))


@transaction.atomic
def _put(seat: Seat, character: Character, data: bytes | None) -> None:
    with writing(seat.campaign) as locked:
        digest = portraits.keep(locked, data) if data else ""
        if seat.is_gm:
            portraits.put(locked, character, digest)
    if not seat.is_gm:
        proposals.propose(seat.campaign, character, seat.user, [proposals.Wish(Subject.FIELD, "portrait", digest)])


@require_POST
def preview(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Stores nothing. A browser cannot read every format itself, so it crops this and sends it back."""
    _editable(request, slug, number)
    try:
        return HttpResponse(_uploaded(request), content_type="image/webp")
    except UnusableError as error:
        return JsonResponse({"problem": str(error)}, status=422)


def choose(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat, character = _editable(request, slug, number)
    back = reverse("sheet", args=[slug, number])
    if request.method != "POST":
        limits = {"limit": MAX_PORTRAIT_BYTES, "size": size(MAX_PORTRAIT_BYTES), "most_zoom": MOST_ZOOM}
        context = {"character": character, "is_template": character.kind in TEMPLATE_KINDS, "back": back}
        return page(request, seat, "sheet/portrait.html", 200, formats=pictures.FORMATS, **limits, **context)
    crop = _CropForm(request.POST)
    try:
        if "remove" in request.POST:
            _put(seat, character, None)
            return redirect(back)
        if not crop.is_valid():
            raise RefusedError("the crop is not within the picture: choose the picture again")
        _put(seat, character, portraits.cropped(_uploaded(request), **crop.cleaned_data))
    except UnusableError as error:
        return JsonResponse({"problem": str(error)}, status=422)
    except RefusedError as refusal:
        return JsonResponse({"problem": sentence(refusal)}, status=422)
    return JsonResponse({"url": back})
