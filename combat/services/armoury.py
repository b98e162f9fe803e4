"""Changes to the armoury, which affect everyone who has the item.

Each affected fight logs a notice. Undo skips it, since the change is taken back in the armoury.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from campaign.models import Armour, Campaign, CarriedWeapon, Weapon, WornArmour
from campaign.services.namesakes import require_free_name
from campaign.services.writing import Seen, merged, writing
from campaign.terms import shown
from combat.engine.state.belongings import Carried, Piece
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.wording import Part, listed
from combat.engine.upkeep import equipment
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.services import dependents
from combat.store import rows
from combat.store.saving import save_changes

Item = Weapon | Armour

_MOST_ITEMS_TOLD = 8


class Amendment(NamedTuple):
    former: Item
    item: Item
    fields: list[str]

    def __str__(self) -> str:
        if "removed" in self.fields:
            return f"{self.item} is {'deleted' if self.item.removed else 'restored'}."
        return f"{self.former}: {', '.join(map(self._told, self.fields))}."

    def _told(self, field: str) -> str:
        label = getattr(self.item._meta.get_field(field), "verbose_name", field)
        before, after = (shown(getattr(item, field), " + ") or "none" for item in (self.former, self.item))
        return f"{label} {before} → {after}"


def _with_any(places: QuerySet[Combatant], items: Sequence[Item]) -> QuerySet[Combatant]:
    carried = CarriedWeapon.objects.filter(weapon__in=[item for item in items if isinstance(item, Weapon)])
    worn = WornArmour.objects.filter(armour__in=[item for item in items if isinstance(item, Armour)])
    carriers, wearers = (query.filter(deleted_at=None).values("character") for query in (carried, worn))
    return places.filter(Q(character__in=carriers) | Q(character__in=wearers))


def holders(campaign: Campaign, items: Sequence[Item]) -> QuerySet[Combatant]:
    """The combatants in a running fight who have any of the items."""
    return _with_any(Combatant.fighting(campaign), items)


def _has(figure: Figure, item: Item) -> bool:
    """Even if the item is deleted."""
    pieces = (own for own in figure.sheet.belongings if isinstance(own, Piece))
    return any(piece.item.id == item.pk and isinstance(piece, Carried) == isinstance(item, Weapon) for piece in pieces)


def _tell(fight: Fight, amendments: list[Amendment], author: str) -> None:
    """Logs the changes in a fight. One that is not running gets an entry only if a figure's held weapon changes."""
    figures = [figure for figure in fight.figures.values() if not figure.removed]
    reached = [figure for figure in figures if any(_has(figure, change.item) for change in amendments)]
    rearmed: list[Part] = [part for figure in reached for part in dependents.fit_hands(fight, figure)]
    present = [figure for figure in reached if figure.present]
    if not (rearmed or (present and dependents.under_way(fight))):
        return
    told = [str(change) for change in amendments if any(_has(figure, change.item) for figure in reached)]
    if len(told) > _MOST_ITEMS_TOLD:
        told[_MOST_ITEMS_TOLD:] = [f"And {len(told) - _MOST_ITEMS_TOLD} more."]
    what = f"The armoury changes. {' '.join(told)} This reaches "
    dependents.log_aside(fight, author, what, *listed(present or reached), ".", *rearmed)


def amend(locked: Campaign, changes: Iterable[tuple[Item, Mapping[str, Any]]], author: str) -> None:
    """Saves each item's values, with one entry in each affected fight. The items must have been read under the lock."""
    amendments = []
    for former, values in changes:
        item = copy(former)
        for name, value in values.items():
            setattr(item, name, value)
        if values:
            item.save()
            amendments.append(Amendment(former, item, list(values)))
    if not amendments:
        return
    weapons = {change.former.pk: change.former for change in amendments if isinstance(change.former, Weapon)}
    places = _with_any(Combatant.living(locked), [change.item for change in amendments])
    for fight in dependents.open_fights(locked, places):
        _tell(fight, amendments, author)
    book = rulebook_for(locked)
    # Includes dropped weapons, which can come back. This is not logged, since a replay uses the current magazine sizes.
    for row in CarriedWeapon.objects.filter(weapon__in=list(weapons)).select_related("weapon", "character"):
        sheet = rows.sheet_of(row.character, book, [row])
        ledger, (carried,) = Ledger(locked.counters, [sheet]), sheet.belongings
        assert isinstance(carried, Carried)
        equipment.fit_rounds(ledger, carried, rows.weapon_of(weapons[row.weapon_id]))
        save_changes(ledger, locked.pk)


def edit(campaign: Campaign, item: Item, values: Mapping[str, Any], author: str, seen: Seen | None = None) -> None:
    with writing(campaign) as locked:
        current = type(item).objects.get(pk=item.pk)
        changes = merged(current, values, seen)
        if "name" in changes:
            require_free_name(current, changes["name"])
        amend(locked, [(current, changes)], author)
