"""What a GM would do to keep a raid moving. Tactics neither sneak nor search."""

from combat.engine.actions.exploring import StartCount
from combat.engine.board import sightings
from combat.engine.state.fight import Fight
from combat.engine.tactics.tactics import is_unplaced
from combat.engine.upkeep.log import close
from combat.geometry import hexes
from combat.rules.dice import Dice


def is_raid(fight: Fight) -> bool:
    """Whether anyone is a sentry, or was one."""
    return any(figure.unaware or figure.watch.woken for figure in fight.present)


def _hold_the_count(fight: Fight) -> bool:
    """Tactics need a count to act in. Sentries keep watch and walk their patrols under it all the same."""
    if fight.encounter.count_held:
        return False
    if fight.encounter.exploring:
        StartCount(held=True).carry_out(fight, Dice())
    else:
        fight.set(fight.encounter, count_held=True)
        fight.say("The count runs on, whether or not an enemy is alert.", secret=True)
    close(fight)
    return True


def _point_the_way(fight: Fight) -> bool:
    """A side that knows of no enemy learns where the nearest is, in place of a search."""
    seeker = fight.up
    if seeker is None or seeker.hex is None or not fight.encounter.columns:
        return False
    enemies = [one for one in fight.present if seeker.opposes(one) and sightings.can_fight(one) and not one.hidden]
    if any(seeker.side in enemy.last_seen for enemy in enemies):
        return False
    here, placed = seeker.hex, (enemy for enemy in enemies if not is_unplaced(fight, enemy))
    nearest = min(placed, key=lambda enemy: hexes.distance(here, enemy.hex or here), default=None)
    if nearest is None:
        return False
    sightings.tell(fight, seeker.side, nearest, nearest.hex)
    fight.say(seeker, " goes looking, and is led to ", nearest, ".", secret=True)
    close(fight)
    return True


def keep_moving(fight: Fight) -> bool:
    """Returns whether it had to do anything."""
    return _hold_the_count(fight) or _point_the_way(fight)
