"""The path that a figure would take across the map, how far it may go, and going there."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from campaign.terms import Term, plain
from combat.engine.board import fog, pace, sightings, zones
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Stride
from combat.engine.state.fight import Fight, per_cast
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.geometry import hexes, paths
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.rules.terms import Movement, Posture


class Gait(Term):
    CRAWL = "crawl"
    WALK = "walk"
    RUN = "run"


@dataclass(frozen=True)
class Route:
    # From where the figure stands.
    path: list[Hex]
    metres: Decimal
    # Including the steps already taken in this action.
    total_m: Decimal
    gait: Gait
    objections: list[Objection]

    @property
    def steps(self) -> int:
        return len(self.path) - 1


@per_cast
def allowance(fight: Fight, gait: Gait) -> int:
    """In hexes, and at least one."""
    return max(1, int(fight.book.number(f"{gait}_m") / fight.encounter.hex_m))


def _gait(fight: Fight, figure: Figure, steps: int) -> Gait:
    if figure.effective_posture != Posture.STANDING:
        return Gait.CRAWL
    return Gait.WALK if steps <= allowance(fight, Gait.WALK) else Gait.RUN


def _fastest(figure: Figure, stride: Stride) -> Gait:
    if figure.effective_posture != Posture.STANDING:
        return Gait.CRAWL
    return Gait.WALK if stride.attacked else Gait.RUN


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


def _limits(fight: Fight, figure: Figure, stride: Stride, steps: int) -> list[Objection]:
    if figure.down:
        return [Objection("down", f"{figure.label} is knocked down, and must get up first.")]
    if stride.moved_first:
        return [Objection("late", f"{figure.label} has already moved and attacked in this action.")]
    fastest = _fastest(figure, stride)
    if steps <= allowance(fight, fastest):
        return []
    limit = f"{figure.label} can {fastest} {plain(fight.book.number(f'{fastest}_m'))} m"
    when = "after attacking" if fastest == Gait.WALK else "in an action"
    return [Objection("allowance", f"{limit} {when}, and this makes {plain(steps * fight.encounter.hex_m)} m.")]


def _route(fight: Fight, figure: Figure, path: list[Hex], stride: Stride, in_the_way: str) -> Route:
    steps, hex_m = len(path) - 1, fight.encounter.hex_m
    total = stride.steps + steps
    objections = [Objection("wall", in_the_way)] if in_the_way else []
    # A vehicle goes as far as the GM says.
    if steps and not figure.inanimate:
        objections += _limits(fight, figure, stride, total)
    return Route(path, steps * hex_m, total * hex_m, _gait(fight, figure, total), objections)


def _stride(fight: Fight, figure: Figure) -> Stride:
    """The steps that count against the allowance. A figure that is only repositioned has all of it."""
    return pace.current(fight, figure) if pace.may_move(fight, figure) else Stride()


def _obstruction(ground: Ground, figure: Figure, end: Hex, ignoring: Collection[int]) -> str:
    assert figure.hex is not None
    path, known = paths.approach(ground.layout, figure.hex, end), _known(ground, figure, ignoring)
    if path is None:
        return "A wall is in the way."
    first = next((known[place] for place in path if place in known and known[place].bars(figure)), None)
    return f"{first.label} is in the way." if first and not first.threatens(figure) else "Enemies bar the way."


def to_hex(fight: Fight, figure: Figure, end: Hex, ignoring: Collection[int] = ()) -> Route:
    """With no way there, it is the straight line and an objection. `ignoring` numbers figures to leave out."""
    ground, start = Ground(fight), figure.hex
    assert start is not None
    path = paths.shortest(ground.layout, start, end, _barred(ground, figure, ignoring) - {end})
    in_the_way = "" if path else _obstruction(ground, figure, end, ignoring)
    return _route(fight, figure, path or straight(ground, start, end), _stride(fight, figure), in_the_way)


def up_to(fight: Fight, figure: Figure, other: Figure, ignoring: Collection[int] = ()) -> Route:
    """To a free hex next to another figure. With no way there, the route has no steps and an objection."""
    ground, start, end = Ground(fight), figure.hex, other.hex
    assert start is not None
    assert end is not None
    # A figure may pass through a friend's hex, but not stop there.
    taken = _known(ground, figure, ignoring).keys() & hexes.neighbours(end)
    path = paths.approach(ground.layout, start, end, _barred(ground, figure, ignoring) | taken)
    in_the_way = "" if path else _obstruction(ground, figure, end, ignoring)
    stride = pace.current(fight, figure) if pace.is_up(fight, figure) else Stride()
    return _route(fight, figure, path or [start], stride, in_the_way)


def reach(fight: Fight, figure: Figure, ignoring: Collection[int] = ()) -> dict[Gait, HexSet]:
    """The hexes that the figure can still reach at each gait open to it, the slowest first."""
    stride, start = pace.current(fight, figure), figure.hex
    if start is None or not pace.may_move(fight, figure) or figure.down or stride.moved_first:
        return {}
    ground, fastest = Ground(fight), _fastest(figure, stride)
    barred = _barred(ground, figure, ignoring)
    gaits = [Gait.WALK, Gait.RUN] if fastest == Gait.RUN else [fastest]
    left = {gait: allowance(fight, gait) - stride.steps for gait in gaits}
    return {gait: paths.reachable(ground.layout, start, steps, barred) for gait, steps in left.items() if steps > 0}


def count(fight: Fight, figure: Figure, path: list[Hex]) -> None:
    """After a move: sets the figure's facing and movement, and records who saw what on the way."""
    stride = figure.stride
    steps = stride.steps + len(path) - 1
    runs = stride.movement == Movement.RUNNING or steps > allowance(fight, Gait.WALK)
    movement = Movement.RUNNING if runs else Movement.WALKING
    pace.record(fight, figure, steps=steps, movement=stride.movement if stride.by_hand else movement)
    fight.set(figure, facing=paths.facing(path), turned=True)
    zones.moved(fight, figure)
    fog.look_along(fight, figure, path)
    sightings.notice_along(fight, figure, path)
