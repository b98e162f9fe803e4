"""What an act costs in the turn."""

from typing import NamedTuple

from campaign.terms import RefusedError
from combat.engine.state.turn import Turn


class Cost(NamedTuple):
    # The initiative point of the action that is spent. None if the act is free, or no action is left.
    point: int | None
    # Anything unusual about it, as sentences.
    remark: str = ""


FREE = Cost(None)


class Shots(NamedTuple):
    """For an attack that is only part of an action."""

    # How many the action allows, and how many of them this takes.
    allowed: int
    taken: int = 1
    # It may go on from those already made in the action.
    follows_on: bool = True


WHOLE_ACTION = Shots(0)


def spend(turn: Turn, figure: int, hasty: bool = False, careful_aim: bool = False, shots: Shots = WHOLE_ACTION) -> Cost:
    """Pays for a whole action, or for some of the shots that it allows. One that is waiting is spent first."""
    if figure not in turn.figures or turn.exploring:
        return FREE
    if turn.waiting_of(figure) and turn.figures[figure].able and not (hasty or careful_aim):
        turn.step_in(figure)
    name, action = turn.figures[figure].label, turn.next_of(figure)
    remarks = []
    if action and action.shots:
        if (hasty and action.shift != "hasty") or (careful_aim and action.shift != "aimed"):
            raise RefusedError(
                f"{name} has already fired in this action, so it cannot be moved: end it first", "options"
            )
        if action.shots >= shots.allowed or not shots.follows_on:
            turn.finish(action)
            action = turn.next_of(figure)
            remarks.append(f"{name} has already fired in this action.")
    if action is None or not turn.ready(action):
        return Cost(None, " ".join([*remarks, f"{name} has no action to spend in this turn, so this one is extra."]))

    if action.shift == "hasty" and not hasty:
        raise RefusedError(f"{name}'s action was brought forward, so it can only be a hasty attack or a pass", "hasty")
    if hasty and action.shift != "hasty":
        action = turn.hasten(action)
    elif careful_aim and action.shift not in ("aiming", "aimed"):
        action = turn.take_aim(action)
    if turn.up != action.id:
        remarks.append(f"Out of turn: this uses {name}'s action at point {action.point}.")
    if shots.allowed:
        action = turn.shoot(action, shots.taken)
    if action.shots >= shots.allowed:
        turn.finish(action)
    return Cost(action.point, " ".join(remarks))
