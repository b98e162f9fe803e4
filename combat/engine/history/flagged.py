"""Plays the flagged entries again, and any later entry that this affects.

A roll reuses its logged dice. A tactic chooses again, and a move draws whatever fire it now meets.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from campaign.terms import RefusedError, sentence
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.intent import Intent
from combat.engine.actions.notice import Notice
from combat.engine.actions.roll import Roll
from combat.engine.history import verdicts
from combat.engine.history.corrections import flag_note
from combat.engine.history.history import History, LoggedStep, Play
from combat.engine.history.replay import PlainEdit, Rolled, StepOutcome, rolled_in
from combat.engine.history.revision import Revision
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.story import Step, Story
from combat.engine.state.wording import words
from combat.engine.upkeep import log
from combat.rules.dice import BadFaceError, DieNeededError
from combat.rules.terms import counted


@dataclass
class Replayed:
    """What became of one entry."""

    # None for a step that had not happened before.
    entry: LogEntry | None
    # The entry's number. For a new step, the number of the entry before it.
    number: int
    replacement: LogEntry | None = None
    # Why the step would not have happened, as a clause.
    impossible: str = ""
    # Sentences on why the entry, or its replacement, stays flagged.
    doubts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.was_flagged_for = self.entry.remark if self.entry else ""

    @property
    def changed(self) -> bool:
        return bool(self.replacement or self.impossible)


def _dice_key(step: Intent) -> object:
    """Steps with equal keys share dice. A shot keeps its dice whatever its target; a reaction to a mover does not."""
    if isinstance(step, Crossing | Notice):
        return step.kind, step.actor, step.target
    return (step.kind, step.actor) if isinstance(step, Roll) else step.stored()


class _FlaggedReplay(Revision):
    def __init__(self, history: History, first: LogEntry) -> None:
        super().__init__(history, first)
        self.outcomes: list[Replayed] = []
        # Seeded by the log, so that the preview shows the very dice that are then used.
        results = (entry.story.result for entry in history.played)
        self._rng = random.Random(repr([die.face for result in results if result for die in result.dice]))

    def revisit(self, play: Play, logged: LoggedStep, step: Intent | None) -> None:
        entry, intent = logged.entry, logged.intent
        replayed = Replayed(entry, entry.number, doubts=self.doubts(logged))
        rolled = rolled_in(entry)
        if isinstance(intent, Roll) and (entry.flagged or verdicts.facts_differ(self.now, self.was, intent)):
            rolled = self._roll_again(play, logged, intent, replayed)
        was = self.was.follow(entry, intent)
        if not replayed.impossible:
            now = self.now.take(intent, entry, rolled)
            replayed.doubts += self.caused_by_correction(entry, now.adjustments, was.adjustments.copy)
            is_another_roll = verdicts.net_result(rolled) != verdicts.net_result(rolled_in(entry))
            if now.refusal:
                replayed.doubts = []
                if entry.kind != EntryKind.TURN and (entry.flagged or not was.refusal):
                    replayed.impossible = str(now.refusal)
            elif is_another_roll or verdicts.reads_differently(entry, now, was):
                replayed.replacement = self._draft(now, entry, entry.story.step, entry.story.reason)
        self._note(replayed, entry.position)

    def _roll_again(self, play: Play, logged: LoggedStep, roll: Roll, replayed: Replayed) -> Rolled | None:
        """Rolls again with the logged dice. Returns the logged roll instead if the GM has to decide."""
        # The GM may want to throw real dice for a roll that was chosen by hand.
        rng = None if roll.kind == play.intent.kind else self._rng
        try:
            return verdicts.with_own_dice(self.now, self.now.situation_of(roll), logged.entry, rng)
        except (DieNeededError, BadFaceError) as lacking:
            replayed.doubts.insert(0, f"It needs another die: {lacking.die.label}. Correct it.")
        except RefusedError as refusal:
            if verdicts.is_prevented(self.now, roll, refusal):
                replayed.impossible, replayed.doubts = str(refusal), []
            else:
                replayed.doubts.insert(0, sentence(refusal))
        return rolled_in(logged.entry)

    def diverge(self, play: Play, rest: Sequence[LoggedStep], step: Intent | None, later: Iterator[Intent]) -> None:
        why = verdicts.why_diverged(self.now, play, rest[0] if rest else None, step)
        formerly = [self.was.follow(logged.entry, logged.intent) for logged in rest]
        unused, last = list(rest), play.steps[-1].entry
        of = {} if isinstance(play.intent, PlainEdit) else play.intent.stored()
        place = 0
        while step is not None:
            old = rest[place] if place < len(rest) else None
            source = next((one for one in unused if _dice_key(one.intent) == _dice_key(step)), None)
            index = old.entry.position[1] if old else last.position[1] + 1 + place - len(rest)
            link = Step(of=of, first=play.first, index=index, replaces=step.stored())
            # If the GM had corrected this same step, the correction is kept.
            is_same = source is not None and source.as_planned == step.stored()
            rolled, now = self._take(source.intent if source and is_same else step, source)
            if now.refusal:
                break
            if source:
                unused.remove(source)
            if now.story is not None:
                replayed = Replayed(old.entry if old else None, (old.entry if old else last).number)
                replayed.doubts, self._passed_over = self._passed_over + now.adjustments, []
                if not (old and old is source and is_same and self._stands(old.entry, rolled, now, formerly[place])):
                    replayed.replacement = self._draft(now, old.entry if old else last, link, step.reason)
                self._note(replayed, (play.first, index))
                place += 1
            step = next(later, None)
        for logged in rest[place:]:
            self._note(Replayed(logged.entry, logged.entry.number, impossible=why), logged.entry.position)

    def _take(self, step: Intent, source: LoggedStep | None) -> tuple[Rolled | None, StepOutcome]:
        entry, rolled = source.entry if source else None, None
        try:
            if isinstance(step, Roll):
                rolled = verdicts.with_own_dice(self.now, self.now.situation_of(step), entry, self._rng)
        except RefusedError as refusal:
            return None, StepOutcome(refusal)
        return rolled, self.now.take(step, entry, rolled)

    def _stands(self, entry: LogEntry, rolled: Rolled | None, now: StepOutcome, was: StepOutcome) -> bool:
        is_same_roll = verdicts.net_result(rolled) == verdicts.net_result(rolled_in(entry))
        return is_same_roll and not verdicts.reads_differently(entry, now, was)

    def _draft(self, outcome: StepOutcome, entry: LogEntry, step: Step | None, reason: str) -> LogEntry:
        assert outcome.story is not None
        story = {"words": (f"Replays entry {entry.number}.",), **outcome.story}
        told = Story(**story, corrects=entry.first_rolled, step=step, reason=reason)
        is_same_roll = told.situation is not None and told.intent == entry.story.intent
        secret = entry.secret if is_same_roll else outcome.secret
        return log.draft(self.fight, told, outcome.kind, secret, past=True)

    def _note(self, replayed: Replayed, position: tuple[int, int]) -> None:
        if replayed.changed:
            self.replaced[position] = replayed.replacement
        if replayed.changed or replayed.doubts or (replayed.entry and replayed.entry.flagged):
            self.outcomes.append(replayed)


def _struck_out(fight: Fight, entry: LogEntry) -> LogEntry:
    """An entry that tells a roll's readers that it is struck out. It names no figure that was hidden from them."""
    story = entry.story
    assert story.situation is not None
    attacker = story.situation.attacker.key
    seen = [figure for figure in story.subjects.figures if figure not in story.unseen]
    if seen and attacker not in seen:
        what = words("An earlier roll against ", seen[0])
    else:
        what = words(attacker, f"'s earlier {story.situation.kind.label} roll")
    why = " is struck out: after a correction, it would not have been made."
    unseen = () if seen else (attacker,)
    told = Story(words=(*what, why), unseen=unseen, corrects=entry.first_rolled)
    return log.draft(fight, told, EntryKind.CHANGE, entry.secret, past=True)


