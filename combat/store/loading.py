"""Reads fights and sheets."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q

from campaign.models import Campaign, CarriedWeapon, Character, Owned, Piece, WornArmour, Wound
from campaign.terms import RefusedError
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import KEYED
from combat.engine.state.sheet import Sheet
from combat.models import Combatant, Effect, Encounter, Entry, Map
from combat.models.map import PictureFacts
from combat.rulebook.store import version_for
from combat.rules.tables import Rulebook


def load_sheets(characters: Iterable[Character], book: Rulebook, removed_too: bool = False) -> dict[int, Sheet]:
    """Sheets by the character's primary key, in three queries however many there are."""
    sheets = {character.pk: Sheet(character, book) for character in characters}
    for rows in (
        CarriedWeapon.objects.select_related("weapon"),
        WornArmour.objects.select_related("armour"),
        Wound.objects.all(),
    ):
        wanted = rows.filter(character__in=list(sheets)).order_by("number")
        at_hand = Q(deleted_at=None) if rows.model is Wound else Q(deleted_at=None) | Q(dropped_in__gt=0)
        for row in wanted if removed_too else wanted.filter(at_hand):
            row.character = sheets[row.character_id].character
            sheets[row.character_id].belongings.append(row)
    return sheets


def load_sheet(character: Character, book: Rulebook) -> Sheet:
    return load_sheets([character], book)[character.pk]


class _Maps(dict[int, Map]):
    """Reads a map when it is first asked for. Only choosing another, or going back past that, needs a second."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign.pk

    def __missing__(self, number: int) -> Map:
        return self.read(number)

    def read(self, number: int) -> Map:
        rows = Map.objects.filter(campaign=self._campaign).select_related("picture")
        map = rows.defer("picture__data", "picture__thumbnail").get(number=number)
        if picture := map.picture:
            map.pictured = PictureFacts(picture.number, picture.digest, picture.width, picture.height)
        self[number] = map
        return map


def load_fight(campaign: Campaign, encounter: Encounter, removed_too: bool = False) -> Fight:
    """`removed_too` loads healed wounds and dropped equipment, for a change that may bring them back."""
    book, digest = version_for(campaign)
    combatants = list(Combatant.objects.filter(encounter=encounter).select_related("character").order_by("number"))
    sheets = load_sheets((combatant.character for combatant in combatants), book, removed_too)
    figures = {combatant.number: Figure(combatant, sheets[combatant.character_id]) for combatant in combatants}
    maps = _Maps(campaign)
    if encounter.map_number:
        maps.read(encounter.shown_map or encounter.map_number)
    return Fight(campaign, encounter, book, digest, figures, maps)


def load_outside(fight: Fight, effects: Iterable[Effect]) -> None:
    """For going back through the log: brings in what has been handed out of the fight, and who gave or got it."""
    handings = [effect for effect in effects if effect.field == "holder"]
    holders = [Effect(f"character:{holder}", "", None, None) for effect in handings for holder in effect[2:]]
    if handings:
        loaded = fight.rows()
        rows = rows_changed_by([*handings, *holders], fight.campaign, loaded)
        fight.outside |= {key: row for key, row in rows.items() if key not in loaded}
        # Whoever has it now may be yet another.
        for row in [row for row in fight.outside.values() if isinstance(row, Piece)]:
            fight.outside.setdefault(row.character.key, row.character)


def rows_changed_by(effects: Iterable[Effect], campaign: Campaign, loaded: dict[str, Owned]) -> dict[str, Owned]:
    """`loaded`, and whatever else the effects name: log entries, or a character's places in other encounters."""
    wanted: dict[str, set[int]] = defaultdict(set)
    for effect in effects:
        if effect.key not in loaded:
            kind, _, number = effect.key.partition(":")
            wanted[kind].add(int(number))
    rows = dict(loaded)
    for kind, numbers in wanted.items():
        # A range, since a list of thousands is more than SQLite takes.
        found = KEYED[kind].objects.filter(campaign=campaign, number__range=(min(numbers), max(numbers)))
        if KEYED[kind] is Entry:
            found = found.defer("payload", "effects")
        rows |= {row.key: row for row in found if row.number in numbers}
        if missing := [number for number in numbers if f"{kind}:{number}" not in rows]:
            raise RefusedError(f"the log names something that is not in this campaign: {kind}:{missing[0]}")
    return rows
