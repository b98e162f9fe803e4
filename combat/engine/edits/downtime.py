"""What rest, restocking and first aid do to a sheet between fights. Each returns lines that say what changed."""

from decimal import Decimal

from campaign.models import Wound
from campaign.models.equipment import MAX_SPARE
from campaign.terms import WoundLevel, plain
from combat.engine.actions.first_aid import SKILL
from combat.engine.state.ledger import Ledger
from combat.engine.state.sheet import Carried, Sheet
from combat.rules import healing
from combat.rules.healing import Injury
from combat.rules.situation import Situation
from combat.rules.terms import Kind


def in_days(days: Decimal) -> str:
    return "1 day" if days == 1 else f"{plain(days)} days"


def injury(wound: Wound) -> Injury:
    return Injury(WoundLevel(wound.level), wound.shock, wound.treated, wound.rested)


def _rest_wound(ledger: Ledger, sheet: Sheet, wound: Wound, days: Decimal) -> str:
    name, was = str(wound).capitalize(), injury(wound)
    now = healing.after_rest(was, days, sheet.book)
    if now is None:
        ledger.set(wound, removed=True)
        return f"{name}: healed."
    ledger.set(wound, level=now.level.value, shock=now.shock, rested=now.rested)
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
    row, gains = weapon.row, []
    if weapon.rounds is None:
        return []
    if weapon.rounds != weapon.item.magazine:
        gains.append(f"{weapon.rounds} → {weapon.item.magazine}")
        ledger.set(row, rounds=weapon.item.magazine)
    # Whatever he has found beyond his usual load, he keeps.
    if row.spare is not None and row.full_spare is not None and row.spare < row.full_spare:
        gains.append(f"spare {row.spare} → {row.full_spare}")
        ledger.set(row, spare=row.full_spare)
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
        if weapon.rounds is None or weapon.item.thrown:
            continue
        row = weapon.row
        spare = None if magazines is None else min(magazines * (weapon.item.magazine or 0), MAX_SPARE)
        if (row.spare, row.full_spare) == (spare, spare):
            continue
        if row.spare == spare:
            lines.append(f"{weapon.name}: restocks to {spare} spare.")
        else:
            lines.append(f"{weapon.name}: spare {_counted(row.spare)} → {_counted(spare)}.")
        ledger.set(row, spare=spare, full_spare=spare)
    return lines


def _counted(spare: int | None) -> str:
    return "uncounted" if spare is None else str(spare)


def can_be_treated(sheet: Sheet, wound: Wound) -> bool:
    """Stun needs no treating: any rest clears it."""
    return bool(wound.shock) and not wound.first_aid and sheet.fallen != "dead"


def first_aid_by(medic: Sheet, patient: Sheet) -> Situation:
    attacker = medic.profile(None).model_copy(update={"key": 1, "skill": medic.character.skill(SKILL)})
    target = patient.profile(None).model_copy(update={"key": 2})
    return Situation(kind=Kind.FIRST_AID, attacker=attacker, target=target)


def treat(ledger: Ledger, sheet: Sheet, wound: Wound, passed: bool) -> list[str]:
    ledger.set(wound, first_aid=(Wound.FirstAid.TREATED if passed else Wound.FirstAid.FAILED).value)
    days = in_days(healing.days_to_heal(injury(wound), sheet.book))
    return [f"{str(wound).capitalize()}: {'treated' if passed else 'first aid failed'}, {days} to go."]
