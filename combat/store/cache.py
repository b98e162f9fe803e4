"""Caches the fights of recently used encounters. The campaign's `stamp` is the cache version."""

from sys import getsizeof

from campaign.cache import MEGABYTE, Cache
from campaign.models import Campaign
from campaign.services.connections import one_moment
from combat.engine.state.belongings import Belonging, Piece
from combat.engine.state.fight import Fight
from combat.models import Encounter
from combat.store.loading import load_fight
from combat.store.rows import facts_of

_ENTITY_BYTES = 1500
_HEX_BYTES = 200
# Allows for a fight's rulebook, and for the page parts that are memoised with it.
_FIGHT_BYTES = 2 * MEGABYTE


def weight_of(fight: Fight) -> int:
    """An estimate, since measuring a crowd would take longer than a roll."""
    weight = _FIGHT_BYTES + _HEX_BYTES * len(fight.encounter.terrain)
    for sheet in fight.sheets.values():
        weight += _ENTITY_BYTES * (2 + len(sheet.belongings)) + getsizeof(sheet.notes) + getsizeof(sheet.gm_notes)
    return weight


_fights: Cache[Fight] = Cache(weight_of)


def _is_at_hand(belonging: Belonging) -> bool:
    return not belonging.removed or (isinstance(belonging, Piece) and belonging.dropped_in > 0)


def remember(fight: Fight, campaign: Campaign) -> None:
    """Caches a fight, which must not change again. `campaign` has the stamp under which it was read or written."""
    # Only undo and corrections need removed things and outsiders' sheets, and they load their own.
    fight.sheets = {figure.sheet.number: figure.sheet for figure in fight.figures.values()}
    for sheet in fight.sheets.values():
        sheet.belongings = list(filter(_is_at_hand, sheet.belongings))
    fight.campaign = facts_of(campaign)
    _fights.put((campaign.pk, fight.encounter.number), fight)


def cached(campaign: Campaign, number: int) -> Fight | None:
    fight = _fights.find((campaign.pk, number))
    return fight if fight and fight.campaign.stamp == campaign.stamp else None


def current_fight(campaign: Campaign, number: int) -> Fight | None:
    """A shared fight, for reading only. None when there is no such encounter."""
    if fight := cached(campaign, number):
        return fight
    with one_moment():
        encounter = Encounter.living(campaign).filter(number=number).first()
        if encounter is None:
            return None
        fight = load_fight(campaign, encounter)
    remember(fight, campaign)
    return fight
