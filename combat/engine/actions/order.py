"""Moving through the turn, and changing who comes when. The log keeps these from the players."""

from abc import abstractmethod

from campaign.terms import RefusedError
from combat.engine.actions.intent import Intent
from combat.engine.board import pace
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Part
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice


class InTurn(Intent):
    actor: int

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        fight.figure(self.actor)
        if fight.encounter.exploring:
            raise RefusedError("there is no count while the party explores")

    @abstractmethod
    def change(self, fight: Fight, turn: Turn) -> list[Part]:
        """Returns the words that follow the figure's name."""

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            parts = self.change(fight, turn)
        pace.note_action(fight, turn)
        self.say(fight, self.actor, *parts, kind=EntryKind.TURN, secret=True)


class Pass(InTurn):
    """Gives up an action, or the shots left in it."""

    kind = "pass"

    def change(self, fight: Fight, turn: Turn) -> list[Part]:
        action = turn.next_of(self.actor)
        if action is None or not turn.ready(action):
            raise RefusedError(f"{fight.figure(self.actor).label} has no action left in this turn")
        moved = pace.in_next_action(fight, fight.figure(self.actor)).steps
        turn.finish(action)
        if action.shots:
            return [" stops firing."]
        return [" ends the action." if moved else " passes."]

    def request_words(self, fight: Fight) -> str:
        return "end the action"


class Call(InTurn):
    kind = "call"

    def change(self, fight: Fight, turn: Turn) -> list[Part]:
        turn.call(self.actor)
        return [" is called to act out of turn."]


class Hasten(InTurn):
    kind = "hasten"

    # Which of the figure's two actions.
    index: int

    def change(self, fight: Fight, turn: Turn) -> list[Part]:
        action = next((action for action in turn.of(self.actor) if action.index == self.index), None)
        if action is None:
            raise RefusedError(f"{fight.figure(self.actor).label} has no such action")
        action = turn.hasten(action)
        return [f" will attack hastily, at point {action.point}."]

    def request_words(self, fight: Fight) -> str:
        return "attack hastily"


class WinTie(InTurn):
    """Swaps a figure with the one tied just ahead. Their tie then keeps that order for the rest of the encounter."""

    kind = "win_tie"

    def change(self, fight: Fight, turn: Turn) -> list[Part]:
        figure, ahead = fight.figure(self.actor), turn.tied_ahead(self.actor)
        if ahead is None or ahead == self.actor:
            raise RefusedError(f"nobody is tied ahead of {figure.label}")
        other = fight.figure(ahead)
        action, dexterities = turn.next_of(self.actor), (figure.tie_order[0], other.tie_order[0])
        assert action is not None
        at_the_point = (turn.figures[each.figure] for each in turn.order() if each.point == action.point)
        tied = [one for one in dict.fromkeys(at_the_point) if one.tie_order[0] in dexterities]
        places = dict(zip(tied, sorted(one.tie_order[:2] for one in tied), strict=True))
        places[figure], places[other] = sorted((places[figure], places[other]))
        for one, place in places.items():
            fight.set(one, tie=place)
            turn.unrank(one.number)
        turn.reorder()
        return [" now wins ties against ", other, "."]


def pass_whoever_is_up(fight: Fight) -> Pass:
    fight.require_running()
    if fight.up is None:
        raise RefusedError("nobody is able to act")
    return Pass(actor=fight.up.number)
