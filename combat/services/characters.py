"""Sheet edits. While the character is in a running encounter they are logged there, and can be undone."""

from collections.abc import Callable, Mapping
from typing import Any

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.equipment import issued
from campaign.services.writing import merged, writing
from campaign.terms import RefusedError
from combat.models import Combatant, Entry
from combat.rulebook.store import rulebook_for
from combat.scene.scene import load_scene
from combat.scene.sheet import Sheet, load_sheet
from combat.services.fight import Fight
from combat.services.ledger import Ledger

MAX_EQUIPMENT = 40

# Changes a sheet, and says what it did in words that follow the character's name.
SheetChange = Callable[[Ledger, Sheet], str]


def change_sheet(campaign: Campaign, character: Character, author: str, change: SheetChange) -> None:
    with writing(campaign) as locked:
        combatant = Combatant.fighting(locked).filter(character=character).select_related("encounter").first()
        if combatant is None:
            ledger = Ledger(locked)
            change(ledger, load_sheet(Character.objects.get(pk=character.pk), rulebook_for(locked)))
            ledger.save()
            return
        fight = Fight(load_scene(locked, combatant.encounter), author)
        fighter = fight.scene.fighters[combatant.number]
        name = fighter.sheet.character.name
        words = change(fight, fighter.sheet)
        if fighter.label == name != fighter.sheet.character.name:
            fight.set(fighter.row, label=fight.free_label(fighter.sheet.character.name))
        if fight.effects:
            fight.say(fighter, words, kind=Entry.Kind.SHEET, secret=True)
            fight.commit()
        else:
            fight.save()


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
        if len(sheet.arms) + len(sheet.worn) >= MAX_EQUIPMENT:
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
        arm = sheet.arm(number)
        if arm is None:
            raise RefusedError(f"{sheet.character} does not carry that weapon")
        magazine = arm.row.weapon.magazine or 0
        if values.get("rounds", 0) > magazine:
            raise RefusedError(f"the magazine holds {magazine}", "rounds")
        ledger.set(arm.row, **values)
        state = filter(None, [arm.ammunition, f"MQ {arm.mq}", f"DAM {arm.row.dam}", arm.trouble])
        return f"'s {arm.name} is set to {', '.join(state)}."

    return change
