"""Plays the figures who are on tactics, until somebody has to decide something."""

import random
from collections.abc import Iterator

from campaign.terms import RefusedError, Tactic
from combat.engine.actions.exploring import AdvancePatrols
from combat.engine.actions.guard import Guard
from combat.engine.actions.intent import Intent
from combat.engine.actions.order import Call, Pass
from combat.engine.actions.roll import Roll
from combat.engine.actions.wait import StepIn, Wait
from combat.engine.board.facing import concealed
from combat.engine.play import Ask, play, play_steps, steps_of
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.recovery import will_recover
from combat.engine.state.wording import Part, being
from combat.engine.tactics import interrupting, tactics
from combat.engine.tactics.approach import Decision
from combat.engine.upkeep import batch, groups
from combat.rules.dice import Dice
from combat.rules.procedures import traits_of

# One press is saved under the campaign's lock, so it stops at the end of the action that passes this.
MOST_ENTRIES = 600
# With real dice, the press is played again from its start for each roll, and shows nothing until the last.
_MOST_WITH_REAL_DICE = 40


def _hold_fire(fight: Fight, figure: Figure) -> Decision:
    """The action waits if it can, so that the GM may spring the ambush at any moment."""
    wait = Wait(actor=figure.number)
    held = wait if tactics.is_allowed(fight, wait) else Pass(actor=figure.number)
    return Decision(held, "he is hidden, and holds his fire")


def _is_blow_at(fight: Fight, intent: Intent, blockers: tuple[int, ...]) -> bool:
    """A secret blow is not announced to the player, so it waits for nobody."""
    if not (blockers and isinstance(intent, Roll) and traits_of(intent.kind).blockable):
        return False
    target = intent.opponent(fight)
    return target is not None and target.number in blockers and not intent.completed(fight).secret


class PlayAction(Intent):
    """Leaves the action of the figure who is up to its tactic."""

    kind = "play_action"

    actor: int
    # The GM asked for this very figure's action, so a hidden one does not hold fire.
    springs: bool = False
    # The figures whose players roll their own blocks. It stops short of a blow at one of them.
    blockers: tuple[int, ...] = ()
    # In place of the figure's own.
    tactic: Tactic | None = None

    def steps(self, fight: Fight) -> Iterator[Intent]:
        figure, action = fight.figure(self.actor), (fight.encounter.turn, fight.encounter.up)
        is_first = True
        while fight.up is figure and action == (fight.encounter.turn, fight.encounter.up):
            holds_fire = tactics.lies_in_wait(figure) and not self.springs
            intent, reason = (
                # Whoever could cut in before the action began has been asked already.
                (None if is_first else interrupting.interruption(fight, at_the_table=True))
                or (_hold_fire(fight, figure) if holds_fire else tactics.choose(fight, figure, self.tactic))
            )
            is_first = False
            if _is_blow_at(fight, intent, self.blockers):
                return
            yield from steps_of(fight, intent.model_copy(update={"reason": reason}).completed(fight))

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        raise RefusedError("a tactic plays one step at a time")


def _next_to_play(fight: Fight) -> Figure | None:
    """A waiting skirmisher with a shot, else whoever is up, else one whose action was kept when a player went ahead."""
    if (cut_in := interrupting.interruption(fight, at_the_table=True)) and isinstance(cut_in.intent, StepIn):
        return fight.figures[cut_in.intent.actor]
    if fight.up is None or tactics.is_on_tactics(fight.up):
        return fight.up
    kept = (fight.figures[action.figure] for action in fight.turn().coming() if action.kept)
    return next(filter(tactics.is_on_tactics, kept), None)


def is_due(fight: Fight) -> bool:
    """Whether a figure on tactics is up, or has a kept action."""
    return _next_to_play(fight) is not None


def _is_idle(entry: LogEntry) -> bool:
    return entry.kind == EntryKind.TURN or entry.story.intent.get("kind") in (Wait.kind, Guard.kind)


def _reason_to_stop(fight: Fight, by_hand: list[Figure], first_turn: int, entries: list[LogEntry], most: int) -> str:
    """Asked between actions. If any able figure is played by hand, its turn will stop the press soon enough."""
    if len(entries) >= most:
        return " That is as much as one press plays."
    if any(figure.able for figure in by_hand):
        return ""
    turn = fight.encounter.turn
    if tactics.is_decided(fight):
        return " The fight is over."
    if turn >= first_turn + tactics.MOST_TURNS:
        return f" The fight is still open after {tactics.MOST_TURNS} turns."
    if turn > first_turn + 1 and all(_is_idle(entry) for entry in entries if entry.turn == turn - 1):
        return " Nobody finds anything to do."
    return ""


