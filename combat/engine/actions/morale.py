"""The morale of a group that has lost many of its own."""

from collections.abc import Iterator

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Intent, Offer
from combat.engine.actions.report import Report
from combat.engine.actions.roll import LoneRoll
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.engine.upkeep import groups
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome


def _is_due(fight: Fight, figure: Figure) -> bool:
    if not figure.group or figure.morale_checked:
        return False
    return figure in groups.wavering(fight, groups.groups(fight).get(figure.group, []))


class Morale(LoneRoll):
    """One figure's roll. It takes no action."""

    kind = Kind.MORALE
    conditions = ()
    ready_made = True
    is_aftermath = True
    aim = "to stand firm"
    verdicts = {Outcome.SUCCESS: "steady", Outcome.FAILURE: "breaks"}
    while_held = True

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        return [Offer("Morale", cls(actor=figure.number), for_players=False)] if _is_due(fight, figure) else []

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        if actor.is_players:
            raise RefusedError("players' characters never roll for morale", "actor")
        if actor.morale_checked:
            raise RefusedError(f"{actor.label}'s morale has been checked, which happens once", "actor")
        if not _is_due(fight, actor):
            raise RefusedError(f"{actor.label} is not in a group that has lost enough to waver", "actor")

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def situation(self, fight: Fight) -> Situation:
        coolness = fight.figure(self.actor).sheet.coolness
        return Situation(kind=self.kind, attacker=self.attacker_profile(fight, coolness=coolness))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        actor = fight.figure(self.actor)
        fight.set(actor, morale_checked=True)
        if result.outcome == Outcome.SUCCESS or actor.sheet.fallen:
            return []
        cornered = actor.held_by or actor.down or actor.has_condition("held")
        return consequences.give_up(fight, actor, "surrendered" if cornered else "fled")

    @classmethod
    def headline(cls, report: Report) -> str:
        return f"checks morale, and {'stands firm' if report.result.outcome == Outcome.SUCCESS else 'loses heart'}"


class _OfGroup(Intent):
    group: int

    def wavering(self, fight: Fight) -> list[Figure]:
        return groups.shaken(fight).get(self.group, [])

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        if not self.wavering(fight):
            raise RefusedError("nobody in that group owes a morale roll")


class CheckMorale(_OfGroup):
    """Everyone's roll in one press. Each is an entry of its own, so it can be corrected alone."""

    kind = "check_morale"
    summed_up = True

    def steps(self, fight: Fight) -> Iterator[Intent]:
        return iter([Morale(actor=figure.number) for figure in self.wavering(fight)])

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        raise RefusedError("a group's morale is rolled one figure at a time")


class DeclineMorale(_OfGroup):
    kind = "decline_morale"

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        for figure in self.wavering(fight):
            fight.set(figure, morale_checked=True)
        self.say(fight, f"No morale check for {groups.name(groups.groups(fight)[self.group])}.", secret=True)
