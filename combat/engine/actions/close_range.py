"""Running at an enemy when there is no map to run on."""

from decimal import Decimal

from campaign.terms import plain
from combat.engine.actions import consequences
from combat.engine.actions.attack import known_range
from combat.engine.actions.intent import Act
from combat.engine.state.conditions import top_pace
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.dice import Dice
from combat.rules.terms import Movement, Pace
from combat.rules.values import changed

# With no map, a figure this near can be struck.
REACH_M = Decimal(2)


def _change_habit(fight: Fight, figure: Figure, **changes: object) -> None:
    fight.set(figure, habit=changed(figure.habit, **changes))


class CloseRange(Act):
    kind = "close_range"

    target: int
    # The figure comes no nearer than this.
    within_m: Decimal = REACH_M

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        fight.figure(self.target)
        self.require_whole_action(fight)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor, target = fight.figure(self.actor), fight.figure(self.target)
        before = known_range(fight, actor, target)
        top = top_pace(actor.conditions)
        most_m = Decimal(0) if top == Pace.STILL else actor.sheet.paces[top]
        range_m = min(before, max(self.within_m, before - most_m))
        self.spend(fight)
        aftermath = consequences.set_movement(fight, actor, actor.at_most(Movement.RUNNING))
        _change_habit(fight, actor, kind=None, target=self.target, range_m=range_m, bystanders=None, closing=True)
        if target.habit.target == self.actor and not self.secret:
            _change_habit(fight, target, range_m=range_m)
        verb = " runs" if top == Pace.RUN else " moves"
        self.say(fight, actor, f"{verb} to within ", f"{plain(range_m)} m of ", target, ".", aftermath=aftermath)
