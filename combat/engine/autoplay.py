"""Plays the figures who play themselves, until somebody has to decide something."""

import random

from campaign.terms import RefusedError
from combat.engine import batch, groups, tactics
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.order import Call
from combat.engine.play import play
from combat.models import Entry
from combat.rules.dice import Dice

# One press holds the campaign's lock, so it stops at the end of the action that passes this.
MOST_ENTRIES = 600


def _next_to_play(fight: Fight) -> Figure | None:
    """Whoever is up, or failing that a figure whose action was kept when a player went ahead."""
    if fight.up is None or tactics.plays_himself(fight.up):
        return fight.up
    kept = (fight.figures[action.figure] for action in fight.turn().coming() if action.kept)
    return next(filter(tactics.plays_himself, kept), None)


def is_due(fight: Fight) -> bool:
    """Whether a figure who plays himself is up, or has a kept action."""
    return _next_to_play(fight) is not None


def _step(fight: Fight, rng: random.Random) -> Entry:
    figure = _next_to_play(fight)
    assert figure is not None
    if figure is fight.up:
        intent, reason = tactics.choose(fight, figure)
    else:
        intent, reason = Call(actor=figure.number), "an action was kept from an earlier turn"
    entry = play(fight, intent, Dice(rng=rng))
    assert entry is not None
    entry.story = entry.story.model_copy(update={"reason": reason})
    return entry


def _reason_to_stop(fight: Fight, first_turn: int, entries: list[Entry]) -> str:
    """Asked between actions. With anyone able who is played by hand, his turn comes soon enough."""
    if len(entries) >= MOST_ENTRIES:
        return " That is as much as one press plays."
    if any(figure.acts and figure.able and not tactics.plays_himself(figure) for figure in fight.present):
        return ""
    turn = fight.encounter.turn
    if tactics.is_decided(fight):
        return " The fight is over."
    if turn >= first_turn + tactics.MOST_TURNS:
        return f" The fight is still open after {tactics.MOST_TURNS} turns."
    last_turn = (entry for entry in entries if entry.turn == turn - 1)
    if turn > first_turn + 1 and all(entry.kind == Entry.Kind.TURN for entry in last_turn):
        return " Nobody finds anything to do."
    return ""


def play_npcs(fight: Fight, rng: random.Random, one_action: bool = False) -> list[Entry]:
    """Until a player's character, or a figure played by hand, is up, or a group's morale is due. It is one Undo."""
    fight.require_running()
    if fight.up is None:
        raise RefusedError("nobody is able to act")
    if not is_due(fight):
        raise RefusedError(f"{fight.up.label} is up, and is played by hand")
    entries: list[Entry] = []
    first_turn, remark = fight.encounter.turn, ""
    shaken = groups.shaken(fight).keys()
    while is_due(fight) and not remark:
        action = fight.encounter.turn, fight.encounter.up
        entries.append(_step(fight, rng))
        if action != (fight.encounter.turn, fight.encounter.up):
            if one_action:
                break
            remark = _reason_to_stop(fight, first_turn, entries)
            if not remark and groups.shaken(fight).keys() - shaken:
                remark = " A group wavers."
    batch.fold(fight, entries, remark)
    return entries
