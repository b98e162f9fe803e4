"""A fight's log in the order of play, and the fight as it stood at any point in it.

A correction takes the place of the entry that it corrects, so the order of play is not the order of the entries.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from pydantic import JsonValue

from combat.engine.actions.intent import Intent
from combat.engine.history.replay import PlainEdit, Replay
from combat.engine.history.timing import Timing, TurnState, timing_of, turn_states
from combat.engine.kinds import intent_of, stored_intent
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight


@dataclass(frozen=True)
class LoggedStep:
    """An entry that is not struck out, with its intent."""

    entry: LogEntry
    intent: Intent

    @property
    def as_planned(self) -> dict[str, JsonValue]:
        """The step that the whole intent led to, before any correction by the GM."""
        step = self.entry.story.step
        return step.replaces if step and step.replaces else self.intent.stored()


@dataclass(frozen=True)
class Play:
    """One intent as it was played: one entry, or an entry for each step."""

    intent: Intent
    steps: list[LoggedStep]
    timing: Timing | None

    @property
    def first(self) -> int:
        return self.steps[0].entry.position[0]


def earliest_needed(entries: Sequence[LogEntry], first: int) -> int:
    """A replay from entry `first` has to start earlier if a later entry takes the place of an earlier one."""
    for entry in reversed(entries):
        if entry.number >= first and entry.stands:
            first = min(first, entry.position[0])
    return first


def _was_played(entry: LogEntry) -> bool:
    """False for an entry that only reports a correction."""
    story = entry.story
    return entry.stands and bool(entry.kind == EntryKind.ROLL or story.intent or not story.corrects)


def _whole_intent(first: LoggedStep) -> Intent:
    story = first.entry.story
    if story.step:
        return stored_intent(story.step.of, first.entry) if story.step.of else PlainEdit()
    return first.intent


class History:
    def __init__(self, fight: Fight, entries: list[LogEntry]) -> None:
        """`entries` run up to the newest, from at least `earliest_needed` for whatever is to be replayed."""
        self.fight, self.entries = fight, entries
        self.played = sorted(filter(_was_played, entries), key=lambda entry: entry.position)

    @cached_property
    def _first_played(self) -> dict[int, list[tuple[LogEntry, TurnState]]]:
        """Each play's entries as first logged, oldest first, by the number of the play's first entry."""
        found = defaultdict(list)
        for entry, state in reversed(list(turn_states(self.fight, self.entries))):
            if not entry.story.corrects:
                found[entry.position[0]].append((entry, state))
        return found

    def played_between(self, first: int, last: int) -> list[LogEntry]:
        """The entries played from `first` to `last`, with corrections in place of the originals."""
        start = bisect_left(self.played, first, key=lambda entry: entry.position[0])
        return self.played[start : bisect_right(self.played, last, key=lambda entry: entry.position[0])]

    def plays(self, first: int) -> Iterator[Play]:
        """Every play from the one that began with entry `first`."""
        later = self.played_between(first, self.entries[-1].number)
        for number, entries in groupby(later, key=lambda entry: entry.position[0]):
            steps = [LoggedStep(entry, intent_of(entry) or PlainEdit()) for entry in entries]
            intent, originals = _whole_intent(steps[0]), self._first_played[number]
            timing = timing_of(intent, [entry for entry, _ in originals], originals[0][1]) if originals else None
            yield Play(intent, steps, timing)

    def _replayed_up_to(self, position: tuple[int, int]) -> tuple[Replay, Play]:
        """The fight just before the play that contains `position`, and that play."""
        start = earliest_needed(self.entries, position[0])
        replay = Replay.wound_back(self.fight, [entry for entry in self.entries if entry.number >= start])
        for play in self.plays(start):
            if play.first == position[0]:
                return replay, play
            replay.begin(play.timing)
            for step in play.steps:
                replay.follow(step.entry, step.intent)
            replay.end()
        raise LookupError(f"nothing was played at {position}")

    def before_play_of(self, entry: LogEntry) -> Replay:
        return self._replayed_up_to(entry.position)[0]

    def before(self, entry: LogEntry) -> Replay:
        """The fight as it would have stood just before `entry`, with every earlier correction in place."""
        replay, play = self._replayed_up_to(entry.position)
        replay.begin(play.timing)
        for step in play.steps:
            if step.entry.position < entry.position:
                replay.follow(step.entry, step.intent)
        return replay