def _left_to_the_gm(fight: Fight, played: list[Figure]) -> list[Part]:
    remarks: list[Part] = []
    if hidden := [figure.number for figure in dict.fromkeys(played) if tactics.lies_in_wait(figure)]:
        remarks += [" ", *being(hidden, "hidden, and holding fire.")]
    if unplaced := [figure.number for figure in tactics.waiting_to_be_placed(fight)]:
        remarks += [" ", *being(unplaced, "waiting to be placed on the map.")]
    return remarks


def _require_due(fight: Fight) -> None:
    fight.require_running()
    if fight.up is None:
        raise RefusedError("nobody is able to act")
    if not is_due(fight):
        raise RefusedError(f"{fight.up.label} is up, and is played by hand")
    if shaken := groups.shaken(fight):
        name = groups.name(groups.groups(fight)[next(iter(shaken))])
        raise RefusedError(f"a morale check is due for {name}: roll it or decline it first")


def _play_action(fight: Fight, action: PlayAction, rng: random.Random, ask: Ask | None = None) -> list[LogEntry]:
    called = []
    figure = fight.figure(action.actor)
    if figure is not fight.up and figure.waiting:
        called = play_steps(fight, StepIn(actor=action.actor, reason="he was waiting for a shot, and can get one"))
    elif figure is not fight.up:
        called = play_steps(fight, Call(actor=action.actor, reason="an action was kept from an earlier turn"))
    return called + play_steps(fight, action, Dice(rng=rng), ask)


def play_npcs(fight: Fight, rng: random.Random, one_action: bool = False, ask: Ask | None = None) -> list[LogEntry]:
    """Until a player's character, or a figure played by hand, is up, or a group's morale is due. It is one Undo."""
    if fight.encounter.exploring:
        logged = len(fight.entries)
        play(fight, AdvancePatrols(), Dice(rng=rng), ask=ask)
        return fight.entries[logged:]
    _require_due(fight)
    entries: list[LogEntry] = []
    played: list[Figure] = []
    by_hand = [figure for figure in fight.actors.values() if not tactics.is_on_tactics(figure)]
    first_turn, remark = fight.encounter.turn, ""
    while not remark and (figure := _next_to_play(fight)):
        entries += _play_action(fight, PlayAction(actor=figure.number, springs=one_action), rng, ask)
        if one_action:
            break
        played.append(figure)
        remark = _reason_to_stop(fight, by_hand, first_turn, entries, _MOST_WITH_REAL_DICE if ask else MOST_ENTRIES)
        if not remark and groups.shaken(fight):
            remark = " A group wavers."
    batch.fold(fight, entries, [*filter(None, [remark]), *_left_to_the_gm(fight, played)])
    return entries


def may_go_on(fight: Fight) -> bool:
    """Whether NPCs who were left to play have an action to take, and no morale check stands in the way."""
    if not is_due(fight) or groups.shaken(fight):
        return False
    # After a win, allies still pass, so that the players come up.
    by_hand = (figure for figure in fight.actors.values() if not tactics.is_on_tactics(figure))
    return not tactics.is_decided(fight) or any(map(will_recover, by_hand))


def blow_due(fight: Fight, blockers: tuple[int, ...]) -> Roll | None:
    """What the NPC who is up does next, if that is a blow at one of the `blockers`."""
    figure = fight.up
    if not (blockers and figure and tactics.is_on_tactics(figure)) or tactics.lies_in_wait(figure):
        return None
    intent, reason = tactics.choose(fight, figure)
    if isinstance(intent, Roll) and _is_blow_at(fight, intent, blockers):
        return intent.model_copy(update={"reason": reason})
    return None


def play_next(fight: Fight, rng: random.Random, blockers: tuple[int, ...] = ()) -> list[LogEntry]:
    """Up to the end of the next action that gives the players something to see. It is one Undo.

    Passes and unseen actions go with it, since a pause for each would be dull, and would count the unseen.
    """
    entries: list[LogEntry] = []
    played: list[Figure] = []
    last_turn = fight.encounter.turn + 1
    while may_go_on(fight) and fight.encounter.turn <= last_turn and len(entries) < MOST_ENTRIES:
        figure = _next_to_play(fight)
        assert figure is not None
        was_seen = figure.number not in concealed(fight)
        made = _play_action(fight, PlayAction(actor=figure.number, blockers=blockers), rng)
        entries += made
        played.append(figure)
        deeds = [entry for entry in made if not _is_idle(entry)]
        shown = (entry for entry in deeds if not entry.secret and entry.story.names.keys() - set(entry.story.unseen))
        if not made or (was_seen and deeds) or any(shown):
            break
    if entries:
        batch.fold(fight, entries, _left_to_the_gm(fight, played))
    return entries
