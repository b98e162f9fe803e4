"""Spending an action on defence."""

from combat.engine.actions.intent import Act, Offer
from combat.engine.board import facing, pace
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.dice import Dice
from combat.rules.terms import Kind


def is_in_melee(fight: Fight, figure: Figure) -> bool:
    """Whether the figure is armed for blows, or is exchanging them."""
    if figure.melee_weapon or figure.shielded or figure.habit.kind == Kind.MELEE:
        return True
    return pace.is_engaged(fight, figure)


class Guard(Act):
    """Helps the figure's blocks until its next action."""

    kind = "guard"
    needs_hands = True

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        if fight.up is not figure or figure.down or figure.shift == "hasty":
            return []
        return [Offer("On guard", cls(actor=figure.number), timely=is_in_melee(fight, figure))]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_whole_action(fight)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        self.spend(fight)
        actor = fight.figure(self.actor)
        pace.record(fight, actor, guarding=True, charged=False)
        if pace.follows_map(fight, actor):
            facing.square_up(fight, actor)
        self.say(fight, self.actor, " is on guard.")

    def request_words(self, fight: Fight) -> str:
        return "go on guard"
