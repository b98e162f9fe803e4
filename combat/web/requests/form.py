"""The roll form while the GM edits a request, or a blow that waits for its block."""

from typing import Self

from campaign.terms import RefusedError
from combat.engine.actions.roll import Roll
from combat.engine.state.fight import Fight
from combat.knowledge import waiting
from combat.knowledge.waiting import Plan
from combat.web.rolls.fight_form import FightRollForm, data_for, tab_of
from combat.web.rolls.form import Data, as_data


def _asked(plan: Plan) -> Roll:
    if not isinstance(plan.intent, Roll):
        raise RefusedError("only a roll can be edited")
    return plan.intent


class RequestRollForm(FightRollForm):
    """Its `fight` is the one that Approve would find. Who acts, and in what way, cannot be edited."""

    def __init__(self, fight: Fight, data: Data) -> None:
        """Raises RefusedError once the request no longer waits."""
        self.request = waiting.find(fight, str(data["request"]))
        self.plan = Plan.of_request(fight, self.request)
        # Keeps all the player's typed dice, in case an edit calls for one that the form has not needed so far.
        thrown = as_data({name: str(face) for name, face in self.request.faces.items()})
        fixed = as_data({"actor": self.request.actor, "kind": tab_of(_asked(self.plan).kind)})
        super().__init__(self.plan.staged(fight), Data(thrown | dict(data.lists()) | fixed))

    @classmethod
    def opened(cls, fight: Fight, key: str) -> Self:
        data = data_for(_asked(Plan.of_request(fight, waiting.find(fight, key))))
        data["request"] = key
        return cls(fight, data)

    def _chosen(self) -> Roll:
        return self.plan.edited(super()._chosen())
