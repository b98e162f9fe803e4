"""Reads fights and sheets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Q

from campaign.models import Campaign, CarriedWeapon, Character, Owned, WornArmour, Wound
from campaign.terms import RefusedError
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.fight import Fight
from combat.engine.state.sheet import Sheet
from combat.engine.upkeep.log import mark
from combat.models import Combatant, Encounter, Entry, Map
from combat.rulebook.store import version_for
from combat.rules.tables import Rulebook
from combat.store import codec, rows
from combat.store.maps import map_of


def load_sheets(characters: Iterable[Character], book: Rulebook, removed_too: bool = False) -> dict[int, Sheet]:
    """Sheets by the character's primary key, in three queries however many there are."""
    by_key = {character.pk: character for character in characters}
    belongings: dict[int, list[Owned]] = defaultdict(list)
    for query in (
        CarriedWeapon.objects.select_related("weapon"),
        WornArmour.objects.select_related("armour"),
        Wound.objects.all(),
    ):
        wanted = query.filter(character__in=list(by_key)).order_by("number")
        at_hand = Q(deleted_at=None) if query.model is Wound else Q(deleted_at=None) | Q(dropped_in__gt=0)
        for row in wanted if removed_too else wanted.filter(at_hand):
            belongings[row.character_id].append(row)
    return {key: rows.sheet_of(character, book, belongings[key]) for key, character in by_key.items()}


def load_sheet(character: Character, book: Rulebook, removed_too: bool = False) -> Sheet:
    return load_sheets([character], book, removed_too)[character.pk]


class _Maps(dict[int, BattleMap]):
    """Loads a map on first use. A second map is needed only when the GM changes maps or undoes that."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign.pk

    def __missing__(self, number: int) -> BattleMap:
        return self.read(number)

    def read(self, number: int) -> BattleMap:
        maps = Map.objects.select_related("picture").defer("picture__data", "picture__thumbnail")
        self[number] = map_of(maps.get(campaign=self._campaign, number=number))
        return self[number]


def load_fight(campaign: Campaign, encounter: Encounter, removed_too: bool = False) -> Fight:
    """`removed_too` loads healed wounds and dropped equipment, for a change that may bring them back.

    The fight uses `campaign.counters`, so it may be saved only if `campaign` is the locked row.
    """
    book, digest = version_for(campaign)
    combatants = list(Combatant.objects.filter(encounter=encounter).select_related("character").order_by("number"))
    sheets = load_sheets((combatant.character for combatant in combatants), book, removed_too)
    figures = [rows.figure_of(combatant, sheets[combatant.character_id]) for combatant in combatants]
    state, maps = rows.encounter_of(encounter), _Maps(campaign)
    if state.map_number:
        maps.read(state.shown_map or state.map_number)
    fight = Fight(rows.facts_of(campaign), campaign.counters, state, book, digest, figures, maps)
    mark(fight)
    return fight


def campaign_of(fight: Fight) -> Campaign:
    """The campaign's row, sharing the fight's counters, for a change that reaches beyond the fight."""
    campaign = Campaign.objects.get(pk=fight.campaign.id)
    campaign.counters = fight.counters
    return campaign


def _rows_named(fight: Fight, keys: Iterable[str]) -> Iterator[Owned]:
    wanted: dict[str, set[int]] = defaultdict(set)
    for key in keys:
        kind, _, number = key.partition(":")
        wanted[kind].add(int(number))
    for kind, numbers in wanted.items():
        model = rows.MODELS[codec.ENTITIES[kind]]
        # A range, since a list of thousands is more than SQLite takes.
        query = model.objects.filter(campaign=fight.campaign.id, number__range=(min(numbers), max(numbers)))
        found = [
            row for row in (query.defer("payload", "effects") if model is Entry else query) if row.number in numbers
        ]
        if missing := numbers - {row.number for row in found}:
            raise RefusedError(f"the log names something that is not in this campaign: {kind}:{min(missing)}")
        yield from found


def _add_sheets(fight: Fight, named: Iterable[Owned]) -> None:
    """Loads the sheets that these rows are, or belong to."""
    keys = {row.pk if isinstance(row, Character) else getattr(row, "character_id", None) for row in named}
    if keys := keys - {None, *(sheet.id for sheet in fight.sheets.values())}:
        sheets = load_sheets(Character.objects.filter(pk__in=keys), fight.book, removed_too=True)
        fight.sheets |= {sheet.number: sheet for sheet in sheets.values()}


def load_outside(fight: Fight, effects: Iterable[Effect]) -> None:
    """Loads the sheets of outsiders who gave, got or hold the fight's equipment, for an undo or a replay."""
    handings = [effect for effect in effects if effect.field == "holder"]
    keys = {
        key for effect in handings for key in (effect.key, f"character:{effect.before}", f"character:{effect.after}")
    }
    if keys:
        _add_sheets(fight, _rows_named(fight, keys - fight.entities().keys()))


def entities_changed_by(fight: Fight, effects: Sequence[Effect]) -> dict[str, Entity]:
    """The fight's entities, and any others that the effects name, such as a healed wound or a figure elsewhere."""
    load_outside(fight, effects)
    named = list(_rows_named(fight, {effect.key for effect in effects} - fight.entities().keys()))
    _add_sheets(fight, named)
    entities, sheets = fight.entities(), {sheet.id: sheet for sheet in fight.sheets.values()}
    for row in named:
        if isinstance(row, Entry):
            entities[row.key] = rows.entry_of(row)
        elif isinstance(row, Combatant):
            entities[row.key] = rows.figure_of(row, sheets[row.character_id])
        elif isinstance(row, CarriedWeapon | WornArmour | Wound) and row.key not in entities:
            sheet = sheets[row.character_id]
            entities[row.key] = removed = rows.belonging_of(row, sheet.number)
            sheet.belongings = sorted([*sheet.belongings, removed], key=lambda belonging: belonging.number)
    return entities
