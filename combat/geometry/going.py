"""Which steps can be taken, and what each costs. Costs are whole millimetres, so that equal ones are equal."""

from bisect import bisect_left, bisect_right
from copy import copy
from itertools import accumulate

from combat.geometry import hexes, hexsets
from combat.geometry.barriers import AXES
from combat.geometry.heights import GRAZE, Heights
from combat.geometry.hexes import DIRECTIONS, Hex
from combat.geometry.hexsets import HexSet

MILLIMETRES = 1000

# By direction: a set of the hexes from which a step goes that way.
Steps = dict[int, HexSet]


def _leading_to(places: HexSet, direction: int) -> HexSet:
    return hexsets.stepped(places, hexes.opposite(direction))


def _steeper_than(limit_m: float, heights: Heights) -> Steps:
    """The steps that change height by more than this, other than to or from stairs."""
    relief = heights.relief
    levels = sorted([*relief.floors, (0, heights.whole & ~sum(places for _, places in relief.floors))])
    tops = [height for height, _ in levels]
    # No two levels share a hex, so the difference of two sums is the union of those between.
    below = [0, *accumulate(places for _, places in levels)]
    steps = dict.fromkeys(DIRECTIONS, 0)
    for height, places in levels:
        first, after = bisect_left(tops, height - limit_m - GRAZE), bisect_right(tops, height + limit_m + GRAZE)
        too_far = heights.whole & ~(below[after] - below[first]) & ~relief.stairs
        for direction in DIRECTIONS:
            steps[direction] |= places & ~relief.stairs & _leading_to(too_far, direction)
    return steps


def _climbs_and_stops(heights: Heights) -> tuple[Steps, Steps]:
    relief = heights.relief
    climbs, stops = _steeper_than(relief.step_m, heights), _steeper_than(relief.climb_m, heights)
    for group in heights.groups:
        steps = climbs if group.can_be_climbed else stops
        for axis in AXES:
            cut = group.barriers.cut[axis]
            steps[axis.along] |= cut
            steps[hexes.opposite(axis.along)] |= hexsets.stepped(cut, axis.along)
    return climbs, {way: stops[way] | _leading_to(relief.no_floor, way) for way in DIRECTIONS}


class Going:
    def __init__(self, joined: Steps, hex_m: float, heights: Heights | None) -> None:
        """`joined` are the steps that no unlimited wall or closed door stops."""
        self.step = round(hex_m * MILLIMETRES)
        self.walkable = self.level = joined
        self.climbs: Steps = dict.fromkeys(DIRECTIONS, 0)
        self.rough = self.rough_cost = self.climb_cost = 0
        if heights:
            relief = heights.relief
            self.climbs, stops = _climbs_and_stops(heights)
            self.walkable = {way: joined[way] & ~stops[way] for way in DIRECTIONS}
            # The walkable steps that are no climb, which is all that a vehicle can take.
            self.level = {way: self.walkable[way] & ~self.climbs[way] for way in DIRECTIONS}
            self.rough, self.rough_cost = relief.rough, round(self.step * (relief.rough_factor - 1))
            self.climb_cost = round(relief.climb_cost_m * MILLIMETRES)
        self.is_even = not (self.rough or any(self.climbs.values()))

    def only(self, steps: Steps) -> "Going":
        """With no steps but these."""
        going = copy(self)
        going.walkable = {way: self.walkable[way] & steps[way] for way in DIRECTIONS}
        going.level = {way: self.level[way] & steps[way] for way in DIRECTIONS}
        return going

    def extra(self, place: Hex, direction: int) -> tuple[int, int]:
        """What a step costs besides its length: for a climb, and for entering rough ground."""
        climb = self.climb_cost if hexsets.has(self.climbs[direction], place) else 0
        return climb, self.rough_cost if hexsets.has(self.rough, place.step(direction)) else 0

    def onward(self, places: HexSet, climbing: bool) -> list[tuple[int, HexSet]]:
        """The hexes that one step from any of these leads to, solid or not, by its cost."""
        level = climbed = 0
        for direction in DIRECTIONS:
            level |= hexsets.stepped(places & self.level[direction], direction)
        if self.is_even:
            return [(self.step, level)]
        for direction in DIRECTIONS if climbing else ():
            climbed |= hexsets.stepped(places & self.climbs[direction] & self.walkable[direction], direction)
        found = []
        for cost, reached in ((self.step, level), (self.step + self.climb_cost, climbed)):
            found += [(cost, reached & ~self.rough), (cost + self.rough_cost, reached & self.rough)]
        return found
