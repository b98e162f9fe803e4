"""Previews a move while the GM drags a token."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_GET

from campaign import access
from campaign.forms.base import all_errors
from combat.knowledge.access import fight_for
from combat.web.board import routes
from combat.web.encounter.command_form import CommandForm


@require_GET
def path(request: HttpRequest, slug: str, number: int) -> JsonResponse:
    """With a `place`, what dropping the `fighters` there would do. With none, how far the first may go."""
    fight = fight_for(access.gm(request, slug), number)
    form = CommandForm("place_group", fight, request.GET)
    if not form.is_valid():
        return JsonResponse({"kind": "refused", "warning": all_errors(form)}, status=422)
    figures, place = fight.among(form.cleaned_data["fighters"]), form.cleaned_data["place"]
    return JsonResponse(routes.dropped(fight, figures, place) if place else routes.standing(fight, figures[0]))
