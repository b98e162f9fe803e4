"""Helpers for ordinary pages: show a form, save it, or show it again with its errors."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from campaign.access import Seat
from campaign.forms.base import EditForm, refuse
from campaign.services.writing import ConflictError, once
from campaign.terms import RefusedError

# An event in the request's ASGI scope, which is set when the client disconnects.
CUT_OFF = "knockdown.cut_off"


def posted(request: HttpRequest) -> QueryDict | None:
    """Unlike `request.POST or None`, this counts an empty post as a post."""
    return request.POST if request.method == "POST" else None


def page(request: HttpRequest, seat: Seat | None, template: str, status: int = 200, **context: Any) -> HttpResponse:
    if seat:
        context |= {"campaign": seat.campaign, "is_gm": seat.is_gm}
    return render(request, template, context, status=status)


def for_template(parts: Mapping[str, str]) -> dict[str, str]:
    """Parts are keyed by element id, but a template's variable names cannot contain hyphens."""
    return {name.replace("-", "_"): html for name, html in parts.items()}


def attachment(content: bytes | str, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def saved(request: HttpRequest, onward: str) -> HttpResponse:
    """Redirects, and tells drafts.js that it may forget what was typed here."""
    response = redirect(onward)
    response.set_cookie("saved", quote(request.path, safe=""), max_age=60, samesite="Lax", secure=request.is_secure())
    return response


def attempt(form: EditForm, save: Callable[[], object]) -> int:
    """Saves a bound form and returns the HTTP status. The form keeps what was typed."""
    if not form.is_valid():
        return 422
    try:
        save()
    except ConflictError as conflict:
        form.report(conflict)
        return 409
    except RefusedError as refusal:
        refuse(form, refusal)
        return 422
    return 200


def form_page(
    request: HttpRequest, seat: Seat | None, form: EditForm, save: Callable[[], str], **context: Any
) -> HttpResponse:
    """`save` returns the address to go to next."""
    onward: list[str] = []

    def save_once() -> None:
        # Only creation needs the idempotency key: repeating an edit changes nothing.
        token = form.cleaned_data["token"] if form.instance.pk is None else ""
        with once(token and f"{request.user.pk}:{token}"[:64]) as receipt:
            if receipt.is_new:
                receipt.answer = save()
        onward.append(receipt.answer)

    status = attempt(form, save_once) if form.is_bound else 200
    if not onward:
        return page(request, seat, "forms/page.html", status, form=form, **context)
    return saved(request, onward[0])
