"""The turn. It tracks who has acted, not a place in a list, so a changing cast never skips anyone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from campaign.terms import RefusedError
from combat.engine.state.figure import Figure
from combat.rules.initiative import Action
from combat.rules.tables import Rulebook


@dataclass
class Turn:
    book: Rulebook
    # Those who take actions, by number.
    figures: dict[int, Figure]
    actions: list[Action] = field(default_factory=list)
    number: int = 0
    # The point that the count has reached, and the lowest at which anyone has acted.
    count: int | None = None
    floor: int | None = None
    up: tuple[int, int] | None = None
    # The action last spent in this copy, wholly or by one shot.
    taken: Action | None = None
    # Told the number of a turn that is starting. Only a copy whose changes will be kept has one.
    before_dealing: Callable[[int], None] | None = None

    def order(self) -> list[Action]:
        return sorted(self.actions, key=self._place)

    def _place(self, action: Action) -> tuple[int, int, tuple[int, int, int], int]:
        return min(action.index, 0), -action.point, self.figures[action.figure].tie, action.index

    def ready(self, action: Action) -> bool:
        return action.pending and self.figures[action.figure].able

    @property
    def current(self) -> Action | None:
        if self.up is None:
            return None
        figure, index = self.up
        return next((action for action in self.of(figure) if action.index == index), None)

    def coming(self) -> list[Action]:
        """The actions still to be taken, the current one first."""
        return sorted(filter(self.ready, self.order()), key=lambda action: action.id != self.up)

    def of(self, figure: int) -> list[Action]:
        return [action for action in self.actions if action.figure == figure]

    def next_of(self, figure: int) -> Action | None:
        return next((action for action in self.of(figure) if action.pending), None)

    def _deal(self, figure: int) -> list[Action]:
        first = self.figures[figure].sheet.initiative
        return [Action(figure, 0, first), Action(figure, 1, first // self.book.whole("second_action_divisor"))]

    def carried_over(self) -> dict[tuple[int, int], Action]:
        """The actions that are waiting or still to be taken, as the next turn would have them, by their present ids."""
        carried: dict[tuple[int, int], Action] = {}
        for number, figure in self.figures.items():
            left = [own for own in self.of(number) if own.state in ("waiting", "pending") and figure.able]
            carried |= {own.id: replace(own, index=place - len(left)) for place, own in enumerate(left)}
        return carried

    def begin(self, keep: bool = False) -> None:
        """With `keep`, the actions that nobody has taken yet are not lost."""
        self.number += 1
        self.count = self.floor = self.up = None
        if self.before_dealing:
            self.before_dealing(self.number)
        self.actions = (
            list(self.carried_over().values()) if keep else [replace(own, index=-1) for own in self.waiting()]
        )
        for number, figure in self.figures.items():
            if figure.present and not figure.row.reserve:
                self.actions += self._deal(number)
        self._advance()

    def settle(self) -> None:
        """Deals newcomers in, and moves on when the current action can no longer be taken."""
        dealt = {action.figure for action in self.actions}
        for number, figure in self.figures.items():
            if number not in dealt and figure.present and not figure.row.reserve:
                for action in self._deal(number):
                    if self.count is not None and action.point > self.count:
                        action.state = "skipped"
                    self.actions.append(action)
        current = self.current
        if current is None or not self.ready(current):
            self._advance()

    def _advance(self) -> None:
        self.up = None
        if not any(figure.able for figure in self.figures.values()):
            return
        for action in sorted((action for action in self.actions if action.pending), key=self._place):
            if self.ready(action):
                self._bring_up(action)
                self.count_to(action)
                return
            action.state = "skipped"
        self.begin()

    def count_to(self, action: Action) -> None:
        """The point of an action that was carried over belongs to an earlier turn."""
        if action.index >= 0:
            self.count = action.point

    def _bring_up(self, action: Action) -> None:
        self.up = action.id
        self._stop_waiting(action.figure)

    def waiting(self) -> list[Action]:
        """By figure, as an order by point would give their Coolness away."""
        parked = (action for action in self.actions if action.state == "waiting" and self.figures[action.figure].able)
        return sorted(parked, key=lambda action: action.figure)

    def waiting_of(self, figure: int) -> Action | None:
        return next((action for action in self.actions if action.state == "waiting" and action.figure == figure), None)

    def _stop_waiting(self, figure: int) -> None:
        if lost := self.waiting_of(figure):
            lost.state = "skipped"

    def wait(self, action: Action, secret: bool = False) -> None:
        self._stop_waiting(action.figure)
        action.state, action.shift = "waiting", "secret" if secret else ""
        self.taken = action

    def step_in(self, figure: int) -> None:
        """He takes his waiting action now. The count stays where it is."""
        action = self.waiting_of(figure)
        assert action is not None
        action.state, action.shift = "pending", "waited"
        if self.count is not None:
            action.point = self.count
        self.up = action.id

    def note_acting(self) -> None:
        """Somebody has acted at this point, so nobody can be hasty ahead of it."""
        if self.count is not None:
            self.floor = self.count if self.floor is None else min(self.floor, self.count)

    def finish(self, action: Action) -> None:
        self._stop_waiting(action.figure)
        action.state = "done"
        self.taken = action
        self.note_acting()

    def finish_next(self, figure: int) -> None:
        if action := self.next_of(figure):
            self.finish(action)

    def shoot(self, action: Action, shots: int = 1) -> None:
        """Some shots of several: the firer stays up."""
        action.shots += shots
        if action.shift == "aiming":
            action.shift = "aimed"
        self._bring_up(action)
        self.taken = action
        self.note_acting()

    def call(self, figure: int) -> None:
        """Lets a figure take his next action now. The count stays where it is."""
        action = self.next_of(figure)
        if action is None or not self.ready(action):
            raise RefusedError("that figure has no action to take in this turn")
        self._bring_up(action)

    def hasten(self, action: Action) -> None:
        name, point = self.figures[action.figure].label, action.point + self.book.whole("hasty_lead")
        if not self.ready(action) or action.shots or action.shift:
            raise RefusedError(f"that action of {name}'s is taken, started or already moved", "options")
        if self.floor is not None and self.floor < point:
            why = f"too late to be hasty: it would come at point {point}, and someone has acted at {self.floor}"
            raise RefusedError(why, "options")
        if any(own.pending and own.index < action.index and own.point < point for own in self.of(action.figure)):
            raise RefusedError(f"{name}'s second action cannot come before his first", "options")
        action.point, action.shift = point, "hasty"
        if self.up != action.id:
            self.reorder()
        elif self.count is None or self.count < point:
            # The marker stays, even if the figure was called ahead of someone who is still earlier.
            self.count_to(action)

    def take_aim(self, action: Action) -> None:
        if not self.ready(action) or action.shots or action.shift not in ("", "spoiled"):
            raise RefusedError("careful aim is not possible: the action is started or already moved", "options")
        action.point -= self.book.whole("aim_delay")
        action.shift = "aiming"
        for own in self.of(action.figure):
            if own.index > action.index >= 0:
                own.point = min(own.point, action.point)
        if self.up == action.id:
            self._advance()

    def spoil_aim(self, figure: int) -> bool:
        aiming = [action for action in self.of(figure) if action.pending and action.shift in ("aiming", "aimed")]
        for action in aiming:
            action.shift = "spoiled"
        return bool(aiming)

    def reorder(self) -> None:
        """Hands the marker to whoever is now first, unless someone is in the middle of firing or has stepped in."""
        if self.current is None or not (self.current.shots or self.current.shift == "waited"):
            self._advance()

    def tied_ahead(self, figure: int) -> int | None:
        """The figure who acts just before this one at the same point."""
        action = self.next_of(figure)
        tied = [other for other in self.order() if action and self.ready(other) and other.point == action.point]
        return tied[tied.index(action) - 1].figure if action in tied[1:] else None
