"""What lies between two places: whether one is seen from the other, and which parts of a figure are behind what.

Odds, fog, areas, blasts and tactics all ask here.
"""

from collections.abc import Hashable, Iterator
from decimal import Decimal

from campaign.locations import HUMAN
from combat.engine.board import objects
from combat.engine.state import sizes
from combat.engine.state.answers import per_arrangement
from combat.engine.state.drawing import Floor, Line, Surface
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.site import Site
from combat.geometry import hexes, plane, shapes, sight
from combat.geometry.heights import Obstacle
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Segment
from combat.geometry.sight import Eye
from combat.rules.bodies import Body
from combat.rules.situation import Armour
from combat.rules.terms import Posture

_COVERS_KEPT = 4096


def size_m_of(fight: Fight, figure: Figure) -> float:
    """How tall it is. An object's size is its length."""
    return float(sizes.object_height_m(figure.sheet) if figure.inanimate else figure.sheet.height_m)


def eye_of(fight: Fight, figure: Figure, place: Hex | None = None) -> Eye:
    """Its head, where it is or in another place."""
    place = place or figure.hex
    assert place is not None
    return Eye(place, figure.sheet.anatomy.eye[figure.effective_posture] * size_m_of(fight, figure))


def ordinary_head_m(fight: Fight, posture: Posture = Posture.STANDING) -> float:
    return fight.book.body(HUMAN).eye[posture] * float(fight.book.number("part_heights_m"))


def standing_at(fight: Fight, place: Hex) -> Eye:
    """A hex counts as seen when the head of an ordinary person who stood there would be."""
    return Eye(place, ordinary_head_m(fight))


def blast_at(fight: Fight, place: Hex) -> Eye:
    return Eye(place, float(fight.book.number("blast_eye_m")))


def is_clear(fight: Fight, one: Eye, other: Eye, moved: int = 0) -> bool:
    """The same from either end. `moved` numbers a vehicle that would no longer be where it is."""
    survey = fight.site.layout.survey
    if survey.blocked(one.place, other.place) or (survey.heights and survey.heights.in_the_way(*one, *other)):
        return False
    if fight.shapes and (crossed := objects.between(fight, one.place, other.place)):
        return all(obstacle.what == moved for obstacle in _above(fight, one, other, crossed))
    return True


def seen_from(fight: Fight, eye: Eye, head_m: float) -> HexSet:
    """`is_clear` for a head at this height in every hex, within the encounter's sight range."""
    layout = fight.site.layout
    view = sight.seen(layout, eye, head_m, fight.encounter.sight_m)
    for screen in objects.screens(fight).values() if fight.shapes else ():
        view &= ~screen.shadow(layout, eye, head_m)
    return view


def low_things(fight: Fight, start: Hex, end: Hex) -> list[Obstacle]:
    """All of limited height that lies between two hexes, the nearest to `start` first."""
    heights = fight.site.layout.survey.heights
    found = list(heights.between(start, end)) if heights else []
    if fight.shapes:
        found = sorted([*found, *objects.between(fight, start, end)], key=lambda obstacle: obstacle[:3])
    return found


def _above(fight: Fight, one: Eye, other: Eye, obstacles: list[Obstacle]) -> list[Obstacle]:
    floor = fight.site.layout.floor
    return [it for it in obstacles if it.is_above(floor(one.place) + one.height_m, floor(other.place) + other.height_m)]


@per_arrangement
def lines_between(fight: Fight, one: Figure, start: Hex, other: Figure | None, end: Hex) -> list[tuple[Hex, Hex]]:
    """From a figure's hexes to another's, or to a hex, the shortest first. Either may be large.

    A very large one looks only from its middle and its furthest hexes.
    """
    own, theirs = fight.hexes_of(one, start), fight.hexes_of(other, end) if other else (end,)
    if len(own) == len(theirs) == 1:
        return [(start, end)]
    pairs = [(here, there) for here in shapes.extremes(own) for there in theirs]
    if len(pairs) < len(own) * len(theirs):
        pairs += [(shapes.nearest(own, there), there) for there in shapes.extremes(theirs)]
    return sorted(pairs, key=lambda pair: shapes.apart(*pair))


@per_arrangement
def best_line(fight: Fight, one: Figure, start: Hex, other: Figure | None, end: Hex) -> tuple[Hex, Hex]:
    """The shortest of `lines_between` on which the two see each other, or else the shortest of all."""
    pairs = lines_between(fight, one, start, other, end)
    for here, there in pairs if len(pairs) > 1 else ():
        head = eye_of(fight, other, there) if other else standing_at(fight, there)
        if is_clear(fight, eye_of(fight, one, here), head):
            return here, there
    return pairs[0]


def is_affected_by_shapes(fight: Fight, one: Figure, start: Hex, other: Figure | None, end: Hex) -> bool:
    """If not, the line is that of an ordinary fight, which is quicker to work out."""
    if one in fight.shapes or one.vehicle or (other and (other in fight.shapes or other.vehicle)):
        return True
    return bool(objects.between(fight, start, end))


def eye_towards(fight: Fight, figure: Figure, start: Hex, spot: Hex) -> Eye:
    """The head of a figure at `start`, in whichever of its hexes has the best line to a spot."""
    return eye_of(fight, figure, best_line(fight, figure, start, None, spot)[0] if fight.shapes else start)


def _most_open(fight: Fight, eye: Eye, target: Figure, place: Hex) -> Hex:
    """The nearest of a large figure's hexes that is seen, or else the nearest of all."""
    places = sorted(fight.hexes_of(target, place), key=lambda there: shapes.apart(eye.place, there))
    seen = (there for there in places if len(places) > 1 and is_clear(fight, eye, eye_of(fight, target, there)))
    return next(seen, places[0])


