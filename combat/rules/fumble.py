"""Fumbles, and clearing the jams that they cause."""

from campaign.terms import RefusedError, WeaponType
from combat.rules.dice import D10, Dice
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Fumble, Hit, Result
from combat.rules.situation import Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import FumbleEffect, Origin, Outcome, Purpose
from combat.rules.wounds import Blow, stray


def require_usable(figure: Profile, book: Rulebook) -> None:
    if not figure.weapon.usable(book):
        raise RefusedError("the weapon is jammed or broken", "weapon")


def on_table(face: int, attacker: Profile, book: Rulebook) -> Fumble:
    weapon, skill = attacker.weapon, attacker.skill or 0
    score = face + weapon.dam - skill
    row = next(
        row
        for row in book.fumbles
        if (row.lowest is None or row.lowest <= score) and (row.highest is None or score <= row.highest)
    )
    effect, dam = row.effect, weapon.dam
    if (weapon.natural or weapon.type == WeaponType.UNARMED) and effect != FumbleEffect.STRAY:
        effect = FumbleEffect.NO_EFFECT
    working = f"Fumble d10 {face} + DAM {weapon.dam} − skill {skill} = {score}: {effect.label}"
    # A thrown weapon is spent, not harmed.
    if effect == FumbleEffect.BROKEN and not weapon.expendable:
        dam = weapon.quality(book) + (0 if row.lowest is None else score - row.lowest)
        working += f", DAM becomes {dam}"
    return Fumble(effect=effect, dam=dam, working=working)


def roll(attacker: Profile, book: Rulebook, dice: Dice) -> Fumble:
    if book.ruling("fumble_rule") == "simple":
        return Fumble(effect=FumbleEffect.STRAY, dam=attacker.weapon.dam, working="Simple fumble rule: stray")
    return on_table(dice.roll(Purpose.FUMBLE, D10, "Fumble table"), attacker, book)


def resolve(situation: Situation, blow: Blow, book: Rulebook, dice: Dice) -> tuple[Fumble, tuple[Hit, ...]]:
    fumble = roll(situation.attacker, book, dice)
    return fumble, stray(situation.bystanders, blow, book, dice) if fumble.effect == FumbleEffect.STRAY else ()


def plan_unjam(situation: Situation, book: Rulebook) -> Check:
    figure = situation.attacker
    if not figure.weapon.jammed or figure.weapon.broken(book):
        raise RefusedError("the weapon is not jammed, or is broken", "weapon")
    ruling = book.ruling("unjam_modifiers")
    sign, origin = (1, Origin.HOUSE) if ruling == "helpful" else (-1, Origin.TEXT)
    modifiers = Modifiers(book, figure)
    why, row = f"the {ruling} ruling", "rulings-unjam_modifiers"
    modifiers.add("skill", "Skill", sign * (figure.skill or 0), origin, why, row=row)
    if figure.weapon.dam:
        modifiers.add("dam", "Weapon damage", -sign * figure.weapon.dam, origin, why, row=row)
    modifiers.own()
    return modifiers.check(Purpose.UNJAM, "Unjam", book.whole("unjam_target"), book.origin(Origin.TEXT, "unjam_target"))


def unjam(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    check = rolled(plan_unjam(situation, book), dice, "Unjamming roll")
    return Result(outcome=Outcome.CLEARED if check.passed else Outcome.JAMMED, checks=(check,))
