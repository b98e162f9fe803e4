"""Whether a figure has room in a place, the ground that it can cross, and the way up to another figure."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from campaign.terms import RefusedError
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import clearance, hexes, hexsets, paths, shapes
from combat.geometry.hexes import Hex
from combat.geometry.shapes import Shape
from combat.geometry.walls import Layout

# So many places beside a figure are tried for a way there.
_MOST_TRIES = 60

Obstacle = str | Figure | None


def large_shape(fight: Fight, figure: Figure) -> Shape | None:
    shape = fight.shapes.get(figure)
    return shape if shape and shape.is_large else None


def hexes_at(fight: Fight, figure: Figure, place: Hex, facing: int | None = None) -> tuple[Hex, ...]:
    """All that it would fill with its middle there, whatever is in the way."""
    shape = fight.shapes.get(figure)
    return shapes.filled(shape, place, figure.facing if facing is None else facing) if shape else (place,)


def met_at(
    fight: Fight, figure: Figure, place: Hex, facing: int | None = None, ignoring: Collection[Figure] = ()
) -> list[Figure]:
    """The others whom it would overlap there."""
    other = fight.placed.get(place)
    if not fight.shapes and other is not figure:
        return [other] if other and other not in ignoring else []
    places = hexes_at(fight, figure, place, facing)
    found = [*map(fight.placed.get, places)]
    # `placed` names only one figure in a hex that two have yet to be parted from.
    if figure.hex in places:
        found += [other for other in fight.present if other.hex == figure.hex and not (other.vehicle or other.reserve)]
    found += [other for other, own in fight.filled.items() if not (other.reserve or set(own).isdisjoint(places))]
    return [other for other in dict.fromkeys(found) if other and other is not figure and other not in ignoring]


def next_to_each_other(places: Iterable[Hex]) -> Iterator[tuple[Hex, Hex]]:
    among = dict.fromkeys(places)
    return ((one, other) for one in among for other in hexes.neighbours(one)[:3] if other in among)


def line_through(ground: Ground, places: Collection[Hex]) -> str | None:
    """A wall, door or other line that parts two of these hexes."""
    pairs = next_to_each_other(filter(ground.inside, places))
    return next(filter(None, (ground.line_between(*pair) for pair in pairs)), None)


def is_cramped(fight: Fight, figure: Figure, place: Hex, facing: int | None = None) -> bool:
    """Whether the ground alone leaves a large figure no room there."""
    shape, facing = large_shape(fight, figure), figure.facing if facing is None else facing
    return shape is not None and hexsets.has(clearance.cramped(fight.site.layout, shape, facing), place)


def ground_in_the_way(fight: Fight, figure: Figure, place: Hex, facing: int | None = None) -> str | None:
    ground = Ground(fight)
    if isinstance(what := ground.obstacle(place), str):
        return what
    if not (fight.shapes and is_cramped(fight, figure, place, facing)):
        return None
    places = list(filter(ground.inside, hexes_at(fight, figure, place, facing)))
    solid = next(filter(ground.blocks, places), None)
    if what := ground.obstacle(solid) if solid else line_through(ground, places):
        return str(what)
    is_unsupported = 2 * sum(map(ground.has_no_floor, places)) >= len(places)
    return "deep water or a chasm" if is_unsupported else "uneven ground"


def obstacle(
    fight: Fight, figure: Figure, place: Hex, facing: int | None = None, ignoring: Collection[Figure] = ()
) -> Obstacle:
    """What keeps the figure from standing there."""
    others = met_at(fight, figure, place, facing, ignoring)
    return ground_in_the_way(fight, figure, place, facing) or next(iter(others), None)


def in_words(what: str | Figure) -> str:
    if isinstance(what, Figure):
        return f"{what.label} is in the way"
    return f"{what} {'are' if what == 'bars' else 'is'} in the way"


def require(
    fight: Fight, figure: Figure, place: Hex, facing: int | None = None, ignoring: Collection[Figure] = ()
) -> None:
    if what := obstacle(fight, figure, place, facing, ignoring):
        raise RefusedError(f"{figure.label} cannot go there: {in_words(what)}")


def lurkers(fight: Fight, figure: Figure) -> list[Figure]:
    """Those who give way to the figure, since stopping short of them would show the players where they are."""
    return [] if figure.hidden else [other for other in fight.present if other.hidden]


def facing_at(fight: Fight, figure: Figure, place: Hex, ignoring: Collection[Figure] = ()) -> int:
    """Its own, unless it is long and has room there only when turned."""
    shape = large_shape(fight, figure)
    turned = [(figure.facing + turn) % 6 for turn in (0, 1, -1)] if shape and shape.length else []
    return next((way for way in turned if not obstacle(fight, figure, place, way, ignoring)), figure.facing)


def _outward(ground: Ground, start: Hex) -> Iterator[Hex]:
    """The hexes that can be walked to, the nearest first. From deep in solid ground or water, any will do."""
    for through_walls in (False,) if ground.has_footing(start) else (False, True):
        queue, tried = deque([start]), {start}
        while queue:
            place = queue.popleft()
            yield place
            for direction, step in enumerate(hexes.neighbours(place)):
                if step in tried or not ground.layout.holds(step):
                    continue
                if through_walls or ground.layout.can_step(place, direction):
                    tried.add(step)
                    queue.append(step)


def nearest_free(
    fight: Fight,
    figure: Figure,
    start: Hex,
    giving_way: Collection[Figure] = (),
    avoiding: Collection[Hex] = (),
    most: int | None = None,
) -> Hex | None:
    """The nearest place with room for the figure clear of `avoiding`. No more than `most` hexes are tried."""
    ground = Ground(fight)
    for place in islice(_outward(ground, start), most):
        if ground.has_footing(place) and not is_cramped(fight, figure, place):
            is_avoided = any(at in avoiding for at in hexes_at(fight, figure, place))
            if not (is_avoided or met_at(fight, figure, place, ignoring=giving_way)):
                return place
    return None


def layout_for(fight: Fight, figure: Figure, layout: Layout, barred: Iterable[Hex] = ()) -> Layout:
    """For finding the figure's paths. A large one keeps all of itself clear of walls, and of the `barred` hexes."""
    shape = fight.shapes.get(figure)
    if shape is None or figure.hex is None or not shape.is_large:
        return layout
    return clearance.for_mover(layout, shape, figure.hex, figure.facing, barred, not figure.inanimate)


