"""A plain task, such as forcing a door."""

from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.roll import LoneRoll
from combat.engine.state.fight import Fight
from combat.engine.state.turn import Turn
from combat.rules.situation import Situation
from combat.rules.terms import Kind

NO_SKILL_NEEDED = "-"


class Task(LoneRoll):
    kind = Kind.TASK

    label: str = ""
    difficulty: str = "routine"
    skill: str = NO_SKILL_NEEDED
    # It takes no action.
    free: bool = False

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE if self.free else super().pay(fight, turn)

    def situation(self, fight: Fight) -> Situation:
        character = fight.figure(self.actor).sheet
        level = 0 if self.skill == NO_SKILL_NEEDED else character.skill(self.skill)
        attacker = self.attacker_profile(fight, skill=level)
        return Situation(kind=self.kind, attacker=attacker, label=self.label, difficulty=self.difficulty)
