from collections.abc import Sequence

from django.db import transaction

from campaign.models import Armour, Campaign, Character, Owned, Weapon
from campaign.names import sort_key
from campaign.services.writing import writing
from campaign.terms import TEMPLATE_KINDS, CharacterKind, RefusedError
from combat.models import Encounter, Map
from combat.rulebook.store import rulebook_for
from combat.store.loading import load_sheet
from combat.transfer.copying import encounters
from combat.transfer.copying.destination import Destination
from combat.transfer.copying.report import Report

_SENT_KINDS = (CharacterKind.NPC, *TEMPLATE_KINDS)


def can_be_sent(row: Owned) -> bool:
    """A player character belongs to its player, and a copy to its encounter, so neither can be sent."""
    return not row.removed and (not isinstance(row, Character) or row.kind in _SENT_KINDS)


def _send(destination: Destination, row: Owned) -> None:
    if not can_be_sent(row):
        raise RefusedError(f"“{row}” can no longer be copied")
    match row:
        case Encounter():
            encounters.send(destination, row)
        case Map():
            destination.map(row)
        case Character():
            destination.character(load_sheet(row, rulebook_for(destination.origin)))
        case Weapon() | Armour():
            destination.item(row)


@transaction.atomic
def send(origin: Campaign, rows: Sequence[Owned], target: Campaign) -> Report:
    """Copies the rows and everything that they refer to, in one transaction."""
    # Locked in a fixed order, so that copies in opposite directions cannot deadlock.
    both = Campaign.objects.select_for_update().filter(pk__in=(origin.pk, target.pk)).order_by("pk")
    origin = {campaign.pk: campaign for campaign in both}[origin.pk]
    with writing(target) as locked:
        destination = Destination(locked, origin)
        for row in rows:
            _send(destination, type(row).objects.get(pk=row.pk))
    asked = [destination.arrivals.pop(row.key) for row in rows]
    needed = sorted(destination.arrivals.values(), key=lambda it: (it.reused, it.label, sort_key(it.name)))
    return Report(campaign=target.slug, asked=tuple(asked), needed=tuple(needed), remarks=tuple(destination.remarks))
