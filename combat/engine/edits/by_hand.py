"""What the GM sets on a figure directly, with no roll and no action.

These are intents because what they do depends on the figure's state, which a correction can change.
"""

from abc import abstractmethod
from typing import Annotated

from pydantic import Field

from campaign.locations import Location
from campaign.terms import WoundLevel
from combat.engine.actions import consequences
from combat.engine.actions.intent import Intent
from combat.engine.edits import figure_edits, roster
from combat.engine.state.belongings import Wound
from combat.engine.state.conditions import Amount, Applies, Name
from combat.engine.state.duration import MAX_TURNS
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side
from combat.engine.upkeep.turning import spoil_aim
from combat.rules import wounds
from combat.rules.dice import Dice
from combat.rules.terms import Movement, Posture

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

    def request_words(self, fight: Fight) -> str:
        return f"count as {self.movement}"


class SetSideMovement(Intent):
    kind = "side_movement"

    side: Side
    movement: Movement

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        for figure in fight.present:
            if figure.side == self.side and not figure.inanimate:
                consequences.set_movement(fight, figure, self.movement)
        self.say(fight, f"{self.side.heading}: everyone is {_MOVING[self.movement]}.", secret=True)


class Draw(_OnFigure):
    kind = "draw"

    # 0 is bare hands.
    weapon: int = 0
    # Readies a second weapon beside the one in hand.
    other_hand: bool = False

    def change(self, fight: Fight, figure: Figure) -> None:
        if self.other_hand:
            name = figure.carrying(self.weapon).name if self.weapon else ""
            fight.set(figure, second_weapon=self.weapon, two_weapons=bool(self.weapon))
            self.say(fight, figure, f" takes the {name} in the other hand." if name else " goes back to one weapon.")
            return
        said = f" readies the {figure.carrying(self.weapon).name}." if self.weapon else " is bare-handed."
        fight.set(figure, weapon=self.weapon)
        self.say(fight, figure, said)

    def request_words(self, fight: Fight) -> str:
        weapon = fight.figure(self.actor).find_weapon(self.weapon)
        if self.other_hand:
            return f"take the {weapon.name} in the other hand" if weapon else "go back to one weapon"
        return f"ready the {weapon.name}" if weapon else "go bare-handed"


class Repair(_OnFigure):
    kind = "repair"

    weapon: int

    def change(self, fight: Fight, figure: Figure) -> None:
        weapon = figure.carrying(self.weapon)
        fight.set(weapon, dam=0, jammed=False)
        self.say(fight, figure, f"'s {weapon.name} is repaired.")


class KnockDown(_OnFigure):
    kind = "knock_down"

    def change(self, fight: Fight, figure: Figure) -> None:
        consequences.knock_down(fight, figure, fight.book.whole("wound_recovery"))
        spoil_aim(fight, figure)
        self.say(fight, figure, " is knocked down.")


class Injure(_OnFigure):
    kind = "wound"

    location: Location
    level: WoundLevel
    stunning: bool = False

    def change(self, fight: Fight, figure: Figure) -> None:
        shock, stun = wounds.points(self.level, figure.sheet.life_level, self.stunning, fight.book)
        is_floored = wounds.is_floored(self.level, shock + stun, figure.profile(None), fight.book)
        wound = Wound(location=self.location, level=self.level, shock=shock, stun=stun)
        aftermath = consequences.inflict(fight, figure, wound, knocks_down=is_floored)
        self.say(fight, figure, f" takes a {wound}.", aftermath=aftermath)


class Afflict(_OnFigure):
    """Gives a condition. When it ends depends on the count, and on whether the figure has it already."""

    kind = "condition"

    name: Name
    turns: Annotated[int, Field(ge=0, le=MAX_TURNS)] | None = None
    # The rest is for a one-off.
    modifier: Amount = 0
    applies: Applies = "rolls"
    skips: bool = False
    known: bool = False

    def change(self, fight: Fight, figure: Figure) -> None:
        figure_edits.add_condition(fight, figure, **self.model_dump(exclude={"actor"}))
        if said := fight.said:
            self.say(fight, *said.words, secret=said.secret)


class Withdraw(_OnFigure):
    """Removes a figure from the encounter. A vehicle's riders are left where it stood."""

    kind = "withdraw"

    def change(self, fight: Fight, figure: Figure) -> None:
        roster.withdraw(fight, figure)
        self.say(fight, figure, " leaves.")
