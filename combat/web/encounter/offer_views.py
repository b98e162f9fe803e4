"""Plays whatever the engine offers a figure, with no code for any one kind of action."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaign import access
from campaign.terms import RefusedError
from combat.engine.actions.intent import Act
from combat.engine.play import assess, play
from combat.engine.state.fight import Fight
from combat.knowledge.access import fight_for
from combat.rules.dice import RNG, Dice
from combat.services.fights import StaleError, perform
from combat.web.common import replies
from combat.web.common.fragments import drawn
from combat.web.encounter.command_views import screen, stale
from combat.web.rolls.form import Data
from combat.web.rolls.offered import find_offer


class _Question(NamedTuple):
    title: str
    objections: list[str]
    figure: int
    key: str
    secret: bool


class _ObjectedError(Exception):
    """Leaves the write, to ask the GM whether he overrules."""

    def __init__(self, question: _Question) -> None:
        self.question = question


def _play(fight: Fight, data: Data) -> None:
    fight.require_running()
    figure = fight.numbered(data.get("fighter"))
    if figure is None:
        raise RefusedError("that figure is not in the encounter")
    offer = find_offer(fight, figure, str(data.get("offer", "")))
    secret = bool(data.get("secret")) and isinstance(offer.intent, Act)
    intent = offer.intent.model_copy(update={"secret": True}) if secret else offer.intent
    if "overrule" not in data and (whys := [objection.why for objection in assess(fight, intent).objections]):
        title = f"{figure.label}: {offer.title}"
        raise _ObjectedError(_Question(title, whys, figure.number, offer.key, secret))
    play(fight, intent.model_copy(update={"overrule": True}), Dice(rng=RNG))


@require_POST
def take(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """`offer` is the key of one of `fighter`'s offers. An objection opens a dialog, which sends `overrule` too."""
    seat = access.gm(request, slug)
    fight_for(seat, number)
    try:
        fight = perform(replies.submission(request, seat, number), lambda fight: _play(fight, request.POST))
    except StaleError:
        return stale(request, slug, number)
    except _ObjectedError as objected:
        return replies.reply({"dialog": drawn("roll/overrule.html", objected.question)}, 422)
    except RefusedError as refusal:
        return replies.refused(refusal)
    return replies.done({**screen(fight), "dialog": ""})
