"""Handouts. They are listed and read in a dialog, so that nobody has to leave a fight."""

from typing import NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST, require_safe
from django_htmx.middleware import HtmxDetails

from campaign import access
from campaign.access import Seat
from campaign.views.pages import posted
from combat.models import Handout, Picture
from combat.services import handouts
from combat.web.board.picture_views import served
from combat.web.chat.handout_form import HandoutForm
from combat.web.chat.parts import chat_parts
from combat.web.common import replies
from combat.web.common.editing import edit_page, edited_row
from combat.web.common.fragments import drawn

_CHANGES = {"show": handouts.show, "put_away": handouts.put_away, "take_back": handouts.take_back}


class _Dialog(NamedTuple):
    slug: str
    is_gm: bool
    # The page under the dialog, to which a form returns.
    back: str
    handouts: list[Handout]


def _readable(seat: Seat) -> QuerySet[Handout]:
    living = Handout.with_pictures(seat.campaign)
    return living if seat.is_gm else living.exclude(shown_at=None)


def _dialog(request: HttpRequest, seat: Seat, template: str, rows: list[Handout]) -> dict[str, str]:
    back = HtmxDetails(request).current_url_abs_path or ""
    return {"chat-dialog": drawn(template, _Dialog(seat.campaign.slug, seat.is_gm, back, rows))}


def _list(request: HttpRequest, seat: Seat) -> dict[str, str]:
    newest_first = "-number" if seat.is_gm else F("shown_at").desc()
    return _dialog(request, seat, "chat/handouts.html", list(_readable(seat).order_by(newest_first)))


@require_GET
def listing(request: HttpRequest, slug: str) -> HttpResponse:
    return replies.reply(_list(request, access.member(request, slug)))


@require_GET
def handout(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    found = get_object_or_404(_readable(seat), number=number)
    return replies.reply(_dialog(request, seat, "chat/handout.html", [found]))


@require_POST
def change(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.gm(request, slug)
    row, what = seat.row(Handout, number), request.POST.get("do", "")
    if what not in _CHANGES:
        return replies.reply({}, 422, "Choose whether to show the handout, put it away or take it back.")
    _CHANGES[what](seat.campaign, row)
    parts = {name: html for name, html in chat_parts(seat).items() if name in ("chat", "on-show")}
    return replies.done(parts | (_list(request, seat) if what == "take_back" else {"chat-dialog": ""}))


def edit(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    seat = access.gm(request, slug)
    row = edited_row(request, seat, Handout, number) if number else Handout()
    form = HandoutForm(posted(request), request.FILES or None, instance=row)
    back = request.GET.get("back", "").partition("#")[0]
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = seat.campaign.get_absolute_url()

    def save() -> str:
        handouts.save(seat.campaign, row, form.cleaned_data["file"], form.saw())
        if "also" not in request.POST:
            return f"{back}#handouts"
        handouts.show(seat.campaign, row)
        return back

    return edit_page(
        request,
        seat,
        form,
        save,
        title="Edit the handout" if number else "New handout",
        lead="" if row.shown_at else "Players know nothing of it until you show it.",
        back=back,
        also="Save and show",
        delete=number and reverse("delete", args=[slug, "handout", number]),
    )


def _picture(request: HttpRequest, rows: QuerySet[Handout]) -> HttpResponse:
    column = "thumbnail" if "small" in request.GET else "data"
    found = Picture.objects.filter(pk__in=rows.order_by().values("picture")).values_list(column, "digest").first()
    if found is None:
        raise Http404
    return served(request, bytes(found[0]), "image/webp", found[1])


@require_safe
def picture(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return _picture(request, _readable(access.member(request, slug)).filter(number=number))


@login_not_required
@require_safe
def table_picture(request: HttpRequest, token: str) -> HttpResponse:
    return _picture(request, Handout.on_the_table(access.by_screen_link(token)))
