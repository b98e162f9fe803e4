"""The GM's answers to his players' requests."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_POST

from campaign import access
from campaign.access import GM
from campaign.terms import RefusedError
from combat import waiting
from combat.access import fight_for
from combat.display.board import board_parts
from combat.engine.actions.roll import Roll
from combat.engine.fight import Fight
from combat.forms.drawn_dice import DrawnDice
from combat.forms.fight_roll import FightRollForm, data_for
from combat.known import on_the_real_fight
from combat.panels.fight_roll import FightPanel
from combat.services import players
from combat.services.fights import perform
from combat.views import replies
from combat.views.drawn_dice import asks_for_dice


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
        asked = players.find(fight, request.GET.get("request", ""))
        if asked.blocker:
            intent: Roll = waiting.strike_of(asked)
        else:
            known = waiting.known_to_player_of(fight, fight.figure(asked.actor))
            chosen = on_the_real_fight(fight, *known.allowed(waiting.choice_of(asked)))
            if not isinstance(chosen, Roll):
                raise RefusedError("only a roll can be edited")
            intent = chosen
    except RefusedError as refusal:
        return replies.refused(refusal)
    data = data_for(intent)
    data.update({name: str(face) for name, face in asked.faces.items()})
    panel = FightPanel(FightRollForm(fight, data), entering=bool(asked.faces))
    return replies.reply({"action": panel.drawn(fight, touched=True)})
