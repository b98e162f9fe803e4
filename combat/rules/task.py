"""Tasks: one d10 against a difficulty. Breaking free, morale and first aid are tasks with a modifier of their own."""

from combat.rules.dice import Dice
from combat.rules.modifiers import Tally, rolled
from combat.rules.result import Check, Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Origin, Outcome, Purpose

# A plain task names its own.
_DIFFICULTY = {Kind.BREAK_FREE: "routine", Kind.FIRST_AID: "routine", Kind.MORALE: "difficult"}


def _strength(tally: Tally, situation: Situation) -> None:
    divisor = int(tally.book.ruling("attribute_divisor"))
    own, holders = situation.attacker.strength // divisor, situation.opponent.strength // divisor
    if own != holders:
        why = f"{own} against {holders}"
        tally.add("strength", "Strength", own - holders, Origin.HOUSE, why, row="rulings-attribute_divisor")


def plan(situation: Situation, book: Rulebook) -> Check:
    figure = situation.attacker
    tally = Tally(book, figure)
    if situation.kind == Kind.MORALE:
        tally.add("coolness", "Coolness", figure.coolness, Origin.HOUSE, f"{figure.name}'s score")
    else:
        tally.skill()
    if situation.kind == Kind.BREAK_FREE:
        _strength(tally, situation)
    tally.own()
    return tally.task(Purpose.TASK, _DIFFICULTY.get(situation.kind, situation.difficulty))


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    check = rolled(plan(situation, book), dice, f"{situation.kind.label.capitalize()} roll")
    return Result(outcome=Outcome.SUCCESS if check.passed else Outcome.FAILURE, checks=(check,))
