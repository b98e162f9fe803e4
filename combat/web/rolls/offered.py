"""Finds a figure's offer again from the key that a page sent back."""

import json
from contextlib import suppress

from campaign.terms import RefusedError, Term
from combat.engine.actions.intent import Intent, Offer
from combat.engine.actions.roll import Roll
from combat.engine.kinds import INTENTS, offers, roll_of
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Kind

# No offer's key is nearly this long.
_LONGEST_KEY = 400


def _read(key: str) -> Intent | None:
    if len(key) <= _LONGEST_KEY:
        with suppress(ValueError, KeyError, TypeError):
            values = dict(json.loads(key))
            return INTENTS[values.pop("kind")].model_validate(values)
    return None


def _refusal(fight: Fight, figure: Figure, intent: Intent | None) -> RefusedError:
    """Why it is not on offer, in the rules' own words where they have any."""
    try:
        if intent:
            intent.completed(fight).require_possible(fight)
    except RefusedError as refusal:
        return refusal
    return RefusedError(f"that is not open to {figure.label} now")


def find_offer(fight: Fight, figure: Figure, key: str) -> Offer:
    for offer in offers(fight, figure):
        if offer.key == key:
            return offer
    raise _refusal(fight, figure, _read(key))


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
            # It was another figure's offer, or a step of his move.
            self.offers, key = [Offer("", corrected)], ""
        asked = _read(key) if key else corrected
        self.chosen = _matching(self.offers, asked) if key or corrected else next(iter(self.offers), None)
        usual = roll_of(kind).usual(fight, figure)
        self.intent = self.chosen.intent if self.chosen else usual
        self.refusal = None
        if self.chosen is None:
            self.refusal = _refusal(fight, figure, asked if key else usual)

    @property
    def heading(self) -> str:
        """Empty when there is nothing to choose between."""
        menu = next((offer.menu for offer in self.offers), "")
        return menu or ("Which" if len(self.offers) > 1 else "")

    def open_terms(self) -> dict[str, type[Term]]:
        """The kind's own choices from a list, such as how a figure moves as he crosses an area."""
        own = {name: field for name, field in roll_of(self.kind).model_fields.items() if name not in Roll.model_fields}
        return {name: type(field.default) for name, field in own.items() if isinstance(field.default, Term)}
