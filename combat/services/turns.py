"""Moving through the turn, and the actions that need no roll."""

from collections.abc import Collection

from campaign.terms import RefusedError
from combat.models import Entry
from combat.rules.initiative import Turn
from combat.rules.terms import Option, Posture
from combat.scene.fighter import Fighter
from combat.scene.sheet import Arm
from combat.services import by_hand
from combat.services.fight import Fight


def spend(turn: Turn, figure: int, options: Collection[Option] = (), shots: int = 0) -> str:
    """Pays for an action, or for one of the `shots` that it allows. Says how, if that is unusual."""
    if figure not in turn.actors:
        return ""
    name, action, note = turn.actors[figure].name, turn.next_of(figure), ""
    hastens = Option.HASTY in options and not (action and action.shift == "hasty")
    aims = Option.CAREFUL_AIM in options and not (action and action.shift in ("aiming", "aimed"))
    if action and action.shots and (hastens or aims):
        raise RefusedError(f"{name} has already fired in this action, so it cannot be moved: end it first", "options")
    if action and action.shots and action.shots >= shots:
        turn.finish(action)
        action, note = turn.next_of(figure), f"{name} has already fired in this action. "
    if action is None or not turn.ready(action):
        return f"{note}{name} has no action to spend in this turn, so this one is extra."
    if hastens:
        turn.hasten(action)
    elif aims:
        turn.take_aim(action)
    if turn.up != action.id:
        note += f"Out of turn: this uses {name}'s action at point {action.point}."
    if shots:
        turn.shoot(action)
    if action.shots >= shots:
        turn.finish(action)
    return note


def require_able(fighter: Fighter) -> None:
    if fallen := fighter.sheet.fallen:
        raise RefusedError(f"{fighter.label} is {fallen}", "actor")


def _use_action(fight: Fight, fighter: Fighter) -> None:
    fight.require_running()
    require_able(fighter)
    with fight.turning() as turn:
        spend(turn, fighter.number)


def next_action(fight: Fight) -> None:
    fight.require_running()
    with fight.turning() as turn:
        action = turn.current
        if action is None:
            raise RefusedError("nobody is able to act")
        turn.finish(action)
    fight.say(action.figure, " stops firing." if action.shots else " passes.", kind=Entry.Kind.TURN, secret=True)


def call(fight: Fight, fighter: Fighter) -> None:
    fight.require_running()
    with fight.turning() as turn:
        turn.call(fighter.number)
    fight.say(fighter, " is called to act out of turn.", kind=Entry.Kind.TURN, secret=True)


def hasten(fight: Fight, fighter: Fighter, index: int) -> None:
    fight.require_running()
    with fight.turning() as turn:
        action = next((action for action in turn.of(fighter.number) if action.index == index), None)
        if action is None:
            raise RefusedError(f"{fighter.label} has no such action")
        turn.hasten(action)
    fight.say(fighter, f" will attack hastily, at point {action.point}.", kind=Entry.Kind.TURN, secret=True)


def take_aim(fight: Fight, fighter: Fighter) -> None:
    fight.require_running()
    with fight.turning() as turn:
        action = turn.next_of(fighter.number)
        if action is None:
            raise RefusedError(f"{fighter.label} has no action left in this turn")
        turn.take_aim(action)
    fight.say(fighter, " takes careful aim.")


def win_tie(fight: Fight, fighter: Fighter) -> None:
    """Swaps a figure with the one tied just ahead of him, for the rest of the encounter."""
    fight.require_running()
    ahead = fight.scene.turn().tied_ahead(fighter.number)
    if ahead is None or ahead == fighter.number:
        raise RefusedError(f"nobody is tied ahead of {fighter.label}")
    other = fight.fighter(ahead)
    own, others = fighter.actor().tie[:2], other.actor().tie[:2]
    fight.set(fighter.row, tie=list(others))
    fight.set(other.row, tie=list(own))
    with fight.turning() as turn:
        turn.reorder()
    fight.say(fighter, " now wins ties against ", other, ".", kind=Entry.Kind.TURN, secret=True)


def get_up(fight: Fight, fighter: Fighter) -> None:
    if not fighter.row.down:
        raise RefusedError(f"{fighter.label} is not knocked down")
    _use_action(fight, fighter)
    if fighter.row.down > 1:
        fight.set(fighter.row, down=fighter.row.down - 1)
    else:
        by_hand.pose(fight, fighter, Posture.STANDING)
    fight.say(fighter, " starts to get up." if fighter.row.down else " gets up.")


def reload(fight: Fight, fighter: Fighter, arm: Arm) -> None:
    if not arm.short:
        raise RefusedError(f"the {arm.name} needs no reloading")
    _use_action(fight, fighter)
    fight.set(arm.row, rounds=arm.row.weapon.magazine)
    fight.set(fighter.row, weapon=arm.row.number)
    fight.say(fighter, f" reloads the {arm.name}.")
