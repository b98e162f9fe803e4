"""The path that a figure would take across the map, how far it may go, and going there."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, takewhile

from campaign.terms import Term, plain
from combat.engine.board import fog, pace, room, sightings, zones
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Stride
from combat.engine.state.answers import per_arrangement
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.geometry import clearance, hexes, hexsets, paths
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.paths import Effort
from combat.rules.terms import Movement, Pace, Posture
from combat.rules.values import changed


class Gait(Term):
    CRAWL = "crawl"
    WALK = "walk"
    RUN = "run"


@dataclass(frozen=True)
class Route:
    # From where the figure stands.
    path: list[Hex]
    metres: Decimal
    effort: Effort
    # What it counts as, with its effort and the steps already taken in this action.
    total_m: Decimal
    gait: Gait
    objections: list[Objection]

    @property
    def steps(self) -> int:
        return len(self.path) - 1


def allowance(fight: Fight, figure: Figure, gait: Gait) -> int:
    """In hexes, and at least one."""
    return max(1, int(figure.sheet.paces[gait] / fight.encounter.hex_m))


def _spent_m(fight: Fight, stride: Stride) -> Decimal:
    return stride.steps * fight.encounter.hex_m + stride.extra_m


def _with(fight: Fight, stride: Stride, path: list[Hex]) -> Stride:
    extra_m = stride.extra_m + paths.effort(fight.site.layout, path).extra_m
    return changed(stride, steps=stride.steps + len(path) - 1, extra_m=extra_m)


def _fits(fight: Fight, figure: Figure, stride: Stride, gait: Gait) -> bool:
    """One step is always allowed, whatever it costs."""
    if not stride.extra_m:
        return stride.steps <= allowance(fight, figure, gait)
    return stride.steps <= 1 or _spent_m(fight, stride) <= figure.sheet.paces[gait]


def metres_left(fight: Fight, figure: Figure, stride: Stride, gait: Gait) -> Decimal:
    return max(figure.sheet.paces[gait], fight.encounter.hex_m) - _spent_m(fight, stride)


def steps_left(fight: Fight, figure: Figure, stride: Stride, gait: Gait, path: list[Hex]) -> int:
    """How many the figure may still take along a path, at most."""
    most = max(0, allowance(fight, figure, gait) - stride.steps)
    if fight.site.layout.survey.going.is_even:
        return most
    fitting = takewhile(
        lambda steps: _fits(fight, figure, _with(fight, stride, path[: steps + 1]), gait), range(1, most + 1)
    )
    return len(list(fitting))


def _gait(fight: Fight, figure: Figure, stride: Stride) -> Gait:
    if figure.effective_posture != Posture.STANDING:
        return Gait.CRAWL
    return Gait.WALK if _fits(fight, figure, stride, Gait.WALK) else Gait.RUN


def at_most(figure: Figure, gait: Gait, posture: Posture | None = None) -> Gait:
    """The gait, or the slower one that the figure's conditions allow, and its posture or the one given."""
    if (posture or figure.effective_posture) != Posture.STANDING:
        return Gait.CRAWL
    limits = [condition.pace for condition in figure.conditions] if figure.conditions else ()
    if Pace.CRAWL in limits or Pace.STILL in limits:
        return Gait.CRAWL
    return Gait.WALK if Pace.WALK in limits else gait


def _is_rooted(figure: Figure) -> bool:
    return bool(figure.conditions) and any(condition.pace == Pace.STILL for condition in figure.conditions)


def _fastest(figure: Figure, stride: Stride) -> Gait:
    return at_most(figure, Gait.WALK if stride.attacked else Gait.RUN)


def _known(ground: Ground, figure: Figure, ignoring: Collection[int]) -> dict[Hex, Figure]:
    """The figures that a path allows for. A swerve round a hidden one would show the players where it is."""
    return {
        place: other
        for place, other in ground.figures.items()
        if other.number not in ignoring and (figure.hidden or not other.hidden)
    }


