"""Lighting a carried light, and putting it out."""

from campaign.terms import RefusedError
from combat.engine.actions.intent import Offer
from combat.engine.actions.move import FreeAct
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.dice import Dice


class WorkTorch(FreeAct):
    kind = "torch"

    lit: bool

    @classmethod
    def offers(cls, fight: Fight, figure: Figure) -> list[Offer]:
        if fight.encounter.time_of_day == "day" or not (torch := figure.torch):
            return []
        label = f"{'Put out' if figure.lit else 'Light'} the {torch.item.name}"
        return [Offer(label, cls(actor=figure.number, lit=not figure.lit))]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        figure = fight.figure(self.actor)
        if figure.torch is None:
            raise RefusedError(f"{figure.label} carries no light")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figure = fight.figure(self.actor)
        if figure.torch and figure.lit != self.lit:
            fight.set(figure, lit=self.lit)
            self.say(fight, figure, f" {'lights' if self.lit else 'puts out'} the {figure.torch.item.name}.")
