"""Where a figure goes when it can walk to no enemy: to a line of fire, or over ground that its side has not seen."""

from decimal import Decimal

from combat.engine.board import cover, light, routes, sightings
from combat.engine.board.routes import Gait
from combat.engine.tactics.approach import Approach, Decision, Quarry
from combat.engine.tactics.prospects import targets_of
from combat.geometry import hexes, hexsets, paths, sight
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet

# A searcher takes in whole rooms before nooks: first the unseen ground that is this far from any that was seen.
_ROOM_M = Decimal(3)
# So many places are tried for a line of fire at an enemy who cannot be reached.
_MOST_VANTAGES = 40


class Search:
    def __init__(self, approach: Approach) -> None:
        self.approach, self.fight, self.actor, self.here = approach, approach.fight, approach.actor, approach.here
        self.layout = approach.passable
        self.going = approach.own(self.layout)
        self.searched = sightings.searched_by(self.fight, self.actor.side)
        # Everywhere else that the actor could walk to, the nearest first.
        self.rings = paths.all_rings(self.going, self.here, frozenset(approach.barred))[1:]

    def _is_free(self, place: Hex) -> bool:
        return place not in self.approach.taken and self.approach.ground.inside(place)

    def _go(self, place: Hex, goal: str, search: str = "on") -> Decision | None:
        path = paths.shortest(self.going, self.here, place, self.approach.barred)
        return self.approach.follow(path, goal, manner=(("search", search),)) if path else None

    def _vantage(self, quarry: Quarry) -> Hex | None:
        fight, figure = self.fight, quarry.figure
        eye = cover.eye_of(fight, figure) if quarry.seen else cover.standing_at(fight, quarry.place)
        view = sight.seen(self.layout, eye, cover.ordinary_head_m(fight), fight.encounter.sight_m)
        places = (place for _, ring in self.rings if ring & view for place in hexsets.members(ring & view))
        for _, place in zip(range(_MOST_VANTAGES), filter(self._is_free, places), strict=False):
            if light.hidden_by(fight, self.actor, place, figure if quarry.seen else None, quarry.place):
                continue
            range_m, outlook = self.approach.ground.range_m(place, quarry.place), self.approach.outlook
            if not quarry.seen or outlook.can_hit(figure, range_m, outlook.movement, place):
                return place
        return None

    def for_a_line_of_fire(self) -> Decision | None:
        """At an enemy across water, say, or on a roof with no stairs."""
        outlook = self.approach.outlook
        for quarry in self.approach.quarries:
            if quarry.seen:
                is_wanted = bool(outlook.guns()) and outlook.gains_by_closing(quarry.figure)
                goal = f"a place with a shot at {quarry.figure.label}, whom he cannot reach"
            else:
                in_view = sightings.in_sight(self.fight, self.actor, self.here, None, quarry.place)
                is_wanted = not (in_view or hexsets.has(self.searched, quarry.place))
                goal = f"a view of where {quarry.figure.label} was last seen or heard"
            if is_wanted and (place := self._vantage(quarry)):
                return self._go(place, goal)
        return None

    def _unseen_place(self, seen: HexSet, stride_m: Decimal) -> Hex | None:
        """The furthest within `stride_m`, or else the nearest."""
        margins, deepest = [seen], max(1, self.approach.ground.radius(_ROOM_M))
        while len(margins) <= deepest:
            margins.append(margins[-1] | self.layout.survey.beside(margins[-1]))
        near = [ring for cost, ring in reversed(self.rings) if cost <= stride_m]
        rings = near + [ring for _, ring in self.rings[len(near) :]]
        # Having moved once in this action, it does not go on for a mere nook.
        for depth in (deepest, deepest // 2, 0)[: 1 if self.approach.stride.steps else None]:
            unseen = ~margins[depth]
            for ring in rings:
                if ring & unseen and (places := list(filter(self._is_free, hexsets.members(ring & unseen)))):
                    # Searchers who stand together set off in different directions.
                    return places[self._rank() * len(places) // 3 % len(places)]
        return None

    def _rank(self) -> int:
        return sum(friend.number < self.actor.number for friend in self.approach.outlook.friends())

    def over_new_ground(self) -> Decision | None:
        fight, approach = self.fight, self.approach
        if approach.stride.steps >= routes.allowance(fight, approach.actor, Gait.WALK):
            return None
        view = sightings.looked_over(fight, self.actor, self.here) | hexsets.of([self.here])
        # One who sees no further than the next hex finds things only by covering ground.
        gropes = view.bit_count() <= 1 + len(hexes.DIRECTIONS)
        stride_m = routes.metres_left(fight, approach.actor, approach.stride, Gait.RUN) if gropes else Decimal(0)
        if place := self._unseen_place(self.searched | view, stride_m):
            return self._go(place, "ground that his side has not searched")
        if not approach.stride.steps and (place := self._unseen_place(view, stride_m)):
            return self._go(place, "ground to search again, as nobody was found", "afresh")
        return None


def look_further(approach: Approach) -> Decision | None:
    """For a figure who can get no nearer to any enemy that its side knows of."""
    if approach.stride.attacked or approach.stride.stopped:
        return None
    # One who has a way there is only queueing, unless it has not got a step, and has nobody in sight to wait for.
    is_stuck = not (approach.stride.steps or targets_of(approach.fight, approach.actor))
    if not is_stuck and approach.nearest(lambda enemy: True):
        return None
    search = Search(approach)
    if step := search.for_a_line_of_fire():
        return step
    return None if any(quarry.seen for quarry in approach.quarries) else search.over_new_ground()
