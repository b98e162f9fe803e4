"""The newest fight of recently used encounters. The campaign's stamp says whether one is still true."""

from sys import getsizeof
from typing import NamedTuple

from campaign.cache import MEGABYTE, Cache
from campaign.models import Campaign, Owned, Piece
from campaign.services.connections import one_moment
from combat.engine.state.fight import Fight
from combat.models import Encounter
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


class _Stamped(NamedTuple):
    # Not the one on the fight's campaign: a write renews that on the very row that it was given.
    stamp: str
    fight: Fight


_fights: Cache[_Stamped] = Cache(lambda held: weight_of(held.fight))


def _is_at_hand(row: Owned) -> bool:
    return not row.removed or (isinstance(row, Piece) and row.dropped_in > 0)


def remember(fight: Fight) -> None:
    # Only undo and corrections need removed rows, and they load their own. Kept, they would slow every later roll.
    for figure in fight.figures.values():
        figure.sheet.belongings = list(filter(_is_at_hand, figure.sheet.belongings))
    fight.outside = {}
    # It never changes again, so nothing that is derived from it need be forgotten.
    fight.remember()
    _fights.put((fight.campaign.pk, fight.encounter.number), _Stamped(fight.campaign.stamp, fight))


def cached(campaign: Campaign, number: int) -> Fight | None:
    held = _fights.find((campaign.pk, number))
    return held.fight if held and held.stamp == campaign.stamp else None


def current_fight(campaign: Campaign, number: int) -> Fight | None:
    """A shared fight, for reading only. None when there is no such encounter."""
    if fight := cached(campaign, number):
        return fight
    with one_moment():
        encounter = Encounter.living(campaign).filter(number=number).first()
        if encounter is None:
            return None
        fight = load_fight(campaign, encounter)
    remember(fight)
    return fight
