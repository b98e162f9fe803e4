"""Plays whatever the engine offers a figure, with no code for any one kind of action."""

import json
from contextlib import suppress
from dataclasses import dataclass

from campaign.terms import RefusedError
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.kinds import INTENTS, offers
from combat.engine.play import Ask, assess, play
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.dice import RNG, Dice
from combat.services.fights import service

# No offer's key is nearly this long.
_LONGEST_KEY = 400


@dataclass
class ObjectedError(Exception):
    """The rules object to an offer, so the GM is asked whether to overrule them."""

    title: str
    objections: list[str]
    figure: int
    key: str
    secret: bool


def intent_in(key: str) -> Intent | None:
    """None if the text is not an offer's key."""
    if len(key) <= _LONGEST_KEY:
        with suppress(ValueError, KeyError, TypeError):
            values = dict(json.loads(key))
            return INTENTS[values.pop("kind")].model_validate(values)
    return None


def why_not_offered(fight: Fight, figure: Figure, intent: Intent | None) -> RefusedError:
    """In the rules' own words, where they have any."""
    try:
        if intent:
            intent.completed(fight).require_possible(fight)
    except RefusedError as refusal:
        return refusal
    return RefusedError(f"that is not open to {figure.label} now")


def _find(fight: Fight, figure: Figure, key: str) -> Offer:
    for offer in offers(fight, figure):
        if offer.key == key:
            return offer
    raise why_not_offered(fight, figure, intent_in(key))


@service
def take(fight: Fight, actor: int | None, key: str, secret: bool, overrule: bool, ask: Ask | None = None) -> None:
    fight.require_running()
    figure = fight.numbered(str(actor))
    if figure is None:
        raise RefusedError("that figure is not in the encounter")
    offer = _find(fight, figure, key)
    secret = secret and isinstance(offer.intent, Act)
    intent = offer.intent.model_copy(update={"secret": True}) if secret else offer.intent
    if not overrule and (reasons := [objection.why for objection in assess(fight, intent).objections]):
        raise ObjectedError(f"{figure.label}: {offer.title}", reasons, figure.number, offer.key, secret)
    play(fight, intent.model_copy(update={"overrule": True}), Dice(rng=RNG), ask=ask)
