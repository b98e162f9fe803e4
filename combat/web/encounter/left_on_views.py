"""Play NPCs, left on: the GM's switch, and the nudges of every open page."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.terms import RefusedError
from combat.knowledge.access import fight_for
from combat.services import left_on
from combat.web.common import replies
from combat.web.encounter import dialogs
from combat.web.encounter.command_views import screen


@require_POST
def switch(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """It carries no revision, since a GM who wants the NPCs to stop must never be too late."""
    seat = access.gm(request, slug)
    fight_for(seat, number)
    pause_s = replies.number(request.POST.get("pause"))
    try:
        if "pause" in request.POST and pause_s not in left_on.PACES:
            raise RefusedError(f"the pause must be one of these, in seconds: {', '.join(map(str, left_on.PACES))}")
        fight = left_on.switch(replies.unrevised(request, seat, number), bool(request.POST.get("on")), pause_s)
    except RefusedError as refusal:
        return replies.refused(refusal)
    scene = {"dialog": dialogs.dialog(fight, "scene")} if request.POST.get("dialog") == "scene" else {}
    return replies.done(screen(fight) | scene)


@require_POST
def nudge(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """The reply is the same whatever happened, since the figure who acted may be a secret."""
    seat = access.member(request, slug)
    left_on.nudge(seat.campaign, fight_for(seat, number))
    return HttpResponse(status=204)
