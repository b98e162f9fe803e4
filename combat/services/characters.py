"""Sheet edits. While the character is in a running encounter they are logged there, and can be undone."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign import gear
from campaign.models import Armour, Campaign, Character, Owned, Weapon
from campaign.services.namesakes import require_free_name
from campaign.services.writing import merged, writing
from campaign.terms import TEMPLATE_KINDS, RefusedError
from combat.engine.edits import figure_edits
from combat.engine.state.belongings import Wound, issued
from combat.engine.state.encounter import EncounterState, Status
from combat.engine.state.entity import Effect
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.engine.state.wording import Part
from combat.engine.upkeep import equipment, labels
from combat.models import Combatant
from combat.rulebook.store import rulebook_for
from combat.services import dependents
from combat.services.fights import commit
from combat.services.notices import Fate
from combat.store import rows, steps
from combat.store.loading import load_fight, load_sheet
from combat.store.saving import save_changes

_FIELD_WORDS = {"mass_kg": "mass", "height_m": "height", "hull": "armour", "walk_m": "walk", "run_m": "run"}

# Changes a sheet, and says what it did in words that follow the character's name.
SheetChange = Callable[[Ledger, Sheet], str]


class _Outline(NamedTuple):
    """The parts of a sheet that its figures depend on."""

    name: str
    removed: bool
    weapons: list[int]

    @classmethod
    def of(cls, sheet: Sheet) -> "_Outline":
        return cls(sheet.name, sheet.removed, [weapon.number for weapon in sheet.weapons])


def _update_figure(fight: Fight, figure: Figure, before: _Outline) -> list[Part]:
    """Updates a figure to match its changed sheet. Returns any sentences to add to the log."""
    now = _Outline.of(figure.sheet)
    labels.follow_name(fight, figure, before.name)
    if now.removed and figure.present:
        fight.set(figure, left=True, hex=None)
    if now.weapons == before.weapons:
        return []
    if not before.weapons and not fight.encounter.running:
        # As if the character had been equipped before joining.
        return equipment.fit_hands(fight, figure, now.weapons[0])
    return dependents.fit_hands(fight, figure)


def _update_other_encounters(
    places: QuerySet[Combatant], locked: Campaign, sheet: Sheet, before: _Outline, author: str, words: str
) -> list[Effect]:
    """Applies a change to the character's encounters other than the running one."""
    effects: list[Effect] = []
    if _Outline.of(sheet) == before:
        return effects
    for fight in dependents.open_fights(locked, places):
        for figure in fight.figures.values():
            if figure.sheet.number == sheet.number and not figure.removed:
                # The change may not be saved yet.
                figure.sheet = fight.sheets[sheet.number] = sheet
                more = _update_figure(fight, figure, before)
                if fight.effects:
                    effects += dependents.log_aside(fight, author, figure, words, *more)
    return effects


def _change(locked: Campaign, character: Character, author: str, change: SheetChange) -> Ledger:
    """Returns the running fight that logged the change, or a plain ledger of its effects if there is none."""
    places = Combatant.living(locked).filter(character=character)
    combatant = Combatant.fighting(locked).filter(character=character).select_related("encounter").first()
    if combatant is None:
        sheet = load_sheet(Character.objects.get(pk=character.pk), rulebook_for(locked))
        ledger, before = Ledger(locked.counters, [sheet]), _Outline.of(sheet)
        words = change(ledger, sheet)
        save_changes(ledger, locked.pk)
        _update_other_encounters(places, locked, sheet, before, author, words)
        return ledger
    fight = load_fight(locked, combatant.encounter)
    figure = fight.figures[combatant.number]
    before, fallen = _Outline.of(figure.sheet), figure.sheet.fallen
    words = change(fight, figure.sheet)
    more = _update_figure(fight, figure, before)
    if figure.sheet.fallen != fallen:
        more += [" ", figure, f" is {Fate(figure, fallen, figure.sheet.fallen).state}."]
    # In this entry too, so that Undo takes the change back everywhere.
    elsewhere = places.exclude(encounter=fight.encounter.id)
    fight.effects += _update_other_encounters(elsewhere, locked, figure.sheet, before, author, words)
    if fight.effects:
        fight.say(figure, words, *more, kind=EntryKind.SHEET, secret=True)
    commit(fight, author)
    return fight


