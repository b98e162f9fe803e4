"""Sentries on the map: the arcs that they watch, their patrols for the GM, and a move's chance of being noticed."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from campaign.cache import cached
from combat.engine.actions import notice
from combat.engine.board import fog, light, patrols, watching
from combat.engine.board.watching import Post
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.knowledge.visibility import Audience
from combat.rules.values import changed
from combat.web.board import hexmap
from combat.web.common.fragments import fragment
from combat.web.common.memo import once_for
from combat.web.common.tags import percent

_NAMED = 4

_border = cached(hexmap.border)


class _Arc(NamedTuple):
    at: str
    degrees: int
    # The GM sees him, and the players do not.
    secret: bool


class _Route(NamedTuple):
    line: str
    waypoints: tuple[tuple[str, str], ...]


class _Sentries(NamedTuple):
    # The border of the ground that any of them watches, and for the GM that which only the unseen do.
    watched: str
    watched_in_secret: str
    arcs: tuple[_Arc, ...]
    routes: tuple[_Route, ...]


def _route(fight: Fight, waypoints: tuple[Hex, ...]) -> _Route:
    legs = pairwise(waypoints if len(waypoints) == 2 else (*waypoints, waypoints[0]))
    line = "".join(hexmap.line(path) for leg in legs if (path := patrols.way(fight, *leg)))
    return _Route(line, tuple(map(hexmap.centre, waypoints)))


def _watched(fight: Fight, posts: Sequence[tuple[Figure, Post]]) -> HexSet:
    places = 0
    for sentry, post in posts:
        places |= watching.arc(fight, sentry, post)
    return places


def _as_he_looks(sentry: Figure) -> Figure:
    """Night sight is a secret of his sheet, which the shape of his arc must not give away."""
    if not light.has_night_sight(sentry):
        return sentry
    return changed(sentry, sheet=changed(sentry.sheet, sees_at_night=False), weapon=0)


def _layer(fight: Fight, audience: Audience) -> SafeString:
    seen = [sentry for sentry in watching.sentries(fight) if sentry.number not in audience.hidden]
    seen = seen if audience.is_gm else list(map(_as_he_looks, seen))
    posts = [(sentry, post) for sentry in seen if (post := watching.post_of(fight, sentry))]
    # Even an empty layer would tell a player that something is hidden.
    if not posts:
        return mark_safe("")
    secret = {one for one in seen if audience.is_gm and (one.unseen or one.number in fog.out_of_sight(fight))}
    arcs = tuple(_Arc(" ".join(hexmap.centre(post.place)), 60 * post.facing, one in secret) for one, post in posts)
    openly = _watched(fight, [(sentry, post) for sentry, post in posts if sentry not in secret])
    if audience.is_gm:
        routes = tuple(_route(fight, route) for route in dict.fromkeys(one.patrol for one in seen) if route)
        shown = _Sentries(_border(openly), _border(_watched(fight, posts) & ~openly), arcs, routes)
    else:
        # In the dark an arc shows where the light falls, which players know only of the ground in their view.
        view = fog.view(fight)
        shown = _Sentries(_border(openly & (view.lit if fight.encounter.is_murky else view.known)), "", arcs, ())
    return fragment("map/sentries.html", shown)


def layer(fight: Fight, audience: Audience) -> SafeString:
    if fight.encounter.ended or not watching.sentries(fight):
        return mark_safe("")
    return once_for(fight, ("sentries", audience.without_figures), lambda: _layer(fight, audience))


def risk(fight: Fight, mover: Figure, path: Sequence[Hex]) -> str:
    """Such as "75% chance of being noticed: Guard 1 50%, Guard 2 50%.". Empty if no sentry would roll."""
    chances = notice.chances_along(fight, mover, path)
    if not chances:
        return ""
    words = f"{percent(notice.chance_of_any(list(chances.values())))} chance of being noticed"
    if len(chances) == 1:
        return f"{words} by {next(iter(chances)).label}."
    likeliest = sorted(chances.items(), key=lambda pair: (-pair[1], pair[0].label))
    each = ", ".join(f"{sentry.label}\N{NO-BREAK SPACE}{percent(chance)}" for sentry, chance in likeliest[:_NAMED])
    return f"{words}: {each}{f' and {len(likeliest) - _NAMED} more' if likeliest[_NAMED:] else ''}."


def assurance(fight: Fight, mover: Figure) -> str:
    """For a move with no `risk`, if there is any sentry to worry about."""
    is_watched = any(watching.is_prowler(sentry, mover) for sentry in watching.sentries(fight))
    return "0% chance of being noticed by the sentries in sight." if is_watched else ""
