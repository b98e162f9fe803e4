"""Clearing a jammed weapon."""

from typing import Self

from combat.engine.actions.controls import Tab
from combat.engine.actions.report import Report
from combat.engine.actions.roll import Roll
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome


class Unjam(Roll):
    kind = Kind.UNJAM
    tab = Tab("Unjam", "6")
    choosable = ("weapon",)
    button = "Unjam"
    aim = "to clear it"

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return weapon.trouble == "jammed"

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        return cls(actor=actor.number, weapon=next((weapon.number for weapon in cls.weapons(actor)), 0))

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_weapon(fight, "jammed weapon")

    def situation(self, fight: Fight) -> Situation:
        return Situation(kind=self.kind, attacker=self.attacker_profile(fight))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        if result.outcome == Outcome.CLEARED and (weapon := self.carried(fight)):
            fight.set(weapon, jammed=False)
        return []

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        """Left out, because a jammed weapon's own entry leads here."""
        return ""

    def request_words(self, fight: Fight) -> str:
        return f"unjam the {self.weapon_name(fight)}"

    @classmethod
    def headline(cls, report: Report) -> str:
        state = "still jammed" if report.result.outcome == Outcome.JAMMED else report.result.outcome
        return f"tries to clear the {report.situation.attacker.weapon.name or 'weapon'}: {state}"
