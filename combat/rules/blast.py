"""Grenades and other blasts: a shot at a spot, then a roll for each figure near where it lands."""

from decimal import Decimal

from campaign.terms import RefusedError, plain
from combat.rules import fire, fumble
from combat.rules.dice import D10, Dice
from combat.rules.fire_modifiers import fire_modifiers_of
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Fumble, Result
from combat.rules.situation import Landing, Profile, Situation
from combat.rules.tables import RangeBand, Rulebook
from combat.rules.terms import FumbleEffect, Option, Origin, Posture, Purpose, Ring
from combat.rules.values import value
from combat.rules.wounds import Blow, blow_from, pick_victim, strike

# 1 is straight up the map, and the rest follow clockwise.
D6 = range(1, 7)


@value
class Throw:
    band: RangeBand
    check: Check


def plan(situation: Situation, book: Rulebook) -> Throw:
    fumble.require_usable(situation.attacker, book)
    if situation.called:
        raise RefusedError("that shot cannot be called: a blast is aimed at a spot", "called")
    if situation.attacker.weapon.dpv is None:
        raise RefusedError("the weapon has no dpv", "weapon")
    band = fire.band_of(situation.attacker, situation.distance, book)
    modifiers = fire_modifiers_of(situation, None, book)
    if Option.CAREFUL_AIM in situation.options:
        fire.careful_aim(modifiers, situation)
    return Throw(band, fire.attack_check(modifiers, band))


def missed_by(check: Check, face: int) -> int:
    """A natural failure misses by one at least, however easy the throw."""
    return max(1, check.needed - face)


def possible_misses(check: Check) -> list[int]:
    return sorted({missed_by(check, face) for face in D10 if face < check.lowest_success})


def scatter_m(points: int, range_m: Decimal, book: Rulebook) -> Decimal:
    return points * max(book.number("scatter_m"), range_m * book.number("scatter_share"))


def ring_at(metres: Decimal, radius_m: Decimal, book: Rulebook) -> Ring | None:
    if metres <= radius_m * book.number("blast_inner_share"):
        return Ring.INNER
    return Ring.OUTER if metres <= radius_m else None


def _in_ring(situation: Situation, ring: Ring) -> tuple[int, ...]:
    return tuple(place for place, target in enumerate(situation.targets) if target.ring == ring)


def _listed(situation: Situation, missed_by: int = 0, direction: int = 0, bystander: int = 0) -> Landing:
    for landing in situation.landings:
        if (landing.missed_by, landing.direction, landing.bystander) == (missed_by, direction, bystander):
            return landing
    raise RefusedError("the landings do not say where that throw comes down")


def on_target(situation: Situation) -> Landing:
    if situation.landings:
        return _listed(situation)
    return Landing(inner=_in_ring(situation, Ring.INNER), outer=_in_ring(situation, Ring.OUTER))


def wide(situation: Situation, points: int) -> list[Landing]:
    """Where a miss may land, each as likely as the next. With no map, everyone is one ring further out."""
    if situation.landings:
        return [_listed(situation, points, direction) for direction in D6]
    return [Landing(missed_by=points, outer=_in_ring(situation, Ring.INNER))]


def astray(situation: Situation) -> list[Landing]:
    """On each bystander, who with no map is alone in the blast."""
    numbers = range(1, len(situation.bystanders) + 1)
    if situation.landings:
        return [_listed(situation, bystander=number) for number in numbers]
    return [Landing(bystander=number, inner=(len(situation.targets) + number - 1,)) for number in numbers]


def is_dud(mishap: Fumble) -> bool:
    return mishap.effect in (FumbleEffect.JAMMED, FumbleEffect.BROKEN)


def caught_check(figure: Profile, ring: Ring, book: Rulebook) -> Check:
    modifiers = Modifiers(book, figure, "fire_modifiers")
    if figure.posture != Posture.STANDING:
        modifiers.row(f"target_{figure.posture}", f"{figure.name} is {figure.posture}")
    return modifiers.check(
        Purpose.BLAST, f"{ring.label.capitalize()} ring", book.whole(f"blast_{ring}_target"), Origin.HOUSE
    )


def blow_in(ring: Ring, situation: Situation, book: Rulebook) -> Blow:
    blow, factor = blow_from(situation.attacker.weapon, book), book.number(f"blast_{ring}_factor")
    if factor == 1:
        return blow
    damage = blow.damage * factor
    return Blow(damage, blow.blunt, f"{blow.working} × {plain(factor)} in the {ring} ring = {plain(damage)}")


def _landing(situation: Situation, check: Check, mishap: Fumble | None, dice: Dice) -> Landing | None:
    assert check.face is not None
    if check.passed:
        return on_target(situation)
    if mishap and is_dud(mishap):
        return None
    if mishap and mishap.effect == FumbleEffect.STRAY and situation.bystanders:
        return astray(situation)[pick_victim(situation.bystanders, dice)]
    landings = wide(situation, missed_by(check, check.face))
    if len(landings) == 1:
        return landings[0]
    return landings[dice.roll(Purpose.SCATTER, D6, "Direction of the miss (1 is up, then clockwise)") - 1]


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    throw = plan(situation, book)
    attack = rolled(throw.check, dice, "Attack roll")
    mishap = fumble.roll(situation.attacker, book, dice) if attack.botched else None
    landing = _landing(situation, attack, mishap, dice)
    checks, hits = [attack], []
    for place, ring in landing.rings if landing and not situation.attacker.weapon.touches_nobody else ():
        assert landing is not None
        figure = situation.caught_by(landing, place)
        dice.about(figure.key)
        checks.append(rolled(caught_check(figure, ring, book), dice, f"Blast roll for {figure.name}"))
        if checks[-1].passed:
            hits.append(strike(figure, blow_in(ring, situation, book), book, dice))
    return Result(
        outcome=attack.outcome,
        band=throw.band.label,
        checks=tuple(checks),
        hits=tuple(hits),
        fumble=mishap,
        landing=landing,
    )
