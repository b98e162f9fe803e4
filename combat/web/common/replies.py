"""Replies to the encounter page's requests. Each is a set of parts, which the page puts in their places."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from campaign.access import Seat
from campaign.models.campaign import new_token
from campaign.terms import RefusedError, sentence
from combat.services.fights import Submission
from combat.services.staleness import Concern
from combat.web.common.fragments import out_of_band

STALE = "The fight changed in another tab or on a player's phone, so nothing was done. Check it and try again."


class InvalidError(Exception):
    """A posted form is not valid."""


def reply(parts: Mapping[str, str], status: int = 200, toast: str = "") -> HttpResponse:
    message = format_html('<p class="toast">{}</p>', toast) if toast else ""
    return HttpResponse(out_of_band({**parts, "toast": message} if toast else parts), status=status)


def done(parts: Mapping[str, str], toast: str = "") -> HttpResponse:
    """Only a write that went through uses up the page's token, so a failed one can be retried safely."""
    return reply({**parts, "token": new_token(), "toast": ""}, toast=toast)


def refused(refusal: RefusedError) -> HttpResponse:
    return reply({}, 422, sentence(refusal))


def number(text: object) -> int | None:
    return int(text) if isinstance(text, str) and text.isascii() and text.isdecimal() and len(text) < 10 else None


def _concern(request: HttpRequest) -> Concern:
    command, data = request.resolver_match.kwargs.get("name") if request.resolver_match else None, request.POST
    return Concern(
        everything=command in ("undo", "redo", "replay", "end"),
        turn=command in ("next", "patrols"),
        actor=None if "entry" in data else number(data.get("actor") or data.get("fighter")),
        target=number(data.get("target")),
    )


def idempotency_key(request: HttpRequest) -> str:
    """A page has one random `token` for all its buttons, so the key is a hash of the token and the whole post."""
    if not request.POST.get("token"):
        return ""
    asked = sorted(item for item in request.POST.lists() if item[0] not in ("revision", "csrfmiddlewaretoken"))
    return hashlib.sha256(repr((request.user.pk, request.path, asked)).encode()).hexdigest()


def submission(request: HttpRequest, seat: Seat, encounter: int) -> Submission:
    revision = number(request.POST.get("revision"))
    seen = -1 if revision is None else revision
    return Submission(seat.campaign, encounter, seat.user.username, idempotency_key(request), seen, _concern(request))


def unrevised(request: HttpRequest, seat: Seat, encounter: int) -> Submission:
    """A submission with no revision, for a service that checks for itself whether the fight has moved on."""
    return replace(submission(request, seat, encounter), revision=None)
