"""A vehicle's move on the map, round walls. It has no actions, so it goes when and as far as the GM says."""

from collections.abc import Generator, Iterator

from campaign.terms import RefusedError, plain
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.intent import Intent
from combat.engine.actions.place import Place
from combat.engine.board import room, routes, zones
from combat.engine.board.routes import Route
from combat.engine.board.zones import Crossed
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.geometry import paths
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.situation import Positive
from combat.rules.terms import Movement


def follows_map(fight: Fight, figure: Figure) -> bool:
    """Whether it is an object whose way across the map counts."""
    encounter = fight.encounter
    return bool(figure.inanimate and figure.hex and encounter.columns and encounter.movement_follows_map)


def is_driven(fight: Fight, figure: Figure) -> bool:
    """Whether a drag drives it. An object with no rider and no speed, or a wreck, is only put somewhere else."""
    if not (fight.encounter.running and follows_map(fight, figure)):
        return False
    return bool(figure.riders or figure.speed_m) and not (figure.wrecked or figure.reserve)


def fire_drawn(fight: Fight, vehicle: Figure, path: list[Hex]) -> list[tuple[Figure, Crossed]]:
    """The fire at the vehicle and each rider, in order. A rider's own area fire stops when the vehicle moves."""
    movers = [vehicle, *(rider for rider in vehicle.riders if rider.sheet.fallen != "dead")]
    drawn = [(mover, crossed) for mover in movers for crossed in zones.crossed_by(fight, mover, path)]
    from_outside = (pair for pair in drawn if pair[1].covered.firer.riding_in is not vehicle)
    return sorted(from_outside, key=lambda pair: pair[1].steps)


def fire_met(fight: Fight, mover: Figure, path: list[Hex]) -> list[Crossed]:
    """By a figure, or by a vehicle with its riders."""
    return [crossed for _, crossed in fire_drawn(fight, mover, path)]


class Drive(Place):
    kind = "drive"

    place: Hex
    # It takes only this many steps of the way, to where it is fired at.
    first_steps: Positive | None = None

    def route(self, fight: Fight) -> Route:
        return routes.to_hex(fight, fight.figure(self.actor), self.place)

    def facing_there(self, fight: Fight, place: Hex) -> int:
        vehicle = fight.figure(self.actor)
        is_driven_there = vehicle.hex not in (None, place) and fight.site.layout.on_picture(place)
        return room.facing_after(vehicle, self.route(fight).path) if is_driven_there else vehicle.facing

    def objections(self, fight: Fight) -> list[Objection]:
        return self.route(fight).objections

    def under_fire(self, fight: Fight) -> Generator[Intent, None, bool]:
        """Takes it up to each area on its way that is under fire, which rolls. Returns whether it can go on."""
        vehicle = fight.figure(self.actor)
        # A hit can cost a rider an action, which must not make the rest of the drive count as a new move.
        rolled: set[tuple[Figure, Figure, int]] = set()
        while True:
            path = self.route(fight).path
            met = (((mover, firer, area), at) for mover, ((firer, area, _), at) in fire_drawn(fight, vehicle, path))
            due = {roll: at for roll, at in met if roll not in rolled}
            if not due:
                return True
            first = min(due.values())
            # It cannot stop on someone whom it is passing, so it is hit just beyond.
            free = (step for step in range(first, len(path)) if room.can_stop(fight, vehicle, path[: step + 1]))
            if steps := next(free, 0):
                yield self.model_copy(update={"first_steps": steps})
            for (mover, firer, area), at in due.items():
                if at <= max(first, steps) and mover.sheet.fallen != "dead" and not mover.wrecked:
                    rolled.add((mover, firer, area))
                    fire = Crossing(actor=firer.number, target=mover.number, area=area, moving=vehicle.pace_when_driven)
                    yield fire.model_copy(update={"ends_drive": True}) if vehicle.hex == self.place else fire
            if vehicle.wrecked:
                return False

    def steps(self, fight: Fight) -> Iterator[Intent]:
        if (yield from self.under_fire(fight)):
            yield self

    def repeat(self, fight: Fight) -> None:
        if (vehicle := fight.figure(self.actor)).wrecked:
            raise RefusedError(f"{vehicle.label} is wrecked")
        self.carry_out(fight, Dice())

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        if figure.hex in (None, self.place):
            return
        path = self.route(fight).path[: self.first_steps + 1 if self.first_steps else None]
        starts = ", and counts as moving until you stop it" if figure.movement == Movement.STATIONARY else ""
        heading = paths.facing(path)
        fight.set(figure, hex=path[-1], movement=figure.pace_when_driven, facing=heading, turned=True)
        if self.first_steps:
            zones.moved(fight, figure)
        else:
            zones.end_drive(fight, figure)
        metres = plain((len(path) - 1) * fight.encounter.hex_m)
        self.say(fight, figure, f" is driven {metres} m{starts}.", secret=True)
