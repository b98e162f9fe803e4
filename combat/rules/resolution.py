"""The one path from facts and dice to a result."""

from combat.rules import area_fire, collision, fire, fumble, melee, task
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind

_PROCEDURES = {
    Kind.FIRE: fire.resolve,
    Kind.AREA_FIRE: area_fire.resolve,
    Kind.MELEE: melee.resolve,
    Kind.COLLISION: collision.resolve,
    Kind.UNJAM: fumble.unjam,
    Kind.TASK: task.resolve,
}


def resolve(situation: Situation, book: Rulebook, dice: Dice) -> Result:
    """Raises RefusedError when the rules forbid it, and DieNeededError when `dice` may not roll."""
    result = _PROCEDURES[situation.kind](situation, book, dice)
    return result.model_copy(update={"dice": tuple(dice.used)})
