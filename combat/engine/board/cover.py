"""What lies between two places: whether one is seen from the other, and which parts of a figure are behind what.

Odds, fog, areas, blasts and tactics all ask here.
"""

from collections.abc import Hashable, Iterator
from decimal import Decimal

from campaign.locations import HUMAN
from combat.engine.state.drawing import Floor, Line, Surface
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.site import Site
from combat.geometry import hexes, plane
from combat.geometry.heights import Obstacle
from combat.geometry.hexes import Hex
from combat.geometry.plane import Segment
from combat.geometry.sight import Eye
from combat.rules.bodies import Body
from combat.rules.situation import Armour
from combat.rules.terms import Posture

_COVERS_KEPT = 4096


def size_m_of(fight: Fight, figure: Figure) -> float:
    """An object's size is its length, so it counts as no taller than a person."""
    size_m = figure.sheet.height_m
    return float(min(size_m, fight.book.number("part_heights_m")) if figure.inanimate else size_m)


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


def is_clear(fight: Fight, one: Eye, other: Eye) -> bool:
    """The same from either end."""
    survey = fight.site.layout.survey
    return not (survey.blocked(one.place, other.place) or (survey.heights and survey.heights.in_the_way(*one, *other)))


def _armour(site: Site, line: Line | None, row: str) -> Decimal:
    return site.book.number(row) if line is None or line.armour is None else Decimal(str(line.armour))


def _identified(site: Site, obstacle: Obstacle, target: Hex) -> tuple[Decimal, str]:
    """Its armour and its name."""
    if isinstance(obstacle.what, Segment):
        line = site.line_at[obstacle.what]
        return _armour(site, line, "wall_armour" if line.kind == "wall" else "low_wall_armour"), line.kind.label
    floor, name = site.painted(obstacle.what), "raised ground"
    if isinstance(floor, Floor) and floor.surface == Surface.CRATE:
        name = "crate"
    elif obstacle.top <= 0:
        name = "side of the trench"
    elif obstacle.what == target:
        name = "roof's edge" if obstacle.top > site.book.number("climb_m") else "ledge"
    return site.book.number("ground_armour"), name


def hidden_by(fight: Fight, eye: Eye, other: Eye) -> str:
    """The name of the last thing of limited height that hides one from the other, if any does."""
    heights = fight.site.layout.survey.heights
    obstacles = heights.in_the_way(*eye, *other) if heights else ()
    return _identified(fight.site, obstacles[-1], other.place)[1] if obstacles else ""


def _walls_between(site: Site, start: Hex, end: Hex) -> Iterator[Decimal]:
    """The armour of the unlimited walls, and of solid ground. A closed door has none."""
    way = Segment(*plane.centre(start, site.map.hex_m), *plane.centre(end, site.map.hex_m))
    if site.layout.survey.walls.cross(start, end):
        crossed = [line for line in site.map.lines if line.is_full_height and line.ends.crosses(way)]
        # With none, the line passes through a gap that counts as closed.
        yield max((_armour(site, line, "wall_armour") for line in crossed), default=site.book.number("wall_armour"))
    if hexes.blocked(start, end, site.layout_with_doors_open.solid):
        yield site.book.number("wall_armour")


def _shelters(site: Site, eye: Eye, place: Hex, posture: Posture, size_m: float, body: Body) -> Iterator[Armour]:
    """All that covers any part, the nearest to the target last."""
    book, layout = site.book, site.layout
    if layout.blocked(eye.place, place):
        yield from (Armour(armour, body.locations, "wall") for armour in _walls_between(site, eye.place, place))
    elif hexes.distance(eye.place, place) > 1:
        reach, aside = float(book.number("corner_hexes")), float(book.number("corner_aside"))
        if corner := layout.survey.corners.sheltering(place, eye.place, reach, aside):
            line = site.line_at.get(corner.line) if corner.line else None
            yield Armour(_armour(site, line, "wall_armour"), body.behind_a_corner, "corner")
    eye_m, floor_m = layout.floor(eye.place) + eye.height_m, layout.floor(place)
    for obstacle in layout.survey.heights.between(eye.place, place) if layout.survey.heights else ():
        parts = [
            part for part, rise in body.heights[posture].items() if obstacle.is_above(eye_m, floor_m + rise * size_m)
        ]
        if parts:
            armour, name = _identified(site, obstacle, place)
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
    if place is None or place == eye.place or target.inanimate:
        return ()
    return cover_at(fight, eye, place, target.effective_posture, size_m_of(fight, target), target.sheet.anatomy)


def cover_at(fight: Fight, eye: Eye, place: Hex, posture: Posture, size_m: float, body: Body) -> tuple[Armour, ...]:
    """What the ground would cover of anyone of this posture, size and body."""
    return _strongest(list(_shelters(fight.site, eye, place, posture, size_m, body)), body)


def cover_against(fight: Fight, firer: Figure, target: Figure, start: Hex | None = None) -> tuple[Armour, ...]:
    """From the firer's hex, or from `start`. With no map there is none."""
    start, site = start or firer.hex, fight.site
    if start is None or target.inanimate or not fight.encounter.columns:
        return ()
    key: Hashable = (start, target.hex, target.sheet.body)
    # On flat ground only corners cover, whatever the two figures' heights.
    if site.layout.relief:
        key = (key, eye_of(fight, firer, start), target.effective_posture, target.sheet.height_m)
    if key not in site.covers:
        if len(site.covers) >= _COVERS_KEPT:
            site.covers.clear()
        site.covers[key] = cover_of(fight, eye_of(fight, firer, start), target)
    return site.covers[key]
