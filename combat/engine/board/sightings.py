"""What each side sees and hears of its enemies, and where it has looked. Figures on tactics know nothing else."""

from collections.abc import Iterable, Sequence

from combat.engine.board import cover, light
from combat.engine.state.answers import per_arrangement, per_cast
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.recovery import will_recover
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.geometry import hexes, hexsets, shapes
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.sight import Eye
from combat.rules.terms import Posture


def can_fight(figure: Figure) -> bool:
    """Now, or as soon as a condition has worn off."""
    return figure.acts and (will_recover(figure) and not figure.gave_up if figure.conditions else figure.able)


def in_sight(
    fight: Fight, one: Figure, start: Hex | None, other: Figure | None, end: Hex | None, whole: bool = True
) -> bool:
    """Whether two figures would see each other from these hexes. With no `other`, whether the hex itself is seen.

    Nothing hides a figure who is off the map, or from one. Any hex of a large figure will do, if the `whole` counts.
    """
    encounter = fight.encounter
    if start is None or end is None or not encounter.columns:
        return True
    if fight.shapes and whole and cover.is_affected_by_shapes(fight, one, start, other, end):
        return _any_in_sight(fight, one, start, other, end)
    if encounter.sight_m is not None and hexes.distance(start, end) * encounter.hex_m > encounter.sight_m:
        return False
    if (encounter.sources or encounter.time_of_day == "night") and light.hidden_by(fight, one, start, other, end):
        return False
    survey = fight.site.layout.survey
    if survey.heights is None and whole:
        return not survey.blocked(start, end)
    head = cover.eye_of(fight, other, end) if other else cover.standing_at(fight, end)
    return cover.is_clear(fight, cover.eye_of(fight, one, start), head)


@per_arrangement
def _any_in_sight(fight: Fight, one: Figure, start: Hex, other: Figure | None, end: Hex) -> bool:
    lines = cover.lines_between(fight, one, start, other, end)
    return any(in_sight(fight, one, here, other, there, whole=False) for here, there in lines)


def view_from(fight: Fight, figure: Figure, place: Hex, head_m: float, eye_m: float | None = None) -> HexSet:
    """The hexes in which the figure, in that place, would see a head at this height."""
    view = 0
    for here in shapes.extremes(fight.hexes_of(figure, place)):
        eye = cover.eye_of(fight, figure, here) if eye_m is None else Eye(here, eye_m)
        in_line = cover.seen_from(fight, eye, head_m)
        view |= light.made_out(fight, figure, here, in_line, place) if fight.encounter.is_murky else in_line
    return view


@per_cast
def _lookouts(fight: Fight) -> dict[Side, list[Figure]]:
    sides: dict[Side, list[Figure]] = {}
    for figure in fight.present:
        if figure.acts and figure.hex and not (figure.sheet.fallen or figure.reserve or figure.unaware):
            sides.setdefault(figure.side, []).append(figure)
    return sides


def _seen(fight: Fight, lookouts: Iterable[Figure], figure: Figure) -> bool:
    if not figure.hidden:
        for lookout in lookouts:
            if in_sight(fight, lookout, lookout.hex, figure, figure.hex):
                return True
    return False


@per_arrangement
def _unseen_from(fight: Fight, side: Side, lookouts: tuple[Figure, ...]) -> frozenset[int]:
    others = (other for other in fight.present if other.side != side)
    return frozenset(other.number for other in others if not _seen(fight, lookouts, other))


def unseen_by(fight: Fight, figure: Figure) -> frozenset[int]:
    """Those of other sides whom nobody on the figure's side sees."""
    return _unseen_from(fight, figure.side, tuple(_lookouts(fight).get(figure.side, [figure])))


def _remember(fight: Fight, figure: Figure, side: Side, place: Hex | None) -> None:
    if figure.last_seen.get(side) == place:
        return
    memory = {other: seen for other, seen in figure.last_seen.items() if other != side}
    if place:
        memory[side] = place
    fight.set(figure, last_seen=memory)


def tell(fight: Fight, side: Side, figure: Figure, place: Hex | None) -> None:
    """Lets a side know where an enemy was, as when a sentry has heard a shot."""
    if place and figure.side in ENEMIES_OF[side] and can_fight(figure) and not figure.hidden:
        _remember(fight, figure, side, place)


def is_lost_to_any(fight: Fight, figure: Figure) -> bool:
    """Whether any side that opposes the figure does not know where it is."""
    opposed = ENEMIES_OF[figure.side]
    return any(side in opposed and figure.last_seen.get(side) != figure.hex for side in _lookouts(fight))


def hear(fight: Fight, attacker: Figure, source: Hex, is_his_place: bool) -> None:
    """A shot in earshot tells where the firer is. A blast only gives a side that has no better idea a place to look."""
    for side, lookouts in _lookouts(fight).items():
        known = attacker.last_seen.get(side)
        if side in ENEMIES_OF[attacker.side] and known != source and (is_his_place or known is None):
            nearest = min(hexes.distance(source, lookout.hex or source) for lookout in lookouts)
            if nearest * fight.encounter.hex_m <= fight.book.number("earshot_m"):
                tell(fight, side, attacker, source)


