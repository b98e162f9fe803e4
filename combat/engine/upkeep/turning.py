"""Changes to the turn that are kept."""

from combat.engine.board import sightings
from combat.engine.board.facing import concealed, face_enemies
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.engine.upkeep import expiry, reserves


class turning(Turn):
    """Use it in a `with` block. Its changes reach the fight at the end, unless the block raises."""

    def __init__(self, fight: Fight) -> None:
        super().__init__(fight.book, fight.actors, fight.encounter)
        self._fight = fight

    def __enter__(self) -> Turn:
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        if raised:
            return
        fight = self._fight
        fight.set(fight.encounter, turn=self.number, count=self.count, floor=self.floor, up=self.up)
        if self.exploring != fight.encounter.exploring:
            fight.set(fight.encounter, exploring=self.exploring)
        for number, actions in self.changed.items():
            fight.set(fight.figures[number], actions=actions)

    def _unseen(self) -> frozenset[int]:
        return concealed(self._fight)

    def _before_dealing(self) -> None:
        if arrived := reserves.admit_due(self._fight, self.number):
            self._fight.arrived += arrived
            face_enemies(self._fight)
            sightings.notice(self._fight)
        if expiry.is_needed(self._fight):
            expiry.begin_turn(self._fight, self.number)


def spoil_aim(fight: Fight, figure: Figure) -> bool:
    """Returns whether there was one to spoil."""
    if not figure.holds_aim:
        return False
    with turning(fight) as turn:
        return turn.spoil_aim(figure.number)
