"""Getting up after a knock-down: an action for each phase."""

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.intent import Act
from combat.engine.state.fight import Fight
from combat.rules.dice import Dice
from combat.rules.terms import Posture


class GetUp(Act):
    kind = "get_up"

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        if not actor.down:
            raise RefusedError(f"{actor.label} is not knocked down")
        self.require_whole_action(fight)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor = fight.figure(self.actor)
        self.spend(fight)
        if actor.down > 1:
            fight.set(actor, down=actor.down - 1)
            self.say(fight, actor, " starts to get up.")
        else:
            consequences.set_posture(fight, actor, Posture.STANDING)
            self.say(fight, actor, " gets up.")
