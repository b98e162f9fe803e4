"""What the positions on an encounter's map imply."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from math import hypot

from combat.engine.board import cover, light
from combat.engine.state.activity import Zone
from combat.engine.state.answers import per_cast
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes, hexsets, shapes
from combat.geometry.heights import GRAZE
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.sight import Eye


@lru_cache(4096)
def hexes_between(start: Hex, end: Hex) -> dict[Hex, int]:
    """Each with its place in the line."""
    places = (place for step in hexes.line(start, end) for place in sorted(step))
    return {place: index for index, place in enumerate(places)}


@lru_cache(1024)
def _length_m(steps: int, hex_m: str) -> Decimal:
    """Kept because a range is a key to the odds, and a new Decimal is slow to hash. As text, 1.0 is not taken for 1."""
    return steps * Decimal(hex_m)


@per_cast
def living_with(fight: Fight, there: Figure) -> list[Figure]:
    """Of the figure and any who ride in it, those who could be hit."""
    return [figure for figure in (there, *there.riders) if figure.sheet.fallen != "dead" and not figure.reserve]


class Ground:
    """Made afresh after anyone has moved."""

    def __init__(self, fight: Fight) -> None:
        self.fight, self.encounter, self.site = fight, fight.encounter, fight.site
        self.figures = fight.placed
        # Thin walls, closed doors, and the painted hexes of both the map and the encounter.
        self.layout = self.site.layout

    def inside(self, place: Hex) -> bool:
        return self.layout.on_picture(place)

    def blocks(self, place: Hex) -> bool:
        """Whether a hex stops sight and movement."""
        return self.site.painted(place) in (Terrain.WALL, Terrain.DOOR)

    def has_no_floor(self, place: Hex) -> bool:
        return self.layout.relief is not None and hexsets.has(self.layout.relief.no_floor, place)

    def has_footing(self, place: Hex) -> bool:
        return self.inside(place) and not (self.blocks(place) or self.has_no_floor(place))

    def rise(self, start: Hex, end: Hex) -> Decimal:
        """How many metres the second hex's floor lies above the first's."""
        return round(Decimal(self.layout.floor(end) - self.layout.floor(start)), 2)

    def sheer_rise(self, start: Hex, end: Hex) -> Decimal:
        """The same for a step, but nothing to or from stairs."""
        relief = self.layout.relief
        if relief is None or hexsets.has(relief.stairs, start) or hexsets.has(relief.stairs, end):
            return Decimal(0)
        return self.rise(start, end)

    def has_line(self, one: Figure, other: Figure | None) -> bool:
        """Whether nothing hides either's head from the other, however far apart they are."""
        fight, ends = self.fight, self.ends(one, other)
        if other is None or ends is None:
            return True
        return cover.is_clear(fight, cover.eye_of(fight, one, ends[0]), cover.eye_of(fight, other, ends[1]))

    def wall_between(self, one: Figure, other: Figure | None) -> bool:
        ends = self.ends(one, other)
        return ends is not None and self.layout.blocked(*ends)

    def in_the_way(self, start: Hex, end: Hex) -> str:
        """A sentence on what blocks a line at every height, if anything does."""
        if not self.layout.blocked(start, end):
            return ""
        is_solid = hexes.blocked(start, end, self.site.layout_with_doors_open.solid)
        what = "A wall" if is_solid or self.layout.survey.walls.cross(start, end) else "A closed door"
        return f"{what} is in the way."

    def beyond_sight(self, one: Figure, other: Figure | None) -> bool:
        """Whether they are further apart than the encounter's sight range."""
        ends, sight_m = self.ends(one, other), self.encounter.sight_m
        return ends is not None and sight_m is not None and self.metres(*ends) > sight_m

    def sees(self, one: Figure, other: Figure | None) -> bool:
        """Nothing hides a figure who is off the map, or from one."""
        return self.has_line(one, other) and not (self.beyond_sight(one, other) or self.murk_over(one, other))

    def murk_over(self, viewer: Figure, other: Figure | None, place: Hex | None = None) -> str:
        """Gives "smoke", "darkness" or "", for another figure or for a hex."""
        encounter, start, end = self.encounter, viewer.hex, place or (other.hex if other else None)
        if not (encounter.sources or encounter.time_of_day == "night"):
            return ""
        if not (encounter.columns and start and end):
            return ""
        if not self.fight.shapes:
            return light.hidden_by(self.fight, viewer, start, other, end)
        lines = cover.lines_between(self.fight, viewer, start, other if other and end == other.hex else None, end)
        return min(light.hidden_by(self.fight, viewer, here, other, there) for here, there in lines)

    def obstacle(self, place: Hex) -> str | Figure | None:
        if not self.inside(place):
            return "the edge of the map"
        if self.blocks(place):
            return "a wall" if self.site.painted(place) == Terrain.WALL else "a closed door"
        return "deep water or a chasm" if self.has_no_floor(place) else self.figures.get(place)

    def barrier(self, start: Hex, end: Hex) -> str | None:
        """The unlimited wall or closed door that a line between two hexes crosses."""
        # `blocked` keeps its answers, and rules out most lines.
        if not (self.layout.blocked(start, end) and self.inside(start) and self.inside(end)):
            return None
        if self.layout.survey.doors.cross(start, end):
            return "a closed door"
        return "a wall" if self.layout.survey.walls.cross(start, end) else None

    def line_between(self, start: Hex, end: Hex) -> str | None:
        """As `barrier`, but of any kind."""
        heights = self.layout.survey.heights
        if (barrier := self.barrier(start, end)) or heights is None:
            return barrier
        for group in heights.groups:
            for wall, _ in group.barriers.crossings(start, end):
                kind = self.site.line_at[group.segments[wall]].kind
                return kind.label if kind == "bars" else f"a {kind.label}"
        return None

    def hindrance(self, start: Hex, end: Hex) -> str | None:
        """What stops someone who is thrown, or rushes, into the next hex."""
        is_steep = self.sheer_rise(start, end) > self.fight.book.number("step_m")
        return self.line_between(start, end) or ("higher ground" if is_steep else None)

    def ends(self, one: Figure, other: Figure | None) -> tuple[Hex, Hex] | None:
        """Both figures' hexes, if both are on the map. Of large ones, the nearest two that see each other."""
        start, end = one.hex, other.hex if other else None
        if not (self.encounter.columns and start and end and start != end):
            return None
        if self.fight.shapes and cover.is_affected_by_shapes(self.fight, one, start, other, end):
            line = cover.best_line(self.fight, one, start, other, end)
            return line if line[0] != line[1] else (start, end)
        return start, end

    def nearest_hex(self, figure: Figure, to: Hex) -> Hex:
        """Of those that a figure on the map fills."""
        return shapes.nearest(self.fight.hexes_of(figure), to)

    def metres(self, start: Hex, end: Hex) -> Decimal:
        return _length_m(hexes.distance(start, end), str(self.encounter.hex_m))

    def range_m(self, start: Hex, end: Hex) -> Decimal:
        """As `metres`, but counting the difference in height."""
        level = self.metres(start, end)
        rise = self.rise(start, end) if self.layout.relief else 0
        return round(Decimal(hypot(level, rise)), 1) if rise else level

    def radius(self, metres: Decimal) -> int:
        return int(metres / self.encounter.hex_m) if self.encounter.hex_m else 0

    def _living(self, places: Iterable[Hex]) -> list[Figure]:
        found: list[Figure] = []
        for there in dict.fromkeys(filter(None, map(self.figures.get, places))):
            found += living_with(self.fight, there)
        return found

    def within(self, centre: Hex, radius: int) -> list[Hex]:
        map = self.site.map
        columns = range(max(0, centre.column - radius), min(map.columns, centre.column + radius + 1))
        rows = range(max(0, centre.row - radius), min(map.rows, centre.row + radius + 1))
        near = (Hex(column, row) for column in columns for row in rows)
        return [place for place in near if hexes.distance(centre, place) <= radius and self.inside(place)]

    def within_reach(self, one: Figure, other: Figure) -> bool:
        """Next to each other, with no wall or great height between. Off the map, the GM is the judge."""
        ends = self.ends(one, other)
        if ends is None:
            return True
        return hexes.distance(*ends) == 1 and not (self.layout.blocked(*ends) or self.is_too_high(*ends))

    def is_too_high(self, start: Hex, end: Hex) -> bool:
        """Whether the ground or a line between two neighbouring hexes is more than an arm can reach across."""
        heights = self.layout.survey.heights
        if heights is None:
            return False
        most_m, upper_m = self.fight.book.number("reach_height_m"), max(map(self.layout.floor, (start, end)))
        tallest_m = max((obstacle.top for obstacle in heights.between(start, end)), default=upper_m)
        return abs(self.sheer_rise(start, end)) > most_m or tallest_m - upper_m > float(most_m) + GRAZE

    def in_line(self, start: Hex, end: Hex) -> list[Figure]:
        line = hexes_between(start, end)
        taken = line.keys() & self.figures.keys()
        return self._living(sorted(taken, key=line.__getitem__)) if taken else []

    def around(self, centre: Hex, radius: int) -> list[Figure]:
        """No thin wall or door stands between them and the centre."""
        return self._living([place for place in self._taken_within(centre, radius) if not self.barrier(centre, place)])

    def _taken_within(self, centre: Hex, radius: int) -> list[Hex]:
        if radius == 1:
            return list(filter({centre, *hexes.neighbours(centre)}.__contains__, self.figures))
        left, right = centre.column - radius, centre.column + radius
        return [at for at in self.figures if left <= at[0] <= right and hexes.distance(centre, at) <= radius]

    def next_to(self, figure: Figure) -> list[Figure]:
        near = (other for place in self.fight.hexes_of(figure) for other in self.around(place, 1))
        return [other for other in dict.fromkeys(near) if other is not figure]

    def exposed(self, firer: Eye, centre: Hex, blind: bool, head: Eye, moved: int = 0) -> bool:
        """Whether nothing hides a head from bursts that are fired at the area round `centre`."""
        if not self.inside(head.place) or (head.place != centre and self.barrier(centre, head.place)):
            return False
        return blind or cover.is_clear(self.fight, firer, head, moved)

    def reaches(self, firer: Figure, zone: Zone, figure: Figure, place: Hex, filled: tuple[Hex, ...] = ()) -> bool:
        """Whether a figure who was in this place, or that `filled` these hexes, would be under the zone's fire."""
        centre, stood, fight, radius = zone.centre, zone.stood, self.fight, self.radius(zone.radius_m)
        if centre is None or stood is None:
            return False
        for at in filled or fight.hexes_of(figure, place):
            if hexes.distance(centre, at) <= radius:
                eye = cover.eye_towards(fight, firer, stood, centre)
                moved = (figure.vehicle or figure.number) if filled else 0
                if self.exposed(eye, centre, zone.blind, cover.eye_of(fight, figure, at), moved):
                    return True
        return False

    def under_fire(self, firer: Figure, zone: Zone) -> list[Figure]:
        """The figures in one of the firer's areas, other than those in the firer's own vehicle."""
        if zone.centre is None:
            return []
        # A large figure may reach into the area from any distance.
        near = self.figures if self.fight.shapes else self._taken_within(zone.centre, self.radius(zone.radius_m))
        middles = (at for at in near if at == self.figures[at].hex and at != firer.hex)
        return self._living(at for at in middles if self.reaches(firer, zone, self.figures[at], at))
