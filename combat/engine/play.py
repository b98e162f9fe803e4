"""The engine's two doors: look at an intent, or play it."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from campaign.terms import RefusedError
from combat.engine.actions import vigil
from combat.engine.actions.charge import Charge
from combat.engine.actions.collision import Collision
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.crossing import fire_owed
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.intent import Intent
from combat.engine.actions.move import Move
from combat.engine.actions.roll import Roll
from combat.engine.actions.sentry import SetAwareness
from combat.engine.board.routes import Route
from combat.engine.state.entry import ASIDES, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.objection import Objection
from combat.engine.state.story import Step
from combat.engine.upkeep import batch
from combat.engine.upkeep.log import close
from combat.rules.dice import RNG, Dice, DieNeededError
from combat.rules.odds import Odds, odds
from combat.rules.resolution import resolve
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook

# Gives the real dice for one roll of several. It may raise to ask for them, with the steps before it already played.
Ask = Callable[[Situation, Rulebook], Dice]


@dataclass(frozen=True)
class Assessment:
    cost: Cost
    objections: list[Objection]
    # For a roll.
    situation: Situation | None
    odds: Odds | None
    # For a move or a charge.
    route: Route | None = None


def _weigh(fight: Fight, intent: Intent) -> tuple[Cost, list[Objection]]:
    cost, objections = intent.pay(fight, fight.turn()), intent.objections(fight)
    if cost.remark:
        objections.append(Objection("turn", cost.remark))
    return cost, objections


def assess(fight: Fight, intent: Intent, paid: bool = False) -> Assessment:
    """Changes nothing. Raises RefusedError for what cannot be done at all. A roll being corrected is `paid` already."""
    intent = intent.completed(fight)
    intent.require_possible(fight)
    situation = intent.situation(fight) if isinstance(intent, Roll) else None
    chances = odds(situation, fight.book) if situation else None
    cost, objections = (FREE, intent.objections(fight)) if paid else _weigh(fight, intent)
    route = intent.route(fight) if isinstance(intent, Move | Collision | Charge) else None
    return Assessment(cost, objections, situation, chances, route)


def objections_to(fight: Fight, intent: Intent) -> list[Objection]:
    """As `assess` gives them, with the same refusals, but without the work of the odds."""
    intent = intent.completed(fight)
    intent.require_possible(fight)
    with suppress(DieNeededError):
        # The rules refuse before they ask for a die.
        _require_dice(fight, intent, Dice())
    return _weigh(fight, intent)[1]


def _require_dice(fight: Fight, intent: Intent, dice: Dice) -> None:
    """Asks for a roll's real dice before the steps that lead up to it have changed anything."""
    if isinstance(intent, Roll) and not dice.can_roll:
        resolve(intent.situation(fight), fight.book, dice.copy())


def steps_of(fight: Fight, intent: Intent) -> Iterator[Intent]:
    """Its own, then the fire at whoever they have left in an area, and then whatever sentries make of it."""
    watch = vigil.Vigil(fight, intent) if vigil.is_needed(fight) else None
    yield from intent.steps(fight)
    yield from fire_owed(fight)
    # A player who goes ahead has chosen an act, and must find the sentries as he saw them.
    if (watch or isinstance(intent, SetAwareness)) and not isinstance(intent, GoAhead):
        yield from (watch or vigil.Vigil(fight)).steps()


def _link(entries: Sequence[LogEntry], intent: Intent | None) -> None:
    """Tells each entry which intent it is a step of, so that a replay can take the steps afresh."""
    of = intent.stored() if intent else {}
    for index, entry in enumerate(entries):
        entry.story = entry.story.model_copy(update={"step": Step(of=of, first=entries[0].number, index=index)})


def play_steps(fight: Fight, intent: Intent, dice: Dice | None = None, ask: Ask | None = None) -> list[LogEntry]:
    """As `play`, for a completed intent that is known to be possible. The caller makes its entries one Undo."""
    asks_for_own = dice is None
    dice = dice or Dice()
    entries: list[LogEntry] = []
    is_one_step = True
    for step in steps_of(fight, intent):
        if step is not intent and not (entries or ask):
            _require_dice(fight, intent, dice)
        ready = step if step is intent else step.completed(fight)
        is_own = intent.has_dice_for(step)
        if ask and isinstance(ready, Roll) and (asks_for_own or not is_own):
            ready.carry_out(fight, ask(ready.situation(fight), fight.book))
        else:
            ready.carry_out(fight, dice if is_own else dice.afresh())
        is_one_step &= step is intent
        if entry := close(fight):
            entries.append(entry)
    if entries and not is_one_step:
        _link(entries, intent)
    return entries


def play(
    fight: Fight, intent: Intent, dice: Dice | None = None, weighed: bool = False, ask: Ask | None = None
) -> LogEntry | None:
    """Returns the entry, with its story and effects, or None if there was nothing to do.

    An intent of several steps, such as a move under fire, makes several entries that are one Undo. This is the first.
    A RefusedError, or a DieNeededError from `dice` that may not roll, leaves the fight as it was.
    An intent that a tactic chose is `weighed` already: it is possible, and nothing objects to it.
    With `ask`, that gives the dice of the rolls that the intent leads to, and of its own if there are no `dice`.
    """
    intent = intent.completed(fight)
    if not weighed:
        intent.require_possible(fight)
        if not intent.overrule and (objections := _weigh(fight, intent)[1]):
            raise RefusedError(objections[0].why.removesuffix("."))
    entries = play_steps(fight, intent, dice, ask)
    if not entries:
        return None
    if intent.summed_up:
        batch.fold(fight, entries)
    else:
        batch.join(fight, entries)
    return entries[0]


def close_edit(fight: Fight, rng: random.Random = RNG) -> None:
    """Closes a plain edit, such as opening a door. Any fire or alarm that it brings is part of the same Undo."""
    cause = close(fight)
    # After a correction, the entry that should have drawn the fire is flagged.
    if cause is None or cause.kind in ASIDES or cause.story.corrects:
        return
    entries = [cause]
    for step in chain(fire_owed(fight), vigil.Vigil(fight).steps() if vigil.is_needed(fight) else ()):
        step.completed(fight).carry_out(fight, Dice(rng=rng))
        entries += filter(None, [close(fight)])
    if len(entries) > 1:
        _link(entries, None)
        batch.join(fight, entries)
