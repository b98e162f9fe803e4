"""A campaign's front page: its encounters and its characters."""

from django.http import HttpRequest, HttpResponse

from campaign import access
from campaign.views.pages import page
from combat.web.overview.parts import overview_parts


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.member(request, slug)
    template = "campaign/overview.html" if seat.is_gm else "campaign/overview_player.html"
    return page(request, seat, template, tab="overview", parts=overview_parts(seat))
