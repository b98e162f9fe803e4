"""What has been said and shown, as one member may read it."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from campaign.access import Seat
from campaign.cache import Cache
from campaign.models import Campaign
from combat.models import Handout, Message, PrivateMessage
from combat.models.chat import Said

PAGE = 30


class Line(NamedTuple):
    at: datetime
    author: str = ""
    text: str = ""
    result: str = ""
    working: str = ""
    # Only for a private message, such as "to you".
    audience: str = ""
    # Only for a handout, whose title is the `text`.
    url: str = ""


_first_pages: Cache[list[Line]] = Cache()


def _line(said: Said, audience: str = "") -> Line:
    return Line(said.created_at, said.author, said.text, said.result, said.working, audience=audience)


def _public(campaign: Campaign, count: int) -> list[Line]:
    lines = [_line(message) for message in Message.living(campaign).order_by("-number")[:count]]
    shown = Handout.living(campaign).exclude(shown_at=None).order_by("-shown_at")
    for number, name, at in shown.values_list("number", "name", "shown_at")[:count]:
        assert at is not None
        lines.append(Line(at, text=name, url=reverse("handout", args=[campaign.slug, number])))
    return lines


def _audience(message: PrivateMessage, reader: int) -> str:
    if message.recipient_id != reader:
        return f"to {message.recipient or 'a deleted account'}"
    return "only you" if message.sender_id == reader else "to you"


def _private(seat: Seat, count: int) -> list[Line]:
    reader = seat.user.pk
    messages = PrivateMessage.objects.filter(Q(sender=reader) | Q(recipient=reader), campaign=seat.campaign)
    newest_first = messages.select_related("recipient").order_by("-pk")[:count]
    return [_line(message, _audience(message, reader)) for message in newest_first]


def newest(seat: Seat, page: int = 1) -> tuple[list[Line], bool]:
    """One page of lines, newest first, and whether there are older ones."""
    campaign, end = seat.campaign, page * PAGE
    if page == 1:
        public = _first_pages.get((campaign.pk, campaign.chat_stamp), lambda: _public(campaign, end + 1))
    else:
        public = _public(campaign, end + 1)
    lines = sorted([*public, *_private(seat, end + 1)], key=lambda line: line.at, reverse=True)
    return lines[end - PAGE : end], len(lines) > end
