"""Putting a figure on a hex by hand. It takes no action."""

from collections.abc import Collection

from campaign.terms import RefusedError, plain
from combat.engine.actions import consequences
from combat.engine.actions.intent import Intent
from combat.engine.board import pace, room, zones
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep.turning import spoil_aim
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Movement, counted


def require_not_fled(figure: Figure) -> None:
    if figure.fled:
        raise RefusedError(f"{figure.label} has fled: clear that first")


def put(
    fight: Fight, figure: Figure, place: Hex | None, spared: bool = False, with_it: Collection[Figure] = ()
) -> bool:
    """Returns whether this spoils the figure's aim. Where movement follows the map, it is only repositioning."""
    start = figure.hex
    if place and figure.inanimate:
        fight.set(figure, facing=room.facing_at(fight, figure, place, with_it))
    consequences.relocate(fight, figure, place)
    zones.moved(fight, figure, spared)
    if place is None:
        fight.set(figure, turned=False)
    if start is None or place is None or pace.follows_map(fight, figure):
        return False
    if fight.encounter.running and figure.movement == Movement.STATIONARY and not figure.inanimate:
        fight.set(figure, movement=Movement.WALKING)
    return spoil_aim(fight, figure)


class Place(Intent):
    """Puts a figure on a hex, or with no hex takes it off the map."""

    kind = "place"

    actor: int
    place: Hex | None
    # The GM only puts the token right, so an area that it ends in does not fire.
    spared: bool = False

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        figure = fight.figure(self.actor)
        if vehicle := figure.riding_in:
            raise RefusedError(f"{figure.label} is riding in {vehicle.label}, and moves with it")
        if self.place:
            require_not_fled(figure)
            room.require(fight, figure, self.place, self.facing_there(fight, self.place))

    def facing_there(self, fight: Fight, place: Hex) -> int:
        return room.facing_at(fight, fight.figure(self.actor), place)

    def repeat(self, fight: Fight) -> None:
        # The GM's placing stands. Any figure that a corrected roll threw there gives way.
        self.carry_out(fight, Dice())

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        start, end = figure.hex, self.place
        if start == end:
            return
        spoiled = ", which spoils the aim" if put(fight, figure, end, self.spared) else ""
        ends = Ground(fight).ends(figure, figure.holder or figure.holding)
        if ends and hexes.distance(*ends) > 1:
            spoiled = ", which ends the hold"
        if start is None or end is None:
            self.say(fight, figure, " is placed on the map." if end else " is taken off the map.", secret=True)
            return
        steps = hexes.distance(start, end)
        distance = f"{counted(steps, 'hex', 'hexes')} ({plain(steps * fight.encounter.hex_m)} m)"
        moves = "is repositioned by" if pace.follows_map(fight, figure) else "moves"
        self.say(fight, figure, f" {moves} {distance}{spoiled}.", secret=True)
