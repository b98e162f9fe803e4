"""A copy of a fight, wound back through its log, on which the entries are played again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from campaign.terms import RefusedError, sentence
from combat.engine.actions import consequences, order
from combat.engine.actions.cost import FREE
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.intent import Intent
from combat.engine.actions.roll import Roll
from combat.engine.actions.wait import StepIn
from combat.engine.board import fog
from combat.engine.board.ground import Ground
from combat.engine.history.timing import Timing
from combat.engine.state.activity import Action
from combat.engine.state.belongings import WHEREABOUTS, Piece, Wound
from combat.engine.state.change import Lapse
from combat.engine.state.conditions import Condition
from combat.engine.state.entity import Effect, Entity
from combat.engine.state.entry import EntryKind, LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.ledger import hexes_after, inverse, is_tracked, read
from combat.engine.state.story import Story
from combat.engine.state.wording import Words
from combat.engine.upkeep import log
from combat.engine.upkeep.settling import settle
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.result import Result
from combat.rules.situation import Situation

Conditions = tuple[Condition, ...]

TURN_FIELDS = ("turn", "count", "floor", "up", "actions", "exploring")
# After a change of one of these, earlier hexes mean nothing.
_GRID_FIELDS = ("map_number", "hex_m", "width_m")


class PlainEdit(Intent):
    """The intent of an entry that stored none. Such an entry is replayed by its effects."""

    kind = "edit"

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        raise RefusedError("a plain edit is replayed by its effects")


class Rolled(NamedTuple):
    situation: Situation
    result: Result


def rolled_in(entry: LogEntry) -> Rolled | None:
    story = entry.story
    return Rolled(story.situation, story.result) if story.situation and story.result else None


@dataclass
class StepOutcome:
    """The outcome of one step in a replay."""

    # Why the step did not happen, if it did not.
    refusal: RefusedError | None = None
    kind: EntryKind = EntryKind.CHANGE
    secret: bool = False
    # The fields of the step's story. None if the step would log nothing.
    story: dict[str, Any] | None = None
    # A sentence for each figure that had to be moved out of the way.
    adjustments: list[str] = field(default_factory=list)

    @property
    def told(self) -> tuple[Words, list[Words]] | None:
        return None if self.story is None else (self.story.get("words", ()), list(self.story["aftermath"]))


def _was_never_held(entry: LogEntry, effect: Effect, entity: Piece, fight: Fight) -> bool:
    """Whether an edit changed equipment that, after a correction, the edited figure never held."""
    if effect.field == "holder":
        return bool(entity.holder != effect.before)
    named = (fight.figures[number].sheet.number for number in entry.story.names)
    return entry.kind != EntryKind.NOTICE and entity.holder not in named


def _conditions_after(now: Conditions, before: Conditions, after: Conditions) -> Conditions:
    """An edit of one condition must not bring back another that a corrected roll no longer gives."""
    if now == before:
        return after
    added = [condition for condition in after if condition not in before]
    gone = {condition.name for condition in (*added, *(old for old in before if old not in after))}
    return *(condition for condition in now if condition.name not in gone), *added


def _harms_given(entries: Sequence[LogEntry], entities: dict[str, Entity]) -> frozenset[str]:
    """Those that are still there or were healed, but not those that an Undo or a correction took back."""
    given: set[str] = set()
    for entry in entries:
        for key, name, _, is_gone in entry.effects:
            wound = entities.get(key)
            is_healing = is_gone and entry.stands and not entry.story.corrects
            if name == "removed" and isinstance(wound, Wound) and wound.cause and (is_healing or not wound.removed):
                given.add(key)
    return frozenset(given)


def _fills_a_hex(figure: Figure) -> bool:
    return figure.present and figure.hex is not None and not (figure.vehicle or figure.reserve)


class Replay(Fight):
    """Copies a fight that was loaded with its removed entities. Play each intent between `begin` and `end`."""

    # The keys of the equipment that changes hands, or is dropped, in the part of the log that is replayed.
    moved: frozenset[str] = frozenset()
    # The keys of the wounds that the current step gave when it was first logged.
    _former_wounds: tuple[str, ...] = ()
    # The keys of the wounds that conditions gave in the part of the log that is replayed.
    _harms: frozenset[str] = frozenset()
    # What time has done in this replay, each with its turn.
    lapsed: tuple[tuple[int, Lapse], ...] = ()
    _lapsed_before_catch_up = 0
    _timing: Timing | None = None
    # The effects of `begin`, which `end` takes back unless a step has happened.
    _catch_up: tuple[Effect, ...] = ()
    # By figure, the hex before the latest change of place.
    _came_from: dict[int, Hex] = {}

    @classmethod
    def wound_back(cls, fight: Fight, entries: Sequence[LogEntry]) -> Self:
        """The fight before the first of `entries`, which run up to the present."""
        replay = cls.copy_of(fight)
        effects = [effect for entry in entries for effect in entry.effects]
        replay.moved = frozenset(effect.key for effect in effects if effect.field in WHEREABOUTS)
        entities = replay.entities()
        replay._harms = _harms_given(entries, entities)
        # Newest first, since a change of one door and a change of them all may overlap.
        earliest: dict[tuple[str, str], Any] = {}
        for effect in reversed(effects):
            if replay._replays(effect, entities.get(effect.key)):
                earliest.pop((effect.key, effect.field), None)
                earliest[effect.key, effect.field] = effect.before
        for (key, name), value in earliest.items():
            replay.write(entities[key], {name: value})
        log.look(replay)
        replay.effects = []
        return replay

    def fork(self) -> Self:
        fork = self.copy_of(self)
        fork.moved, fork._came_from, fork._harms = self.moved, self._came_from, self._harms
        fork.lapsed = self.lapsed
        return fork

    def _replays(self, effect: Effect, entity: Entity | None) -> bool:
        """Scores and armour keep today's values, so that the GM can fix a sheet and then correct its rolls.

        Labels do too, since the table has been calling the figures by them.
        """
        if effect.field == "label":
            return False
        if entity is None or (effect.key.startswith(("character:", "wornarmour:")) and effect.key not in self.moved):
            return False
        return is_tracked(type(entity), effect.field)

    def add_wound(self, figure: Figure, wound: Wound) -> Wound:
        """A corrected wound keeps its number, so that later first aid and healing still apply to it."""
        former = self._harms if wound.cause else self._former_wounds
        for entity in figure.sheet.belongings:
            if isinstance(entity, Wound) and entity.removed and entity.key in former and entity.cause == wound.cause:
                self._harms -= {entity.key}
                self.set(entity, **{name: read(wound, name) for name in Wound.TRACKED})
                return entity
        return super().add_wound(figure, wound)

    def _finish(self) -> list[Effect]:
        """Runs the upkeep that `log.close` would, without logging. Returns the step's effects."""
        settle(self)
        log.look(self)
        self.lapsed += tuple((self.encounter.turn, lapse) for lapse in self.lapses if lapse.words)
        effects, self.effects, self.said, self.lapses = self.effects, [], None, []
        return effects

    def _take_back(self, effects: Sequence[Effect]) -> None:
        self.apply(inverse(effects), self.entities())
        log.look(self)
        self._harms |= {
            effect.key for effect in effects if effect.key.startswith("wound:") and effect.field == "removed"
        }
        self.effects, self.said, self.lapses = [], None, []

    def begin(self, timing: Timing | None) -> list[str]:
        """Moves on to the action that the intent was made in. Returns a sentence for each action skipped."""
        self._timing, self._catch_up, self._lapsed_before_catch_up = timing, (), len(self.lapsed)
        if timing is None or not self.encounter.running:
            return []
        passed_over = self._reach_turn(timing.turn)
        if self.encounter.turn == timing.turn and not self._is_over(timing):
            passed_over += self._reach_action(timing)
        return list(dict.fromkeys(passed_over))

    def _pass(self, action: Action) -> str:
        what, turn = "shots" if action.shots else "an action", self.encounter.turn
        order.Pass(actor=action.figure).carry_out(self, Dice())
        self._catch_up += tuple(self._finish())
        return f"{self.figures[action.figure].label} would have had {what} left in turn {turn}."

    def _reach_turn(self, number: int) -> list[str]:
        """Ends every earlier turn, since the log has somebody acting in this one."""
        passed_over = []
        while self.encounter.turn < number:
            if (turn := self.turn()).current and turn.ready(action := turn.current):
                passed_over.append(self._pass(action))
            else:
                with turning(self) as turn:
                    turn.begin()
                self._catch_up += tuple(self._finish())
        return passed_over

    def _reach_action(self, timing: Timing) -> list[str]:
        """Gives up the actor's earlier actions and calls the figure up, as the GM would have had to."""
        actor, passed_over = self.figures[timing.actor], []
        if timing.action is None or timing.next_action is None or not actor.able:
            return []
        while (action := actor.next_action) and action.index < timing.next_action:
            passed_over.append(self._pass(action))
        if timing.was_up and self.up is not actor and actor.next_action:
            order.Call(actor=actor.number).carry_out(self, Dice())
            self._catch_up += tuple(self._finish())
        return passed_over

    def end(self) -> None:
        """If no step of the intent happened, gives back the actions that `begin` skipped."""
        if self._catch_up:
            self._take_back(self._catch_up)
            self.lapsed = self.lapsed[: self._lapsed_before_catch_up]
        self._timing, self._catch_up = None, ()

    def _is_over(self, timing: Timing) -> bool:
        if self.encounter.turn > timing.turn:
            return True
        actions = self.figures[timing.actor].actions
        return any(action.index == timing.action and action.state in ("done", "skipped") for action in actions)

    def is_too_late(self, step: Intent) -> bool:
        """Whether the step needs an action that is over. The step must not spend the next one instead."""
        timing = self._timing
        if timing is None or isinstance(step, GoAhead) or not self._is_over(timing):
            return False
        if isinstance(step, order.InTurn | StepIn) and not isinstance(step, order.Pass):
            return self.encounter.turn > timing.turn
        if timing.next_action is None:
            return False
        try:
            return isinstance(step, order.Pass) or step.pay(self, self.turn()) != FREE
        except RefusedError:
            return True

    def require_in_time(self, step: Intent) -> None:
        if self._timing and self.is_too_late(step):
            # A refusal such as a jam tells the GM more, so it comes first.
            step.require_possible(self)
            raise RefusedError(f"{self.figures[self._timing.actor].label}'s action would have been over", "actor")

    def situation_of(self, roll: Roll) -> Situation:
        """Raises RefusedError if the roll could not be made."""
        roll = roll.completed(self)
        roll.require_possible(self)
        self.require_in_time(roll)
        return roll.situation(self)

    def objections_to(self, step: Intent) -> list[str]:
        """Leaves out objections to acting out of turn, which the GM could have put right."""
        try:
            step = step.completed(self)
            step.require_possible(self)
            found = [why for about, why in step.objections(self) if about not in ("turn", "aim")]
        except RefusedError:
            return []
        return found + self.objections_to_timing(step)

    def objections_to_timing(self, step: Intent) -> list[str]:
        """For example, that a roll could not have been hasty. `step` must be completed."""
        try:
            if isinstance(step, Roll) and not self.is_too_late(step):
                step.pay(self, self.turn())
        except RefusedError as refusal:
            return [sentence(refusal)]
        return []

    def follow(self, entry: LogEntry, intent: Intent) -> StepOutcome:
        """Repeats an entry. A roll keeps its result, which is applied to the replayed fight."""
        return self.take(intent, entry, rolled_in(entry))

    def take(self, step: Intent, former: LogEntry | None, rolled: Rolled | None = None) -> StepOutcome:
        """Plays a step in place of the entry `former`. A roll that is already `rolled` is never refused."""
        # A wound given by hand is only among its entry's effects. So is the wound that a correction to a miss removed.
        given = (former.story.consequences or former.effects) if former else ()
        self._former_wounds = tuple(effect.key for effect in given if effect.key.startswith("wound:"))
        places = {figure: figure.hex for figure in self.present}
        try:
            outcome = self._carry_out(step, former, rolled)
        except RefusedError as refusal:
            self._take_back(self.effects)
            return StepOutcome(refusal)
        finally:
            self.actions_are_free = False
        outcome.adjustments = self._make_room(places)
        self._catch_up = ()
        self._finish()
        return outcome

    def _carry_out(self, step: Intent, former: LogEntry | None, rolled: Rolled | None) -> StepOutcome:
        if isinstance(step, PlainEdit):
            assert former is not None
            self._follow_effects(former)
            return StepOutcome()
        step = step.completed(self)
        was_extra = self._timing is not None and self._timing.next_action is None
        if isinstance(step, Roll) and rolled:
            self.actions_are_free = was_extra or self.is_too_late(step)
            return self._conclude(step, rolled)
        self.actions_are_free = was_extra
        self.require_in_time(step)
        step.repeat(self)
        if self.said is None:
            return StepOutcome()
        said, wounds = self.said, [effect for effect in self.effects if effect.key.startswith("wound:")]
        told = log.draft(self, Story(words=said.words, **said.story), said.kind, said.secret).story
        story = {"words": told.words, "aftermath": told.aftermath, "unseen": told.unseen, "consequences": wounds}
        return StepOutcome(None, said.kind, said.secret, story | {"intent": step.stored()})

    def _conclude(self, roll: Roll, rolled: Rolled) -> StepOutcome:
        involved = [profile.key for profile in rolled.situation.figures]
        unseen = {number for number in involved if self.figures[number].unseen}
        roll.spend_regardless(self)
        story = roll.conclude(self, *rolled)
        unseen |= log.missed(self).intersection(involved)
        story |= {"intent": roll.stored(), "unseen": tuple(sorted(unseen))}
        return StepOutcome(None, EntryKind.ROLL, roll.secret, story)

    def _make_room(self, places: dict[Figure, Hex | None]) -> list[str]:
        """A logged move or wall stands. A figure that a correction has left in its way returns to its last hex."""
        moved = {figure.number: place for figure, place in places.items() if place and figure.hex != place}
        is_regridded = any(effect.field in _GRID_FIELDS for effect in self.effects)
        self._came_from = {} if is_regridded else self._came_from | moved
        arrivals = {figure.hex for figure in self.present if figure.hex != places.get(figure) and _fills_a_hex(figure)}
        is_painted = any(effect.field.startswith("terrain.") for effect in self.effects)
        said = []
        for figure, place in places.items() if arrivals or is_painted else ():
            if place is None or figure.hex != place or not _fills_a_hex(figure):
                continue
            if place in arrivals or (is_painted and not Ground(self).has_footing(place)):
                consequences.step_aside(self, figure, self._came_from.get(figure.number, place))
                said.append(f"{figure.label} would have been in that hex, and gives way.")
        return said

    def _follow_effects(self, entry: LogEntry) -> None:
        entities = self.entities()
        values: dict[str, dict[str, Any]] = {}
        same_ground = not any(effect.field in _GRID_FIELDS for effect in entry.effects)
        for effect in entry.effects[: entry.story.own_effects]:
            entity = entities.get(effect.key)
            # What the players see is worked out again, from where their figures now stand.
            if same_ground and effect.field.partition(".")[0] in fog.MEMORY:
                self._follow_covering(effect)
                continue
            # So are holds and areas, which only upkeep changes in an edit.
            if same_ground and effect.field in ("held_by", "zones"):
                continue
            if (
                entity is None
                or effect.field in (*TURN_FIELDS, "last_seen", "searched")
                or not self._replays(effect, entity)
            ):
                continue
            if effect.key in self.moved and isinstance(entity, Piece) and _was_never_held(entry, effect, entity, self):
                continue
            fields = values.setdefault(effect.key, {})
            if effect.field == "conditions":
                now = fields.get("conditions", read(entity, "conditions"))
                fields["conditions"] = _conditions_after(now, effect.before, effect.after)
            else:
                fields[effect.field] = effect.after
        for key, fields in values.items():
            self.write(entities[key], fields)

    def _follow_covering(self, effect: Effect) -> None:
        """Repeats the GM's covering of explored ground with the fog brush."""
        if effect.field == "explored":
            explored = hexes_after(self.encounter.explored, effect.before, effect.before & effect.after)
            self.set(self.encounter, explored=explored)