def _log_with_replay(fight: Fight, entry: LogEntry) -> None:
    """Logs the entry so that one Undo takes it back with the rest of the replay."""
    log.gather(fight, log.append(fight, entry))


def _record(fight: Fight, replayed: Replayed) -> LogEntry | None:
    """Marks the old entry and logs the new one. Returns whichever stays flagged."""
    old, new, remark = replayed.entry, replayed.replacement, " ".join(replayed.doubts)
    if old:
        stays = "" if replayed.changed else remark
        fight.set(old, struck=replayed.changed, flagged=bool(stays), remark=stays)
        if replayed.changed and old.story.situation and not (new and new.story.situation):
            _log_with_replay(fight, _struck_out(fight, old))
    if new:
        new.flagged, new.remark = bool(remark), remark
        _log_with_replay(fight, new)
    return (new or old) if remark else None


def replay_flagged(history: History) -> list[Replayed]:
    fight = history.fight
    fight.require_running()
    first = next((entry for entry in history.played if entry.flagged), None)
    if first is None:
        raise RefusedError("no entry is flagged")
    replaying = _FlaggedReplay(history, first)
    replaying.run()
    outcomes = replaying.outcomes
    remarks, aftermath = replaying.apply_to_present()
    still_flagged = [entry for replayed in outcomes if (entry := _record(fight, replayed))]
    for line in aftermath:
        # The replay's own entry is secret, so each line gets an entry for the players who can see its figure.
        if not any(one.replacement and line in one.replacement.story.aftermath for one in outcomes):
            story = Story(words=("After the correction, ", *line), corrects=first.first_rolled)
            _log_with_replay(fight, log.draft(fight, story, EntryKind.CHANGE, secret=False))
    changed = sum(replayed.changed for replayed in outcomes)
    said = f"The flagged entries are replayed: {counted(changed, 'change') if changed else 'nothing changes'}."
    fight.say(said, *remarks, flag_note(still_flagged), secret=True, corrects=first.first_rolled)
    return outcomes
