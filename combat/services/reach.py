"""The running fights that a change made outside them will reach."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.text import get_text_list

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
