"""The one path from facts and dice to a result."""

from collections.abc import Callable
from typing import assert_never

from combat.rules import area_fire, blast, collision, fire, fumble, melee, task
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind


def _procedure(kind: Kind) -> Callable[[Situation, Rulebook, Dice], Result]:
    match kind:
        case Kind.FIRE:
            return fire.resolve
        case Kind.AREA_FIRE | Kind.CROSSING:
            return area_fire.resolve
        case Kind.BLAST:
            return blast.resolve
        case Kind.MELEE | Kind.GRAPPLE:
            return melee.resolve
        case Kind.COLLISION:
            return collision.resolve
        case Kind.UNJAM:
            return fumble.unjam
        case Kind.TASK | Kind.BREAK_FREE | Kind.MORALE | Kind.FIRST_AID:
            return task.resolve
        case _:
            assert_never(kind)


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    """Raises RefusedError when the rules forbid it, and DieNeededError when `dice` may not roll."""
    result = _procedure(situation.kind)(situation, book, dice)
    return result.model_copy(update={"dice": tuple(dice.used)})