def _armour(site: Site, line: Line | None, row: str) -> Decimal:
    return site.book.number(row) if line is None or line.armour is None else Decimal(str(line.armour))


def _identified(fight: Fight, obstacle: Obstacle, *ends: Hex) -> tuple[Decimal, str]:
    """Its armour and its name, on the line between two hexes."""
    site = fight.site
    if isinstance(obstacle.what, int):
        return objects.described(fight, obstacle.what)
    if isinstance(obstacle.what, Segment):
        line = site.line_at[obstacle.what]
        return _armour(site, line, "wall_armour" if line.kind == "wall" else "low_wall_armour"), line.kind.label
    floor, name = site.painted(obstacle.what), "raised ground"
    if isinstance(floor, Floor) and floor.surface == Surface.CRATE:
        name = "crate"
    elif obstacle.top <= 0:
        name = "side of the trench"
    elif obstacle.what in ends:
        name = "roof's edge" if obstacle.top > site.book.number("climb_m") else "ledge"
    return site.book.number("ground_armour"), name


def hidden_by(fight: Fight, eye: Eye, other: Eye) -> str:
    """The name of the last thing of limited height that hides one from the other, if any does."""
    obstacles = _above(fight, eye, other, low_things(fight, eye.place, other.place))
    return _identified(fight, obstacles[-1], eye.place, other.place)[1] if obstacles else ""


def _walls_between(site: Site, start: Hex, end: Hex) -> Iterator[Decimal]:
    """The armour of the unlimited walls, and of solid ground. A closed door has none."""
    way = Segment(*plane.centre(start, site.map.hex_m), *plane.centre(end, site.map.hex_m))
    if site.layout.survey.walls.cross(start, end):
        crossed = [line for line in site.map.lines if line.is_full_height and line.ends.crosses(way)]
        # With none, the line passes through a gap that counts as closed.
        yield max((_armour(site, line, "wall_armour") for line in crossed), default=site.book.number("wall_armour"))
    if hexes.blocked(start, end, site.layout_with_doors_open.solid):
        yield site.book.number("wall_armour")


def _shelters(fight: Fight, eye: Eye, place: Hex, posture: Posture, size_m: float, body: Body) -> Iterator[Armour]:
    """All that covers any part, the nearest to the target last."""
    site = fight.site
    book, layout = site.book, site.layout
    if layout.blocked(eye.place, place):
        yield from (Armour(armour, body.locations, "wall") for armour in _walls_between(site, eye.place, place))
    elif hexes.distance(eye.place, place) > 1:
        reach, aside = float(book.number("corner_hexes")), float(book.number("corner_aside"))
        if corner := layout.survey.corners.sheltering(place, eye.place, reach, aside):
            line = site.line_at.get(corner.line) if corner.line else None
            yield Armour(_armour(site, line, "wall_armour"), body.behind_a_corner, "corner")
    eye_m, floor_m = layout.floor(eye.place) + eye.height_m, layout.floor(place)
    for obstacle in low_things(fight, eye.place, place):
        parts = [
            part for part, rise in body.heights[posture].items() if obstacle.is_above(eye_m, floor_m + rise * size_m)
        ]
        if parts:
            armour, name = _identified(fight, obstacle, eye.place, place)
            yield Armour(armour, tuple(parts), name)


def _strongest(shelters: list[Armour], body: Body) -> tuple[Armour, ...]:
    """Each part is behind one thing: the strongest, and among equals the nearest."""
    behind = {
        part: (item.value, item.name) for item in sorted(shelters, key=lambda item: item.value) for part in item.covers
    }
    kinds = dict.fromkeys(behind[part] for part in body.locations if part in behind)
    return tuple(
        Armour(value, tuple(part for part in body.locations if behind.get(part) == (value, name)), name)
        for value, name in kinds
    )


def cover_of(fight: Fight, eye: Eye, target: Figure, place: Hex | None = None) -> tuple[Armour, ...]:
    """What the ground covers of a figure, where it is or in another place. An object has no parts."""
    place = place or target.hex
    if place and fight.shapes:
        place = _most_open(fight, eye, target, place)
    if place is None or place == eye.place or target.inanimate:
        return ()
    return cover_at(fight, eye, place, target.effective_posture, size_m_of(fight, target), target.sheet.anatomy)


def cover_at(fight: Fight, eye: Eye, place: Hex, posture: Posture, size_m: float, body: Body) -> tuple[Armour, ...]:
    """What the ground would cover of anyone of this posture, size and body."""
    return _strongest(list(_shelters(fight, eye, place, posture, size_m, body)), body)


@per_arrangement
def _cover_among_shapes(fight: Fight, firer: Figure, target: Figure, start: Hex) -> tuple[Armour, ...]:
    assert target.hex is not None
    return cover_of(fight, eye_of(fight, firer, best_line(fight, firer, start, target, target.hex)[0]), target)


def cover_against(fight: Fight, firer: Figure, target: Figure, start: Hex | None = None) -> tuple[Armour, ...]:
    """From the firer's hex, or from `start`. With no map there is none."""
    start, site = start or firer.hex, fight.site
    if start is None or target.inanimate or not fight.encounter.columns:
        return ()
    if fight.shapes and target.hex and is_affected_by_shapes(fight, firer, start, target, target.hex):
        return _cover_among_shapes(fight, firer, target, start)
    key: Hashable = (start, target.hex, target.sheet.body)
    # On flat ground only corners cover, whatever the two figures' heights.
    if site.layout.relief:
        key = (key, eye_of(fight, firer, start), target.effective_posture, target.sheet.height_m)
    if key not in site.covers:
        if len(site.covers) >= _COVERS_KEPT:
            site.covers.clear()
        site.covers[key] = cover_of(fight, eye_of(fight, firer, start), target)
    return site.covers[key]
