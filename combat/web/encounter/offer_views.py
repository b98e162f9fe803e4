from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.terms import RefusedError
from combat.knowledge.access import fight_for
from combat.services import offers
from combat.services.fights import StaleError
from combat.web.common import replies
from combat.web.common.fragments import drawn
from combat.web.encounter.command_views import screen, stale
from combat.web.rolls.drawn_dice_views import asks_for_dice, drawn_dice


@require_POST
@asks_for_dice
def take(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`offer` is the key of one of `fighter`'s offers. An objection opens a dialog, which sends `overrule` too."""
    seat, data = access.gm(request, slug), request.POST
    fight_for(seat, number)
    try:
        fight = offers.take(
            replies.submission(request, seat, number),
            actor=replies.number(data.get("fighter")),
            key=data.get("offer", ""),
            secret=bool(data.get("secret")),
            overrule="overrule" in data,
            ask=drawn_dice(data),
        )
    except StaleError:
        return stale(request, slug, number)
    except offers.ObjectedError as objected:
        return replies.reply({"dialog": drawn("roll/overrule.html", objected)}, 422)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done({**screen(fight), "dialog": ""})
