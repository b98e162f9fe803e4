"""A plain task: forcing a door, giving first aid."""

from combat.rules.dice import Dice
from combat.rules.modifiers import Tally, rolled
from combat.rules.result import Check, Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Outcome, Purpose


def plan(situation: Situation, book: Rulebook) -> Check:
    tally = Tally(book, situation.attacker)
    tally.skill()
    tally.own()
    return tally.task(Purpose.TASK, situation.difficulty)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    check = rolled(plan(situation, book), dice, "Task roll")
    return Result(outcome=Outcome.SUCCESS if check.passed else Outcome.FAILURE, checks=(check,))
