from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.forms.base import sentence
from campaign.models import Character
from campaign.models.campaign import new_token
from campaign.terms import RefusedError
from combat.display import following
from combat.services import handing
from combat.views import replies

_CHANGED = ("sheet-head", "sheet-body", "sheet-weapons", "sheet-scores", "sheet-handing")


@require_POST
def hand_over(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`item` goes to `taker`, and `undo` takes one back. Both are keys of equipment."""
    seat = access.gm(request, slug)
    campaign, giver, author = seat.campaign, seat.character(number), seat.user.username
    try:
        if "undo" in request.POST:
            fight = handing.take_back(campaign, giver, author, request.POST["undo"])
        else:
            chosen = replies.number(request.POST.get("taker")) or 0
            taker = Character.living(campaign).filter(number=chosen).first()
            if taker is None:
                raise RefusedError("choose who gets it: that character is not in this campaign")
            fight = handing.hand_over(campaign, giver, taker, author, request.POST.get("item", ""))
    except RefusedError as refusal:
        return replies.reply({}, 422, sentence(refusal))
    parts = {name: html for name, html in following.sheet_parts(seat, number).items() if name in _CHANGED}
    if fight:
        return replies.reply({**parts, "token": new_token()}, toast=f"Noted in “{fight}”, where Undo takes it back.")
    return replies.done(parts)
