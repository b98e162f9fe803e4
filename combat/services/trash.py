"""Deleting only sets a date, so it can be taken back and never damages a log."""

from django.utils import timezone

from campaign.models import Armour, Campaign, Character, Owned, Weapon
from campaign.services.writing import edit, writing
from combat.engine.fight import Fight
from combat.engine.ledger import Ledger
from combat.engine.sheet import Sheet
from combat.models import Combatant, Encounter, Map
from combat.services.characters import change_sheet
from combat.services.fights import require_free
from combat.store.loading import load_fight

KINDS: dict[str, type[Owned]] = {
    "character": Character,
    "encounter": Encounter,
    "weapon": Weapon,
    "armour": Armour,
    "map": Map,
}


def _withdraw(ledger: Ledger, sheet: Sheet) -> str:
    ledger.set(sheet.character, removed=True)
    places = Combatant.living(ledger.campaign).filter(character=sheet.character)
    loaded = ledger.rows() if isinstance(ledger, Fight) else {}
    for place in places.exclude(encounter__status=Encounter.Status.ENDED):
        ledger.set(loaded.get(place.key, place), left=True, hex=None)
    return " is deleted from the campaign."


def delete(campaign: Campaign, row: Owned, author: str) -> None:
    if isinstance(row, Character):
        change_sheet(campaign, row, author, _withdraw)
    else:
        edit(campaign, row, {"removed": True})


def restore(campaign: Campaign, row: Owned) -> None:
    with writing(campaign) as locked:
        edit(campaign, row, {"removed": False})
        if isinstance(row, Encounter):
            require_free(load_fight(locked, row))


def deleted(campaign: Campaign) -> list[Owned]:
    rows = (row for model in KINDS.values() for row in model.objects.filter(campaign=campaign).exclude(deleted_at=None))
    kept = (row for row in rows if not (isinstance(row, Character) and row.kind == Character.Kind.COPY))
    return sorted(kept, key=lambda row: row.deleted_at or timezone.now(), reverse=True)
