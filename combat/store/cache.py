"""The newest fight of recently used encounters. The campaign's stamp says whether one is still true."""

from campaign.models import Campaign
from combat.engine.fight import Fight
from combat.models import Encounter
from combat.store.loading import load_fight
from combat.store.recent import Recent

_fights: Recent[tuple[int, int], Fight] = Recent(24)


def remember(fight: Fight) -> None:
    # Only undo and corrections need removed rows, and they load their own. Kept, they would slow every later roll.
    for figure in fight.figures.values():
        figure.sheet.belongings = [row for row in figure.sheet.belongings if not row.removed]
    _fights.put((fight.campaign.pk, fight.encounter.number), fight)


def cached(campaign: Campaign, number: int) -> Fight | None:
    fight = _fights.get((campaign.pk, number))
    return fight if fight and fight.campaign.stamp == campaign.stamp else None


def current_fight(campaign: Campaign, number: int) -> Fight | None:
    """A shared fight, for reading only. None when there is no such encounter."""
    fight = cached(campaign, number)
    if fight is None and (encounter := Encounter.living(campaign).filter(number=number).first()):
        fight = load_fight(campaign, encounter)
        remember(fight)
    return fight
