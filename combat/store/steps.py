"""A sheet's last few clicks outside a fight."""

from typing import NamedTuple

from campaign.models import CarriedWeapon, Character, Owned, WornArmour
from combat.engine.ledger import KEYED
from combat.models import SheetStep

KEPT = 5


class Step(NamedTuple):
    row: Owned
    removed: bool


def remember(character: Character, key: str, removed: bool) -> None:
    forget(character, key)
    SheetStep.objects.create(character=character, key=key, removed=removed)
    steps = SheetStep.objects.filter(character=character)
    steps.filter(pk__in=list(steps.order_by("-pk").values_list("pk", flat=True)[KEPT:])).delete()


def forget(character: Character, key: str) -> None:
    SheetStep.objects.filter(character=character, key=key).delete()


def _is_out_of_the_armoury(row: Owned) -> bool:
    if isinstance(row, CarriedWeapon):
        return row.weapon.removed
    return isinstance(row, WornArmour) and row.armour.removed


def recent(character: Character) -> list[Step]:
    """Those that can still be taken back, newest first."""
    steps = []
    for step in SheetStep.objects.filter(character=character).order_by("-pk"):
        kind, _, number = step.key.partition(":")
        row = KEYED[kind].objects.get(campaign=character.campaign_id, number=int(number))
        if row.removed == step.removed and not _is_out_of_the_armoury(row):
            steps.append(Step(row, step.removed))
    return steps
