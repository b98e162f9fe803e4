"""What the GM sets on a figure directly, with no roll and no action.

These are intents because what they do depends on the figure's state, which a correction can change.
"""

from abc import abstractmethod

from campaign.models import Wound
from campaign.terms import Location, RefusedError, WoundLevel, plain
from combat.engine.actions import consequences
from combat.engine.actions.intent import Intent
from combat.engine.board import pace, zones
from combat.engine.board.ground import Ground
from combat.engine.edits import roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.models import Side
from combat.rules import wounds
from combat.rules.dice import Dice
from combat.rules.terms import Movement, Posture, counted

_MOVING = {
    Movement.STATIONARY: "stationary",
    Movement.WALKING: "walking",
    Movement.RUNNING: "running",
    Movement.VEHICLE: "in a vehicle",
    Movement.VEHICLE_EVADING: "in an evading vehicle",
}


class _OnFigure(Intent):
    actor: int

    @abstractmethod
    def change(self, fight: Fight, figure: Figure) -> None: ...

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        self.change(fight, fight.figure(self.actor))


class SetPosture(_OnFigure):
    kind = "posture"

    posture: Posture

    def change(self, fight: Fight, figure: Figure) -> None:
        consequences.set_posture(fight, figure, self.posture)
        self.say(fight, figure, f" is {self.posture}.")


class SetMovement(_OnFigure):
    kind = "movement"

    movement: Movement

    def change(self, fight: Fight, figure: Figure) -> None:
        spoiled = consequences.set_movement(fight, figure, self.movement)
        self.say(fight, figure, f" is {_MOVING[self.movement]}", ", which spoils the aim." if spoiled else ".")


class SetSideMovement(Intent):
    kind = "side_movement"

    side: Side
    movement: Movement

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        for figure in fight.present:
            if figure.row.side == self.side and not figure.inanimate:
                consequences.set_movement(fight, figure, self.movement)
        self.say(fight, f"{self.side.label}: everyone is {_MOVING[self.movement]}.", secret=True)


class Draw(_OnFigure):
    kind = "draw"

    # 0 is bare hands.
    weapon: int = 0
    # It goes with the one that he holds, so that he fights with two.
    other_hand: bool = False

    def change(self, fight: Fight, figure: Figure) -> None:
        if self.other_hand:
            name = figure.carrying(self.weapon).name if self.weapon else ""
            fight.set(figure.row, second_weapon=self.weapon, two_weapons=bool(self.weapon))
            self.say(fight, figure, f" takes the {name} in the other hand." if name else " goes back to one weapon.")
            return
        said = f" readies the {figure.carrying(self.weapon).name}." if self.weapon else " is bare-handed."
        fight.set(figure.row, weapon=self.weapon)
        self.say(fight, figure, said)


class Repair(_OnFigure):
    kind = "repair"

    weapon: int

    def change(self, fight: Fight, figure: Figure) -> None:
        weapon = figure.carrying(self.weapon)
        fight.set(weapon.row, dam=0, jammed=False)
        self.say(fight, figure, f"'s {weapon.name} is repaired.")


class KnockDown(_OnFigure):
    kind = "knock_down"

    def change(self, fight: Fight, figure: Figure) -> None:
        consequences.knock_down(fight, figure, fight.book.whole("wound_recovery"))
        fight.spoil_aim(figure)
        self.say(fight, figure, " is knocked down.")


class Injure(_OnFigure):
    kind = "wound"

    location: Location
    level: WoundLevel
    stunning: bool = False

    def change(self, fight: Fight, figure: Figure) -> None:
        shock, stun = wounds.points(self.level, figure.sheet.life, self.stunning, fight.book)
        row = fight.book.wound(self.level)
        wound = Wound(location=self.location.value, level=self.level.value, shock=shock, stun=stun)
        aftermath = consequences.inflict(fight, figure, wound, knocks_down=bool(row and row.knocks_down))
        self.say(fight, figure, f" takes a {wound}.", aftermath=aftermath)


class Withdraw(_OnFigure):
    """Removes a figure from the encounter. A vehicle's riders are left where it stood."""

    kind = "withdraw"

    def change(self, fight: Fight, figure: Figure) -> None:
        roster.withdraw(fight, figure)
        self.say(fight, figure, " leaves.")


def require_not_fled(figure: Figure) -> None:
    if figure.fled:
        raise RefusedError(f"{figure.label} has fled: clear that first")


def put(fight: Fight, figure: Figure, place: Hex | None, spared: bool = False) -> bool:
    """Returns whether it spoils his aim. Where movement follows the map, it is only repositioning."""
    start = figure.hex
    fight.set(figure.row, hex=list(place) if place else None)
    zones.moved(fight, figure, spared)
    if place is None:
        fight.set(figure.row, turned=False)
    if start is None or place is None or pace.follows_map(fight, figure):
        return False
    if fight.encounter.running and figure.row.movement == Movement.STATIONARY and not figure.inanimate:
        fight.set(figure.row, movement=Movement.WALKING)
    return fight.spoil_aim(figure)


class Place(_OnFigure):
    """Puts a figure on a hex, or with none takes him off the map."""

    kind = "place"

    place: Hex | None
    # The GM only puts the token right, so an area that it ends in does not fire.
    spared: bool = False

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        figure = fight.figure(self.actor)
        if vehicle := figure.vehicle:
            raise RefusedError(f"{figure.label} is riding in {vehicle.label}, and moves with it")
        if self.place:
            require_not_fled(figure)
        obstacle = Ground(fight).obstacle(self.place) if self.place else None
        if obstacle and obstacle is not figure:
            what = obstacle.label if isinstance(obstacle, Figure) else obstacle
            raise RefusedError(f"{figure.label} cannot go there: {what} is in the way")

    def repeat(self, fight: Fight) -> None:
        # Where the GM put him stands. It is whoever a corrected roll threw there that gives way.
        self.carry_out(fight, Dice())

    def change(self, fight: Fight, figure: Figure) -> None:
        start, end = figure.hex, self.place
        if start == end:
            return
        spoiled = ", which spoils the aim" if put(fight, figure, end, self.spared) else ""
        if (other := figure.holder or figure.holding) and end and other.hex and hexes.distance(end, other.hex) > 1:
            spoiled = ", which ends the hold"
        if start is None or end is None:
            self.say(fight, figure, " is placed on the map." if end else " is taken off the map.", secret=True)
            return
        steps = hexes.distance(start, end)
        distance = f"{counted(steps, 'hex', 'hexes')} ({plain(steps * fight.encounter.hex_m)} m)"
        moves = "is repositioned by" if pace.follows_map(fight, figure) else "moves"
        self.say(fight, figure, f" {moves} {distance}{spoiled}.", secret=True)