def facing_after(figure: Figure, path: list[Hex]) -> int:
    facing = paths.facing(path)
    return figure.facing if facing is None else facing


def hexes_after(fight: Fight, figure: Figure, path: list[Hex]) -> tuple[Hex, ...]:
    return hexes_at(fight, figure, path[-1], facing_after(figure, path))


def can_stop(fight: Fight, figure: Figure, path: list[Hex], ignoring: Collection[Figure] = ()) -> bool:
    """Whether it has room at the end of the path."""
    facing = facing_after(figure, path) if fight.shapes else None
    return not (is_cramped(fight, figure, path[-1], facing) or met_at(fight, figure, path[-1], facing, ignoring))


def way_up_to(
    fight: Fight,
    figure: Figure,
    layout: Layout,
    goal: tuple[Hex, ...],
    barred: Collection[Hex],
    taken: Collection[Hex],
) -> list[Hex] | None:
    """As `paths.approach`, where either is large: to where it is next to the `goal`, and on none of the `taken`."""
    start, climbing = figure.hex, not figure.inanimate
    assert start is not None
    going, edge = layout.survey.going, 0
    for way, steps in (going.walkable if climbing else going.level).items():
        edge |= steps & hexsets.stepped(hexsets.of(goal), hexes.opposite(way)) & ~clearance.no_floor(layout)
    if edge & hexsets.of(hexes_at(fight, figure, start)):
        return [start]
    shape, barred = large_shape(fight, figure), {*barred, *goal}
    own, near, busy = layout_for(fight, figure, layout, barred), edge, hexsets.of(taken) | hexsets.of(goal)
    if shape:
        for way in range(3):
            near |= clearance.touching(edge, shape, way)
    rings = (hexsets.members(ring & near) for ring in paths.rings(own, start, barred) if ring & near)
    places = (place for ring in rings for place in sorted(ring, key=lambda at: shapes.apart(at, goal[0])))
    for place in islice(places, _MOST_TRIES):
        path = paths.shortest(own, start, place, barred, climbing)
        if path and layout.on_picture(place):
            facing = facing_after(figure, path)
            filled = hexsets.of(hexes_at(fight, figure, place, facing))
            is_clear = not (shape and hexsets.has(clearance.cramped(layout, shape, facing), place))
            if is_clear and filled & edge and not filled & busy:
                return path
    return None
