"""The one path from facts and dice to a result."""

from collections.abc import Callable

from combat.rules import area_fire, blast, collision, fire, fumble, melee, task
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Procedure
from combat.rules.values import changed

_RESOLVERS: dict[Procedure, Callable[[Situation, Rulebook, Dice], Result]] = {
    Procedure.FIRE: fire.resolve,
    Procedure.AREA_FIRE: area_fire.resolve,
    Procedure.BLAST: blast.resolve,
    Procedure.MELEE: melee.resolve,
    Procedure.COLLISION: collision.resolve,
    Procedure.UNJAM: fumble.unjam,
    Procedure.TASK: task.resolve,
}


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    """Raises RefusedError when the rules forbid it, and DieNeededError when `dice` may not roll."""
    result = _RESOLVERS[situation.kind.procedure](situation, book, dice)
    return changed(result, dice=tuple(dice.used))
