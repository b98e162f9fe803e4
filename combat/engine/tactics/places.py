"""The few hexes that are worth a skirmisher's weighing, out of the hundreds that it could reach."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from combat.engine.board import cover, light, objects, routes
from combat.engine.board.ground import hexes_between
from combat.engine.board.routes import Gait
from combat.engine.tactics.approach import Approach
from combat.engine.tactics.stances import Scales
from combat.engine.tactics.threats import Pose
from combat.geometry import hexes, hexsets, paths
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.rules.terms import Posture

# Places are sought against this many of the nearest enemies, though they are weighed against more.
_MOST_VIEWS = 3


def _lines_of_fire(approach: Approach) -> HexSet:
    """The hexes between each friend and the enemy whom it last attacked."""
    places: list[Hex] = []
    for friend in approach.outlook.friends():
        target = approach.fight.figures.get(friend.habit.target or 0)
        if target and target.number not in approach.unseen and target.able and friend.hex and target.hex:
            places += hexes_between(friend.hex, target.hex)
    return hexsets.of(places)


class Places:
    def __init__(self, approach: Approach, scales: Scales) -> None:
        self.approach, self.scales, self.fight, self.here = approach, scales, approach.fight, approach.here
        self.layout = approach.ground.layout
        standing = routes.at_most(approach.actor, Gait.RUN, Posture.STANDING)
        most_m = routes.metres_left(self.fight, self.approach.actor, approach.stride, standing)
        self.rings = paths.all_rings(approach.own(self.layout), self.here, frozenset(approach.barred), most_m)[1:]
        self.free = sum(ring for _, ring in self.rings) & ~hexsets.of(approach.taken) & ~_lines_of_fire(approach)
        self.found: dict[Hex, Decimal] = {}

    def _within(self, wanted: HexSet, toward: Hex, furthest: bool) -> Iterator[tuple[Hex, Decimal]]:
        for cost, ring in reversed(self.rings) if furthest else self.rings:
            if ring & wanted:
                places = sorted(hexsets.members(ring & wanted), key=lambda place: hexes.distance(place, toward))
                yield from ((place, cost) for place in places if self.layout.on_picture(place))

    def _take(self, wanted: HexSet, toward: Hex, count: int = 1, furthest: bool = False) -> None:
        """The nearest of the wanted hexes, and among equals those on the side of `toward`."""
        if wanted := wanted & self.free:
            self.found.update(islice(self._within(wanted, toward, furthest), count))

    def _behind_something_low(self, enemy: Hex) -> HexSet:
        survey, places = self.layout.survey, 0
        for direction in hexes.directions(self.here, enemy) if survey.heights and enemy != self.here else ():
            places |= survey.joined[direction] & ~survey.going.level[direction]
        for screen in objects.screens(self.fight).values() if self.fight.shapes and enemy != self.here else ():
            places |= hexsets.stepped(screen.places, hexes.direction(enemy, self.here))
        return places

    def _closer(self, enemy: Hex, view: HexSet) -> None:
        """On the straight way to the enemy, as far as a walk and a run go, though never within its reach."""
        way = hexsets.of(hexes_between(self.here, enemy)) & view & ~hexsets.grown(hexsets.of([enemy]))
        walk_m = self.approach.actor.sheet.paces["walk"]
        self._take(way, enemy, furthest=True)
        self._take(way & sum(ring for cost, ring in self.rings if cost <= walk_m), enemy, furthest=True)

    def _against(self, pose: Pose, view: HexSet, others: HexSet) -> None:
        layout, enemy = self.layout, pose.place
        alone, corners = view & ~others, view & layout.survey.beside(layout.survey.whole & ~view)
        self._take(view, enemy)
        self._take(alone, enemy)
        self._take(corners & alone or corners, enemy, count=2)
        self._take(view & self._behind_something_low(enemy), enemy, count=2)

    def _round_the_flank(self, pose: Pose, view: HexSet) -> None:
        """Where nothing low would hide the enemy even if it lay down, or where it is beside its corner no more."""
        fight = self.fight
        low = self.scales.eye(pose._replace(posture=Posture.LYING))
        bare = view & cover.seen_from(fight, low, cover.ordinary_head_m(fight))
        corners = view & self.layout.survey.beside(self.layout.survey.whole & ~view)
        self._take(bare & ~hexsets.grown(corners), pose.place)

    def worth_weighing(self, is_covered: bool) -> dict[Hex, Decimal]:
        """With the metres that each costs. `is_covered` says that the nearest enemy has cover from here."""
        fight, poses = self.fight, [threat.pose for threat in self.scales.threats[:_MOST_VIEWS] if threat.pose]
        head_m = cover.ordinary_head_m(fight)
        views = [cover.seen_from(fight, self.scales.eye(pose), head_m) for pose in poses]
        nearest, watched = poses[0].place, 0
        for index, (pose, view) in enumerate(zip(poses, views, strict=True)):
            others = 0
            for other in views[:index] + views[index + 1 :]:
                others |= other
            self._against(pose, view, others)
            watched |= view
        self._closer(nearest, views[0])
        if is_covered:
            self._round_the_flank(poses[0], views[0])
        self._take(~watched | light.lighting(fight).smoke, nearest)
        if fight.encounter.time_of_day != "day":
            lighting = light.lighting(fight)
            self._take(views[0] & ~lighting.bright, nearest)
            self._take(views[0] & ~lighting.dim, nearest)
        # A step to either side keeps it from being a stationary target, and a few back open the range.
        if nearest != self.here:
            ahead = hexes.direction(self.here, nearest)
            self._take(hexsets.of(self.here.step((ahead + turn) % 6) for turn in (1, 2, 4, 5)), nearest, count=3)
            self._take(self._behind(hexes.opposite(ahead)), nearest, furthest=True)
        return self.found

    def _behind(self, direction: int) -> HexSet:
        place, places = hexsets.of([self.here]), 0
        for _ in range(routes.allowance(self.fight, self.approach.actor, Gait.WALK)):
            place = hexsets.stepped(place, direction)
            places |= place
        return places
