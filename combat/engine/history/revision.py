"""Goes through the log twice, side by side: as it was, and with a change.

Only the difference between the two reaches the present, so nothing else that has changed since, such as the rulebook,
gets into it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from campaign.terms import RefusedError
from combat.engine.actions.intent import Intent
from combat.engine.history.history import History, Logged, Play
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
    return [turn.number, turn.count, turn.floor, turn.up, turn.actions]


def _fields(was: Entity, now: Entity) -> Iterator[str]:
    """As effects name them: each door or painted hex by itself."""
    for field in now.TRACKED:
        if isinstance(now, EncounterState) and field in EncounterState.BY_KEY:
            yield from (f"{field}.{name}" for name in sorted({*getattr(was, field), *getattr(now, field)}))
        else:
            yield field


def _steps(replay: Replay, play: Play) -> Iterator[Intent]:
    """What the intent leads to on this fight. Each step is asked for once the one before has happened."""
    with suppress(RefusedError):
        yield from steps_of(replay, play.intent.completed(replay))


def _stored(step: Intent | None) -> object:
    return step.stored() if step else None


class Revision(ABC):
    def __init__(self, history: History, first: LogEntry) -> None:
        self.fight, self.history, self._first = history.fight, history, first
        self.was = history.before_play_of(first)
        self.now = self.was.twin()
        # New wounds take their numbers from the campaign, since they will be brought into the present.
        self.now.counters = self.fight.counters
        # By position, the entries that take the place of others. None stands for one that is struck out.
        self.replaced: dict[tuple[int, int], LogEntry | None] = {}
        self._summaries: list[tuple[LogEntry, str]] = []
        # What the play in hand passes over, until one of its entries has been told.
        self._passed_over: list[str] = []

    @abstractmethod
    def revisit(self, play: Play, logged: Logged, step: Intent | None) -> None:
        """Takes both replays through an entry that is still what the intent leads to, which `step` is if given."""

    @abstractmethod
    def part_ways(self, play: Play, rest: Sequence[Logged], step: Intent | None, later: Iterator[Intent]) -> None:
        """The intent now leads to `step` and `later` ones, in place of the `rest` of its entries."""

    def is_settled(self, entry: LogEntry) -> bool:
        """Whether an entry stays whatever the intent would lead to."""
        return False

    def run(self) -> None:
        for play in self.history.plays(self._first.position[0]):
            passed_over, known = self.now.begin(play.timing), self.was.begin(play.timing)
            self._passed_over = self.new(play.steps[0].entry, passed_over, known.copy)
            self._go_through(play)
            self.was.end()
            self.now.end()
            if (entry := play.steps[0].entry).kind == EntryKind.SUMMARY and not entry.folded:
                self._retell(entry)

    def _go_through(self, play: Play) -> None:
        now, was = _steps(self.now, play), _steps(self.was, play)
        for place, logged in enumerate(play.steps):
            step, former = next(now, None), next(was, None)
            entry = logged.entry
            # A single step that cannot even be named any more is judged like any other.
            differs = _stored(step) != logged.led_to and bool(step or entry.story.step)
            if differs and (entry.flagged or _stored(step) != _stored(former)) and not self.is_settled(entry):
                self.part_ways(play, play.steps[place:], step, now)
                return
            self.revisit(play, logged, step)
        if (step := next(now, None)) and (play.steps[-1].entry.flagged or step.stored() != _stored(next(was, None))):
            self.part_ways(play, (), step, now)

    def new(self, entry: LogEntry, now: list[str], was: Callable[[], list[str]]) -> list[str]:
        """Those of the sentences that a correction has caused: this one, or an earlier one that flagged the entry."""
        known = was() if now else []
        return [sentence for sentence in now if sentence not in known or sentence in entry.remark]

    def doubts(self, logged: Logged) -> list[str]:
        """What no replay can settle about an entry, asked before it is followed."""
        passed_over, self._passed_over = self._passed_over, []
        objections = self.now.objections_to(logged.intent)
        return passed_over + self.new(logged.entry, objections, lambda: self.was.objections_to(logged.intent))

    def _retell(self, summary: LogEntry) -> None:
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

    def adopt(self) -> tuple[list[Part], list[Words]]:
        """Brings the difference into the present. Returns remarks for the GM, and who has fallen, risen or arrived."""
        fight = self.fight
        fallen = {figure: figure.sheet.fallen for figure in fight.present}
        awaited = reserves.in_reserve(fight)
        differences = self._differences()
        remarks: list[Part] = [kept_note(fight.apply(differences, fight.entities()))]
        remarks += equipment.whereabouts(fight, differences)
        for wound in self.now.created:
            assert isinstance(wound, Wound)
            fight.give(fight.sheets[wound.holder], changed(wound), has_number=True)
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
