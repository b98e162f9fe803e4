"""A fight that nobody watches. It plays by the same rules, and only leaves out work that would be repeated or lost."""

from typing import Any, Self

from campaign.models import Campaign, Owned, Wound
from combat.engine.state.fight import Fight, Part
from combat.engine.state.figure import Figure
from combat.engine.state.turn import Turn
from combat.models import Combatant, Effect

# The fields on which the fight's own derived values depend.
_PLACING = ("hex", "left", "removed", "columns", "vehicle", "reserve")
_MARKER = ("turn", "count", "floor", "up")


class Simulation(Fight):
    """It keeps no log, remembers what is derived, and holds on to one turn. Nobody may join it."""

    _turn: Turn | None = None
    # By the identity of each of their rows.
    _owners: dict[int, Figure]

    @classmethod
    def copy_of(cls, fight: Fight, campaign: Campaign | None = None) -> Self:
        copy = super().copy_of(fight, campaign)
        copy.remember()
        copy._owners = {}
        for figure in copy.figures.values():
            for row in (figure.row, figure.sheet.character, *figure.sheet.belongings):
                copy._owners[id(row)] = figure
        return copy

    def _note(self, row: Owned, effect: Effect) -> None:
        self.effects.append(effect)
        if effect.field in _PLACING:
            self.forget()
        if effect.field in ("actions", "removed", *_MARKER):
            self._turn = None
        # Nothing is derived from a weapon's rounds.
        if effect.field != "rounds" and (figure := self._owners.get(id(row))):
            figure.forget()
            if not isinstance(row, Combatant):
                figure.sheet.forget()
            # A rider's weapon may be the vehicle's, which a wreck no longer has.
            for rider in figure.riders:
                rider.forget()

    def add_wound(self, figure: Figure, wound: Wound) -> Wound:
        self._owners[id(wound)] = figure
        super().add_wound(figure, wound)
        figure.forget()
        figure.sheet.forget()
        return wound

    def _take_turn(self) -> Turn:
        turn, self._turn = self._turn or self.turn(), None
        turn.taken = None
        return turn

    def _store_turn(self, turn: Turn) -> None:
        super()._store_turn(turn)
        self._turn = turn

    def say(self, *parts: Part, **story: Any) -> None:
        pass

    def close(self) -> None:
        self.settle()
        self.effects = []
