"""The turn. It tracks who has acted, not a place in a list, so a changing cast never skips anyone."""

from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Any

from campaign.terms import RefusedError
from combat.engine.state import ties
from combat.engine.state.activity import Action
from combat.engine.state.duration import Moment
from combat.engine.state.encounter import EncounterState
from combat.engine.state.figure import Figure
from combat.engine.state.recovery import is_able_at
from combat.rules.tables import Rulebook
from combat.rules.values import changed, changed_by

_POINT = attrgetter("point")


class Turn:
    """A draft of the turn. It reads the figures' own actions, and holds any changes apart from them."""

    def __init__(self, book: Rulebook, figures: Mapping[int, Figure], encounter: EncounterState) -> None:
        self.book = book
        # Those who take actions, by number.
        self.figures = figures
        self.number = encounter.turn
        # The point that the count has reached, and the lowest at which anyone has acted.
        self.count, self.floor = encounter.count, encounter.floor
        # The id of the action that has the marker.
        self.up = encounter.up
        self.exploring, self.toss = encounter.exploring, encounter.toss
        # By figure, the actions of those for whom the draft has changed any.
        self.changed: dict[int, tuple[Action, ...]] = {}
        # The action last spent in this draft, wholly or by one shot.
        self.taken: Action | None = None

    @property
    def now(self) -> Moment:
        return Moment(self.number, self.count)

    def of(self, figure: int) -> tuple[Action, ...]:
        if figure in self.changed:
            return self.changed[figure]
        return self.figures[figure].actions if figure in self.figures else ()

    @property
    def actions(self) -> list[Action]:
        drafted = self.changed
        return [action for number, figure in self.figures.items() for action in drafted.get(number, figure.actions)]

    def _change(self, action: Action, **changes: Any) -> Action:
        """Returns the action as it now is."""
        new, own = changed_by(action, changes), self.of(action.figure)
        self.changed[action.figure] = tuple([new if other.index == action.index else other for other in own])
        return new

    def order(self) -> list[Action]:
        return sorted(self.actions, key=self._place)

    def _place(self, action: Action) -> tuple[int, ...]:
        dexterity, arrival, number = self.figures[action.figure].tie_order
        return min(action.index, 0), -action.point, dexterity, action.rank, arrival, number, action.index

    def ready(self, action: Action) -> bool:
        return action.state == "pending" and self.figures[action.figure].able

    def _will_be_ready(self, action: Action) -> bool:
        """Ready, or stopped only by a condition that ends before the action comes."""
        figure = self.figures[action.figure]
        if figure.unaware:
            return False
        if not (figure.conditions and action.pending):
            return self.ready(action)
        return is_able_at(figure, Moment(self.number, action.point if action.index >= 0 else None))

    @property
    def current(self) -> Action | None:
        if self.up:
            for action in self.of(self.up[0]):
                if action.index == self.up[1]:
                    return action
        return None

    def coming(self) -> list[Action]:
        """The actions still to be taken, the current one first."""
        return sorted(filter(self._will_be_ready, self.order()), key=lambda action: action.id != self.up)

    def next_of(self, figure: int) -> Action | None:
        for action in self.of(figure):
            if action.state == "pending":
                return action
        return None

    def waiting_of(self, figure: int) -> Action | None:
        for action in self.of(figure):
            if action.state == "waiting":
                return action
        return None

    def _deal(self, figure: Figure) -> tuple[Action, ...]:
        if not figure.present or figure.reserve or figure.unaware or self.exploring:
            return ()
        first = figure.sheet.initiative
        if figure.conditions and (change := sum(condition.initiative for condition in figure.conditions)):
            first = max(self.book.whole("lowest_initiative"), first + change)
        second = first // self.book.whole("second_action_divisor")
        return Action(figure.number, 0, first), Action(figure.number, 1, second)

    def _unseen(self) -> Collection[int]:
        """Those whom the players do not see. A draft for players has left them out already."""
        return ()

    def _deal_to(self, figures: Iterable[Figure]) -> dict[int, tuple[Action, ...]]:
        dealt = {figure.number: self._deal(figure) for figure in figures}
        if self.toss is None:
            return dealt
        return ties.ranked(dealt, self.figures, self._unseen(), self.toss + self.number)

    def carried_over(self) -> dict[tuple[int, int], Action]:
        """The actions that are waiting or still to be taken, as the next turn would have them, by their present ids."""
        carried: dict[tuple[int, int], Action] = {}
        for number, figure in self.figures.items():
            left = [own for own in self.of(number) if own.state in ("waiting", "pending") and figure.able]
            carried |= {own.id: changed(own, index=place - len(left)) for place, own in enumerate(left)}
        return carried

    def _before_dealing(self) -> None:
        """Only a turn whose changes are kept has anything to do here."""

    def begin(self, keep: bool = False) -> None:
        """With `keep`, the actions that nobody has taken yet are not lost."""
        self.number += 1
        self.count = self.floor = self.up = None
        self._before_dealing()
        carried = list(self.carried_over().values()) if keep else [changed(own, index=-1) for own in self.waiting()]
        for number, dealt in self._deal_to(self.figures.values()).items():
            self.changed[number] = (*[own for own in carried if own.figure == number], *dealt)
        self._advance()

    def explore(self) -> None:
        """Stops the count. The actions that are left are lost."""
        self.exploring, self.count, self.floor, self.up = True, None, None, None
        self.changed = dict.fromkeys(self.figures, ())

    def start_count(self, first: int | None = None) -> None:
        """Ends the exploring, within the same turn. The figure `first` is up, whatever its initiative."""
        self.exploring = False
        self.changed = self._deal_to(self.figures.values())
        self._advance()
        if first and (action := self.next_of(first)) and self.ready(action):
            self._bring_up(action)

    def wake(self, figure: Figure, point: int | None) -> None:
        """Deals in a sentry who was alerted at that point of the count, which may have moved on since."""
        self.changed |= self._deal_to([figure])
        for action in self.of(figure.number):
            if point is not None and action.point > point:
                self._change(action, state="skipped")
        first = self.next_of(figure.number)
        if first and self.count is not None and first.point > self.count:
            self.reorder()

    def settle(self) -> None:
        """Deals newcomers in, and moves on when the current action can no longer be taken."""
        idle = [
            one for one in self.figures.values() if not (one.actions or one.reserve or self.changed.get(one.number))
        ]
        if idle and (newcomers := list(filter(self._deal, idle))):
            for number, dealt in self._deal_to(newcomers).items():
                self.changed[number] = dealt
                for action in dealt:
                    if self.count is not None and action.point > self.count:
                        self._change(action, state="skipped")
        current = self.current
        if current is None or not self.ready(current):
            self._advance()

    def _advance(self) -> None:
        """Gives the marker to the first action that can be taken. Those before it, of the fallen, are skipped."""
        self.up = None
        if self.exploring:
            return
        ready, stopped = self._ready_and_stopped()
        if not (ready or any(figure.able and not figure.unaware for figure in self.figures.values())):
            return
        first = self._first_of(ready) if ready else None
        for action in stopped:
            may_be_earlier = first is None or action.point >= first.point or action.index < 0
            if first is None or (may_be_earlier and self._place(action) < self._place(first)):
                self._change(action, state="skipped")
        if first is None:
            self.begin()
        else:
            self._bring_up(first)
            self.count_to(first)

    def _ready_and_stopped(self) -> tuple[list[Action], list[Action]]:
        """The pending actions that can be taken when they come, and those of figures who cannot act just now."""
        ready, stopped, drafted = [], [], self.changed
        for number, figure in self.figures.items():
            if figure.next_action is None and number not in drafted:
                continue
            is_able = figure.able and not figure.unaware
            for action in drafted.get(number, figure.actions):
                if action.state != "pending":
                    continue
                if not is_able:
                    stopped.append(action)
                if is_able or (figure.conditions and self._will_be_ready(action)):
                    ready.append(action)
        return ready, stopped

    def _first_of(self, actions: list[Action]) -> Action:
        """Only the earliest are compared in full, which matters in a crowd."""
        point = max(map(_POINT, actions))
        earliest = [own for own in actions if own.point == point or own.index < 0]
        return min(earliest, key=self._place) if len(earliest) > 1 else earliest[0]

    def count_to(self, action: Action) -> None:
        """The point of an action that was carried over belongs to an earlier turn."""
        if action.index >= 0:
            self.count = action.point

    def _bring_up(self, action: Action) -> None:
        self.up = action.id
        self._stop_waiting(action.figure)

    def waiting(self) -> list[Action]:
        """By figure, as an order by point would give their Coolness away."""
        parked = [action for action in self.actions if action.state == "waiting" and self.figures[action.figure].able]
        return sorted(parked, key=lambda action: action.figure)

    def _stop_waiting(self, figure: int) -> None:
        if lost := self.waiting_of(figure):
            self._change(lost, state="skipped")

    def wait(self, action: Action, secret: bool = False) -> None:
        self._stop_waiting(action.figure)
        self.taken = self._change(action, state="waiting", shift="secret" if secret else "")

    def step_in(self, figure: int) -> None:
        """The figure takes its waiting action now. The count stays where it is."""
        action = self.waiting_of(figure)
        assert action is not None
        self._change(action, state="pending", shift="waited", point=action.point if self.count is None else self.count)
        self.up = action.id

    def note_acting(self) -> None:
        """Somebody has acted at this point, so nobody can be hasty ahead of it."""
        if self.count is not None:
            self.floor = self.count if self.floor is None else min(self.floor, self.count)

    def finish(self, action: Action) -> None:
        self._stop_waiting(action.figure)
        self.taken = self._change(action, state="done")
        self.note_acting()

    def finish_next(self, figure: int) -> None:
        if action := self.next_of(figure):
            self.finish(action)

    def shoot(self, action: Action, shots: int = 1) -> Action:
        """Some shots of several: the firer stays up."""
        shift = "aimed" if action.shift == "aiming" else action.shift
        self.taken = self._change(action, shots=action.shots + shots, shift=shift)
        self._bring_up(action)
        self.note_acting()
        return self.taken

    def call(self, figure: int) -> None:
        """Lets a figure take its next action now. The count stays where it is."""
        action = self.next_of(figure)
        if action is None or not self.ready(action):
            raise RefusedError("that figure has no action to take in this turn")
        self._bring_up(action)

    def call_as_it_recovers(self, figure: int) -> None:
        """As `call`, for a figure whose condition ends before one of its actions. It loses those before that."""
        while (action := self.next_of(figure)) and not self._will_be_ready(action):
            self._change(action, state="skipped")
        if action is None:
            raise RefusedError("that figure has no action to take in this turn")
        self._bring_up(action)

    def hasten(self, action: Action) -> Action:
        name, point = self.figures[action.figure].label, action.point + self.book.whole("hasty_lead")
        if not self.ready(action) or action.shots or action.shift:
            raise RefusedError(f"that action of {name}'s is taken, started or already moved", "options")
        if self.floor is not None and self.floor < point:
            why = f"too late to be hasty: it would come at point {point}, and someone has acted at {self.floor}"
            raise RefusedError(why, "options")
        if any(own.pending and own.index < action.index and own.point < point for own in self.of(action.figure)):
            raise RefusedError(f"{name}'s second action cannot come before his first", "options")
        # With the rank of the first action, a second one cannot overtake it.
        rank = max(own.rank for own in self.of(action.figure) if own.index <= action.index)
        action = self._change(action, point=point, shift="hasty", rank=rank)
        if self.up != action.id:
            self.reorder()
        elif self.count is None or self.count < point:
            # The marker stays, even if the figure was called ahead of someone who is still earlier.
            self.count_to(action)
        return action

    def take_aim(self, action: Action) -> Action:
        if not self.ready(action) or action.shots or action.shift not in ("", "spoiled"):
            raise RefusedError("careful aim is not possible: the action is started or already moved", "options")
        action = self._change(action, point=action.point - self.book.whole("aim_delay"), shift="aiming")
        for own in self.of(action.figure):
            if own.index > action.index >= 0 and own.point >= action.point:
                self._change(own, point=action.point, rank=action.rank)
        if self.up == action.id:
            self._advance()
        return action

    def spoil_aim(self, figure: int) -> bool:
        aiming = [action for action in self.of(figure) if action.pending and action.shift in ("aiming", "aimed")]
        for action in aiming:
            self._change(action, shift="spoiled")
        return bool(aiming)

    def reorder(self) -> None:
        """Hands the marker to whoever is now first, unless someone is in the middle of firing or has stepped in."""
        if self.current is None or not (self.current.shots or self.current.shift == "waited"):
            self._advance()

    def unrank(self, figure: int) -> None:
        """Leaves the figure's place in a tie to its `tie_order` alone."""
        for action in self.of(figure):
            self._change(action, rank=0)

    def tied_ahead(self, figure: int) -> int | None:
        """The figure who acts just before this one at the same point."""
        action = self.next_of(figure)
        tied = [other for other in self.order() if action and self.ready(other) and other.point == action.point]
        return tied[tied.index(action) - 1].figure if action in tied[1:] else None
