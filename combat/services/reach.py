"""Warnings that a change made outside a running fight will reach it."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from campaign.models import Campaign
from campaign.names import sort_key
from combat.models import Combatant, Encounter


class Reach(NamedTuple):
    encounter: Encounter
    labels: list[str]

    @property
    def who(self) -> str:
        return get_text_list([*self.labels], "and")


def by_fight(places: QuerySet[Combatant]) -> list[Reach]:
    labels = defaultdict(list)
    for place in places.select_related("encounter").order_by("encounter__number"):
        labels[place.encounter].append(place.label)
    return [Reach(encounter, sorted(names, key=sort_key)) for encounter, names in labels.items()]


def lead(campaign: Campaign, words: str, places: QuerySet[Combatant]) -> SafeString | str:
    """The text under an edit page's heading, with a warning if running fights are affected."""
    if reached := by_fight(places):
        return render_to_string("campaign/edit_lead.html", {"campaign": campaign, "words": words, "reached": reached})
    return words
