"""What an unaware figure sees, what makes an enemy harder for him to notice, and whether the party may explore."""

from collections.abc import Sequence
from typing import NamedTuple

from campaign.cache import cached
from campaign.terms import Light
from combat.engine.board import cover, light, pace, sightings
from combat.engine.board.ground import Ground
from combat.engine.state.answers import per_cast
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.rules.terms import Hindrance, Posture


class Post(NamedTuple):
    """Where a sentry stands, and which way he looks."""

    place: Hex
    facing: int


@per_cast
def sentries(fight: Fight) -> list[Figure]:
    """Those who are unaware, conscious and in the fight. An ordinary fight has none, and asks nothing more."""
    return [figure for figure in fight.present if figure.unaware and not (figure.sheet.fallen or figure.reserve)]


def may_explore(fight: Fight) -> bool:
    """Whether the party has an unaware enemy, and no alert one."""
    enemies = [one for one in fight.present if one.acts and one.side in ENEMIES_OF[Side.PARTY]]
    enemies = [one for one in enemies if not (one.sheet.fallen or one.reserve or one.gave_up)]
    return bool(enemies) and all(one.unaware for one in enemies)


def post_of(fight: Fight, sentry: Figure) -> Post | None:
    """None unless he is on the map and can keep watch."""
    if fight.encounter.columns and sentry.hex and sentry.unaware and sentry.able:
        return Post(sentry.hex, sentry.facing)
    return None


def is_in_front(post: Post, place: Hex) -> bool:
    """In the half circle that he faces, which includes what is exactly to his left and right."""
    axes = zip(place.cube, post.place.cube, hexes.STEPS[post.facing], strict=True)
    return sum((there - here) * forward for there, here, forward in axes) >= 0


@cached
def _half_of_map(post: Post, columns: int, rows: int) -> HexSet:
    """`is_in_front` for every hex. In each column, they are a run from the top or from the bottom."""
    q, r, s = hexes.STEPS[post.facing]
    across, down, places = q - s, r - s, 0
    for column in range(columns):
        ahead = (column - post.place.column) * across
        level = post.place.cube[1] + column // 2
        first, end = (level - ahead // down, rows) if down > 0 else (0, level + ahead // -down + 1)
        first, end = max(first, 0), min(end, rows)
        if first < end:
            places |= ((1 << end - first) - 1) << hexsets.bit(Hex(column, first))
    return places


def arc(fight: Fight, sentry: Figure, post: Post) -> HexSet:
    """The ground in front of him where nothing would hide someone who stood there with no light of his own."""
    view = sightings.view_from(fight, sentry, post.place, cover.ordinary_head_m(fight))
    return view & _half_of_map(post, fight.encounter.columns, fight.encounter.rows)


def sees(fight: Fight, sentry: Figure, post: Post, other: Figure, place: Hex | None) -> bool:
    if place is None or other.unseen:
        return False
    if not fight.shapes:
        return is_in_front(post, place) and sightings.in_sight(fight, sentry, post.place, other, place)
    lines = (
        line for line in cover.lines_between(fight, sentry, post.place, other, place) if is_in_front(post, line[1])
    )
    return any(sightings.in_sight(fight, sentry, here, other, there, whole=False) for here, there in lines)


def hindrances(fight: Fight, sentry: Figure, stood: Hex, other: Figure, place: Hex) -> tuple[Hindrance, ...]:
    """What makes the other harder to notice in that place."""
    start, end = cover.best_line(fight, sentry, stood, other, place)
    shelters = (other.cover, *cover.cover_of(fight, cover.eye_of(fight, sentry, start), other, place))
    is_covered = any(shelter and other.sheet.anatomy.trunk in shelter.covers for shelter in shelters)
    applying = {
        Hindrance.DIM: light.on(fight, sentry, other, end) != Light.BRIGHT,
        Hindrance.LOW: is_covered or other.effective_posture == Posture.LYING,
        Hindrance.FAR: Ground(fight).range_m(start, end) > fight.book.number("notice_far_m"),
    }
    return tuple(hindrance for hindrance, applies in applying.items() if applies)


def best_look(fight: Fight, sentry: Figure, other: Figure, looks: Sequence[tuple[Post, Hex]]) -> int | None:
    """Of several moments in a move, the first at which he would most easily notice the other, if he sees him at all."""
    best: tuple[int, int] | None = None
    for moment, (post, place) in enumerate(looks):
        if sees(fight, sentry, post, other, place):
            hindering = hindrances(fight, sentry, post.place, other, place)
            levels = sum(fight.book.whole(f"notice_{hindrance}_levels") for hindrance in hindering)
            best = min(best or (levels, moment), (levels, moment))
            if not levels:
                break
    return best[1] if best else None


def is_prowler(sentry: Figure, other: Figure) -> bool:
    """Whether the sentry would roll to notice the other."""
    return other.acts and sentry.opposes(other) and not (other.sheet.fallen or other.reserve or other.gave_up)


def action_of(fight: Fight, figure: Figure) -> tuple[int, int]:
    """The turn and index of the action that the figure is in, or would take now."""
    stride = pace.current(fight, figure) if pace.may_move(fight, figure) else pace.in_next_action(fight, figure)
    return fight.encounter.turn if fight.encounter.exploring else stride.turn, stride.index


def has_rolled(sentry: Figure, other: Figure, action: tuple[int, int]) -> bool:
    return (other.number, *action) in sentry.watch.rolled


def body_seen(fight: Fight, sentry: Figure, post: Post) -> Figure | None:
    """A fallen friend whom he would see from there."""
    for other in fight.present:
        is_friend = other.acts and ENEMIES_OF[other.side] == ENEMIES_OF[sentry.side]
        is_news = other.sheet.fallen and is_friend and other.number not in sentry.watch.bodies
        if is_news and sees(fight, sentry, post, other, other.hex):
            return other
    return None


def can_be_surprised(figure: Figure) -> bool:
    return figure.unaware and not figure.sheet.fallen
