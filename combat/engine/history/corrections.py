"""Corrects an earlier roll. Later rolls keep their results, and whatever would have gone differently is flagged."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.terms import RefusedError, sentence
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.intent import Intent
from combat.engine.actions.roll import Roll
from combat.engine.edits import by_hand
from combat.engine.history import verdicts
from combat.engine.history.history import History, LoggedStep, Play
from combat.engine.history.replay import PlainEdit, Rolled, rolled_in
from combat.engine.history.revision import Revision
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.story import Story
from combat.engine.upkeep import batch, log
from combat.rules.dice import BadFaceError, Dice, DieNeededError
from combat.rules.resolution import resolve

# The most flagged entries that a correction lists by number.
LISTED = 10
_BY_HAND = "You set this by hand, perhaps because of the roll that has changed."


def flag_note(flagged: Sequence[LogEntry]) -> str:
    if not flagged:
        return ""
    numbers = ", ".join(str(entry.number) for entry in flagged[:LISTED])
    return f" Flagged for you to check: {numbers}{' …' if len(flagged) > LISTED else '.'}"


def _involved(rolled: Rolled) -> set[int]:
    situation, result = rolled
    return {profile.key for profile in (situation.attacker, *situation.aimed_at)} | {hit.figure for hit in result.hits}


class _Correction(Revision):
    def __init__(self, history: History, entry: LogEntry, roll: Roll, dice: Dice) -> None:
        super().__init__(history, entry)
        self.entry, self.roll, self.dice = entry, roll, dice
        self.story: dict[str, Any] = {}
        self.secret = False
        # Why the corrected entry and each later one is flagged, by number. Empty if it is not.
        self.reasons: dict[int, list[str]] = {}
        # The figures in the corrected roll, and whether the roll now affects them differently.
        self._involved: set[int] = set()
        self._is_another_result = False
        self._unplayed: list[object] = []

    def is_settled(self, entry: LogEntry) -> bool:
        return entry.position <= self.entry.position

    def revisit(self, play: Play, logged: LoggedStep, step: Intent | None) -> None:
        if logged.entry is self.entry:
            self._roll_again(logged, step)
        elif self.is_settled(logged.entry):
            self._follow(logged)
        else:
            self._check(logged)

    def diverge(self, play: Play, rest: Sequence[LoggedStep], step: Intent | None, later: Iterator[Intent]) -> None:
        why = sentence(verdicts.why_diverged(self.now, play, rest[0] if rest else None, step))
        for logged in rest:
            self.reasons[logged.entry.number] = [why, *self._passed_over]
            self._passed_over = []
            self._follow(logged)
        # Fire that nobody has rolled for is still owed after every later entry.
        if not rest and step and (play.timing or step.stored() not in self._unplayed):
            self._unplayed.append(step.stored())
            self.reasons.setdefault(play.steps[-1].entry.number, []).append(why)

    def _follow(self, logged: LoggedStep) -> None:
        self.was.follow(logged.entry, logged.intent)
        self.now.follow(logged.entry, logged.intent)

    def _roll_again(self, logged: LoggedStep, step: Intent | None) -> None:
        entry, old, roll = logged.entry, rolled_in(logged.entry), self.roll.completed(self.now)
        assert old is not None
        roll.require_possible(self.now)
        situation = roll.situation(self.now)
        rolled = Rolled(situation, resolve(situation, self.now.book, self.dice))
        self.reasons[entry.number] = self.now.objections_to_timing(roll)
        self.was.follow(entry, logged.intent)
        outcome = self.now.take(roll, entry, rolled)
        if outcome.refusal:
            raise outcome.refusal
        assert outcome.story is not None
        self.story, self.secret = outcome.story | {"corrects": entry.first_rolled}, outcome.secret
        if link := entry.story.step:
            self.story["step"] = link.model_copy(update={"replaces": step.stored() if step else logged.as_planned})
        self.replaced[entry.position] = log.draft(self.fight, Story(**self.story), EntryKind.ROLL, self.secret)
        self._passed_over = []
        self._involved = _involved(old) | _involved(rolled)
        self._is_another_result = verdicts.net_result(rolled) != verdicts.net_result(old)

    def _names_an_involved_figure(self, entry: LogEntry) -> bool:
        return not self._involved.isdisjoint(entry.story.names)

    def _other_result(self, entry: LogEntry, roll: Roll) -> list[str]:
        # The GM may be correcting the roll after fixing a sheet, which the figure's other rolls used too.
        if not (
            entry.flagged or self._names_an_involved_figure(entry) or verdicts.facts_differ(self.now, self.was, roll)
        ):
            return []
        try:
            rolled = verdicts.with_own_dice(self.now, self.now.situation_of(roll), entry, rng=None)
        except (DieNeededError, BadFaceError):
            return ["Its dice would now give another result."]
        except RefusedError as refusal:
            return [sentence(refusal)]
        old = rolled_in(entry)
        if verdicts.net_result(rolled) == verdicts.net_result(old):
            return []
        if roll.kind == FirstAid.kind and old and old.result.outcome == rolled.result.outcome:
            return ["The wound has changed. The result stays."]
        return ["Its dice would now give another result."]

    def _is_by_hand(self, logged: LoggedStep) -> bool:
        entry = logged.entry
        if entry.kind != EntryKind.CHANGE or entry.story.lapse or batch.gathered_by(entry.effects):
            return False
        is_open = _BY_HAND in entry.remark or (self._is_another_result and self._names_an_involved_figure(entry))
        return is_open and isinstance(logged.intent, PlainEdit | by_hand.Injure | by_hand.KnockDown | by_hand.Afflict)

    def _check(self, logged: LoggedStep) -> None:
        entry, intent = logged.entry, logged.intent
        doubts = self.doubts(logged)
        reasons = self._other_result(entry, intent) if isinstance(intent, Roll) else []
        was, now = self.was.follow(entry, intent), self.now.follow(entry, intent)
        if now.refusal:
            # A refused step skips no actions. A pass that is no longer needed is not worth a flag.
            doubts = []
            if entry.kind != EntryKind.TURN and (entry.flagged or not was.refusal):
                reasons = [sentence(now.refusal)]
        elif not reasons and verdicts.reads_differently(entry, now, was):
            reasons = ["It would now come out differently."]
        if self._is_by_hand(logged):
            reasons.append(_BY_HAND)
        self.reasons[entry.number] = (
            reasons + doubts + self.caused_by_correction(entry, now.adjustments, was.adjustments.copy)
        )


def correct(history: History, entry: LogEntry, roll: Roll, dice: Dice) -> None:
    fight = history.fight
    fight.require_running()
    correction = _Correction(history, entry, roll, dice)
    correction.run()
    remarks, changed_now = correction.apply_to_present()
    story, own_reasons = correction.story, correction.reasons.pop(entry.number, [])
    story["since"] = [line for line in changed_now if line not in story["aftermath"]]
    story["aftermath"] = [*story["aftermath"], *story["since"]]
    fight.set(entry, struck=True)
    checked = [later for later in history.played if later.number in correction.reasons]
    for later in checked:
        if (reasons := correction.reasons[later.number]) or later.flagged:
            fight.set(later, flagged=bool(reasons), remark=" ".join(reasons))
    flagged = [later for later in checked if later.flagged]
    said = [f"Corrects entry {entry.number}.", *remarks, flag_note(flagged)]
    fight.say(*said, kind=EntryKind.ROLL, secret=correction.secret, flag=" ".join(own_reasons), **story)


def accept(fight: Fight, entry: LogEntry) -> None:
    """Takes the flag off an entry that the GM has checked."""
    fight.set(entry, flagged=False, remark="")
    fight.say(f"Entry {entry.number} is checked and stands.", secret=True)
