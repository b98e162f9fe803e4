"""Tasks: one d10 against a difficulty."""

from combat.rules.dice import Dice
from combat.rules.modifiers import Modifiers, rolled
from combat.rules.result import Check, Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Origin, Outcome, Purpose


def _strength(modifiers: Modifiers, situation: Situation) -> None:
    divisor = int(modifiers.book.ruling("attribute_divisor"))
    own, holders = situation.attacker.strength // divisor, situation.opponent.strength // divisor
    if own != holders:
        why = f"{own} against {holders}"
        modifiers.add("strength", "Strength", own - holders, Origin.HOUSE, why, row="rulings-attribute_divisor")


def plan(situation: Situation, book: Rulebook) -> Check:
    figure, rule = situation.attacker, situation.kind.task
    modifiers = Modifiers(book, figure)
    if rule.coolness:
        modifiers.add("coolness", "Coolness", figure.coolness, Origin.HOUSE, f"{figure.name}'s score")
    else:
        modifiers.skill()
    if rule.opposed:
        _strength(modifiers, situation)
    modifiers.own()
    return modifiers.task(Purpose.TASK, rule.difficulty or situation.difficulty)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    check = rolled(plan(situation, book), dice, f"{situation.kind.label.capitalize()} roll")
    return Result(outcome=Outcome.SUCCESS if check.passed else Outcome.FAILURE, checks=(check,))
