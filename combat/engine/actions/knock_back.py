"""Being knocked back a hex: what stops it, and where it ends in a fall. A large figure falls when its middle does."""

from decimal import Decimal

from combat.engine.actions import consequences
from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words, words
from combat.geometry import clearance, hexes, hexsets
from combat.geometry.hexes import Hex


def _ground_stops(ground: Ground, start: Hex, end: Hex) -> str | None:
    what = ground.hindrance(start, end) or (None if ground.has_no_floor(end) else ground.obstacle(end))
    return what if isinstance(what, str) else None


def _stops_the_rest(ground: Ground, figure: Figure, start: Hex, way: int) -> str | None:
    """Of a large figure, other than its middle."""
    fight, shape = ground.fight, room.large_shape(ground.fight, figure)
    if shape is None:
        return None
    steps = ((place, place.step(way)) for place in room.hexes_at(fight, figure, start))
    stopping = (_ground_stops(ground, *step) for step in steps if all(map(ground.inside, step)))
    is_narrow = hexsets.has(clearance.too_narrow(ground.layout, shape, climbing=True)[way], start)
    across = room.line_through(ground, room.hexes_at(fight, figure, start.step(way)))
    return next(filter(None, stopping), across or ("a narrow gap" if is_narrow else None))


def _stopped_by(fight: Fight, figure: Figure, start: Hex, end: Hex) -> room.Obstacle:
    ground = Ground(fight)
    what = _ground_stops(ground, start, end) or _stops_the_rest(ground, figure, start, hexes.direction(start, end))
    return what or next(iter(room.met_at(fight, figure, end, ignoring=room.lurkers(fight, figure))), None)


def edge_behind(fight: Fight, figure: Figure, start: Hex, other: Hex) -> bool:
    """Whether it would go over the edge, if it were knocked back from `start` by something in the `other` hex."""
    end = hexes.away(start, other)
    if figure.held_by or figure.vehicle or figure.inanimate or not Ground(fight).has_no_floor(end):
        return False
    return not _stopped_by(fight, figure, start, end)


def drop_behind(fight: Fight, figure: Figure, start: Hex, other: Hex) -> Decimal:
    """How far the figure would fall, if it were knocked back from `start` by something in the `other` hex."""
    ground, end = Ground(fight), hexes.away(start, other)
    if figure.held_by or figure.vehicle or figure.inanimate or ground.has_no_floor(end):
        return Decimal(0)
    drop_m = -ground.sheer_rise(start, end)
    return drop_m if drop_m > fight.book.number("fall_m") and not _stopped_by(fight, figure, start, end) else Decimal(0)


def knock_back(fight: Fight, figure: Figure, other: Hex | None) -> list[Words]:
    start = figure.hex
    if not (fight.encounter.columns and start and other) or start == other or figure.held_by or figure.vehicle:
        return []
    end = hexes.away(start, other)
    if obstacle := _stopped_by(fight, figure, start, end):
        return [words(figure, " stays in place, stopped by ", obstacle, ".")]
    if Ground(fight).has_no_floor(end):
        return consequences.go_over_the_edge(fight, figure)
    if room.is_cramped(fight, figure, end) and drop_behind(fight, figure, start, other):
        # All of it comes down.
        end = room.nearest_free(fight, figure, end, giving_way=room.lurkers(fight, figure)) or end
    return consequences.push_into(fight, figure, end)
