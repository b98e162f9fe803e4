"""Say or roll, the list of everything said, and pings."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import Seat
from campaign.models import User
from campaign.terms import RefusedError
from combat.geometry.hexes import Hex
from combat.knowledge.access import fight_for
from combat.services import chat, pings
from combat.web.chat import lines, parts
from combat.web.common import replies
from combat.web.common.fragments import drawn


class _History(NamedTuple):
    slug: str
    page: int
    lines: list[lines.Line]
    has_older: bool


def _recipient(seat: Seat, chosen: str | None) -> User | None:
    """None is everyone, and must be asked for: a private message never becomes public by default."""
    if chosen == "all":
        return None
    member = seat.campaign.memberships.filter(user=replies.number(chosen) or 0).select_related("user").first()
    if member is None:
        raise RefusedError("nothing was sent, because that person is not in the campaign. Choose who should read it")
    return member.user


@require_POST
def say(request: HttpRequest, slug: str) -> HttpResponse:
    seat = access.member(request, slug)
    try:
        to = _recipient(seat, request.POST.get("to"))
        chat.say(seat, request.POST.get("text", ""), to, replies.idempotency_key(request))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done({"chat": parts.chat_parts(seat)["chat"]})


@require_GET
def history(request: HttpRequest, slug: str) -> HttpResponse:
    seat, page = access.member(request, slug), replies.number(request.GET.get("page")) or 1
    return replies.reply({"chat-dialog": drawn("chat/history.html", _History(slug, page, *lines.newest(seat, page)))})


@require_POST
def ping(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    fight = fight_for(seat, number)
    column, row = (replies.number(request.POST.get(name)) for name in ("column", "row"))
    try:
        if column is None or row is None:
            raise RefusedError("a ping needs a hex")
        pings.ping(seat, fight, Hex(column, row), gathers="gathers" in request.POST)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.reply({"pings": parts.pings(seat.campaign, fight)})
