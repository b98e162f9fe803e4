"""The last few undoable changes to a sheet outside a fight."""

from typing import NamedTuple

from campaign.models import CarriedWeapon, Character, Owned, Piece, WornArmour
from combat.models import SheetStep
from combat.store import codec, rows

KEPT = 5


class Step(NamedTuple):
    row: Owned
    removed: bool
    taker: Character | None


def remember(character: Character, key: str, removed: bool, taker: Character | None = None) -> None:
    forget(character, key)
    SheetStep.objects.create(character=character, key=key, removed=removed, taker=taker)
    steps = SheetStep.objects.filter(character=character)
    steps.filter(pk__in=list(steps.order_by("-pk").values_list("pk", flat=True)[KEPT:])).delete()


def forget(character: Character, key: str) -> None:
    SheetStep.objects.filter(character=character, key=key).delete()


def _is_out_of_the_armoury(row: Owned) -> bool:
    if isinstance(row, CarriedWeapon):
        return row.weapon.removed
    return isinstance(row, WornArmour) and row.armour.removed


def recent(character: Character, handed_over: bool = False) -> list[Step]:
    """The changes that can still be undone, newest first: either the hand-overs, or all the others."""
    steps = []
    for step in SheetStep.objects.filter(character=character, taker__isnull=not handed_over).order_by("-pk"):
        kind, _, number = step.key.partition(":")
        row = rows.MODELS[codec.ENTITIES[kind]].objects.get(campaign=character.campaign_id, number=int(number))
        moved_on = isinstance(row, Piece) and (row.dropped_in or row.character_id != (step.taker_id or character.pk))
        if row.removed == step.removed and not (moved_on or _is_out_of_the_armoury(row)):
            steps.append(Step(row, step.removed, step.taker))
    return steps
