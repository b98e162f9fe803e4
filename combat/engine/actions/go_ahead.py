"""A player goes by the visible order. Waiting for an unseen figure would give that figure away."""

from combat.engine.actions.intent import Intent
from combat.engine.board import pace
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Part
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice
from combat.rules.values import changed


def _carry_on(fight: Fight, turn: Turn) -> None:
    """Renames each kept action wherever it is remembered, so that one which was begun does not start afresh."""
    for (number, index), kept in turn.carried_over().items():
        if not kept.pending:
            continue
        figure, old, new = fight.figures[number], (turn.number, index), {"turn": turn.number + 1, "index": kept.index}
        if (figure.stride.turn, figure.stride.index) == old:
            pace.record(fight, figure, **new)
        for firer in fight.present:
            zones = []
            for zone in firer.zones:
                crossed = tuple((number, *new.values()) if move == (number, *old) else move for move in zone.crossed)
                renamed = new if firer is figure and (zone.turn, zone.index) == old else {}
                zones.append(changed(zone, crossed=crossed, **renamed))
            fight.set(firer, zones=tuple(zones))


class GoAhead(Intent):
    kind = "go_ahead"

    actor: int
    # The turn as the player sees it.
    turn: int
    floor: int | None
    is_up: bool

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        fight.figure(self.actor)

    def _words(self, turn: Turn) -> list[Part]:
        if turn.number < self.turn:
            parts: list[Part] = [f" begins turn {self.turn}. What was left of turn {turn.number} is kept for"]
            for place, number in enumerate(dict.fromkeys(action.figure for action in turn.coming())):
                parts += [", " if place else " ", number]
            return [*parts, ", whom the players cannot see."]
        if self.is_up and turn.up and turn.up[0] != self.actor:
            return [" goes ahead of ", turn.up[0], ", whom the players cannot see."]
        return [" hurries, not knowing that someone unseen has acted."]

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            said = self._words(turn)
            if turn.number < self.turn:
                _carry_on(fight, turn)
                turn.begin(keep=True)
            turn.floor = self.floor
            if self.is_up:
                turn.call_as_it_recovers(self.actor)
                assert turn.current is not None
                turn.count_to(turn.current)
        self.say(fight, self.actor, *said, kind=EntryKind.TURN, secret=True)
