"""Area fire: one roll for each figure in the area, or for one who crosses it later."""

from campaign.terms import RefusedError, plain
from combat.rules import fumble
from combat.rules.dice import Dice
from combat.rules.fire_modifiers import fire_modifiers_of
from combat.rules.modifiers import rolled
from combat.rules.result import Check, Result
from combat.rules.situation import Situation
from combat.rules.tables import RangeBand, Rulebook
from combat.rules.terms import Kind, Option, Origin, Purpose
from combat.rules.values import value
from combat.rules.wounds import Blow, blow_from, strike


@value
class Volley:
    band: RangeBand
    checks: tuple[Check, ...]
    blow: Blow


def plan(situation: Situation, book: Rulebook) -> Volley:
    weapon = situation.attacker.weapon
    fumble.require_usable(situation.attacker, book)
    if not (weapon.afv and weapon.area_range_m):
        raise RefusedError("no area fire at this range or any: the weapon has no AFV or area range", "weapon")
    if situation.distance > weapon.area_range_m:
        raise RefusedError(f"no area fire at this range: it ends at {plain(weapon.area_range_m)} m", "range_m")
    if Option.CAREFUL_AIM in situation.options:
        raise RefusedError("careful aim is not possible in area fire", "options")
    if situation.called:
        raise RefusedError("that shot cannot be called in area fire", "called")

    close = situation.distance <= weapon.area_range_m * book.number("area_close_share")
    band = book.range_band("close" if close else "effective")
    multiplier = book.number("area_close_multiplier") if close else 1
    volume = int(weapon.afv * situation.bursts * multiplier)
    why = f"AFV {plain(weapon.afv)} × {situation.bursts}"
    if close:
        why += f" × {plain(multiplier)} at close range"
    origin = book.origin(Origin.BASE, "area_target", "area_close_share", "area_close_multiplier")
    checks = []
    for target in situation.targets:
        modifiers = fire_modifiers_of(situation, target, book)
        modifiers.add("bursts", "Bursts", volume, origin, why, row="numbers-area_target")
        checks.append(modifiers.check(Purpose.ATTACK, "Area fire", book.whole("area_target"), origin, target))
    return Volley(band, tuple(checks), blow_from(weapon, book, factor=band.damage_factor))


def can_fumble(situation: Situation) -> bool:
    """Only the first roll can, when the bursts are fired."""
    return situation.kind == Kind.AREA_FIRE and bool(situation.targets) and not situation.seems_empty


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    volley = plan(situation, book)
    checks = tuple(rolled(check, dice.about(check.figure), f"Attack roll for {check.name}") for check in volley.checks)
    hits = tuple(
        strike(target, volley.blow, book, dice.about(target.key))
        for target, check in zip(situation.targets, checks, strict=True)
        if check.passed
    )
    mishap = None
    if can_fumble(situation) and checks[0].botched:
        mishap, strays = fumble.resolve(situation, volley.blow, book, dice.about(0))
        hits += strays
    return Result(band=volley.band.label, checks=checks, hits=hits, fumble=mishap)
