"""A vehicle's move on the map, in a straight line. It has no actions, so it goes when and as far as the GM says."""

from collections.abc import Iterator

from campaign.terms import RefusedError, plain
from combat.engine import by_hand, zones
from combat.engine.actions.crossing import Crossing
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.intent import Intent
from combat.engine.zones import Crossed
from combat.rules import hexes
from combat.rules.dice import Dice
from combat.rules.hexes import Hex
from combat.rules.terms import Movement


def is_driven(fight: Fight, figure: Figure) -> bool:
    """Whether a drag drives it. An object with no rider and no speed, or a wreck, is only put somewhere else."""
    if not (fight.encounter.running and fight.encounter.movement_follows_map and figure.inanimate and figure.hex):
        return False
    return bool(figure.riders or figure.row.speed_m) and not (figure.wrecked or figure.row.reserve)


def straight(start: Hex, end: Hex) -> list[Hex]:
    return [start, *(choices[0] for choices in hexes.between(start, end)), end]


def fire_drawn(fight: Fight, vehicle: Figure, path: list[Hex]) -> list[tuple[Figure, Crossed]]:
    """At the vehicle and each rider, in the order that it comes. A rider's own fire stops as he is moved."""
    movers = [vehicle, *(rider for rider in vehicle.riders if rider.sheet.fallen != "dead")]
    drawn = [(mover, crossed) for mover in movers for crossed in zones.crossed_by(fight, mover, path)]
    from_outside = (pair for pair in drawn if pair[1].covered.firer.vehicle is not vehicle)
    return sorted(from_outside, key=lambda pair: pair[1].steps)


class Drive(by_hand.Place):
    kind = "drive"

    place: Hex

    def steps(self, fight: Fight) -> Iterator[Intent]:
        """It draws fire as anyone does, and stops where it is wrecked."""
        vehicle = fight.figure(self.actor)
        assert vehicle.hex is not None
        path, moving = straight(vehicle.hex, self.place), vehicle.pace_when_driven
        for mover, crossed in fire_drawn(fight, vehicle, path) if vehicle.hex != self.place else ():
            firer, area, _ = crossed.covered
            free = (place for place in path[crossed.steps :] if Ground(fight).obstacle(place) in (None, vehicle))
            yield Drive(actor=self.actor, place=next(free))
            if area < len(firer.zones):
                yield Crossing(actor=firer.number, target=mover.number, area=area, moving=moving)
            if vehicle.wrecked:
                return
        yield self

    def repeat(self, fight: Fight) -> None:
        if (vehicle := fight.figure(self.actor)).wrecked:
            raise RefusedError(f"{vehicle.label} is wrecked")
        self.carry_out(fight, Dice())

    def change(self, fight: Fight, figure: Figure) -> None:
        start = figure.hex
        if start is None or start == self.place:
            return
        starts = ", and counts as moving until you stop it" if figure.row.movement == Movement.STATIONARY else ""
        heading = hexes.direction(start, self.place)
        fight.set(figure.row, hex=list(self.place), movement=figure.pace_when_driven, facing=heading, turned=True)
        metres = plain(Ground(fight).metres(start, self.place))
        self.say(fight, figure, f" is driven {metres} m{starts}.", secret=True)
