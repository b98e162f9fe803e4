"""Finds a figure's offer again from the key that a page sent back."""

from combat.engine.actions.intent import Intent, Offer
from combat.engine.kinds import offers, roll_of
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Kind
from combat.services.offers import intent_in, why_not_offered


def _matching(offered: list[Offer], intent: Intent | None) -> Offer | None:
    """The offer that it was made from, whatever has been added since."""
    values = intent.stored().items() if intent else {}.items()
    return next((offer for offer in offered if offer.intent.stored().items() <= values), None)


class OfferedRolls:
    """A figure's offers of one kind of roll, and the one that the form is on. With no `key`, that is the first."""

    def __init__(self, fight: Fight, figure: Figure, kind: Kind, key: str, corrected: Intent | None = None) -> None:
        self.kind = kind
        self.offers = [offer for offer in offers(fight, figure) if offer.intent.kind == kind]
        if corrected and not _matching(self.offers, corrected):
            # It was another figure's offer, or a step of a move.
            self.offers, key = [Offer("", corrected)], ""
        asked = intent_in(key) if key else corrected
        self.chosen = _matching(self.offers, asked) if key or corrected else next(iter(self.offers), None)
        usual = roll_of(kind).usual(fight, figure)
        self.intent = self.chosen.intent if self.chosen else usual
        self.refusal = None
        if self.chosen is None:
            self.refusal = why_not_offered(fight, figure, asked if key else usual)

    @property
    def heading(self) -> str:
        """Empty when there is nothing to choose between."""
        menu = next((offer.menu for offer in self.offers), "")
        return menu or ("Which" if len(self.offers) > 1 else "")
