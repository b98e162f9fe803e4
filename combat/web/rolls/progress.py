"""How far a figure is through an action that allows several attacks."""

from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.attack import Attack
from combat.engine.actions.fire import Fire
from combat.engine.actions.roll import Roll
from combat.engine.state import two_weapons
from combat.engine.state.fight import Fight
from combat.rules.terms import counted


def progress(fight: Fight, intent: Roll) -> str:
    """For a completed intent. Empty when there is nothing to say."""
    actor, weapon = fight.figure(intent.actor), intent.carried(fight)
    if weapon is None or not isinstance(intent, Attack):
        return ""
    if isinstance(intent, AreaFire):
        return f"{counted(intent.bursts_left(fight), 'burst')} left" if intent.bursts_fired(fight) else ""
    if pair := intent.pair(fight):
        left = [(held.name, two_weapons.attacks_left(actor, held)) for held in pair]
        each = ", ".join(f"{name} {count}" for name, count in left if count)
        return f"{counted(sum(count for _, count in left), 'attack')} left: {each}" if each else ""
    if isinstance(intent, Fire) and actor.shots_fired and actor.habit.kind == intent.kind:
        return f"Shot {actor.shots_fired + 1} of {weapon.item.rate_of_fire}"
    return ""
