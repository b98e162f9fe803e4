"""What a GM would do to keep a raid moving. Tactics do not sneak."""

from combat.engine.actions.exploring import StartCount
from combat.engine.state.fight import Fight
from combat.engine.upkeep.log import close
from combat.rules.dice import Dice


def is_raid(fight: Fight) -> bool:
    """Whether anyone is a sentry, or was one."""
    return any(figure.unaware or figure.watch.woken for figure in fight.present)


def keep_moving(fight: Fight) -> bool:
    """Tactics need a count to act in. Sentries keep watch and walk their patrols under it all the same.

    Returns whether it had to do anything.
    """
    if fight.encounter.count_held:
        return False
    if fight.encounter.exploring:
        StartCount(held=True).carry_out(fight, Dice())
    else:
        fight.set(fight.encounter, count_held=True)
        fight.say("The count runs on, whether or not an enemy is alert.", secret=True)
    close(fight)
    return True
