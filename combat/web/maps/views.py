"""The Maps tab: the list, new maps, and their pictures."""

from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign import access
from campaign.access import Seat
from campaign.services import campaigns, writing
from campaign.terms import RefusedError, sentence
from campaign.views.pages import form_page, page, posted
from combat.models import Encounter, Map, Picture
from combat.services import map_pictures, map_uses
from combat.services.pictures import digest_of
from combat.transfer import limits
from combat.transfer.limits import UnusableError
from combat.transfer.maps import importing, pictures
from combat.web.common import replies
from combat.web.common.editing import edit_page, edited_row
from combat.web.maps import map_cards
from combat.web.maps.forms import BlankMapForm, NameForm

UPLOAD_LIMITS = {
    "formats": pictures.FORMATS,
    "picture_bytes": limits.MAX_PICTURE_BYTES,
    "file_bytes": limits.MAX_MAP_BYTES,
    "megabytes": limits.MAX_PICTURE_BYTES // limits.MEGABYTE,
    "megapixels": limits.MAX_PICTURE_PIXELS // 10**6,
}


def came_from(request: HttpRequest, seat: Seat) -> Encounter | None:
    """The encounter from which the GM came, for the link back."""
    number = replies.number(request.GET.get("encounter"))
    return Encounter.living(seat.campaign).filter(number=number).first() if number else None


def _way_back(request: HttpRequest) -> str:
    number = replies.number(request.GET.get("encounter"))
    return f"?encounter={number}" if number else ""


def _list_page(request: HttpRequest, seat: Seat, problem: str = "") -> HttpResponse:
    cards, status = map_cards.cards(seat.campaign), 422 if problem else 200
    return page(
        request,
        seat,
        "maps/list.html",
        status,
        tab="maps",
        cards=cards,
        limits=UPLOAD_LIMITS,
        problem=problem,
        way_back=_way_back(request),
    )


def listing(request: HttpRequest, slug: str) -> HttpResponse:
    return _list_page(request, access.gm(request, slug))


def _uploaded(request: HttpRequest) -> tuple[bytes, str]:
    """The file, and the name that it suggests."""
    file = request.FILES.get("file")
    if file is None:
        raise UnusableError("Choose a file first.")
    return limits.read_at_most(file, limits.MAX_MAP_BYTES), importing.name_from(file.name or "")


def _replacement(request: HttpRequest, seat: Seat, map: Map) -> HttpResponse:
    """Only stores the picture. The editor then applies it as an ordinary change, so that Undo takes it back."""
    try:
        data, _ = _uploaded(request)
        return JsonResponse({"picture": map_pictures.keep(seat.campaign, map, importing.picture_in(data))})
    except UnusableError as error:
        return JsonResponse({"problem": str(error)}, status=422)
    except RefusedError as refusal:
        return JsonResponse({"problem": sentence(refusal)}, status=422)


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    """Uploads a new map, or with `?map=` a new picture for one. The script asks for JSON, to show progress."""
    seat = access.gm(request, slug)
    if "map" in request.GET:
        return _replacement(request, seat, seat.row(Map, replies.number(request.GET["map"]) or 0))
    scripted = not request.accepts("text/html")
    try:
        data, name = _uploaded(request)
        reading = importing.read(data, name, importing.Choices())
    except UnusableError as error:
        return JsonResponse({"problem": str(error)}, status=422) if scripted else _list_page(request, seat, str(error))
    # The key includes the file's digest, so that another file sent from the same page makes another map.
    token = "".join(filter(str.isalnum, request.POST.get("token", "")))[:24]
    with writing.once(token and f"{seat.user.pk}:{token}:{digest_of(data)}") as receipt:
        if receipt.is_new:
            number = importing.save(seat.campaign, reading).number
            receipt.answer = reverse("map", args=[slug, number]) + _way_back(request)
    if not reading.map.squares:
        messages.info(request, "The scale is only a guess so far. Mark a known distance to set it.")
    elif not reading.picture:
        messages.info(request, "The file has no picture, so this is a blank map with its walls. You can add one later.")
    return JsonResponse({"url": receipt.answer}) if scripted else redirect(receipt.answer)


def new(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.gm(request, slug)
    form = BlankMapForm(posted(request))

    def save() -> str:
        return reverse("map", args=[slug, campaigns.add(seat.campaign, form.instance).number]) + _way_back(request)

    back = reverse("maps", args=[slug]) + _way_back(request)
    return form_page(request, seat, form, save, title="New blank map", verb="Create", tab="maps", back=back)


def rename(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    map = edited_row(request, seat, Map, number)
    form = NameForm(posted(request), instance=copy(map))
    back = reverse("map", args=[slug, number])

    def save() -> str:
        writing.edit(seat.campaign, map, form.values(), form.saw())
        return back

    return edit_page(request, seat, form, save, title=f"Rename “{map}”", tab="maps", back=back)


@require_POST
def fight(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Goes to an encounter on this map: the one that the GM came from, or a new one."""
    seat = access.gm(request, slug)
    map = seat.row(Map, number)
    key, wanted = replies.idempotency_key(request), replies.number(request.GET.get("encounter"))
    try:
        return redirect("encounter", slug, map_uses.lay_out_once(key, seat.campaign, map, seat.user.username, wanted))
    except RefusedError as refusal:
        messages.error(request, sentence(refusal))
        return redirect("map", slug, number)


@require_safe
def picture(request: HttpRequest, slug: str, number: int, column: str) -> HttpResponse:
    """For GMs alone: the whole picture shows what players have not explored."""
    kept = Picture.living(access.gm(request, slug).campaign)
    digest, data = get_object_or_404(kept.values_list("digest", column), number=number)
    response = HttpResponse(bytes(data), content_type="image/webp")
    if request.GET.get("v") == digest:
        response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response
