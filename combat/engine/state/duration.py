"""How long things last. One of N turns ends N turns later, at the point of the count at which it began."""

from math import inf

from pydantic import StrictInt

from combat.rules.values import value

MAX_TURNS = 999


@value
class Moment:
    """A point in a turn's count, before anyone acts there."""

    turn: StrictInt
    # None is the top of the turn, ahead of every point. It is all that a turn with no count has.
    point: StrictInt | None = None

    @property
    def order(self) -> tuple[int, float]:
        return self.turn, -inf if self.point is None else -self.point

    def after(self, turns: int) -> "Moment":
        return Moment(self.turn + turns, self.point)

    def has_reached(self, end: "Moment") -> bool:
        return self.order >= end.order

    def turns_until(self, end: "Moment") -> int:
        """Rounded up, so that whatever has not ended has at least one left."""
        return end.turn - self.turn + (not Moment(end.turn, self.point).has_reached(end))
