"""Tells a running fight of a change that was made outside it, such as to the rulebook."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from campaign.models import Campaign
from combat.engine.board import fog
from combat.engine.state.encounter import Status
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Part
from combat.engine.upkeep.log import close
from combat.engine.upkeep.settling import settle
from combat.models import Encounter
from combat.services.fights import commit


class Fate(NamedTuple):
    """A figure whom a change kills, knocks out or revives. Each state is "dead", "unconscious" or ""."""

    figure: Figure
    before: str
    after: str

    @property
    def state(self) -> str:
        if not self.after:
            return f"no longer {self.before}"
        if self.before:
            return f"{self.after} instead of {self.before}"
        return self.after


def running(campaigns: Iterable[Campaign]) -> QuerySet[Encounter]:
    encounters = Encounter.objects.filter(campaign__in=campaigns, deleted_at=None, status=Status.RUNNING)
    return encounters.select_related("campaign").order_by("campaign_id", "number")


def fates(fight: Fight, before: Callable[[Figure], str], after: Callable[[Figure], str]) -> list[Fate]:
    every = (Fate(figure, before(figure), after(figure)) for figure in fight.present)
    return [fate for fate in every if fate.before != fate.after]


def _sentences(told: list[Fate]) -> list[Part]:
    return [part for fate in told for part in (" ", fate.figure, f" is {fate.state}.")]


def give_notice(fight: Fight, author: str, what: str, told: list[Fate], secret: bool = False) -> None:
    """Logs `what` as a notice, which Undo skips. Load the fight after the change, under the campaign's lock."""
    fogged = fog.out_of_sight(fight)
    seen = [fate for fate in told if not (fate.figure.unseen or fate.figure.number in fogged)]
    fight.say(what, *_sentences(seen), kind=EntryKind.NOTICE, secret=secret)
    close(fight)
    # A separate entry: players get none that names a hidden figure, and would notice if the first one were missing.
    if hidden := [fate for fate in told if fate not in seen]:
        fight.say("By the same change:", *_sentences(hidden), kind=EntryKind.NOTICE, secret=True)
        close(fight)
    settle(fight)
    # In an entry of its own, so that Undo can still walk the turn back step by step.
    if fight.effects:
        fight.say("The turn moves on.", kind=EntryKind.TURN, secret=True)
    commit(fight, author)
