"""The campaign that receives a copy. Identical rows there are reused, and nothing is overwritten."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeVar, cast

from campaign.models import Armour, Campaign, Character, Owned, Portrait, Weapon
from campaign.names import identity
from campaign.services.writing import insert
from campaign.terms import NAME_LENGTH, CharacterKind
from combat.engine.state.belongings import Carried, Piece
from combat.engine.state.encounter import EncounterState
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.models import Encounter, Map, Picture
from combat.rulebook.keys import name_in
from combat.rulebook.store import rulebook_for
from combat.rules.values import changed
from combat.services import pictures, portraits
from combat.store import rows
from combat.store.loading import load_sheet
from combat.store.rows import twin
from combat.store.saving import save_changes, save_encounter
from combat.transfer.copying import likeness
from combat.transfer.copying.report import Arrival

T = TypeVar("T", bound=Owned)
Item = TypeVar("Item", bound=Weapon | Armour)


def _names(name: str, origin: str) -> Iterator[str]:
    """The names to try: Knife, Knife (Docks), Knife (Docks, 2) and so on."""
    yield name
    origin = origin[: NAME_LENGTH // 3].strip()
    for attempt in count(1):
        suffix = f" ({origin})" if attempt == 1 else f" ({origin}, {attempt})"
        yield name[: NAME_LENGTH - len(suffix)].strip() + suffix


def _label(row: Owned) -> str:
    return row.get_kind_display() if isinstance(row, Character) else str(row._meta.verbose_name).capitalize()


def _reset_condition(sheet: Sheet) -> None:
    """Resets an NPC's ammunition, jams, broken weapons and wounds, which belong to the other campaign's play."""
    for weapon in sheet.weapons:
        weapon.rounds, weapon.unloaded, weapon.spare = weapon.item.magazine or 0, 0, weapon.stocked
        weapon.jammed = False
        if weapon.trouble == "broken":
            weapon.dam = 0
    sheet.belongings = [*sheet.equipment]


class Destination:
    """Each method takes a row of the other campaign, and returns its counterpart here."""

    def __init__(self, locked: Campaign, origin: Campaign) -> None:
        self.campaign, self.origin = locked, origin
        self.book = rulebook_for(locked)
        # Both are by the original's key.
        self.arrivals: dict[str, Arrival] = {}
        self._counterparts: dict[str, Owned] = {}
        self.remarks: list[str] = []

    def _namesakes(self, model: type[Owned]) -> dict[str, list[int]]:
        rows: Any = model.living(self.campaign)
        if model is Character:
            rows = rows.exclude(kind=CharacterKind.COPY)
        found = defaultdict(list)
        for pk, name in rows.values_list("pk", "name"):
            found[identity(name)].append(pk)
        return found

    def _find(self, original: T, is_identical: Callable[[T], bool]) -> T | str:
        """An identical row under a name that the original could have got, or else the first such name that is free."""
        model, names = type(original), _names(str(original), self.origin.name)
        namesakes = self._namesakes(model)
        while pks := namesakes[identity(name := next(names))]:
            for row in model.objects.filter(pk__in=pks).order_by("number"):
                # Two identical originals must stay two rows, since both may be in one encounter.
                if row not in self._counterparts.values() and is_identical(row):
                    return row
        return name

    def receive(self, original: T, is_identical: Callable[[T], bool], make: Callable[[str], T]) -> T:
        """`make` saves the copy under the name that it is given."""
        if original.key not in self._counterparts:
            found = self._find(original, is_identical)
            row = make(found) if isinstance(found, str) else found
            self._counterparts[original.key] = row
            self._note_unknown_condition(row)
            self._note_unknown_body(row)
            self.arrivals[original.key] = Arrival(
                kind=str(row._meta.model_name),
                label=_label(row),
                number=row.number,
                name=str(row),
                original_name=str(original),
                reused=row is found,
            )
        return cast(T, self._counterparts[original.key])

    def _note_unknown_condition(self, row: Owned) -> None:
        name = getattr(row, "condition", "") or getattr(row, "starting_condition", "")
        if name and not self.book.condition_called(name):
            self.remarks.append(f"The rules there have no condition “{name}”. Add it, or it does nothing for {row}.")

    def _note_unknown_body(self, row: Owned) -> None:
        if isinstance(row, Character) and row.body not in self.book.every_body:
            name = name_in(row.body) or row.body
            self.remarks.append(f"The rules there have no body “{name}”. Add it, or {row} counts as human.")

    def item(self, original: Item) -> Item:
        return self.receive(
            original,
            lambda item: likeness.of_item(item) == likeness.of_item(original),
            lambda name: insert(self.campaign, twin(original, name=name)),
        )

    def piece(self, original: Piece) -> Piece:
        """An unsaved copy of a piece of equipment, which refers to this campaign's armoury."""
        model = Weapon if isinstance(original, Carried) else Armour
        return changed(original, item=rows.item_of(self.item(model.objects.get(pk=original.item.id))))

    def outfitted(self, sheet: Sheet) -> Sheet:
        """An unsaved sheet like the original, whose equipment is from this armoury."""
        if portrait := Portrait.living(self.origin).filter(digest=sheet.portrait).first():
            portraits.keep(self.campaign, bytes(portrait.data))
        return sheet.varied(belongings=[*map(self.piece, sheet.equipment), *map(changed, sheet.wounds)])

    def character(self, original: Sheet) -> Sheet:
        sheet = self.outfitted(original)
        is_npc = sheet.kind == CharacterKind.NPC

        def is_identical(character: Character) -> bool:
            return likeness.of_sheet(load_sheet(character, self.book)) == likeness.of_sheet(sheet)

        def make(name: str) -> Character:
            if is_npc:
                _reset_condition(sheet)
            ledger = Ledger(self.campaign.counters)
            copy = ledger.create(changed(sheet, name=name, owner_id=None, belongings=[]))
            for belonging in sheet.belongings:
                ledger.give(copy, changed(belonging))
            save_changes(ledger, self.campaign.pk)
            return Character.objects.get(pk=copy.id)

        arrived = load_sheet(self.receive(Character.objects.get(pk=sheet.id), is_identical, make), self.book)
        if is_npc and arrived.wounds:
            self.remarks.append(f"{arrived} is {arrived.fallen or 'wounded'} there, and stays so.")
        elif is_npc and original.wounds:
            self.remarks.append(f"{arrived} is unhurt there: an NPC's wounds stay behind.")
        return arrived

    def _picture(self, pk: int) -> Picture:
        original = Picture.objects.get(pk=pk)
        same = Picture.living(self.campaign).filter(digest=original.digest).defer("data", "thumbnail").first()
        return same or pictures.store(self.campaign, twin(original))

    def map(self, original: Map) -> Map:
        def make(name: str) -> Map:
            picture = self._picture(original.picture_id) if original.picture_id else None
            # An encounter that has ended may still be on a deleted map.
            return insert(self.campaign, twin(original, name=name, picture=picture, revision=0, deleted_at=None))

        return self.receive(original, lambda map: likeness.of_map(map) == likeness.of_map(original), make)

    def empty_encounter(self, original: Encounter, planned: EncounterState) -> Encounter:
        """Always creates a new encounter, since one can be played only once."""
        map_number = 0
        if planned.map_number:
            map_number = self.map(Map.objects.get(campaign=self.origin, number=planned.map_number)).number
        return self.receive(
            original,
            lambda _: False,
            lambda name: save_encounter(self.campaign, changed(planned, name=name, map_number=map_number)),
        )
