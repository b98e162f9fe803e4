"""A player goes by the order that he sees. Holding him up for an unseen figure would give that figure away."""

from combat.engine.fight import Fight, Part
from combat.engine.intent import Intent
from combat.engine.turn import Turn
from combat.models import Entry
from combat.rules.dice import Dice


class GoAhead(Intent):
    kind = "go_ahead"

    actor: int
    # The turn as he sees it.
    turn: int
    floor: int | None
    is_up: bool

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        fight.figure(self.actor)

    def _words(self, turn: Turn) -> list[Part]:
        if turn.number < self.turn:
            parts: list[Part] = [f" begins turn {self.turn}, not knowing that an action was left to"]
            for place, number in enumerate(dict.fromkeys(action.figure for action in turn.coming())):
                parts += [", " if place else " ", number]
            return [*parts, ". Play it as an extra one, or undo."]
        if self.is_up and turn.up and turn.up[0] != self.actor:
            return [" goes ahead of ", turn.up[0], ", whom the players cannot see."]
        return [" hurries, not knowing that someone unseen has acted."]

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with fight.turning() as turn:
            said = self._words(turn)
            if turn.number < self.turn:
                turn.begin()
            turn.floor = self.floor
            if self.is_up:
                turn.call(self.actor)
                turn.count = turn.current.point if turn.current else turn.count
        self.say(fight, self.actor, *said, kind=Entry.Kind.TURN, secret=True)
