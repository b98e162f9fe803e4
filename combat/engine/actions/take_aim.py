"""Careful aim: declaring a shot that is fired one point later."""

from campaign.terms import RefusedError
from combat.engine.actions.blast import Blast
from combat.engine.actions.cost import Cost
from combat.engine.actions.fire import Fire
from combat.engine.actions.intent import Intent
from combat.engine.board import pace
from combat.engine.state.fight import Fight
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice
from combat.rules.odds import odds


class TakeAim(Intent):
    kind = "take_aim"

    shot: Fire

    def require_possible(self, fight: Fight) -> None:
        shot = self.shot.completed(fight)
        if not shot.careful_aim:
            raise RefusedError("choose careful aim first", "options")
        shot.require_possible(fight)
        # The rules refuse here whatever they would refuse when the shot is fired.
        odds(shot.situation(fight), fight.book)

    def objections(self, fight: Fight) -> list[Objection]:
        return self.shot.objections_to_moving(fight)

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        if turn.exploring:
            turn.start_count(self.shot.actor)
        name, action = fight.figure(self.shot.actor).label, turn.next_of(self.shot.actor)
        if action is None:
            raise RefusedError(f"{name} has no action left in this turn")
        is_up = turn.up == action.id
        action = turn.take_aim(action)
        return Cost(action.point, "" if is_up else f"Out of turn: this moves {name}'s action to point {action.point}.")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        shot = self.shot.completed(fight)
        # Tried first, so that a refusal changes nothing. The declared movement must not spoil the aim itself.
        self.pay(fight, fight.turn())
        pace.begin(fight, fight.figure(shot.actor))
        shot.declare(fight)
        with turning(fight) as turn:
            self.pay(fight, turn)
        self.say(fight, shot.actor, " takes careful aim.", secret=shot.secret)

    def request_words(self, fight: Fight) -> str:
        return f"take aim at {self.shot.aimed_at(fight)}"

    def request_details(self, fight: Fight) -> list[str]:
        return self.shot.request_details(fight)


class AimBlast(TakeAim):
    kind = "aim_blast"

    shot: Blast


def taking_aim(shot: Intent, overrule: bool = False) -> TakeAim:
    if not isinstance(shot, Fire):
        raise RefusedError("careful aim is only for aimed fire")
    if isinstance(shot, Blast):
        return AimBlast(shot=shot, overrule=overrule)
    return TakeAim(shot=shot, overrule=overrule)
