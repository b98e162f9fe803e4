"""Taking hold of someone, breaking free, and letting go."""

from typing import ClassVar

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.attack import Attack
from combat.engine.actions.controls import Tab
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Act, Offer
from combat.engine.actions.melee import Strike
from combat.engine.actions.report import Report
from combat.engine.actions.roll import LoneRoll
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.geometry import hexes
from combat.rules.dice import Dice, Die
from combat.rules.procedures import ATTACK_DIE
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome


class Grapple(Strike):
    """A bare-handed strike that holds instead of wounding."""

    kind = Kind.GRAPPLE
    choosable: ClassVar[tuple[str, ...]] = Attack.choosable
    while_held = False
    harmless = True
    listed_under = Kind.MELEE
    aim = "to take hold"
    threat = "grabs at"
    noun = "grapple"

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return False

    def carried(self, fight: Fight) -> Carried | None:
        return None

    def require_possible(self, fight: Fight) -> None:
        actor, target = fight.figure(self.actor), self.require_opponent(fight)
        if self.weapon:
            raise RefusedError("a grapple is made with bare hands", "weapon")
        super().require_possible(fight)
        if held := actor.holding:
            raise RefusedError(f"{actor.label} is already holding {held.label}: let go first", "actor")
        if holder := target.holder:
            raise RefusedError(f"{holder.label} is already holding {target.label}", "target")
        if target.sheet.fallen:
            raise RefusedError(f"{target.label} is {target.sheet.fallen}, and needs no holding", "target")
        if target.inanimate:
            raise RefusedError(f"{target.label} is an object, and cannot be held", "target")
        if actor.vehicle != target.vehicle:
            raise RefusedError("to take hold, both must be in the same vehicle or both on foot", "target")
        # Unlike a strike's reach, this cannot be overruled: a hold ends as soon as the two are apart.
        if (ends := Ground(fight).ends(actor, target)) and (apart := hexes.distance(*ends)) > 1:
            raise RefusedError(f"{target.label} is {apart} hexes away: to take hold, be beside him", "target")
        if ends and Ground(fight).is_too_high(*ends):
            raise RefusedError(f"{target.label} is too far above or below to reach", "target")
        if ends and (barrier := Ground(fight).line_between(*ends)):
            raise RefusedError(f"{target.label} is behind {barrier}", "target")

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        aftermath = super().consequences(fight, situation, result)
        # After a correction, the attacker may already be held at this point.
        if result.outcome == Outcome.HELD and not fight.figures[self.actor].held_by:
            held = fight.figures[situation.opponent.key]
            fight.set(held, held_by=self.actor)
            aftermath += consequences.disturb(fight, held)
        return aftermath

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        return not (actor.inanimate or actor.in_a_hold)

    def gms_button(self, fight: Fight, situation: Situation | None) -> str:
        return "Grapple"

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        return "" if actor.in_a_hold else "Grapple"

    @classmethod
    def players_aim(cls, situation: Situation) -> str:
        return cls.aim

    @classmethod
    def own_dice(cls, situation: Situation) -> list[Die]:
        return [ATTACK_DIE]

    def request_words(self, fight: Fight) -> str:
        return f"grapple {self.require_opponent(fight).label}"

    @classmethod
    def headline(cls, report: Report) -> str:
        if report.result.outcome == Outcome.HELD:
            return f"grapples {report.target}, and takes hold"
        return f"tries to grapple {report.target}: {report.result.outcome}"


class BreakFree(LoneRoll):
    kind = Kind.BREAK_FREE
    ready_made = True
    tab = Tab("Break free", "7")
    aim = "to break free"
    verdicts = {Outcome.SUCCESS: "free", Outcome.FAILURE: "still held"}
    conditions = ("rolls", "melee")
    while_held = True

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        return [Offer("Break free", cls(actor=figure.number))] if figure.held_by else []

    def carried(self, fight: Fight) -> Carried | None:
        return None

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        if actor.holder is None:
            raise RefusedError(f"nobody is holding {actor.label}", "actor")

    def situation(self, fight: Fight) -> Situation:
        holder = fight.figure(self.actor).holder
        assert holder is not None
        return Situation(kind=self.kind, attacker=self.attacker_profile(fight), target=holder.profile(None))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        if result.outcome == Outcome.SUCCESS:
            fight.set(fight.figure(self.actor), held_by=0)
        return []

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        return bool(actor.held_by)

    @classmethod
    def is_in_calculator(cls) -> bool:
        return True

    @classmethod
    def headline(cls, report: Report) -> str:
        if report.result.outcome == Outcome.SUCCESS:
            return f"breaks free of {report.target}"
        return f"struggles with {report.target}, and is still held"


class LetGo(Act):
    """It is free, at any moment."""

    kind = "let_go"
    while_held = True

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        return [Offer("Let go", cls(actor=figure.number))] if figure.holding else []

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        actor = fight.figure(self.actor)
        if actor.holding is None:
            raise RefusedError(f"{actor.label} is holding nobody")

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return FREE

    def repeat(self, fight: Fight) -> None:
        self.require_possible(fight)
        self.carry_out(fight, Dice())

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        actor = fight.figure(self.actor)
        held = actor.holding
        assert held is not None
        consequences.lose_hold(fight, actor)
        self.say(fight, actor, " lets go of ", held, ".")
