"""What rest, restocking and first aid do to a sheet between fights. Each returns lines that say what changed."""

from decimal import Decimal

from campaign.terms import MAX_SPARE, Treatment, plain
from combat.engine.actions.first_aid import SKILL
from combat.engine.state.belongings import Carried, Wound
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Sheet
from combat.rules import healing
from combat.rules.healing import Injury
from combat.rules.situation import Situation
from combat.rules.terms import Kind
from combat.rules.values import changed


def in_days(days: Decimal) -> str:
    return "1 day" if days == 1 else f"{plain(days)} days"


def injury(wound: Wound) -> Injury:
    return Injury(wound.level, wound.shock, wound.treated, wound.rested)


def _rest_wound(ledger: Ledger, sheet: Sheet, wound: Wound, days: Decimal) -> str:
    name, was = str(wound).capitalize(), injury(wound)
    now = healing.after_rest(was, days, sheet.book)
    if now is None:
        ledger.set(wound, removed=True)
        return f"{name}: healed."
    ledger.set(wound, level=now.level, shock=now.shock, rested=now.rested)
    progress = []
    if now.shock != was.shock:
        progress.append(f"shock {was.shock} → {now.shock}")
    if now.level != was.level:
        progress.append(f"now {now.level}")
    progress.append(f"{in_days(healing.days_to_heal(now, sheet.book))} to go")
    return f"{name}: {', '.join(progress)}."


def rest(ledger: Ledger, sheet: Sheet, days: Decimal) -> list[str]:
    fallen = sheet.fallen
    lines = [_rest_wound(ledger, sheet, wound, days) for wound in sheet.wounds]
    if fallen and not sheet.fallen:
        lines.append("No longer unconscious.")
    return lines


def _restock_weapon(ledger: Ledger, weapon: Carried) -> list[str]:
    gains = []
    if weapon.loaded is None:
        return []
    if weapon.loaded != weapon.item.magazine:
        gains.append(f"{weapon.loaded} → {weapon.item.magazine}")
        ledger.set(weapon, rounds=weapon.item.magazine)
    # Spare rounds beyond the usual load are kept.
    if weapon.spare is not None and weapon.full_spare is not None and weapon.spare < weapon.full_spare:
        gains.append(f"spare {weapon.spare} → {weapon.full_spare}")
        ledger.set(weapon, spare=weapon.full_spare)
    return gains


def restock(ledger: Ledger, sheet: Sheet) -> list[str]:
    lines = []
    for weapon in sheet.weapons:
        if gains := _restock_weapon(ledger, weapon):
            lines.append(f"{weapon.name}: {', '.join(gains)}.")
    return lines


def set_spares(ledger: Ledger, sheet: Sheet, magazines: int | None) -> list[str]:
    """None stops counting them. Grenades and the like have no magazine, so they are left alone."""
    lines = []
    for weapon in sheet.weapons:
        if weapon.loaded is None or weapon.item.thrown:
            continue
        spare = None if magazines is None else min(magazines * (weapon.item.magazine or 0), MAX_SPARE)
        if (weapon.spare, weapon.full_spare) == (spare, spare):
            continue
        if weapon.spare == spare:
            lines.append(f"{weapon.name}: restocks to {spare} spare.")
        else:
            lines.append(f"{weapon.name}: spare {_counted(weapon.spare)} → {_counted(spare)}.")
        ledger.set(weapon, spare=spare, full_spare=spare)
    return lines


def _counted(spare: int | None) -> str:
    return "uncounted" if spare is None else str(spare)


def can_be_treated(sheet: Sheet, wound: Wound) -> bool:
    """Stun needs no treating: any rest clears it."""
    return bool(wound.shock) and not wound.first_aid and sheet.fallen != "dead"


def first_aid_by(medic: Sheet, patient: Sheet) -> Situation:
    attacker = changed(medic.profile(None), key=1, skill=medic.skill(SKILL))
    target = changed(patient.profile(None), key=2)
    return Situation(kind=Kind.FIRST_AID, attacker=attacker, target=target)


def treat(ledger: Ledger, sheet: Sheet, wound: Wound, passed: bool) -> list[str]:
    ledger.set(wound, first_aid=(Treatment.TREATED if passed else Treatment.FAILED))
    days = in_days(healing.days_to_heal(injury(wound), sheet.book))
    return [f"{str(wound).capitalize()}: {'treated' if passed else 'first aid failed'}, {days} to go."]
