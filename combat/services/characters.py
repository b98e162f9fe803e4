"""Sheet edits. While the character is in a running encounter they are logged there, and can be undone."""

from collections.abc import Callable, Mapping
from typing import Any

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.equipment import issued
from campaign.services.writing import merged, writing
from campaign.terms import RefusedError
from combat.engine import edits, labels
from combat.engine.ledger import Ledger
from combat.engine.sheet import Sheet
from combat.models import Combatant, Entry
from combat.rulebook.store import rulebook_for
from combat.services.fights import commit
from combat.store.loading import load_fight, load_sheet
from combat.store.saving import save

MAX_EQUIPMENT = 40

# Changes a sheet, and says what it did in words that follow the character's name.
SheetChange = Callable[[Ledger, Sheet], str]


def change_sheet(campaign: Campaign, character: Character, author: str, change: SheetChange) -> None:
    with writing(campaign) as locked:
        combatant = Combatant.fighting(locked).filter(character=character).select_related("encounter").first()
        if combatant is None:
            ledger = Ledger(locked)
            change(ledger, load_sheet(Character.objects.get(pk=character.pk), rulebook_for(locked)))
            save(ledger)
            return
        fight = load_fight(locked, combatant.encounter)
        figure = fight.figures[combatant.number]
        name = figure.sheet.character.name
        words = change(fight, figure.sheet)
        if figure.label == name != figure.sheet.character.name:
            fight.set(figure.row, label=labels.free(fight, figure.sheet.character.name))
        if fight.effects:
            fight.say(figure, words, kind=Entry.Kind.SHEET, secret=True)
        commit(fight, author)


def editing(values: Mapping[str, Any], seen: Mapping[str, str] | None = None) -> SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        character = sheet.character
        mine = merged(character, values, seen)
        ledger.set(character, **mine)
        changed = (name.removesuffix("_kg").removesuffix("_m") for name in mine if name in character.TRACKED)
        return f"'s sheet is edited: {', '.join(changed)}."

    return change


def equipping(item: Weapon | Armour) -> SheetChange:
    def change(ledger: Ledger, sheet: Sheet) -> str:
        if len(sheet.weapons) + len(sheet.worn) >= MAX_EQUIPMENT:
            raise RefusedError(f"a character can have at most {MAX_EQUIPMENT} pieces of equipment")
        if any(row.armour == item for row in sheet.worn):
            raise RefusedError(f"{sheet.character} already wears {item}")
        sheet.belongings.append(ledger.create(issued(sheet.character, item)))
        return f" is given: {item}."

    return change


def dropping(key: str) -> SheetChange:
    """Takes away a weapon, a piece of armour or a wound."""

    def change(ledger: Ledger, sheet: Sheet) -> str:
        row = next((row for row in sheet.belongings if row.key == key and not row.removed), None)
        if row is None:
            raise RefusedError(f"{sheet.character} no longer has that")
        ledger.set(row, removed=True)
        return f" no longer has: {row}."

    return change


def servicing(number: int, **values: Any) -> SheetChange:
    """Sets a carried weapon's rounds, MQ, DAM or jam."""

    def change(ledger: Ledger, sheet: Sheet) -> str:
        weapon = sheet.weapon(number)
        if weapon is None:
            raise RefusedError(f"{sheet.character} does not carry that weapon")
        return edits.set_weapon_state(ledger, weapon, **values)

    return change
