"""The table's screen. Its link stands in for an account, and opens only the fight that it shows."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from campaign import access
from campaign.views.pages import for_template
from combat.engine.state.fight import Fight
from combat.web.board.picture_views import picture_of, tile_of
from combat.web.characters.portrait_views import of_figure
from combat.web.table.parts import shown_fight, table_parts


@login_not_required
@require_safe
def screen(request: HttpRequest, token: str) -> HttpResponse:
    """Drawn without the request, so that it is the same whoever is signed in on that browser."""
    try:
        campaign = access.by_screen_link(token)
    except Http404:
        return HttpResponse(render_to_string("table/closed.html"), status=404)
    parts = for_template(table_parts(campaign))
    return HttpResponse(render_to_string("table/screen.html", {"parts": parts}))


def _fight(token: str) -> Fight:
    fight = shown_fight(access.by_screen_link(token))
    if fight is None:
        raise Http404
    return fight


@login_not_required
@require_safe
def picture(request: HttpRequest, token: str) -> HttpResponse:
    return picture_of(request, _fight(token), is_gm=False)


@login_not_required
@require_safe
def tile(request: HttpRequest, token: str, column: int, row: int) -> HttpResponse:
    return tile_of(request, _fight(token), column, row)


@login_not_required
@require_safe
def portrait(request: HttpRequest, token: str, digest: str) -> HttpResponse:
    return of_figure(_fight(token), access.ONLOOKER, digest)
