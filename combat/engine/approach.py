"""How a figure who plays himself makes his way across the map to an enemy."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from combat.engine import knowledge, pace, routes
from combat.engine.actions.fire import Fire
from combat.engine.actions.move import ChangePosture, Move, WorkDoor
from combat.engine.figure import Figure
from combat.engine.intent import Intent
from combat.engine.prospects import Outlook
from combat.engine.routes import Gait
from combat.rules import hexes, hexsets, paths
from combat.rules.hexes import Hex, Terrain
from combat.rules.terms import Movement, Posture


class Quarry(NamedTuple):
    figure: Figure
    place: Hex
    # If not, the place is only where he was last seen.
    seen: bool


class Approach:
    def __init__(self, outlook: Outlook) -> None:
        assert outlook.here is not None
        self.outlook, self.here = outlook, outlook.here
        self.fight, self.actor, self.ground = outlook.fight, outlook.actor, outlook.ground
        self.stride = pace.in_next_action(self.fight, self.actor)
        self.unseen = knowledge.unseen_by(self.fight, self.actor)
        standing = self.ground.figures.items()
        self.taken = {place: other for place, other in standing if other.number not in self.unseen}

    def quarries(self) -> Iterator[Quarry]:
        for other in self.fight.present:
            if not self.actor.opposes(other):
                continue
            if other.number in self.unseen:
                if place := knowledge.last_seen(other, self.actor.row.side):
                    yield Quarry(other, place, seen=False)
            elif self.outlook.is_enemy(other) and (place := other.hex):
                yield Quarry(other, place, seen=True)

    def _nearest(self) -> tuple[Quarry, list[Hex]] | None:
        """And the way there, through any door. With no room beside anyone, he queues behind his friends."""
        layout = self.ground.site.layout_with_doors_open
        barred = {place for place, other in self.taken.items() if other.threatens(self.actor)}
        quarries = sorted(self.quarries(), key=lambda quarry: hexes.distance(self.here, quarry.place))
        for needs_room in (True, False):
            best: tuple[Quarry, list[Hex]] | None = None
            for quarry in quarries:
                if best and hexes.distance(self.here, quarry.place) >= len(best[1]):
                    break
                crowd = self.taken.keys() & map(quarry.place.step, hexes.DIRECTIONS) if needs_room else set()
                path = paths.approach(layout, self.here, quarry.place, barred | crowd)
                if path and (best is None or len(path) < len(best[1])):
                    best = quarry, path
            if best:
                return best
        return None

    def _open_part(self, path: list[Hex]) -> list[Hex]:
        """As far as the first closed door."""
        for index, (place, onward) in enumerate(pairwise(path)):
            if not self.ground.layout.can_step(place, hexes.direction(place, onward)):
                return path[: index + 1]
        return path

    def _door_toward(self, onward: Hex) -> int | Hex | None:
        site = self.ground.site
        if not self.ground.barrier(self.here, onward):
            return onward if site.painted(onward) == Terrain.DOOR else None
        closed = {number: site.beside(door) for number, door in site.doors.items() if not door["open"]}
        beside = [number for number, sides in closed.items() if hexsets.has(sides, self.here)]
        return min(beside, key=lambda number: not hexsets.has(closed[number], onward), default=None)

    def _has_shot(self, quarry: Quarry, place: Hex, steps: int) -> bool:
        if not knowledge.in_sight(self.fight, place, quarry.place):
            return False
        if not quarry.seen:
            # He stops to look, unless he can see the place already.
            return not knowledge.in_sight(self.fight, self.here, quarry.place)
        runs = self.stride.steps + steps > routes.allowance(self.fight, Gait.WALK)
        movement = Movement.RUNNING if runs else Movement.WALKING
        range_m, outlook = self.ground.metres(place, quarry.place), self.outlook
        return any(outlook.chance(Fire, gun, quarry.figure, range_m, movement=movement).worth for gun in outlook.guns())

    def _firing_place(self, quarry: Quarry, stops: dict[Hex, int]) -> Hex | None:
        """The first with a shot, though he goes further for one that has no friend in the line."""
        first = None
        for place, steps in stops.items():
            if self._has_shot(quarry, place, steps):
                if not self.outlook.friend_in_line(place, quarry.place):
                    return place
                first = first or place
        return first

    def next_step(self, to_shoot: bool) -> tuple[Intent, str] | None:
        """With the reason for it. None when he can get no nearer in this action."""
        if self.stride.attacked or self.stride.stopped or not (found := self._nearest()):
            return None
        (quarry, whole), actor = found, self.actor
        goal = quarry.figure.label if quarry.seen else f"where {quarry.figure.label} was last seen"
        if len(whole) == 1:
            # He is next to the place, but a door may be in between.
            whole = [self.here, quarry.place]
        path = self._open_part(whole)
        if len(path) == 1:
            door = self._door_toward(whole[1])
            if door is None:
                return None
            return WorkDoor(actor=actor.number, door=door), f"the way to {goal} leads through it"
        gait = Gait.RUN if actor.posture == Posture.STANDING or not self.stride.postured else Gait.CRAWL
        left = routes.allowance(self.fight, gait) - self.stride.steps
        stops = {
            place: steps
            for steps, place in enumerate(path[1 : max(left, 0) + 1], 1)
            if place not in self.taken and self.ground.inside(place)
        }
        if not stops:
            return None
        if actor.posture != Posture.STANDING and not self.stride.postured:
            return ChangePosture(actor=actor.number, posture=Posture.STANDING), f"he has to get to {goal}"
        place = self._firing_place(quarry, stops) if to_shoot else None
        why = f"he moves to get a shot at {goal}" if place and quarry.seen else f"he makes for {goal}"
        return Move(actor=actor.number, place=place or list(stops)[-1], ignoring=tuple(sorted(self.unseen))), why
