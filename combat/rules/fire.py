"""Aimed fire."""

from decimal import Decimal

from campaign.terms import RefusedError, WeaponType, plain
from combat.rules import fumble
from combat.rules.dice import PERCENTILE, Dice
from combat.rules.fire_modifiers import fire_modifiers_of
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Hit, Result
from combat.rules.situation import Profile, Situation, Weapon
from combat.rules.tables import RangeBand, Rulebook
from combat.rules.terms import Movement, Option, Origin, Purpose
from combat.rules.values import changed, value
from combat.rules.wounds import Blow, blow_from, callable_part, pick_victim, stray, strike


@value
class Shot:
    band: RangeBand
    check: Check
    blow: Blow


def effective_range(firer: Profile, book: Rulebook) -> Decimal | None:
    return book.number("throw_m") + firer.strength if firer.weapon.thrown else firer.weapon.range_m


def bands_for(weapon: Weapon, book: Rulebook) -> list[RangeBand]:
    """The nearest first. A thrown weapon cannot reach the extreme band."""
    bands = book.nearest_bands_first
    return [band for band in bands if band.key != "extreme"] if weapon.thrown else bands


def band_of(firer: Profile, distance: Decimal, book: Rulebook) -> RangeBand:
    range_m = effective_range(firer, book)
    if not range_m:
        raise RefusedError("the weapon has no range", "weapon")
    bands = bands_for(firer.weapon, book)
    for band in bands:
        if distance <= band.multiple * range_m:
            return band
    reach = plain(bands[-1].multiple * range_m)
    raise RefusedError(f"beyond {bands[-1].label.lower()} range, which ends at {reach} m", "range_m")


def attack_check(modifiers: Modifiers, band: RangeBand) -> Check:
    level = modifiers.book.difficulty(band.difficulty)
    origin = Origin.HOUSE if band.origin == Origin.HOUSE else level.origin
    return modifiers.check(Purpose.ATTACK, level.label, level.target, origin)


def aim_row(weapon: Weapon) -> str | None:
    """The key of the number that careful aim adds with this weapon."""
    if weapon.mounted or weapon.type == WeaponType.RIFLE:
        return "aim_rifle"
    return "aim_sidearm" if weapon.type == WeaponType.SIDEARM else None


def careful_aim(modifiers: Modifiers, situation: Situation) -> None:
    firer = situation.attacker
    for barred, reason in (
        (Option.HASTY in situation.options, "in a hasty attack"),
        (Option.BLIND in situation.options, "when shooting blind"),
        (firer.movement == Movement.RUNNING, "while running"),
        (firer.movement == Movement.VEHICLE_EVADING, "from an evading vehicle"),
    ):
        if barred:
            raise RefusedError(f"careful aim is not possible {reason}", "options")
    if key := aim_row(firer.weapon):
        why, origin = "he fires later and stays still", modifiers.book.origin(Origin.TEXT, key)
        modifiers.add("careful_aim", "Careful aim", modifiers.book.whole(key), origin, why, row=f"numbers-{key}")
    else:
        modifiers.add("careful_aim", "Careful aim", 0, Origin.TEXT, "", "only for sidearms, rifles and mounts")


def _called_shot(modifiers: Modifiers, situation: Situation, band: RangeBand) -> int:
    """Adds the penalty, and returns how far the location roll may move."""
    assert situation.called is not None
    if Option.BLIND in situation.options:
        raise RefusedError("that shot cannot be called when shooting blind", "called")
    part = callable_part(situation, modifiers.book)
    shift = 0 if band.shift is None else max(0, band.shift + situation.attacker.marksmanship)
    modifiers.add(
        "called",
        f"Called shot, {part.location.label}",
        part.called or 0,
        part.origin,
        f"moves the location roll by up to {shift}",
        f"no effect at {band.label.lower()} range" if band.shift is None else "",
        f"parts-{part.key}",
    )
    return shift


def plan(situation: Situation, book: Rulebook) -> Shot:
    weapon = situation.attacker.weapon
    fumble.require_usable(situation.attacker, book)
    band = band_of(situation.attacker, situation.distance, book)
    modifiers = fire_modifiers_of(situation, situation.target, book)
    if Option.CAREFUL_AIM in situation.options:
        careful_aim(modifiers, situation)
    blow = blow_from(weapon, book, factor=band.damage_factor)
    if Option.BEHIND in situation.options:
        blow = changed(blow, from_behind=True)
    if situation.called:
        blow = changed(blow, called=situation.called, shift=_called_shot(modifiers, situation, band))
    return Shot(band, attack_check(modifiers, band), blow)


def may_be_hit(situation: Situation) -> tuple[Profile, ...]:
    """Those whom a successful shot may strike, the target first."""
    if Option.BLIND in situation.options:
        return *situation.aimed_at, *situation.bystanders
    return (situation.opponent,)


def may_stray(situation: Situation) -> bool:
    return Option.CROWD in situation.options and bool(situation.bystanders)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    shot = plan(situation, book)
    check = rolled(shot.check, dice, "Attack roll")
    hits: tuple[Hit, ...] = ()
    mishap = None
    if check.botched:
        mishap, hits = fumble.resolve(situation, shot.blow, book, dice)
    elif check.passed:
        candidates = may_be_hit(situation)
        if candidates:
            index = pick_victim(candidates, dice)
            hits = (strike(candidates[index], shot.blow, book, dice, stray=index > 0),)
    else:
        chance = book.whole("crowd_chance")
        if may_stray(situation) and dice.roll(Purpose.CROWD, PERCENTILE, f"Crowd roll ({chance} %)") < chance:
            hits = stray(situation.bystanders, shot.blow, book, dice)
    return Result(outcome=check.outcome, band=shot.band.label, checks=(check,), hits=hits, fumble=mishap)
