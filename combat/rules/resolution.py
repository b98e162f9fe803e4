"""The one path from facts and dice to a result."""

from collections.abc import Callable
from typing import assert_never

from combat.rules import area_fire, blast, collision, fire, fumble, melee, task
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Procedure
from combat.rules.values import changed


def _resolver(procedure: Procedure) -> Callable[[Situation, Rulebook, Dice], Result]:
    match procedure:
        case Procedure.FIRE:
            return fire.resolve
        case Procedure.AREA_FIRE:
            return area_fire.resolve
        case Procedure.BLAST:
            return blast.resolve
        case Procedure.MELEE:
            return melee.resolve
        case Procedure.COLLISION:
            return collision.resolve
        case Procedure.UNJAM:
            return fumble.unjam
        case Procedure.TASK:
            return task.resolve
        case _:
            assert_never(procedure)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    """Raises RefusedError when the rules forbid it, and DieNeededError when `dice` may not roll."""
    result = _resolver(situation.kind.procedure)(situation, book, dice)
    return changed(result, dice=tuple(dice.used))
