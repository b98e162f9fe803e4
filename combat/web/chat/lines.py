"""What has been said and shown, as one member may read it."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from campaign.access import Seat
from combat.models import Handout, Message, PrivateMessage
from combat.models.chat import Said

PAGE = 30


class Line(NamedTuple):
    at: datetime
    author: str = ""
    text: str = ""
    result: str = ""
    working: str = ""
    mine: bool = False
    # Only for a private message, such as "to you".
    audience: str = ""
    # Only for a handout, whose title is the `text`.
    url: str = ""


def _line(seat: Seat, said: Said, audience: str = "") -> Line:
    mine = said.author == seat.user.username
    return Line(said.created_at, said.author, said.text, said.result, said.working, mine, audience)


def _audience(seat: Seat, message: PrivateMessage) -> str:
    if message.recipient_id != seat.user.pk:
        return f"to {message.recipient or 'a deleted account'}"
    return "only you" if message.sender_id == seat.user.pk else "to you"


def newest(seat: Seat, page: int = 1) -> tuple[list[Line], bool]:
    """One page of lines, newest first, and whether there are older ones."""
    campaign, end = seat.campaign, page * PAGE
    public = Message.living(campaign).order_by("-number")
    private = PrivateMessage.objects.filter(Q(sender=seat.user.pk) | Q(recipient=seat.user.pk), campaign=campaign)
    shown = Handout.living(campaign).exclude(shown_at=None).order_by("-shown_at")
    lines = [_line(seat, message) for message in public[: end + 1]]
    for message in private.select_related("recipient").order_by("-pk")[: end + 1]:
        lines.append(_line(seat, message, _audience(seat, message)))
    for number, name, at in shown.values_list("number", "name", "shown_at")[: end + 1]:
        assert at is not None
        lines.append(Line(at, text=name, url=reverse("handout", args=[campaign.slug, number])))
    lines.sort(key=lambda line: line.at, reverse=True)
    return lines[end - PAGE : end], len(lines) > end