def looked_over(fight: Fight, figure: Figure, place: Hex) -> HexSet:
    """The hexes in which the figure, standing in that place, would see even someone who lay there."""
    return view_from(fight, figure, place, cover.ordinary_head_m(fight, Posture.LYING), cover.ordinary_head_m(fight))


def searched_by(fight: Fight, side: Side) -> HexSet:
    ground = 0
    for figure in fight.figures.values():
        if figure.searched and figure.side == side:
            ground |= hexsets.from_text(figure.searched)
    return ground


def search_afresh(fight: Fight, side: Side) -> None:
    for figure in fight.figures.values():
        if figure.searched and figure.side == side:
            fight.set(figure, searched="")


@per_arrangement
def _searched_after(fight: Fight, figure: Figure, path: tuple[Hex, ...], searched: str) -> str:
    ground = looked_over(fight, figure, path[0]) | looked_over(fight, figure, path[-1])
    trodden = hexsets.of(path)
    ground |= trodden | fight.site.layout.survey.beside(trodden)
    return hexsets.to_text(hexsets.from_text(searched) | ground)


@per_arrangement
def _is_glimpsed(fight: Fight, figure: Figure, path: tuple[Hex, ...], other: Figure) -> bool:
    return any(in_sight(fight, figure, place, other, other.hex) for place in path[1:-1])


def search_along(fight: Fight, figure: Figure, path: tuple[Hex, ...]) -> None:
    """A searcher looks round at both ends of a move, and notes any enemy whom it glimpses on the way."""
    fight.set(figure, searched=_searched_after(fight, figure, path, figure.searched))
    for other in fight.present:
        is_lost = other.side in ENEMIES_OF[figure.side] and other.hex and figure.side not in other.last_seen
        if is_lost and _is_glimpsed(fight, figure, path, other):
            tell(fight, figure.side, other, other.hex)


@per_arrangement
def _is_searched(fight: Fight, side: Side, place: Hex) -> bool:
    lookouts = _lookouts(fight)[side]
    beside = (here for lookout in lookouts for here in fight.hexes_of(lookout) if hexes.distance(here, place) <= 1)
    return any(not fight.site.layout.blocked(here, place) for here in beside)


@per_cast
def _watched_by(fight: Fight, side: Side) -> list[tuple[Figure, bool]]:
    """Its enemies, and whether each can still fight."""
    return [(other, can_fight(other)) for other in fight.present if other.side in ENEMIES_OF[side] and other.acts]


def _take_in(fight: Fight, figure: Figure, can_still_fight: bool, side: Side, fresh: list[Figure]) -> None:
    """`fresh` are the lookouts whose view of the figure may have changed."""
    remembered = figure.last_seen.get(side)
    truth = figure.hex if can_still_fight else None
    if remembered == truth:
        if remembered is None or not figure.hidden:
            return
    elif figure.hex and _seen(fight, fresh, figure):
        _remember(fight, figure, side, truth)
        return
    if remembered and _is_searched(fight, side, remembered):
        _remember(fight, figure, side, None)
        # The enemy has moved on, perhaps to ground that was empty before.
        search_afresh(fight, side)


def notice(fight: Fight) -> None:
    """Each side takes in what the change in hand has shown it. It forgets a place that it has searched."""
    if not (fight.encounter.running and fight.encounter.columns):
        return
    unsettled, present = fight.unsettled, fight.present
    if unsettled.grid:
        for figure in fight.figures.values():
            fight.set(figure, last_seen={}, searched="")
    stirred = set(present) if unsettled.scene else unsettled.figures
    if not stirred:
        return
    for side, lookouts in _lookouts(fight).items():
        fresh = [lookout for lookout in lookouts if lookout in stirred]
        for figure, can_still_fight in _watched_by(fight, side):
            if figure in stirred:
                _take_in(fight, figure, can_still_fight, side, lookouts)
            elif fresh:
                _take_in(fight, figure, can_still_fight, side, fresh)


@per_arrangement
def _last_seen_along(fight: Fight, figure: Figure, path: tuple[Hex, ...]) -> dict[Side, Hex]:
    places = {}
    for side, lookouts in _lookouts(fight).items():
        if not figure.opposes(lookouts[0]):
            continue
        for index in reversed(range(len(path))):
            if any(in_sight(fight, lookout, lookout.hex, figure, path[index]) for lookout in lookouts):
                places[side] = path[min(index + 1, len(path) - 1)]
                break
    return places


def notice_along(fight: Fight, figure: Figure, path: Sequence[Hex]) -> None:
    """Enemies remember the hex into which they saw the figure vanish."""
    if fight.encounter.running and not figure.hidden:
        for side, place in _last_seen_along(fight, figure, tuple(path)).items():
            _remember(fight, figure, side, place)
