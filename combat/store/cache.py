"""The newest fight of recently used encounters. The campaign's stamp says whether one is still true."""

from sys import getsizeof

from campaign.models import Campaign
from combat.engine.fight import Fight
from combat.models import Encounter
from combat.rules.cache import MEGABYTE, Cache
from combat.store.loading import load_fight

_ROW_BYTES = 3000
_HEX_BYTES = 200
# Allows for its rulebook, and for what the display keeps with it.
_FIGHT_BYTES = 2 * MEGABYTE


def weight_of(fight: Fight) -> int:
    """An estimate, since measuring a crowd would take longer than a roll."""
    weight = _FIGHT_BYTES + _HEX_BYTES * len(fight.encounter.terrain)
    for figure in fight.figures.values():
        character = figure.sheet.character
        weight += _ROW_BYTES * (2 + len(figure.sheet.belongings))
        weight += getsizeof(character.notes) + getsizeof(character.gm_notes)
    return weight


_fights: Cache[Fight] = Cache(64 * MEGABYTE, weight_of)


def remember(fight: Fight) -> None:
    # Only undo and corrections need removed rows, and they load their own. Kept, they would slow every later roll.
    for figure in fight.figures.values():
        figure.sheet.belongings = [row for row in figure.sheet.belongings if not row.removed]
    # It never changes again, so nothing that is derived from it need be forgotten.
    fight.remember()
    _fights.put((fight.campaign.pk, fight.encounter.number), fight)


def cached(campaign: Campaign, number: int) -> Fight | None:
    fight = _fights.find((campaign.pk, number))
    return fight if fight and fight.campaign.stamp == campaign.stamp else None


def current_fight(campaign: Campaign, number: int) -> Fight | None:
    """A shared fight, for reading only. None when there is no such encounter."""
    fight = cached(campaign, number)
    if fight is None and (encounter := Encounter.living(campaign).filter(number=number).first()):
        fight = load_fight(campaign, encounter)
        remember(fight)
    return fight
