"""Players' eyes: the GM looks at a player's page of the fight. It is drawn by the player's own code, and takes no acts.

The page's addresses are relative, so each read that it makes has a twin here.
"""

from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET, require_POST, require_safe

from campaign import access
from campaign.access import Seat
from campaign.models import Role, User
from campaign.names import sort_key
from campaign.views.pages import for_template, page
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.knowledge.visibility import audience_of, sees_encounter
from combat.web.board import picture_views
from combat.web.characters.portrait_views import of_figure
from combat.web.chat.parts import chat_parts, pings
from combat.web.common import replies
from combat.web.encounter.views import log_download, log_page
from combat.web.live.following import player_parts
from combat.web.live.views import follow
from combat.web.player.panel import panel
from combat.web.rolls.form import Data

# No account has this key, so it views as a player with no figure and no private messages.
_NOBODY = 0


class _Player(NamedTuple):
    user: int
    name: str


def _players(seat: Seat, fight: Fight) -> list[_Player]:
    """Those with a figure in the fight. Every other player has the same page as `_NOBODY`."""
    owners = {figure.sheet.owner_id for figure in fight.present}
    members = seat.campaign.memberships.filter(role=Role.PLAYER).values_list("user", "user__username")
    found = sorted((_Player(*member) for member in members if member[0] in owners), key=lambda one: sort_key(one.name))
    return [*found, _Player(_NOBODY, "anyone with no figure")]


def _seat_of(gm: Seat, player: int) -> Seat:
    if player != _NOBODY and not gm.campaign.memberships.filter(role=Role.PLAYER, user=player).exists():
        raise Http404
    return Seat(User(pk=player), gm.campaign, is_gm=False)


def _looking(request: HttpRequest, slug: str, number: int, player: int) -> tuple[Seat, Fight]:
    gm = access.gm(request, slug)
    return _seat_of(gm, player), fight_for(gm, number)


def _parts(gm: Seat, number: int, player: int) -> dict[str, str]:
    """What players say in private stays private, so only the public messages are among them."""
    if not gm.is_gm:
        raise Http404
    seat, fight = _seat_of(gm, player), fight_for(gm, number)
    said = chat_parts(_seat_of(gm, _NOBODY), in_a_fight=True) | {"pings": pings(gm.campaign, fight)}
    is_open = sees_encounter(seat.viewer, fight.encounter)
    closed = "" if is_open else "They cannot open this encounter as it is now."
    return player_parts(seat, fight) | said | {"eyes-closed": closed}


@require_GET
def first(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    gm = access.gm(request, slug)
    return redirect("eyes", slug, number, _players(gm, fight_for(gm, number))[0].user)


@require_GET
def look(request: HttpRequest, slug: str, number: int, player: int) -> HttpResponse:
    gm = access.gm(request, slug)
    seat, fight = _seat_of(gm, player), fight_for(gm, number)
    parts = for_template(_parts(gm, number, player) | {"play": panel(fight, audience_of(seat.viewer, fight), Data())})
    eyes = {"players": _players(gm, fight), "chosen": player}
    return page(request, seat, "encounter/player.html", name=fight.encounter.name, parts=parts, chat=parts, eyes=eyes)


def live(request: HttpRequest, slug: str, number: int, player: int) -> HttpResponse:
    return follow(request, slug, _parts, number, player)


@require_GET
def turn(request: HttpRequest, slug: str, number: int, player: int) -> HttpResponse:
    seat, fight = _looking(request, slug, number, player)
    return replies.reply({"play": panel(fight, audience_of(seat.viewer, fight), request.GET)})


@require_GET
def log(request: HttpRequest, slug: str, number: int, player: int) -> HttpResponse:
    return log_page(request, *_looking(request, slug, number, player))


@require_GET
def download(request: HttpRequest, slug: str, number: int, player: int, extension: str) -> HttpResponse:
    return log_download(*_looking(request, slug, number, player), extension)


@require_safe
def picture(request: HttpRequest, slug: str, number: int, player: int) -> HttpResponse:
    return picture_views.picture_of(request, _looking(request, slug, number, player)[1], is_gm=False)


@require_safe
def tile(request: HttpRequest, slug: str, number: int, player: int, column: int, row: int) -> HttpResponse:
    return picture_views.tile_of(request, _looking(request, slug, number, player)[1], column, row)


@require_safe
def portrait(request: HttpRequest, slug: str, number: int, player: int, digest: str) -> HttpResponse:
    seat, fight = _looking(request, slug, number, player)
    return of_figure(fight, seat.viewer, digest)


@require_POST
def refuse(request: HttpRequest, slug: str, number: int, player: int, name: str) -> HttpResponse:
    """For whatever the player's page posts."""
    _looking(request, slug, number, player)
    return replies.reply({}, 422, "You are only looking through a player's eyes, so nothing was done.")
