"""Carries a change to a character or their equipment into the encounters that they are in."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.models import Campaign
from combat.engine.state.encounter import Status
from combat.engine.state.entity import Effect
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Part
from combat.engine.upkeep import equipment
from combat.engine.upkeep.log import close
from combat.models import Combatant, Encounter, Entry
from combat.store import rows
from combat.store.loading import load_fight
from combat.store.log import entries_of
from combat.store.saving import save


def encounters_of(places: QuerySet[Combatant]) -> QuerySet[Encounter]:
    return Encounter.objects.filter(pk__in=places.values("encounter")).order_by("number")


def open_fights(locked: Campaign, places: QuerySet[Combatant]) -> Iterator[Fight]:
    """The fights that have not ended. Deleted ones are included, so that they are up to date if restored."""
    for encounter in encounters_of(places).exclude(status=Status.ENDED):
        yield load_fight(locked, encounter)


def under_way(fight: Fight) -> bool:
    return fight.encounter.running and not fight.encounter.removed


def log_aside(fight: Fight, author: str, *parts: Part) -> list[Effect]:
    """Saves the fight with a notice for the GM, which Undo skips. Returns the notice's effects."""
    effects = list(fight.effects)
    fight.say(*parts, kind=EntryKind.NOTICE, secret=True)
    if entry := close(fight):
        entry.author = author
    save(fight)
    return effects


class Taken(NamedTuple):
    """The entry by which a change from outside the encounter last set a field of a figure."""

    entry: Entry
    figure: Figure

    def value(self, field: str) -> Any:
        """The value that the entry took from the figure, or gave back."""
        own = (
            effect for effect in rows.effects_of(self.entry) if (effect.key, effect.field) == (self.figure.key, field)
        )
        return next((effect.before or effect.after for effect in own), None)


def taken_from(fight: Fight, figure: Figure, field: str) -> Taken | None:
    """None if the field was last set in the encounter itself, which is the GM's own choice."""
    standing = entries_of(fight).filter(struck=False).exclude(kind__in=[EntryKind.UNDO, EntryKind.REDO])
    for entry in standing.filter(figures__contains=f",{figure.number},").defer("payload").order_by("-number"):
        if any((effect.key, effect.field) == (figure.key, field) for effect in entry.changes):
            return Taken(entry, figure) if entry.kind in (EntryKind.SHEET, EntryKind.NOTICE) else None
    return None


def fit_hands(fight: Fight, figure: Figure) -> list[Part]:
    """The figure lets go of a weapon that is gone, and takes it up again when it is back."""
    spare = 0
    if figure.sheet.weapons and not figure.weapon and (taken := taken_from(fight, figure, "weapon")):
        spare = taken.value("weapon")
    return equipment.fit_hands(fight, figure, spare)
