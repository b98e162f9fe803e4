"""Strikes, grapples and blocks."""

from campaign.terms import RefusedError, WeaponType, plain
from combat.rules import fumble
from combat.rules.bodies import Use
from combat.rules.dice import Dice
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Result
from combat.rules.situation import BARE_HANDS, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Option, Origin, Outcome, Purpose
from combat.rules.values import changed, value
from combat.rules.wounds import Blow, blow_from, callable_part, strike

_NOT_IN_MELEE = {
    Option.CAREFUL_AIM: "careful aim is not possible in melee",
    Option.BLIND: "shooting blind is not possible in melee",
    Option.CROWD: "a crowd shot is not possible in melee",
}


@value
class Exchange:
    strike: Check
    block: Check | None
    blow: Blow


def _shared(figure: Profile, opponent: Profile, situation: Situation, book: Rulebook) -> Modifiers:
    """The modifiers that a strike and a block share."""
    modifiers = Modifiers(book, figure, "melee_modifiers")
    modifiers.skill()
    divisor = int(book.ruling("attribute_divisor"))
    own, other = figure.dexterity // divisor, opponent.dexterity // divisor
    if own != other:
        why = f"{own} against {other}"
        modifiers.add("dexterity", "Dexterity", own - other, Origin.TEXT, why, row="rulings-attribute_divisor")
    if figure.shock or figure.stun:
        modifiers.row("wounded", f"{figure.name} has shock or stun")
    if figure.wounded and figure.weapon_arm_wounded(book):
        modifiers.row("weapon_arm_wounded", "the part that holds the weapon is wounded")
    if figure.wounded and book.body(figure.body).is_hampered(Use.WALKING, figure.wounded):
        modifiers.row("leg_wounded", "a leg or foot is wounded")
    if figure.higher:
        modifiers.row("higher", f"{figure.name} stands higher")
    if figure.grounded:
        modifiers.row("grounded", f"{figure.name} is lying")
    if figure.wrong_hand:
        modifiers.row("wrong_hand", f"{figure.name} uses the off hand")
    if figure.one_handed and figure.weapon.two_handed:
        needs, strength = book.whole("two_handed_strength"), figure.strength // divisor
        label, why = "Two-handed weapon in one hand", f"Strength {strength} against {needs}"
        origin = book.origin(Origin.TEXT, "two_handed_strength")
        modifiers.add("one_handed", label, min(0, strength - needs), origin, why, row="numbers-two_handed_strength")
    if figure.full_rigid_armour:
        modifiers.row("full_rigid_armour", f"{figure.name} wears it")
    if figure.weapon.long and Option.CLOSE_COMBAT in situation.options:
        modifiers.row("long_in_close_combat", "no room to swing it")
    return modifiers


def _shift(attacker: Profile, book: Rulebook) -> int:
    """How far a called blow moves the location roll."""
    return book.whole("called_blow_shift") + (attacker.skill or 0)


def _strike(situation: Situation, defender: Profile, book: Rulebook) -> Check:
    attacker, options = situation.attacker, situation.options
    modifiers = _shared(attacker, defender, situation, book)
    if Option.HASTY in options:
        modifiers.harder("hasty", "Hasty", Origin.HOUSE)
    if Option.BEHIND in options:
        modifiers.row("behind", f"{attacker.name} is behind {defender.name}")
    if Option.SURPRISE in options:
        modifiers.row("surprise", f"{defender.name} cannot block")
    if attacker.two_weapons:
        modifiers.row("two_weapons", f"{attacker.name} strikes with two weapons")
    if situation.called:
        part, why = callable_part(situation, book), f"moves the location roll by up to {_shift(attacker, book)}"
        label = f"Called blow, {part.location.label}"
        modifiers.add("called", label, part.called or 0, Origin.HOUSE, why, row=f"parts-{part.key}")
    modifiers.own(defender.against)
    outreached = defender.weapon.long and not attacker.weapon.long and Option.CLOSE_COMBAT not in options
    return modifiers.task(Purpose.ATTACK, "difficult" if outreached else "routine")


def _block(situation: Situation, defender: Profile, book: Rulebook) -> Check | None:
    if not situation.block or Option.SURPRISE in situation.options or defender.out or defender.inanimate:
        return None
    modifiers = _shared(defender, situation.attacker, situation, book)
    if defender.shield:
        modifiers.row("shield", f"{defender.name} has a shield")
    if defender.guarding:
        modifiers.row("guarding", f"{defender.name} is on guard")
    if defender.charged:
        modifiers.row("charged", f"{defender.name} has just charged")
    modifiers.own()
    return modifiers.task(Purpose.BLOCK, "difficult")


def _with_charge(blow: Blow, book: Rulebook) -> Blow:
    bonus = book.number("charge_dpv")
    damage = blow.damage + bonus
    return changed(blow, damage=damage, working=f"{blow.working} + {plain(bonus)} for the charge = {plain(damage)}")


def as_fought(situation: Situation) -> Situation:
    """A grapple is bare-handed, whatever the attacker carries."""
    if situation.kind != Kind.GRAPPLE:
        return situation
    if situation.opponent.inanimate:
        raise RefusedError(f"{situation.opponent.name} is an object, and cannot be held", "target")
    if situation.attacker.weapon.type == WeaponType.UNARMED:
        return situation
    return changed(situation, attacker=changed(situation.attacker, weapon=BARE_HANDS))


def plan(situation: Situation, book: Rulebook) -> Exchange:
    situation = as_fought(situation)
    attacker, defender = situation.attacker, situation.opponent
    fumble.require_usable(attacker, book)
    for option in situation.options:
        if option in _NOT_IN_MELEE:
            raise RefusedError(_NOT_IN_MELEE[option], "options")
    if situation.called and situation.kind == Kind.GRAPPLE:
        raise RefusedError("a grapple cannot be called", "called")
    if not defender.weapon.usable(book):
        defender = changed(defender, weapon=BARE_HANDS)
    bonus = attacker.strength // book.whole("strength_step") * book.number("strength_damage")
    blow = blow_from(attacker.weapon, book, bonus=bonus)
    if Option.BEHIND in situation.options:
        blow = changed(blow, from_behind=True)
    if situation.called:
        blow = changed(blow, called=situation.called, shift=_shift(attacker, book))
    if Option.CHARGE in situation.options or situation.kind == Kind.CHARGE:
        blow = _with_charge(blow, book)
    return Exchange(_strike(situation, defender, book), _block(situation, defender, book), blow)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    exchange = plan(situation, book)
    attack, block = rolled(exchange.strike, dice, "Strike roll"), exchange.block
    lands = attack.passed
    if lands and block:
        block = rolled(block, dice, f"{block.name}'s block")
    checks = (attack, block) if block else (attack,)
    if attack.botched:
        mishap, hits = fumble.resolve(as_fought(situation), exchange.blow, book, dice)
        return Result(outcome=Outcome.FUMBLE, checks=checks, hits=hits, fumble=mishap)
    if not lands:
        return Result(outcome=Outcome.MISS, checks=checks)
    if block and block.passed:
        return Result(outcome=Outcome.BLOCKED, checks=checks)
    if situation.kind == Kind.GRAPPLE:
        return Result(outcome=Outcome.HELD, checks=checks)
    hit = strike(situation.opponent, exchange.blow, book, dice)
    return Result(outcome=Outcome.HIT, checks=checks, hits=(hit,))
