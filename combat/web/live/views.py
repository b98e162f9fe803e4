"""The streams of the live pages. Each is at `live/` under its page's address, and answers `?poll` at once."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.views.defaults import page_not_found

from campaign import access
from campaign.models import User
from campaign.models.fields import fingerprint
from campaign.views.roster import Roster
from combat.live import presence
from combat.live.rendering import drawn
from combat.live.streams import hand_over
from combat.live.watch import Draw, Page, ScreenLink, SignIn, Watch
from combat.web.live import editions, following
from combat.web.overview.parts import under_way
from combat.web.table.parts import table_parts


def _polled(request: HttpRequest, parts: Page) -> HttpResponse:
    """Answers a page that polls instead of streaming. `poll` is the digest of the parts that it last received."""
    digest = fingerprint(parts)
    if request.GET["poll"] == digest:
        return HttpResponse(status=204)
    return JsonResponse({"digest": digest, "parts": parts})


def _banner(seat: access.Seat) -> Page:
    return {"under-way": under_way(seat)}


def follow(request: HttpRequest, slug: str, draw: Draw, *arguments: int, timed: bool = False) -> HttpResponse:
    """Streams `draw(seat, *arguments)`, which also decides who may have the page."""
    seat = access.member(request, slug)
    sign_in = SignIn(request.session.session_key or "", seat.user.pk, seat.user.password)
    while_closed = _banner if "wait" in request.GET else None
    watch = Watch(seat.campaign.pk, sign_in, seat.is_gm, draw, arguments, while_closed, timed)
    parts = drawn(watch, seat)
    if parts is None:
        raise Http404
    if "poll" not in request.GET:
        return hand_over(request, watch)
    presence.note([(seat.campaign.pk, seat.user.pk)])
    return _polled(request, parts)


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    return follow(request, slug, following.campaign_parts)


def party(request: HttpRequest, slug: str) -> HttpResponse:
    return follow(request, slug, following.downtime_parts)


def members(request: HttpRequest, slug: str) -> HttpResponse:
    return follow(request, slug, Roster(request).parts, timed=True)


def encounter(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return follow(request, slug, following.encounter_parts, number)


def sheet(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return follow(request, slug, following.sheet_parts, number)


def edition(request: HttpRequest, slug: str, route: str) -> HttpResponse:
    return follow(request, slug, editions.BY_ROUTE[route])


@login_not_required
def table(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.by_screen_link(token)
    if "poll" in request.GET:
        return _polled(request, table_parts(campaign))
    return hand_over(request, Watch(campaign.pk, ScreenLink(token), is_gm=False, draw=table_parts))


def _has_stream(path: str) -> bool:
    try:
        return (resolve(f"{path}live/").url_name or "").endswith("_live")
    except Resolver404:
        return False


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The 404 page. For a live page it waits for access, and looks the same whether or not the page exists."""
    slug = request.resolver_match.kwargs.get("slug") if request.resolver_match else None
    if request.method != "GET" or not slug or not _has_stream(request.path_info):
        return page_not_found(request, exception)
    membership = None
    if isinstance(request.user, User):
        membership = access.memberships(request.user).filter(campaign__slug=slug).first()
    return render(request, "campaign/closed.html", {"membership": membership}, status=404)
