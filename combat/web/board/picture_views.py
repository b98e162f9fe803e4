"""An encounter's picture: whole, or under fog as tiles that show only the ground that the players know."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign import access
from combat.engine.board import fog
from combat.engine.state.fight import Fight
from combat.knowledge import map_tiles
from combat.knowledge.access import fight_for
from combat.knowledge.visibility import players_map
from combat.models import Picture
from combat.services import pictures


def served(request: HttpRequest, data: bytes, content_type: str, version: str) -> HttpResponse:
    """Only a request for the current version may be cached. An outdated URL gets the current picture."""
    response = HttpResponse(data, content_type=content_type)
    current = request.GET.get("v") == version
    response["Cache-Control"] = "private, max-age=31536000, immutable" if current else "no-store"
    return response


def picture_of(request: HttpRequest, fight: Fight, is_gm: bool) -> HttpResponse:
    map = fight.site.map if is_gm else players_map(fight.encounter, fight.site.map)
    if not map.pictured or (fog.is_on(fight) and not is_gm):
        raise Http404
    data = Picture.living(fight.campaign.id).filter(number=map.pictured.number).values_list("data", flat=True).get()
    return served(request, bytes(data), "image/webp", map.pictured.digest)


def tile_of(request: HttpRequest, fight: Fight, column: int, row: int) -> HttpResponse:
    map = players_map(fight.encounter, fight.site.map)
    if not map.pictured:
        raise Http404
    cutting = map_tiles.Cutting.of(map)
    square = map_tiles.squares(cutting).get((column, row))
    if square is None or not (shown := square.hexes & fog.view(fight).known):
        raise Http404
    return served(request, pictures.masked(map, square, shown), "image/jpeg", map_tiles.version(cutting, shown))


@require_safe
def picture(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    seat = access.member(request, slug)
    return picture_of(request, fight_for(seat, number), seat.is_gm)


@require_safe
def tile(request: HttpRequest, slug: str, number: int, column: int, row: int) -> HttpResponse:
    return tile_of(request, fight_for(access.member(request, slug), number), column, row)
