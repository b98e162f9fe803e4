"""Parts large figures from whatever they have come to overlap: by a new width, scale or wall, or by a correction."""

from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words, words

# One that lies across a wall looks no further than this many hexes for each that it fills. Failing that, it stays.
_LOOKS = 12


def _claim(fight: Fight, figure: Figure) -> tuple[bool, bool, int]:
    """Of two who overlap, the one with the lesser claim gives way."""
    return not figure.hidden, figure in fight.unsettled.figures, len(fight.hexes_of(figure))


def _is_across_a_wall(fight: Fight, figure: Figure, ground: Ground) -> bool:
    """Hanging over an edge does not count."""
    assert figure.hex is not None
    if not room.is_cramped(fight, figure, figure.hex):
        return False
    places = room.hexes_at(fight, figure, figure.hex)
    return any(map(ground.blocks, places)) or room.line_through(ground, places) is not None


def _move(fight: Fight, figure: Figure, most: int | None = None) -> Words:
    assert figure.hex is not None
    facing = room.facing_at(fight, figure, figure.hex)
    if facing != figure.facing:
        fight.set(figure, facing=facing)
        return words(figure, " is turned to make room.")
    place = room.nearest_free(fight, figure, figure.hex, most=most)
    if place is None and most:
        return ()
    for one in (figure, *figure.riders):
        fight.set(one, hex=place)
    return words(figure, " is moved aside." if place else " is now off the map, for lack of room.")


def part(fight: Fight) -> list[Words]:
    """Returns what the log should say."""
    said = []
    for figure in [figure for figure, shape in fight.shapes.items() if shape.is_large]:
        if figure.hex is None or figure.vehicle or figure.reserve:
            continue
        if _is_across_a_wall(fight, figure, Ground(fight)):
            said.append(_move(fight, figure, _LOOKS * len(room.hexes_at(fight, figure, figure.hex))))
        while figure.hex and (others := _overlapped(fight, figure)):
            said.append(_move(fight, min(others[0], figure, key=lambda one: _claim(fight, one))))
    return list(filter(None, said))


def _overlapped(fight: Fight, figure: Figure) -> list[Figure]:
    """Not those beyond a wall that it is still cramped by."""
    assert figure.hex is not None
    own = set(fight.hexes_of(figure))
    return [other for other in room.met_at(fight, figure, figure.hex) if not own.isdisjoint(fight.hexes_of(other))]
