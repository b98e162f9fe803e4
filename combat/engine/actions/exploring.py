"""Between exploring and the count. An attack starts the count by itself, in `Turn.start_count`."""

from collections.abc import Iterator

from campaign.terms import RefusedError
from combat.engine.actions.intent import Intent
from combat.engine.actions.notice import Notice
from combat.engine.board import patrols, watching
from combat.engine.state.activity import Stride
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.upkeep.turning import turning
from combat.rules.dice import Dice
from combat.rules.values import changed


class _WhileExploring(Intent):
    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        if not fight.encounter.exploring:
            raise RefusedError("the count is already running")


class StartCount(_WhileExploring):
    kind = "start_count"
    automatic = True

    # The GM asked for it, so it runs even while no enemy is alert.
    held: bool = False

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            turn.start_count()
        fight.set(fight.encounter, count_held=self.held)
        self.say(fight, "The count starts.")


class Explore(Intent):
    kind = "explore"
    automatic = True

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        if fight.encounter.exploring:
            raise RefusedError("the party is already exploring")
        if not watching.may_explore(fight):
            raise RefusedError("the party explores only while it has an unaware enemy, and no alert one")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            turn.explore()
        fight.set(fight.encounter, count_held=False)
        # The count may start again in this turn, with actions of the same indexes.
        for figure in fight.present:
            stride, watch = Stride(movement=figure.stride.movement), changed(figure.watch, rolled=())
            fight.set(figure, stride=stride, watch=watch, zones=())
        self.say(fight, "All is quiet, and the party explores.")


class AdvancePatrols(_WhileExploring):
    """A turn passes. The patrols then walk, as they do in any new turn, and the other sentries take another look."""

    kind = "advance_patrols"

    def steps(self, fight: Fight) -> Iterator[Intent]:
        # After a correction the count may be running, and then no time passes.
        passes = fight.encounter.exploring
        yield self
        for sentry in watching.sentries(fight) if passes else ():
            for other in () if patrols.is_due(fight, sentry) else fight.present:
                post = watching.post_of(fight, sentry)
                if post and watching.is_prowler(sentry, other) and watching.sees(fight, sentry, post, other, other.hex):
                    yield Notice(actor=sentry.number, target=other.number)

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        with turning(fight) as turn:
            turn.begin()
        self.say(fight, f"Time passes: it is turn {turn.number}.", kind=EntryKind.TURN, secret=True)
