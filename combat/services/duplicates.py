"""A second sheet like one that the campaign has."""

from campaign.models import Campaign, CarriedWeapon, Character, WornArmour
from campaign.services.namesakes import free_name
from campaign.services.writing import insert, writing
from campaign.terms import NAME_LENGTH, CharacterKind
from combat.store.rows import twin

_SUFFIX = " (copy)"


def duplicate(campaign: Campaign, original: Character, kind: CharacterKind) -> Character:
    """Unhurt and with no player, and with its weapons loaded and repaired."""
    with writing(campaign) as locked:
        original.refresh_from_db()
        name = original.name[: NAME_LENGTH - len(_SUFFIX)] + _SUFFIX
        character = twin(original, name=name, kind=kind, owner=None, deleted_at=None)
        character.name = free_name(character)
        insert(locked, character)
        for old in CarriedWeapon.living(locked).filter(character=original).select_related("weapon").order_by("number"):
            loaded = {"rounds": old.weapon.magazine or 0, "spare": old.stocked, "full_spare": old.stocked}
            insert(locked, CarriedWeapon(character=character, weapon=old.weapon, mq=old.mq, **loaded))
        for worn in WornArmour.living(locked).filter(character=original).order_by("number"):
            insert(locked, WornArmour(character=character, armour_id=worn.armour_id))
    return character
