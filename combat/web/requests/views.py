"""The GM's answers to the players' requests."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.terms import RefusedError
from combat.knowledge.access import fight_for
from combat.services import players
from combat.web.common import replies
from combat.web.encounter.parts import board_parts
from combat.web.requests.form import RequestRollForm
from combat.web.requests.panel import RequestPanel
from combat.web.rolls.drawn_dice_views import asks_for_dice, drawn_dice


@require_POST
@asks_for_dice
def answer(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The reply leaves the GM's roll form alone."""
    seat, data = access.gm(request, slug), request.POST
    fight_for(seat, number)
    submission, key = replies.unrevised(request, seat, number), data.get("request", "")
    try:
        if "decline" in data:
            fight = players.decline(submission, key)
        else:
            fight = players.approve(submission, key, data.get("difficulty", ""), drawn_dice(data))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done(board_parts(GM, fight))


@require_GET
def edit(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Opens a requested roll in the GM's roll form, with the dice that the player typed."""
    fight = fight_for(access.gm(request, slug), number)
    try:
        panel = RequestPanel(RequestRollForm.opened(fight, request.GET.get("request", "")))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.reply({"action": panel.drawn(fight, touched=True), "toast": ""})
