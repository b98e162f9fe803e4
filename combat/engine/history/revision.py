"""Replays the log twice, side by side: `was` as it is logged, and `now` with a change.

Only the difference between the two replays is applied to the real fight. Anything else that has changed since, such as
the rulebook, affects both replays alike and so cancels out.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions.intent import Intent
from combat.engine.history.history import History, LoggedStep, Play
from combat.engine.history.replay import TURN_FIELDS, Replay
from combat.engine.play import steps_of
from combat.engine.state.belongings import Wound
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.ledger import kept_note, read
from combat.engine.state.wording import Part, Words, words
from combat.engine.upkeep import batch, equipment, reserves
from combat.rules.values import changed


def _turn_state(fight: Fight) -> list[Any]:
    turn = fight.turn()
    return [turn.number, turn.count, turn.floor, turn.up, turn.actions, turn.exploring]


def _fields(was: Entity, now: Entity) -> Iterator[str]:
    """An entity's fields as effects name them: each door or painted hex is a field of its own."""
    for field in now.TRACKED:
        if isinstance(now, EncounterState) and field in EncounterState.BY_KEY:
            yield from (f"{field}.{name}" for name in sorted({*getattr(was, field), *getattr(now, field)}))
        else:
            yield field


def _steps(replay: Replay, play: Play) -> Iterator[Intent]:
    """The steps that the intent leads to in this replay. Play each before asking for the next."""
    with suppress(RefusedError):
        yield from steps_of(replay, play.intent.completed(replay))


def _stored(step: Intent | None) -> object:
    return step.stored() if step else None


