"""First aid on one wound, the medic's own or another's. It may be tried once."""

from typing import Self

from campaign.terms import RefusedError, Treatment
from combat.engine.actions.intent import Offer
from combat.engine.actions.report import Report
from combat.engine.actions.roll import Roll
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import Carried, Wound
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.wording import Words
from combat.engine.upkeep import afflictions
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Outcome

SKILL = "Medical"


def _is_worth_treating(fight: Fight, wound: Wound) -> bool:
    row = fight.book.wound(wound.level)
    return not wound.first_aid and bool(wound.shock or (row and row.initiative))


class FirstAid(Roll):
    kind = Kind.FIRST_AID
    needs_hands = True
    ready_made = True
    aim = "to treat it, in one try"
    verdicts = {Outcome.SUCCESS: "treated", Outcome.FAILURE: "no help"}
    heals = True

    wound: int = 0

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        offered = (offer.intent for offer in cls.offers(fight, actor))
        return next((intent for intent in offered if isinstance(intent, cls)), cls(actor=actor.number))

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        """For the medic and for friends within reach."""
        offers = []
        for patient in fight.present:
            if not patient.sheet.wounds or patient.sheet.fallen == "dead" or figure.opposes(patient):
                continue
            if patient is figure or Ground(fight).within_reach(figure, patient):
                offers += [
                    Offer(
                        f"{patient.label}: {wound}",
                        cls(actor=figure.number, target=patient.number, wound=wound.number),
                        menu="First aid",
                    )
                    for wound in patient.sheet.wounds
                    if _is_worth_treating(fight, wound)
                ]
        return offers

    def carried(self, fight: Fight) -> Carried | None:
        return None

    def patient(self, fight: Fight) -> Figure:
        return fight.figure(self.actor) if self.target in (None, self.actor) else self.require_opponent(fight)

    def _wound(self, fight: Fight) -> Wound | None:
        return next((wound for wound in self.patient(fight).sheet.wounds if wound.number == self.wound), None)

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        patient, wound = self.patient(fight), self._wound(fight)
        if wound is None:
            raise RefusedError(f"{patient.label} has no such wound", "wound")
        if patient.sheet.fallen == "dead":
            raise RefusedError(f"{patient.label} is dead", "wound")
        if wound.first_aid:
            raise RefusedError(f"{patient.label}'s {wound} has had first aid, which may be tried once", "wound")

    def objections(self, fight: Fight) -> list[Objection]:
        actor, patient = fight.figure(self.actor), self.patient(fight)
        if Ground(fight).within_reach(actor, patient):
            return []
        return [Objection("reach", f"{actor.label} is not beside {patient.label}.")]

    def situation(self, fight: Fight) -> Situation:
        medic = self.attacker_profile(fight, skill=fight.figure(self.actor).sheet.skill(SKILL))
        patient = self.patient(fight).profile(None)
        return Situation(kind=self.kind, attacker=medic, target=patient, label=str(self._wound(fight)))

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        # After a correction, the wound may never have been given.
        if wound := self._wound(fight):
            treated = result.outcome == Outcome.SUCCESS
            fight.set(wound, first_aid=(Treatment.TREATED if treated else Treatment.FAILED))
            if treated and wound.cause:
                return afflictions.stop_cause(fight, self.patient(fight), wound)
        return []

    @classmethod
    def headline(cls, report: Report) -> str:
        situation, patient = report.situation, report.situation.opponent
        if not report.reader.sees(patient.key):
            return f"gives first aid to {report.target}"
        whose = "a" if patient.key == situation.attacker.key else f"{report.target}'s"
        verdict = "treated" if report.result.outcome == Outcome.SUCCESS else "no help"
        return f"gives first aid to {whose} {situation.label}: {verdict}"
