"""A player's own turn: looking at the odds, acting, and blocking."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import Seat
from campaign.forms.base import all_errors
from campaign.terms import RefusedError
from combat.knowledge.access import fight_for
from combat.knowledge.visibility import audience_of
from combat.services import players
from combat.web.common import replies
from combat.web.live.following import encounter_parts
from combat.web.player.form import ChoiceForm, typed_faces
from combat.web.player.panel import panel
from combat.web.rolls.form import Data


def _seat(request: HttpRequest, slug: str, number: int) -> Seat:
    seat = access.member(request, slug)
    if seat.is_gm:
        raise Http404
    fight_for(seat, number)
    return seat


def panel_for(seat: Seat, number: int, picks: Data) -> dict[str, str]:
    fight = fight_for(seat, number)
    return {"play": panel(fight, audience_of(seat.viewer, fight), picks)}


def _done(request: HttpRequest, seat: Seat, number: int) -> HttpResponse:
    picks = Data({"typing": request.POST.getlist("typing")})
    return replies.done(encounter_parts(seat, number) | panel_for(seat, number, picks))


@require_GET
def turn(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    return replies.reply(panel_for(_seat(request, slug, number), number, request.GET))


@require_POST
def act(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat, form = _seat(request, slug, number), ChoiceForm(request.POST)
    if not form.is_valid():
        return replies.reply({}, 422, all_errors(form))
    submission, data = replies.unrevised(request, seat, number), request.POST
    moment, gms_dice = data.get("moment", ""), "gms_dice" in data
    try:
        players.act(submission, seat.viewer, seat.user.username, form.choice(), moment, typed_faces(data), gms_dice)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return _done(request, seat, number)


@require_POST
def withdraw(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = _seat(request, slug, number)
    try:
        players.withdraw(replies.unrevised(request, seat, number), seat.viewer, request.POST.get("of", ""))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return _done(request, seat, number)


@require_POST
def block(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = _seat(request, slug, number)
    submission = replies.unrevised(request, seat, number)
    try:
        players.block(submission, seat.viewer, seat.user.username, typed_faces(request.POST))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return _done(request, seat, number)
