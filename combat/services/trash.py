"""Soft deletion: deleting only sets a date, so it can be taken back and never damages a log."""

from campaign.models import Armour, Campaign, Character, Owned, Weapon
from campaign.names import sort_key
from campaign.services.namesakes import Named, free_name
from campaign.services.writing import writing
from campaign.terms import CharacterKind
from combat.models import Encounter, Handout, Map
from combat.services import armoury, characters, encounters, handouts, map_uses, returning

KINDS: dict[str, type[Owned]] = {
    "character": Character,
    "encounter": Encounter,
    "weapon": Weapon,
    "armour": Armour,
    "map": Map,
    "handout": Handout,
}


def delete(campaign: Campaign, row: Owned, author: str) -> list[str]:
    """Returns sentences on the deletion's side effects."""
    if isinstance(row, Character):
        characters.change_sheet(campaign, row, author, characters.deleting)
    elif isinstance(row, Encounter):
        with writing(campaign) as locked:
            return encounters.delete(locked, row.number, author)
    elif isinstance(row, Map):
        with writing(campaign) as locked:
            return map_uses.delete(locked, row, author)
    elif isinstance(row, Handout):
        handouts.set_removed(campaign, row, removed=True)
    else:
        assert isinstance(row, Weapon | Armour)
        armoury.edit(campaign, row, {"removed": True}, author)
    return []


def _renaming(row: Named) -> dict[str, str]:
    """The new name that a deleted row needs if another has taken its own."""
    name = free_name(row) if row.removed else row.name
    return {} if name == row.name else {"name": name}


def _told(renamed: dict[str, str]) -> list[str]:
    return [f"Another has that name, so this one is now “{name}”." for name in renamed.values()]


def restore(campaign: Campaign, row: Owned, author: str) -> list[str]:
    """Returns sentences on what else came back, and what could not."""
    if isinstance(row, Character):
        with writing(campaign) as locked:
            sentences = returning.restore(locked, row.number, author)
        if renamed := _renaming(row):
            characters.change_sheet(campaign, row, author, characters.editing(renamed))
        return sentences + _told(renamed)
    if isinstance(row, Encounter):
        with writing(campaign) as locked:
            return encounters.restore(locked, row.number, author)
    if isinstance(row, Map):
        with writing(campaign) as locked:
            return map_uses.restore(locked, row, author)
    if isinstance(row, Handout):
        handouts.set_removed(campaign, row, removed=False)
        return []
    assert isinstance(row, Weapon | Armour)
    renamed = _renaming(row)
    armoury.edit(campaign, row, {"removed": False, **renamed}, author)
    return _told(renamed)


def deleted(campaign: Campaign) -> list[Owned]:
    rows = (row for model in KINDS.values() for row in model.objects.filter(campaign=campaign).exclude(deleted_at=None))
    kept = (row for row in rows if not (isinstance(row, Character) and row.kind == CharacterKind.COPY))
    return sorted(kept, key=lambda row: (sort_key(str(row)), row.key))
