"""How a figure on tactics crosses the map to an enemy."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from combat.engine.actions.door import WorkDoor
from combat.engine.actions.intent import Intent
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.board import pace, room, routes, sightings, zones
from combat.engine.board.routes import Gait
from combat.engine.state.answers import per_arrangement, per_cast
from combat.engine.state.drawing import Line, LineKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.engine.tactics.prospects import Outlook, friend_in_line
from combat.geometry import clearance, hexes, hexsets, paths
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.shapes import Shape
from combat.geometry.walls import Layout
from combat.rules.dice import Dice
from combat.rules.terms import Movement, Posture

# How many hexes a figure goes to get a friend out of its line of fire.
_SIDESTEP = 2

# Further fields of a `Move`.
Manner = tuple[tuple[str, Any], ...]


class Decision(NamedTuple):
    intent: Intent
    # A clause, such as "the rifle is empty". It may name anyone, so it is for the GM alone.
    reason: str


class Quarry(NamedTuple):
    figure: Figure
    place: Hex
    # If not, the place is only where the enemy was last seen.
    seen: bool


@per_cast
def _barring(fight: Fight, side: Side) -> set[Figure]:
    walker = next(figure for figure in fight.actors.values() if figure.side == side)
    return {other for other in fight.present if other.bars(walker)}


@per_arrangement
def _in_the_way(fight: Fight, side: Side, unseen: frozenset[int]) -> tuple[dict[Hex, Figure], set[Hex]]:
    """The hexes that a side knows to be taken, and those of them that its figures cannot pass."""
    taken = {place: other for place, other in fight.placed.items() if other.number not in unseen}
    barring = _barring(fight, side)
    return taken, {place for place, other in taken.items() if other in barring}


@per_arrangement
def _rings(fight: Fight, actor: Figure, most_m: Decimal) -> list[HexSet]:
    """Where the actor could walk to, the nearest first."""
    approach = Approach(Outlook(fight, actor))
    spread = paths.rings_within(approach.own(fight.site.layout), approach.here, most_m, approach.barred)
    return [ring for _, ring in spread]


@per_arrangement
def _clear_of_friends(fight: Fight, actor: Figure, places: HexSet, spot: Hex) -> list[Hex]:
    """Those of the places from which the actor would have no friend in its line to a spot."""
    inside = filter(fight.site.layout.on_picture, hexsets.members(places))
    return [place for place in inside if place == spot or not friend_in_line(fight, actor, place, spot)]


@lru_cache(1024)
def _move(actor: int, place: Hex, unseen: frozenset[int], manner: Manner) -> Move:
    """An intent never changes, and a forecast makes the same few in run after run."""
    return Move(actor=actor, place=place, ignoring=tuple(sorted(unseen)), **dict(manner))


def _can_be_opened(door: Line) -> bool:
    return door.kind == LineKind.DOOR and not door.open


class Approach:
    def __init__(self, outlook: Outlook) -> None:
        assert outlook.here is not None
        self.outlook, self.here = outlook, outlook.here
        self.fight, self.actor, self.ground = outlook.fight, outlook.actor, outlook.ground
        self.stride = pace.in_next_action(self.fight, self.actor)
        self.opens_doors = self.actor.sheet.anatomy.has_hands
        self.passable = self.ground.site.layout_with_doors_open if self.opens_doors else self.ground.layout
        self.unseen = sightings.unseen_by(self.fight, self.actor)
        self.taken, self.barred = _in_the_way(self.fight, self.actor.side, self.unseen)
        self.shape = room.large_shape(self.fight, self.actor) if self.fight.shapes else None
        if self.shape:
            self.taken = dict.fromkeys(self._without_room(self.shape), self.actor)

    @cached_property
    def quarries(self) -> list[Quarry]:
        """The nearest first, as the crow flies."""
        return sorted(self._quarries(), key=lambda quarry: hexes.distance(self.here, quarry.place))

    def _others(self) -> list[Hex]:
        taken, _ = _in_the_way(self.fight, self.actor.side, self.unseen)
        return [place for place, other in taken.items() if other is not self.actor]

    def _without_room(self, shape: Shape) -> list[Hex]:
        """For a large actor: where it is, and the places that it might pass but cannot stop in."""
        layout, passed = self.passable, 0
        for way, steps in self.own(layout).survey.going.walkable.items():
            passed |= hexsets.stepped(steps, way)
        cramped = clearance.cramped(self.ground.layout, shape, 0) & passed
        return [self.here, *hexsets.members(cramped | clearance.touching(hexsets.of(self._others()), shape, 0))]

    def own(self, layout: Layout) -> Layout:
        """As the actor can cross it."""
        return room.layout_for(self.fight, self.actor, layout, self.barred) if self.shape else layout

    def _way_with_shapes(self, quarry: Quarry, needs_room: bool) -> list[Hex] | None:
        fight, layout = self.fight, self.passable
        goal = fight.hexes_of(quarry.figure) if quarry.seen else (quarry.place,)
        return room.way_up_to(fight, self.actor, layout, goal, self.barred, self._others() if needs_room else ())

    def _quarries(self) -> Iterator[Quarry]:
        side, opposed = self.actor.side, ENEMIES_OF[self.actor.side]
        for other in [other for other in self.fight.present if other.side in opposed]:
            if other.number in self.unseen:
                if place := other.last_seen.get(side):
                    yield Quarry(other, place, seen=False)
            elif self.outlook.is_enemy(other) and (place := other.hex):
                yield Quarry(other, place, seen=True)

    def nearest(self, wanted: Callable[[Figure], bool]) -> tuple[Quarry, list[Hex]] | None:
        """With the path there, through any door. If no enemy has a free hex beside it, the actor queues."""
        layout = self.passable
        barred = self.barred | {quarry.place for quarry in self.quarries if not quarry.seen}
        slack = 2 * max(shape.reach for shape in self.fight.shapes.values()) if self.fight.shapes else 0
        for needs_room in (True, False):
            best: tuple[Quarry, list[Hex]] | None = None
            for quarry in self.quarries:
                if best and hexes.distance(self.here, quarry.place) >= len(best[1]) + slack:
                    break
                if quarry.seen and not wanted(quarry.figure):
                    continue
                if self.shape or (slack and quarry.seen and len(self.fight.hexes_of(quarry.figure)) > 1):
                    path = self._way_with_shapes(quarry, needs_room)
                else:
                    crowd = self.taken.keys() & hexes.neighbours(quarry.place) if needs_room else set()
                    path = paths.approach(layout, self.here, quarry.place, barred | crowd)
                if path and (best is None or len(path) < len(best[1])):
                    best = quarry, path
            if best:
                return best
        return None

    def _open_part(self, path: list[Hex]) -> list[Hex]:
        """As far as the first closed door."""
        if self.shape:
            layout = self.own(self.ground.layout)
            shut = (
                index for index, (place, onward) in enumerate(pairwise(path)) if onward not in layout.neighbours(place)
            )
            return path[: next(shut, len(path)) + 1]
        blocked, solid = self.ground.layout.survey.blocked, self.ground.layout.solid
        for index, (place, onward) in enumerate(pairwise(path)):
            if onward in solid or blocked(place, onward):
                return path[: index + 1]
        return path

    def _door_toward(self, onward: Hex) -> int | Hex | None:
        site, own, way = self.ground.site, self.fight.hexes_of(self.actor), hexes.direction(self.here, onward)
        for here, ahead in ((place, place.step(way)) for place in own):
            if self.ground.barrier(here, ahead):
                closed = {number: site.beside(door) for number, door in site.doors.items() if _can_be_opened(door)}
                beside = {number: sides for number, sides in closed.items() if hexsets.has(sides, here)}
                facing = (number for number, sides in beside.items() if hexsets.has(sides, ahead))
                return next(facing, next(iter(beside), None))
            if site.painted(ahead) == Terrain.DOOR:
                return ahead
        return None

    def _has_shot(self, quarry: Quarry, place: Hex, movement: Movement) -> bool:
        fight, actor = self.fight, self.actor
        if not sightings.in_sight(fight, actor, place, quarry.figure if quarry.seen else None, quarry.place):
            return False
        if not quarry.seen:
            # The actor stops to look, unless the place is in sight already.
            return not sightings.in_sight(fight, actor, self.here, None, quarry.place)
        return self.outlook.can_hit(quarry.figure, self.ground.range_m(place, quarry.place), movement, place)

    def _firing_place(self, quarry: Quarry, stops: dict[Hex, int], walked: int) -> Hex | None:
        """The first hex with a shot, or a little further with no friend in the line. Past `walked` steps it runs."""
        first = None
        for place, steps in stops.items():
            if first and steps > stops[first] + _SIDESTEP:
                break
            if self._has_shot(quarry, place, Movement.RUNNING if steps > walked else Movement.WALKING):
                if not self.outlook.friend_in_line(place, quarry.place):
                    return place
                first = first or place
        return first

    def _walk_left_m(self) -> Decimal:
        if self.stride.attacked or self.stride.stopped:
            return Decimal(0)
        return routes.metres_left(self.fight, self.actor, self.stride, routes.at_most(self.actor, Gait.WALK))

    def _clear_shot_within(self, quarry: Quarry, most_m: Decimal) -> Hex | None:
        """The nearest free hex, in any direction, with a shot that has no friend in the line."""
        for ring in _rings(self.fight, self.actor, most_m):
            for place in _clear_of_friends(self.fight, self.actor, ring, quarry.place):
                if place not in self.taken and self._has_shot(quarry, place, Movement.WALKING):
                    return place
        return None

    def _short_of_friendly_fire(self, place: Hex) -> Hex | None:
        """Cuts a move short before it would enter or leave an area that a friend is covering."""
        fight, actor = self.fight, self.actor
        if not (zones.all_covered(fight) and zones.friendly(actor, zones.threats_to(fight, actor))):
            return place
        path = routes.to_hex(fight, actor, place, self.unseen).path
        for steps in reversed(range(1, len(path))):
            way = routes.to_hex(fight, actor, path[steps], self.unseen).path
            crossed = zones.crossed_by(fight, actor, way)
            if path[steps] not in self.taken and not zones.friendly(actor, (covered for covered, _ in crossed)):
                return path[steps]
        return None

    def _lets_in_friendly_fire(self, opening: WorkDoor) -> bool:
        """Whether a friend's bursts would come through the door at the figure, or at another friend."""
        if not zones.friendly(self.actor, zones.all_covered(self.fight)):
            return False
        trial = self.fight.copy()
        opening.carry_out(trial, Dice())
        caught = (covered for covered, figure in zones.owed(trial) if figure.side == self.actor.side)
        return zones.friendly(self.actor, caught)

    def move_to(self, place: Hex | None, reason: str, manner: Manner = ()) -> Decision | None:
        place = self._short_of_friendly_fire(place) if place else None
        if place is None:
            return None
        return Decision(_move(self.actor.number, place, self.unseen, manner), reason)

    def sidestep(self, target: Figure) -> Decision | None:
        """Out from behind a friend, if the actor has not moved yet."""
        if self.stride.steps or self.actor.holds_aim or target.hex is None:
            return None
        most_m = min(_SIDESTEP * self.fight.encounter.hex_m, self._walk_left_m())
        place = self._clear_shot_within(Quarry(target, target.hex, seen=True), most_m)
        return self.move_to(place, f"a friend is in his line of fire at {target.label}")

    def find_an_angle(self) -> Decision | None:
        """For a gunner who can get no nearer, or who would be caught in its own blast."""
        outlook = self.outlook
        quarry = next((one for one in self.quarries if one.seen and outlook.could_wound(one.figure)), None)
        if quarry is None:
            return None
        target, why = quarry.figure, f"he moves to get a shot at {quarry.figure.label}"
        if not outlook.gains_by_closing(target):
            if outlook.can_hit(target, outlook.range_to(target), outlook.movement):
                # It is a friend who is too near, and no step of the actor's mends that.
                return None
            why = f"only a blast can get through {target.label}'s armour, and he backs out of its reach"
        return self.move_to(self._clear_shot_within(quarry, self._walk_left_m()), why)

    def next_step(self, wanted: Callable[[Figure], bool], to_shoot: bool, manner: Manner = ()) -> Decision | None:
        """None when the actor can get no nearer in this action. Of the enemies in sight, only the `wanted` count."""
        if self.stride.attacked or self.stride.stopped or not (found := self.nearest(wanted)):
            return None
        quarry, whole = found
        goal = quarry.figure.label if quarry.seen else f"where {quarry.figure.label} was last seen or heard"
        if len(whole) == 1:
            # The actor is next to the place, but a door may be in between.
            own = self.ground.nearest_hex(self.actor, quarry.place)
            whole = [
                self.here,
                self.here.step(hexes.direction(own, quarry.place)) if self.fight.shapes else quarry.place,
            ]
        return self.follow(whole, goal, quarry if to_shoot else None, manner)

    def follow(self, whole: list[Hex], goal: str, quarry: Quarry | None = None, manner: Manner = ()) -> Decision | None:
        """The next thing to do along a path that may lead through doors. It ends early with a shot at the `quarry`."""
        path, actor = self._open_part(whole), self.actor
        if len(path) == 1:
            door = self._door_toward(whole[1]) if self.opens_doors else None
            if door is None:
                return None
            opening = WorkDoor(actor=actor.number, door=door)
            if self._lets_in_friendly_fire(opening):
                return None
            return Decision(opening, f"the way to {goal} leads through it")
        free = {
            place: steps for steps, place in enumerate(path) if place not in self.taken and self.ground.inside(place)
        }
        if free and actor.effective_posture != Posture.STANDING and not self.stride.postured:
            return Decision(ChangePosture(actor=actor.number, posture=Posture.STANDING), f"he has to get to {goal}")
        left = routes.steps_left(self.fight, self.actor, self.stride, routes.at_most(actor, Gait.RUN), path)
        stops = {place: steps for place, steps in free.items() if steps <= left}
        if not stops:
            return None
        place = None
        if quarry:
            place = self._firing_place(
                quarry, stops, routes.steps_left(self.fight, self.actor, self.stride, Gait.WALK, path)
            )
        why = f"he moves to get a shot at {goal}" if place and quarry and quarry.seen else f"he makes for {goal}"
        return self.move_to(place or list(stops)[-1], why, manner)