class Revision(ABC):
    def __init__(self, history: History, first: LogEntry) -> None:
        self.fight, self.history, self._first = history.fight, history, first
        self.was = history.before_play_of(first)
        self.now = self.was.fork()
        # New wounds take their numbers from the campaign, since they will be brought into the present.
        self.now.counters = self.fight.counters
        # The replacement of each changed entry, by position. None means that the entry is struck out.
        self.replaced: dict[tuple[int, int], LogEntry | None] = {}
        self._summaries: list[tuple[LogEntry, str]] = []
        # Sentences on the actions that the current play skips, until one of its entries is flagged with them.
        self._passed_over: list[str] = []

    @abstractmethod
    def revisit(self, play: Play, logged: LoggedStep, step: Intent | None) -> None:
        """Plays an entry in both replays. `step` is what the intent now leads to there, if anything."""

    @abstractmethod
    def diverge(self, play: Play, rest: Sequence[LoggedStep], step: Intent | None, later: Iterator[Intent]) -> None:
        """Handles an intent that now leads to `step` and `later` steps, instead of the `rest` of its entries."""

    def is_settled(self, entry: LogEntry) -> bool:
        """Whether an entry is kept even if the intent now leads to another step."""
        return False

    def run(self) -> None:
        for play in self.history.plays(self._first.position[0]):
            passed_over, known = self.now.begin(play.timing), self.was.begin(play.timing)
            self._passed_over = self.caused_by_correction(play.steps[0].entry, passed_over, known.copy)
            self._go_through(play)
            self.was.end()
            self.now.end()
            if (entry := play.steps[0].entry).kind == EntryKind.SUMMARY and not entry.folded:
                self._update_summary(entry)

    def _go_through(self, play: Play) -> None:
        now, was = _steps(self.now, play), _steps(self.was, play)
        for place, logged in enumerate(play.steps):
            step, former = next(now, None), next(was, None)
            entry = logged.entry
            # A one-step intent that now leads nowhere has not diverged: `revisit` reports why it is refused.
            differs = _stored(step) != logged.as_planned and bool(step or entry.story.step)
            if differs and (entry.flagged or _stored(step) != _stored(former)) and not self.is_settled(entry):
                self.diverge(play, play.steps[place:], step, now)
                return
            self.revisit(play, logged, step)
        if (step := next(now, None)) and (play.steps[-1].entry.flagged or step.stored() != _stored(next(was, None))):
            self.diverge(play, (), step, now)

    def caused_by_correction(self, entry: LogEntry, now: list[str], was: Callable[[], list[str]]) -> list[str]:
        """The sentences in `now` that are due to this correction, or to an earlier one that flagged the entry."""
        known = was() if now else []
        return [sentence for sentence in now if sentence not in known or sentence in entry.remark]

    def doubts(self, logged: LoggedStep) -> list[str]:
        """Warnings about an entry that only the GM can settle. Call this before playing the entry."""
        passed_over, self._passed_over = self._passed_over, []
        objections = self.now.objections_to(logged.intent)
        return passed_over + self.caused_by_correction(
            logged.entry, objections, lambda: self.was.objections_to(logged.intent)
        )

    def _update_summary(self, summary: LogEntry) -> None:
        numbers = batch.gathered_by(summary.effects)
        if not numbers:
            return
        before = {entry.position: entry for entry in self.history.played_between(numbers[0], numbers[-1])}
        own = {position: entry for position, entry in self.replaced.items() if numbers[0] <= position[0] <= numbers[-1]}
        after = [entry for _, entry in sorted((before | own).items()) if entry]
        told = batch.retold(self.now, after)
        if told != batch.retold(self.was, list(before.values())):
            self._summaries.append((summary, told))

    def _differences(self) -> list[Effect]:
        # A replay deals actions by today's sheets and rules. If even the unchanged log then leads to another turn than
        # the real one, the difference between the replays says nothing about it, so the turn is left alone.
        ignored = () if _turn_state(self.was) == _turn_state(self.fight) else TURN_FIELDS
        former: dict[str, Entity] = self.was.entities()
        effects = []
        for key, entity in self.now.entities().items():
            for field in _fields(former[key], entity) if key in former else ():
                if field not in ignored and read(former[key], field) != read(entity, field):
                    effects.append(Effect(key, field, read(former[key], field), read(entity, field)))
        return effects

    def _retell_lapses(self) -> None:
        """Strikes out what time would no longer have done, such as ending a condition, and tells what it would."""
        was, now = Counter(self.was.lapsed), Counter(self.now.lapsed)
        logged = [entry for entry in reversed(self.history.played) if entry.story.lapse]
        for turn, lapse in (was - now).elements():
            alike = [entry for entry in logged if entry.story.words == lapse.words and not entry.struck]
            # One that an earlier correction told has the turn of that correction.
            if untrue := min(alike, key=lambda entry: entry.turn != turn, default=None):
                self.fight.set(untrue, struck=True)
        self.fight.lapses += [lapse for _, lapse in (now - was).elements()]

    def apply_to_present(self) -> tuple[list[Part], list[Words]]:
        """Changes the real fight. Returns remarks for the GM, and lines on who has fallen, risen or arrived."""
        fight = self.fight
        fallen = {figure: figure.sheet.fallen for figure in fight.present}
        awaited = reserves.in_reserve(fight)
        differences = self._differences()
        remarks: list[Part] = [kept_note(fight.apply(differences, fight.entities()))]
        remarks += equipment.whereabouts(fight, differences)
        for wound in self.now.created:
            assert isinstance(wound, Wound)
            fight.give(fight.sheets[wound.holder], changed(wound), has_number=True)
        self._retell_lapses()
        for summary, told in self._summaries:
            fight.set(summary, remark=told)
        aftermath = []
        for figure, before in fallen.items():
            if figure.sheet.fallen and figure.sheet.fallen != before:
                aftermath.append(words(figure, f" is {figure.sheet.fallen}."))
            elif before and not figure.sheet.fallen:
                aftermath.append(words(figure, f" is no longer {before}."))
        if arrived := [figure for figure in awaited if not figure.reserve]:
            aftermath.append(reserves.arriving(arrived))
        return remarks, aftermath
