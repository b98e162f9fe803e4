"""Which action each logged intent was made in.

An intent says only who acted. After a correction, that figure's next action may be another one, so a replay needs this.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from combat.engine.actions import order
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.intent import Act, Intent
from combat.engine.actions.morale import Morale
from combat.engine.actions.notice import Notice
from combat.engine.actions.take_aim import TakeAim
from combat.engine.actions.wait import StepIn
from combat.engine.edits.placing import PlaceGroup
from combat.engine.state.activity import Action
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.tactics.all_shots import AllShots
from combat.engine.tactics.autoplay import PlayAction

_UNSPENT = ("pending", "waiting")


class TurnState(NamedTuple):
    """The turn as it stood when an entry was made."""

    up: tuple[int, int] | None
    # By each figure's key.
    actions: dict[str, tuple[Action, ...]]
    exploring: bool


@dataclass(frozen=True)
class Timing:
    turn: int
    actor: int
    was_up: bool
    # The index of the actor's first unspent action. None if there was none, so that the act was an extra one.
    next_action: int | None
    # The index of the action that the intent spent, or was part of.
    action: int | None


def turn_states(fight: Fight, entries: Sequence[LogEntry]) -> Iterator[tuple[LogEntry, TurnState]]:
    """Newest first. `entries` must run up to the present."""
    up, actions = fight.encounter.up, {figure.key: figure.actions for figure in fight.figures.values()}
    exploring = fight.encounter.exploring
    for entry in reversed(entries):
        for key, field, before, _ in reversed(entry.effects):
            if field == "up":
                up = before
            elif field == "actions":
                actions = actions | {key: before}
            elif field == "exploring":
                exploring = before
        yield entry, TurnState(up, actions, exploring)


def _actor(intent: Intent, up: int | None) -> int | None:
    """None for an intent that belongs to nobody's action."""
    match intent:
        case Crossing() | Morale() | Notice():
            return None
        case TakeAim() | AllShots():
            return intent.shot.actor
        case PlaceGroup():
            return up if up in intent.places and not intent.reposition else None
        case Act() | PlayAction() | StepIn() | GoAhead() | order.InTurn():
            return intent.actor
    return None


def _spent(entry: LogEntry, key: str) -> int | None:
    """The index of the action spent: an entry's first change of the actor's actions, before any change of turn."""
    for changed, field, before, after in entry.effects:
        if field == "turn":
            break
        if (changed, field) == (key, "actions"):
            unspent = {action.index: action for action in before if action.state in _UNSPENT}
            spent = (now.index for now in after if now.index in unspent and _pays(unspent[now.index], now))
            return max(spent, default=None)
    return None


def _pays(before: Action, after: Action) -> bool:
    is_parked = (before.state, after.state) == ("pending", "waiting")
    return after.state == "done" or after.shots > before.shots or is_parked


def timing_of(intent: Intent, originals: Sequence[LogEntry], state: TurnState) -> Timing | None:
    """`originals` are the intent's entries as first played, and `state` is the turn before them."""
    up, up_index = state.up or (None, None)
    actor = _actor(intent, up)
    if actor is None or state.exploring:
        return None
    key = f"combatant:{actor}"
    unspent = (action.index for action in state.actions.get(key, ()) if action.state in _UNSPENT)
    spent = (index for entry in originals if (index := _spent(entry, key)) is not None)
    return Timing(
        turn=originals[0].turn,
        actor=actor,
        was_up=up == actor,
        next_action=min(unspent, default=None),
        action=max(spent, default=up_index if up == actor else None),
    )
