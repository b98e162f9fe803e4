"""Reads the characters who keep their wounds from fight to fight."""

from django.db.models import QuerySet

from campaign.models import Campaign, Character
from campaign.names import by_name
from campaign.terms import LASTING_KINDS
from combat.engine.state.sheet import Sheet
from combat.models import Combatant, Encounter
from combat.rulebook.store import rulebook_for
from combat.store.loading import load_sheets


def members(campaign: Campaign) -> QuerySet[Character]:
    return Character.living(campaign).filter(kind__in=LASTING_KINDS)


def sheets(campaign: Campaign) -> list[Sheet]:
    return list(load_sheets(by_name(members(campaign)), rulebook_for(campaign)).values())


def fights(campaign: Campaign) -> dict[int, Encounter]:
    """The running encounter of each character who is in one, by the character's primary key."""
    return {place.character_id: place.encounter for place in Combatant.fighting(campaign).select_related("encounter")}


def medics(campaign: Campaign) -> list[Sheet]:
    """The characters who could give first aid now."""
    busy = fights(campaign)
    return [sheet for sheet in sheets(campaign) if not sheet.fallen and sheet.id not in busy]
