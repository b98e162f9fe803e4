"""Lists show a character or an armoury item by its name alone, so two of one kind cannot share a name."""

from itertools import count
from typing import Any

from django.db.models import QuerySet

from campaign.models import Armour, Character, Weapon
from campaign.names import identity
from campaign.terms import NAME_LENGTH, CharacterKind, RefusedError, quoted

Named = Character | Weapon | Armour


def _taken(row: Named) -> set[str]:
    others: QuerySet[Any] = type(row).objects.filter(campaign=row.campaign_id, deleted_at=None).exclude(pk=row.pk)
    if isinstance(row, Character):
        # An encounter tells its copies apart by their labels.
        others = others.filter(kind=row.kind).exclude(kind=CharacterKind.COPY)
    return set(map(identity, others.values_list("name", flat=True)))


def require_free_name(row: Named, name: str) -> None:
    if identity(name) in _taken(row):
        raise RefusedError(f"there is already one called {quoted(name)}: choose a name that tells them apart", "name")


def free_name(row: Named) -> str:
    """The row's name, with a suffix as in "Knife (2)" if the name is taken."""
    taken, name, numbers = _taken(row), row.name, count(2)
    while identity(name) in taken:
        suffix = f" ({next(numbers)})"
        name = row.name[: NAME_LENGTH - len(suffix)] + suffix
    return name
