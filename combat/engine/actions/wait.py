"""Holding an action, and taking it later."""

from campaign.terms import RefusedError
from combat.engine.actions.cost import Cost
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.board import pace
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice


class Wait(Act):
    kind = "wait"

    # The figure's next action comes straight after and would cancel this one, so it gives this up and holds that.
    with_next: bool = False

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        if fight.up is not figure:
            return []
        if [action.figure for action in fight.turn().coming()[:2]] == [figure.number] * 2:
            return [Offer("Wait", cls(actor=figure.number, with_next=True))]
        return [Offer("Wait", cls(actor=figure.number))]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        if actor.in_mid_action or actor.shift == "hasty" or pace.in_next_action(fight, actor).steps:
            raise RefusedError(f"{actor.label} has begun this action, and only a whole one can wait")

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        name, action = fight.figure(self.actor).label, turn.next_of(self.actor)
        if action is None or not turn.ready(action):
            raise RefusedError(f"{name} has no action left in this turn")
        remark = "" if turn.up == action.id else f"Out of turn: this holds {name}'s action at point {action.point}."
        turn.wait(action, self.secret)
        if self.with_next and (following := turn.next_of(self.actor)):
            turn.wait(following, self.secret)
        return Cost(action.point, remark)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        self.spend(fight)
        self.say(fight, self.actor, " waits.")


class StepIn(Intent):
    """Makes a waiting figure up now. Once its action is over, whoever was up is up again."""

    kind = "step_in"

    actor: int

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        return [Offer("Act now", cls(actor=figure.number))] if figure.waiting else []

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        actor = fight.figure(self.actor)
        if not actor.waiting:
            raise RefusedError(f"{actor.label} has no action waiting: it is lost when the next one comes up")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            turn.step_in(self.actor)
        self.say(fight, self.actor, " stops waiting, and acts now.", kind=EntryKind.TURN, secret=True)