def _barred(ground: Ground, figure: Figure, ignoring: Collection[int]) -> set[Hex]:
    return {place for place, other in _known(ground, figure, ignoring).items() if other.bars(figure)}


def straight(ground: Ground, start: Hex, end: Hex) -> list[Hex]:
    between = (next(filter(ground.inside, choices), choices[0]) for choices in hexes.between(start, end))
    return [start, *between, end]


def _limits(fight: Fight, figure: Figure, stride: Stride) -> list[Objection]:
    if figure.down:
        return [Objection("down", f"{figure.label} is knocked down, and must get up first.")]
    if _is_rooted(figure):
        return [Objection("allowance", f"{figure.label} cannot move.")]
    if stride.moved_first:
        return [Objection("late", f"{figure.label} has already moved and attacked in this action.")]
    fastest = _fastest(figure, stride)
    if _fits(fight, figure, stride, fastest):
        return []
    limit = f"{figure.label} can {fastest} {plain(figure.sheet.paces[fastest])} m"
    when = "after attacking" if fastest == Gait.WALK and stride.attacked else "in an action"
    return [Objection("allowance", f"{limit} {when}, and this makes {plain(_spent_m(fight, stride))} m.")]


def _route(fight: Fight, figure: Figure, path: list[Hex], stride: Stride, in_the_way: str) -> Route:
    steps, after = len(path) - 1, _with(fight, stride, path)
    objections = [Objection("wall", in_the_way)] if in_the_way else []
    # A vehicle goes as far as the GM says.
    if steps and not figure.inanimate:
        objections += _limits(fight, figure, after)
    metres, effort = steps * fight.encounter.hex_m, paths.effort(fight.site.layout, path)
    return Route(path, metres, effort, _spent_m(fight, after), _gait(fight, figure, after), objections)


def _stride(fight: Fight, figure: Figure) -> Stride:
    """The steps that count against the allowance. A figure that is only repositioned has all of it."""
    return pace.current(fight, figure) if pace.may_move(fight, figure) else Stride()


def gait_along(fight: Fight, figure: Figure, path: list[Hex]) -> Gait:
    return _gait(fight, figure, _with(fight, _stride(fight, figure), path))


def steps_within_reach(fight: Fight, figure: Figure, path: list[Hex]) -> int:
    stride = _stride(fight, figure)
    return steps_left(fight, figure, stride, _fastest(figure, stride), path)


def _no_way(ground: Ground, figure: Figure, line: list[Hex]) -> str:
    """Says what first stops the straight line."""
    going = ground.layout.survey.going
    steps = going.level if figure.inanimate else going.walkable
    for place, onward in pairwise(line) if ground.layout.relief else ():
        if ground.blocks(onward) or ground.barrier(place, onward):
            break
        if not hexsets.has(steps[hexes.direction(place, onward)], place):
            what = (
                "deep water or a chasm" if ground.has_no_floor(onward) else ground.hindrance(place, onward) or "a drop"
            )
            return f"{what.capitalize()} {'are' if what == 'bars' else 'is'} in the way."
    return "A wall is in the way."


def _known_in_the_way(ground: Ground, figure: Figure, path: list[Hex], ignoring: Collection[int]) -> Figure | None:
    known = _known(ground, figure, ignoring)
    swept = (place for step in pairwise(path) for place in room.hexes_after(ground.fight, figure, list(step)))
    return next((known[place] for place in swept if place in known and known[place].bars(figure)), None)


def _obstruction(ground: Ground, figure: Figure, end: Hex, ignoring: Collection[int]) -> str:
    assert figure.hex is not None
    fight, climbing = ground.fight, not figure.inanimate
    path = paths.approach(ground.layout, figure.hex, end, climbing=climbing)
    if path is None:
        return _no_way(ground, figure, straight(ground, figure.hex, end))
    if room.large_shape(fight, figure):
        own = room.layout_for(fight, figure, ground.layout)
        path = paths.shortest(own, figure.hex, end, (), climbing) or paths.approach(own, figure.hex, end, (), climbing)
        if path is None or not _known_in_the_way(ground, figure, path, ignoring):
            return f"{figure.label} is too large to get there."
    first = _known_in_the_way(ground, figure, path, ignoring)
    return f"{first.label} is in the way." if first and not first.threatens(figure) else "Enemies bar the way."


