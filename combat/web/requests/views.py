"""The GM's answers to his players' requests."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.terms import RefusedError
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.services import players
from combat.services.fights import perform
from combat.web.common import replies
from combat.web.encounter.parts import board_parts
from combat.web.requests.form import RequestRollForm
from combat.web.requests.panel import RequestPanel
from combat.web.rolls.drawn_dice import DrawnDice
from combat.web.rolls.drawn_dice_views import asks_for_dice


@require_POST
@asks_for_dice
def answer(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The reply leaves his form alone."""
    seat, key = access.gm(request, slug), request.POST.get("request", "")
    fight_for(seat, number)

    def change(fight: Fight) -> None:
        if "decline" in request.POST:
            players.decline(fight, key)
        else:
            players.approve(fight, key, request.POST.get("difficulty", ""), DrawnDice.if_asked(request.POST))

    try:
        fight = perform(replies.unrevised(request, seat, number), change)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done(board_parts(GM, fight))


@require_GET
def edit(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Opens a requested roll in his own form, with the dice that the player typed."""
    fight = fight_for(access.gm(request, slug), number)
    try:
        panel = RequestPanel(RequestRollForm.opened(fight, request.GET.get("request", "")))
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.reply({"action": panel.drawn(fight, touched=True), "toast": ""})
