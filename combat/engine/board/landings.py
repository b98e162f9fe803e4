"""Where on the map a blast may come down, and whom it reaches from each place."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from combat.engine.board import cover, facing
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.heights import GRAZE
from combat.geometry.hexes import Hex
from combat.rules import blast
from combat.rules.situation import Landing, Situation
from combat.rules.terms import Ring
from combat.rules.values import changed


def ring_of(ground: Ground, fight: Fight, centre: Hex, place: Hex, radius_m: Decimal) -> Ring | None:
    ring = blast.ring_at(ground.range_m(centre, place), radius_m, fight.book)
    return ring if ring and (place == centre or not ground.layout.blocked(centre, place)) else None


def rings_around(fight: Fight, centre: Hex, radius_m: Decimal) -> dict[Hex, Ring]:
    """For drawing it."""
    ground = Ground(fight)
    near = ground.within(centre, ground.radius(radius_m))
    return {place: ring for place in near if (ring := ring_of(ground, fight, centre, place, radius_m))}


def caught(fight: Fight, centre: Hex, radius_m: Decimal) -> dict[Figure, Ring]:
    """The hidden come last, so that the order of the dice does not point at them."""
    ground, found = Ground(fight), {}
    near = ground.around(centre, ground.radius(radius_m))
    for figure in sorted(near, key=lambda figure: (figure.unseen, figure.number)):
        places = sorted(fight.hexes_of(figure), key=lambda place: hexes.distance(centre, place))
        if ring := next(filter(None, (ring_of(ground, fight, centre, place, radius_m) for place in places)), None):
            found[figure] = ring
    return found


def can_be_lobbed(ground: Ground, start: Hex, end: Hex) -> bool:
    """Whether all that lies between is low enough to throw over."""
    limit_m = ground.layout.floor(start) + float(ground.fight.book.number("lob_m"))
    if ground.layout.blocked(start, end):
        return False
    return all(obstacle.top < limit_m - GRAZE for obstacle in cover.low_things(ground.fight, start, end))


def _roll_on(ground: Ground, start: Hex, direction: int, metres: Decimal) -> tuple[Hex, bool]:
    """To the nearest hex, and whether something too high to fly over, or the edge of the map, stops it short."""
    place = start
    for _ in range(int((metres / ground.encounter.hex_m).to_integral_value(ROUND_HALF_UP))):
        step = place.step(direction)
        if not ground.inside(step) or ground.blocks(step) or not can_be_lobbed(ground, place, step):
            return place, True
        place = step
    return place, False


def _places(fight: Fight, throw: Situation, spot: Hex) -> list[Landing]:
    ground, landings = Ground(fight), [Landing(place=spot)]
    for points in blast.possible_misses(blast.plan(throw, fight.book).check):
        metres = blast.scatter_m(points, throw.distance, fight.book)
        for face in blast.D6:
            place, stopped = _roll_on(ground, spot, face - 1, metres)
            landings.append(Landing(missed_by=points, direction=face, place=place, stopped=stopped))
    for number, bystander in enumerate(throw.bystanders, 1):
        landings.append(Landing(bystander=number, place=fight.figures[bystander.key].hex))
    return landings


def _nearest(fight: Fight, throw: Situation, spot: Hex) -> tuple[int, ...]:
    """An enemy comes before a friend who is as near."""
    thrower = fight.figures[throw.attacker.key]

    def remoteness(key: int) -> tuple[int, bool]:
        figure = fight.figures[key]
        apart = min((hexes.distance(spot, place) for place in fight.hexes_of(figure)), default=0)
        return apart, not figure.threatens(thrower)

    return tuple(sorted((profile.key for profile in throw.targets), key=remoteness))


def with_landings(
    fight: Fight, throw: Situation, spot: Hex, radius_m: Decimal, waived_for: Callable[[Figure], tuple[str, ...]]
) -> Situation:
    """Adds every landing, and the figures whom only some of them reach."""
    exposed = [profile.key for profile in throw.exposed]
    nearby, landings = [], []
    reached: dict[Hex | None, dict[Figure, Ring]] = {}
    for landing in _places(fight, throw, spot):
        if landing.place is None:
            # A bystander who is off the map is alone in it.
            landings.append(changed(landing, inner=(len(throw.targets) + landing.bystander - 1,)))
            continue
        if landing.place not in reached:
            reached[landing.place] = caught(fight, landing.place, radius_m)
        rings: dict[str, tuple[int, ...]] = {}
        sheltered, backs = [], []
        for figure, ring in reached[landing.place].items():
            if figure.number not in exposed:
                exposed.append(figure.number)
                nearby.append(figure.profile(None, waived=waived_for(figure)))
            rings[ring.value] = (*rings.get(ring.value, ()), exposed.index(figure.number))
            if behind := cover.cover_of(fight, cover.blast_at(fight, landing.place), figure):
                sheltered.append((exposed.index(figure.number), behind))
            if facing.shows_its_shell(figure, landing.place):
                backs.append(exposed.index(figure.number))
        landings.append(changed(landing, **rings, cover=tuple(sheltered), backs=tuple(backs)))
    nearest = _nearest(fight, throw, spot)
    return changed(throw, nearby=tuple(nearby), landings=tuple(landings), nearest=nearest)