@per_arrangement
def path_to(fight: Fight, figure: Figure, end: Hex, ignoring: tuple[int, ...]) -> tuple[list[Hex], str]:
    """With no way there, it is the straight line and what is in the way. `ignoring` numbers figures to leave out."""
    ground, start = Ground(fight), figure.hex
    assert start is not None
    barred, layout = _barred(ground, figure, ignoring) - {end}, ground.layout
    if fight.shapes:
        layout = room.layout_for(fight, figure, layout, barred)
    path = paths.shortest(layout, start, end, barred, not figure.inanimate)
    return (path, "") if path else (straight(ground, start, end), _obstruction(ground, figure, end, ignoring))


def to_hex(fight: Fight, figure: Figure, end: Hex, ignoring: Collection[int] = ()) -> Route:
    path, in_the_way = path_to(fight, figure, end, tuple(ignoring))
    return _route(fight, figure, path, _stride(fight, figure), in_the_way)


def up_to(fight: Fight, figure: Figure, other: Figure, ignoring: Collection[int] = ()) -> Route:
    """To a free hex next to another figure. With no way there, the route has no steps and an objection."""
    ground, start, end = Ground(fight), figure.hex, other.hex
    assert start is not None
    assert end is not None
    # A figure may pass through a friend's hex, but not stop there.
    known, barred = _known(ground, figure, ignoring), _barred(ground, figure, ignoring)
    if fight.shapes and (room.large_shape(fight, figure) or len(fight.hexes_of(other)) > 1):
        others = [place for place, there in known.items() if there is not figure]
        path = room.way_up_to(fight, figure, ground.layout, fight.hexes_of(other), barred, others)
    else:
        taken = known.keys() & hexes.neighbours(end)
        path = paths.approach(ground.layout, start, end, barred | taken, not figure.inanimate)
    in_the_way = "" if path else _obstruction(ground, figure, end, ignoring)
    stride = pace.current(fight, figure) if pace.is_up(fight, figure) else Stride()
    return _route(fight, figure, path or [start], stride, in_the_way)


def reach(fight: Fight, figure: Figure, ignoring: Collection[int] = ()) -> dict[Gait, HexSet]:
    """The hexes that the figure can still reach at each gait open to it, the slowest first."""
    stride, start = pace.current(fight, figure), figure.hex
    if start is None or not pace.may_move(fight, figure) or figure.down or stride.moved_first or _is_rooted(figure):
        return {}
    ground, fastest = Ground(fight), _fastest(figure, stride)
    barred = _barred(ground, figure, ignoring)
    gaits = [Gait.WALK, Gait.RUN] if fastest == Gait.RUN else [fastest]
    layout = room.layout_for(fight, figure, ground.layout, barred)
    first_step = 0 if stride.steps else hexsets.of(set(layout.neighbours(start)) - barred)
    left = {
        gait: metres for gait in gaits if (metres := metres_left(fight, figure, stride, gait)) >= fight.encounter.hex_m
    }
    shape = room.large_shape(fight, figure)
    roomy = ~clearance.cramped(ground.layout, shape, 0) if shape else -1
    return {
        gait: (first_step | paths.reachable(layout, start, metres, barred)) & roomy for gait, metres in left.items()
    }


def count(fight: Fight, figure: Figure, path: list[Hex]) -> None:
    """After a move: sets the figure's facing and movement, and records who saw what on the way."""
    stride = _with(fight, figure.stride, path)
    if not stride.by_hand:
        runs = stride.movement == Movement.RUNNING or not _fits(fight, figure, stride, Gait.WALK)
        stride = changed(stride, movement=Movement.RUNNING if runs else Movement.WALKING)
    fight.set(figure, stride=stride, facing=paths.facing(path), turned=True)
    zones.moved(fight, figure)
    fog.look_along(fight, figure, path)
    sightings.notice_along(fight, figure, path)
