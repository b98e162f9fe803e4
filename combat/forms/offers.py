"""Finds a figure's offer again from the key that a page sent back."""

import json
from contextlib import suppress

from campaign.terms import RefusedError
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.intent import Intent, Offer
from combat.engine.kinds import INTENTS, offers

# No offer's key is nearly this long.
_LONGEST_KEY = 400


def _read(key: str) -> Intent | None:
    if len(key) <= _LONGEST_KEY:
        with suppress(ValueError, KeyError, TypeError):
            values = dict(json.loads(key))
            return INTENTS[values.pop("kind")].model_validate(values)
    return None


def refusal_of(fight: Fight, figure: Figure, intent: Intent | None) -> RefusedError:
    """Why it is not on offer, in the rules' own words where they have any."""
    try:
        if intent:
            intent.completed(fight).require_possible(fight)
    except RefusedError as refusal:
        return refusal
    return RefusedError(f"that is not open to {figure.label} now")


def withdrawn(fight: Fight, figure: Figure, key: str) -> RefusedError:
    return refusal_of(fight, figure, _read(key))


def find_offer(fight: Fight, figure: Figure, key: str) -> Offer:
    for offer in offers(fight, figure):
        if offer.key == key:
            return offer
    raise withdrawn(fight, figure, key)
