"""Where a patrol takes a sentry next. He walks to each waypoint in turn, and shuts doors behind him."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.board.watching import Post
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes, paths
from combat.geometry.hexes import Hex


class Stop(NamedTuple):
    post: Post
    # The waypoint that he would be making for.
    leg: int


def way(fight: Fight, start: Hex, end: Hex, walker: Figure | None = None) -> list[Hex] | None:
    """Through doors that are not locked, and round objects."""
    layout = fight.site.layout_with_doors_open
    if not (layout.on_picture(start) and layout.on_picture(end)):
        return None
    objects = {place for place, other in fight.placed.items() if other.inanimate}
    if walker:
        layout = room.layout_for(fight, walker, layout, objects)
    return paths.shortest(layout, start, end, objects - {start, end})


def is_due(fight: Fight, sentry: Figure) -> bool:
    """Whether he has yet to walk in this turn. The first turn finds everyone where the GM put them."""
    if not (sentry.patrol and sentry.unaware and sentry.hex and sentry.able and fight.encounter.columns):
        return False
    return max(sentry.watch.walked, 1) < fight.encounter.turn and not (sentry.down or sentry.riding or sentry.in_a_hold)


def _steps(fight: Fight, sentry: Figure, here: Hex) -> Iterator[tuple[Hex, Hex, int]]:
    """Each step from one hex to the next, with its leg, round and round. A waypoint with no way to it is left out."""
    route, leg, idle = sentry.patrol, sentry.watch.leg, 0
    while idle < len(route):
        leg %= len(route)
        path = way(fight, here, route[leg], sentry) or [here]
        for place, onward in pairwise(path):
            yield place, onward, (leg + 1) % len(route) if onward == path[-1] else leg
        here, leg, idle = path[-1], leg + 1, 0 if len(path) > 1 else idle + 1


def ahead(fight: Fight, sentry: Figure) -> list[Stop]:
    """The free hexes on this turn's walk. It ends short of an enemy who is in the way."""
    assert sentry.hex is not None
    ground, stops = Ground(fight), list[Stop]()
    left_m = fight.book.number("patrol_m")
    for place, onward, leg in _steps(fight, sentry, sentry.hex):
        left_m -= fight.encounter.hex_m + paths.effort(ground.layout, [place, onward]).extra_m
        if any(other.threatens(sentry) for other in room.met_at(fight, sentry, onward)):
            break
        # He always gets as far as the first free hex, whatever that costs.
        if left_m < 0 and (stops or -left_m > fight.book.number("run_m")):
            break
        if not room.obstacle(fight, sentry, onward):
            stops.append(Stop(Post(onward, hexes.direction(place, onward)), leg))
    return stops
