"""Areas that are being kept under fire, the paths that cross them, and those who come to be in them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from combat.engine.board import cover, pace, room
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Zone
from combat.engine.state.answers import per_arrangement, per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules.values import changed


class Covered(NamedTuple):
    """One zone, with its firer and its index among the firer's zones."""

    firer: Figure
    area: int
    zone: Zone


class Crossed(NamedTuple):
    covered: Covered
    # The steps taken when the fire comes: into the area, or up to its edge on the way out.
    steps: int


@per_roster
def all_covered(fight: Fight) -> list[Covered]:
    firers = (figure for figure in fight.present if figure.zones)
    return [Covered(firer, area, zone) for firer in firers for area, zone in enumerate(firer.zones)]


@per_arrangement
def caught_in(fight: Fight, firer: Figure, zone: Zone) -> list[Figure]:
    return Ground(fight).under_fire(firer, zone)


def is_at_edge(fight: Fight, firer: Figure, zone: Zone, figure: Figure) -> bool:
    """Whether one step could take the figure in or out. Off the map, the GM is the judge."""
    ground, place = Ground(fight), figure.hex
    if place is None or zone.centre is None:
        return True
    return len({ground.reaches(firer, zone, figure, near) for near in (place, *hexes.neighbours(place))}) > 1


def swept(fight: Fight, firer: Figure, centre: Hex, radius_m: Decimal, blind: bool) -> list[Hex]:
    """The hexes where bursts would reach someone who stood, for drawing them."""
    ground, eye = Ground(fight), cover.eye_towards(fight, firer, firer.hex or centre, centre)
    near = ground.within(centre, ground.radius(radius_m))
    return [place for place in near if ground.exposed(eye, centre, blind, cover.standing_at(fight, place))]


def hexes_of(fight: Fight, firer: Figure, zone: Zone) -> list[Hex]:
    if zone.centre is None or firer.hex is None:
        return []
    return swept(fight, firer, zone.centre, zone.radius_m, zone.blind)


def move_of(fight: Fight, mover: Figure) -> tuple[int, int, int]:
    """Identifies the move that is under way, so that each area fires at it once."""
    if pace.follows_map(fight, mover):
        stride = pace.current(fight, mover)
        return mover.number, stride.turn, stride.index
    action = mover.next_action
    return mover.number, fight.encounter.turn, action.index if action else len(mover.actions)


def has_just_opened(fight: Fight, firer: Figure) -> bool:
    """Whether the firer is still in the action that began the fire. The next action always ends it."""
    if not (firer.zones and pace.follows_map(fight, firer)):
        return False
    stride, zone = pace.current(fight, firer), firer.zones[0]
    return (stride.turn, stride.index) == (zone.turn, zone.index)


def threats_to(fight: Fight, mover: Figure) -> list[Covered]:
    """The areas that have not yet fired at the move under way."""
    others = [covered for covered in all_covered(fight) if covered.firer is not mover]
    return [covered for covered in others if move_of(fight, mover) not in covered.zone.crossed]


def friendly(mover: Figure, areas: Iterable[Covered]) -> bool:
    """Whether any of these areas is covered by someone who is no enemy of the mover's."""
    return not all(mover.opposes(covered.firer) for covered in areas)


def crossed_by(fight: Fight, mover: Figure, path: Sequence[Hex]) -> list[Crossed]:
    """In the order that the mover would meet them. `path` starts at the mover's hex."""
    threats = threats_to(fight, mover)
    if not threats:
        return []
    found, body, ground = [], mover.riding_in or mover, Ground(fight)
    filled = [fight.hexes_of(mover), *(room.hexes_after(fight, body, list(step)) for step in pairwise(path))]
    for covered in threats:
        inside = [ground.reaches(covered.firer, covered.zone, mover, *at) for at in zip(path, filled, strict=True)]
        edge = next((step for step in range(1, len(path)) if inside[step] != inside[step - 1]), None)
        if edge is not None:
            found.append(Crossed(covered, edge if inside[edge] else edge - 1))
    return sorted(found, key=lambda crossed: crossed.steps)


def owed(fight: Fight) -> list[tuple[Covered, Figure]]:
    """Those who have come to be in an area, by whatever cause, and have not been fired at."""
    found = []
    for covered in all_covered(fight) if fight.encounter.running else ():
        firer, _, zone = covered
        if zone.inside is not None:
            there = sorted(caught_in(fight, firer, zone), key=lambda figure: (figure.unseen, figure.number))
            found += [(covered, figure) for figure in there if not (figure.number in zone.inside or figure.wrecked)]
    return found


def met_at(fight: Fight, figure: Figure, place: Hex) -> list[Covered]:
    """The areas that would fire at a figure who was put on this hex."""
    if figure.reserve or figure.wrecked or figure.sheet.fallen == "dead":
        return []
    ground = Ground(fight)
    new = (one for one in threats_to(fight, figure) if figure.number not in (one.zone.inside or ()))
    return [
        one for one in new if one.firer.riding_in is not figure and ground.reaches(one.firer, one.zone, figure, place)
    ]


def revise(fight: Fight, covered: Covered, **changes: object) -> None:
    zones = list(covered.firer.zones)
    zones[covered.area] = changed(zones[covered.area], **changes)
    fight.set(covered.firer, zones=tuple(zones))


def let_in(fight: Fight, covered: Covered, figure: Figure) -> None:
    """Spares the figure a roll for being in the area. Upkeep takes that back if the figure is not there."""
    inside = covered.firer.zones[covered.area].inside
    if inside is not None:
        revise(fight, covered, inside=tuple(sorted({*inside, figure.number})))


def moved(fight: Fight, mover: Figure, spared: bool = False) -> None:
    """An area that has fired at this move does not fire again where it ends. None fires at one whom the GM `spared`."""
    for covered in all_covered(fight):
        for figure in (mover, *mover.riders):
            if spared or move_of(fight, figure) in covered.zone.crossed:
                let_in(fight, covered, figure)


def end_drive(fight: Fight, vehicle: Figure) -> None:
    """A vehicle has no actions to tell its moves apart, so each drive is a new one, for its riders too."""
    moved(fight, vehicle)
    aboard = {figure.number for figure in (vehicle, *vehicle.riders)}
    for covered in all_covered(fight):
        revise(fight, covered, crossed=tuple(move for move in covered.zone.crossed if move[0] not in aboard))


def redraw(fight: Fight) -> None:
    """After a change of scale, which has moved nobody: whoever now counts as inside is owed no roll."""
    for covered in all_covered(fight):
        revise(fight, covered, inside=None)