def change_sheet(campaign: Campaign, character: Character, author: str, change: SheetChange) -> None:
    with writing(campaign) as locked:
        _change(locked, character, author, change)


def click(campaign: Campaign, character: Character, author: str, change: SheetChange) -> EncounterState | None:
    """Adds or removes one item. Returns the fight whose Undo reverses that, or None if `take_back` does."""
    with writing(campaign) as locked:
        ledger = _change(locked, character, author, change)
        if isinstance(ledger, Fight):
            return ledger.encounter
        for effect in ledger.effects:
            steps.remember(character, effect.key, removed=bool(effect.after))
    return None


def take_back(campaign: Campaign, character: Character, author: str, key: str) -> None:
    with writing(campaign) as locked:
        step = next((step for step in steps.recent(character) if step.row.key == key), None)
        if step is None:
            raise RefusedError("that can no longer be undone")
        _change(locked, character, author, _returning(step.row) if step.removed else dropping(key))
        steps.forget(character, key)


def deleting(ledger: Ledger, sheet: Sheet) -> str:
    ledger.set(sheet, removed=True)
    return " is deleted from the campaign."


def require_may_become(character: Character, kind: str) -> None:
    """A template never fights, since every copy made of it would have its wounds."""
    if kind not in TEMPLATE_KINDS:
        return
    places = Combatant.objects.filter(character=character, deleted_at=None, left=False)
    open_encounters = dependents.encounters_of(places).filter(deleted_at=None).exclude(status=Status.ENDED)
    if encounter := open_encounters.first():
        why = f"{character} is in “{encounter}”, and a template cannot fight"
        raise RefusedError(f"{why}: first end that encounter, or take {character} out of it", "kind")


def editing(values: Mapping[str, Any], seen: Mapping[str, str] | None = None) -> SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        character = Character.objects.get(pk=sheet.id)
        mine, former = merged(character, values, seen), character.name
        if "kind" in mine:
            require_may_become(character, mine["kind"])
        ledger.set(sheet, **rows.typed(Sheet, mine))
        if "name" in mine:
            require_free_name(character, mine["name"])
        tracked = (_FIELD_WORDS.get(name, name) for name in mine if name in Sheet.TRACKED)
        renamed = f" The name was {former}." if "name" in mine else ""
        return f"'s sheet is edited: {', '.join(tracked)}.{renamed}"

    return change


def equipping(item: Weapon | Armour) -> SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        equipment.require_room(sheet, rows.item_of(item))
        ledger.give(sheet, issued(rows.item_of(item)))
        return f" is given: {item}."

    return change


def counting(name: str, more: int) -> SheetChange:
    """Adds ordinary gear, or with a negative number takes it away."""

    def change(ledger: Ledger, sheet: Sheet) -> str:
        ledger.set(sheet, gear=gear.changed(sheet.gear, name, more))
        return f"'s gear changes: {name} {more:+}."

    return change


def _returning(row: Owned) -> SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        belonging = rows.belonging_of(row, sheet.number)
        if not isinstance(belonging, Wound):
            equipment.require_room(sheet, belonging.item)
        sheet.belongings.append(belonging)
        ledger.set(belonging, removed=False)
        return f" again has: {row}."

    return change


def dropping(key: str) -> SheetChange:
    """Takes away a weapon, a piece of armour or a wound."""

    def change(ledger: Ledger, sheet: Sheet) -> str:
        row = next((row for row in sheet.belongings if row.key == key and not row.removed), None)
        if row is None:
            raise RefusedError(f"{sheet} no longer has that")
        ledger.set(row, removed=True)
        return f" no longer has: {row}."

    return change


def servicing(number: int, **values: Any) -> SheetChange:
    """Sets a carried weapon's rounds, spare rounds, MQ, DAM or jam."""

    def change(ledger: Ledger, sheet: Sheet) -> str:
        weapon = sheet.weapon(number)
        if weapon is None:
            raise RefusedError(f"{sheet} does not carry that weapon")
        return figure_edits.set_weapon_state(ledger, weapon, **values)

    return change
