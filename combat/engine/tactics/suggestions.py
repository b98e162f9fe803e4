"""What a skirmisher would do in any figure's place, for the GM to read, and to take if he likes."""

import random

from campaign.terms import RefusedError, Tactic
from combat.engine.actions.order import Call
from combat.engine.actions.wait import StepIn
from combat.engine.play import Ask, play_steps
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import tactics
from combat.engine.tactics.approach import Decision
from combat.engine.tactics.autoplay import PlayAction
from combat.engine.upkeep import batch
from combat.rules.dice import Dice


def _bring_up(fight: Fight, figure: Figure) -> list[LogEntry]:
    fight.require_running()
    if fight.encounter.exploring:
        raise RefusedError("there is no count while the party explores, and so no action to suggest")
    if not (figure.acts and figure.able) or figure.unaware:
        raise RefusedError(f"{figure.label} is not able to act")
    if figure is fight.up:
        return []
    call = StepIn(actor=figure.number) if figure.waiting else Call(actor=figure.number)
    call.require_possible(fight)
    return play_steps(fight, call)


def suggestion(fight: Fight, figure: Figure) -> Decision:
    """For the figure's next action, as if it were called now. It changes nothing."""
    trial = fight.copy()
    trial.keeps_log = False
    twin = trial.figures[figure.number]
    _bring_up(trial, twin)
    return tactics.choose(trial, twin, Tactic.SKIRMISH)


def take(fight: Fight, number: int, rng: random.Random, ask: Ask | None = None) -> None:
    """Plays the whole action, as one Undo."""
    entries = _bring_up(fight, fight.figure(number))
    entries += play_steps(fight, PlayAction(actor=number, springs=True, tactic=Tactic.SKIRMISH), Dice(rng=rng), ask)
    batch.join(fight, entries)
