"""Areas that are being kept under fire, and the paths that cross them."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from combat.engine import pace
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.models.encounter import Zone
from combat.rules import hexes
from combat.rules.hexes import Hex


class Covered(NamedTuple):
    """One zone, with its firer and its place in his list."""

    firer: Figure
    area: int
    zone: Zone


class Crossed(NamedTuple):
    covered: Covered
    # The steps that he has taken when he is fired at: into the area, or up to its edge on his way out.
    steps: int


def all_covered(fight: Fight) -> list[Covered]:
    firers = (figure for figure in fight.present if figure.row.zones)
    return [Covered(firer, area, zone) for firer in firers for area, zone in enumerate(firer.zones)]


def _exposed(ground: Ground, stood: Hex, centre: Hex, blind: bool, place: Hex) -> bool:
    if not ground.inside(place) or (place != centre and ground.barrier(centre, place)):
        return False
    return blind or not ground.layout.blocked(stood, place)


def reaches(ground: Ground, zone: Zone, place: Hex) -> bool:
    """The same hexes that the bursts reached when they were fired."""
    centre, stood = zone.centre, zone.stood
    if centre is None or stood is None or hexes.distance(centre, place) > ground.radius(zone.radius_m):
        return False
    return _exposed(ground, stood, centre, zone.blind, place)


def is_at_edge(fight: Fight, zone: Zone, figure: Figure) -> bool:
    """Whether one step could take him in or out. Off the map, the GM is the judge."""
    ground, place = Ground(fight), figure.hex
    if place is None or zone.centre is None:
        return True
    return any(reaches(ground, zone, place.step(side)) != reaches(ground, zone, place) for side in hexes.DIRECTIONS)


def swept(fight: Fight, stood: Hex, centre: Hex, radius_m: Decimal, blind: bool) -> list[Hex]:
    """The hexes that bursts would reach, for drawing them."""
    ground = Ground(fight)
    near = ground.within(centre, ground.radius(radius_m))
    return [place for place in near if _exposed(ground, stood, centre, blind, place)]


def hexes_of(fight: Fight, zone: Zone) -> list[Hex]:
    if zone.centre is None or zone.stood is None:
        return []
    return swept(fight, zone.stood, zone.centre, zone.radius_m, zone.blind)


def move_of(fight: Fight, mover: Figure) -> tuple[int, int, int]:
    """Names the move that he is making, so that each area fires at it once."""
    if pace.follows_map(fight, mover):
        stride = pace.current(fight, mover)
        return mover.number, stride.turn, stride.index
    action = mover.next_action
    return mover.number, fight.encounter.turn, action.index if action else len(mover.actions)


def has_just_opened(fight: Fight, firer: Figure) -> bool:
    """Whether he is still in the action that began his fire. His next one ends it whatever he does."""
    if not (firer.row.zones and pace.follows_map(fight, firer)):
        return False
    stride, zone = pace.current(fight, firer), firer.zones[0]
    return (stride.turn, stride.index) == (zone.turn, zone.index)


def threats_to(fight: Fight, mover: Figure) -> list[Covered]:
    """Those that have not yet fired at the move that he is making."""
    others = [covered for covered in all_covered(fight) if covered.firer is not mover]
    return [covered for covered in others if move_of(fight, mover) not in covered.zone.crossed]


def crossed_by(fight: Fight, mover: Figure, path: Sequence[Hex]) -> list[Crossed]:
    """In the order that he would meet them. `path` starts where he stands."""
    found = []
    for covered in threats_to(fight, mover):
        ground = Ground(fight)
        inside = [reaches(ground, covered.zone, place) for place in path]
        edge = next((step for step in range(1, len(path)) if inside[step] != inside[step - 1]), None)
        if edge is not None:
            found.append(Crossed(covered, edge if inside[edge] else edge - 1))
    return sorted(found, key=lambda crossed: crossed.steps)
