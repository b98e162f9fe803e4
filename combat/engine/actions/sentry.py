"""What a sentry does without an action or a roll, and the GM's orders to him."""

from typing import Annotated

from pydantic import Field

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.intent import Intent
from combat.engine.board import patrols, watching
from combat.engine.board.ground import Ground
from combat.engine.state.activity import Stride
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF
from combat.engine.state.watch import MAX_WAYPOINTS, Watch
from combat.engine.state.wording import being, listed, words
from combat.engine.upkeep import alarms
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.situation import Positive
from combat.rules.terms import Movement, Posture, counted
from combat.rules.values import changed


class _OfSentry(Intent):
    automatic = True

    actor: int

    def require_possible(self, fight: Fight) -> None:
        fight.require_running()
        sentry = fight.figure(self.actor)
        if fallen := sentry.sheet.fallen:
            raise RefusedError(f"{sentry.label} is {fallen}")


class WalkPatrol(_OfSentry):
    """One turn's walk."""

    kind = "walk_patrol"

    # He goes only this far among `patrols.ahead`, having seen something from there.
    stops: Positive | None = None

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        sentry = fight.figure(self.actor)
        if not (sentry.hex and sentry.patrol and fight.encounter.columns):
            raise RefusedError(f"{sentry.label} has no patrol to walk")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        sentry = fight.figure(self.actor)
        stops = patrols.ahead(fight, sentry)[: self.stops]
        fight.set(sentry, watch=changed(sentry.watch, walked=fight.encounter.turn))
        if not stops:
            fight.set(sentry, stride=Stride())
            self.say(fight, sentry, " can go no further on his patrol.", secret=True)
            return
        (place, facing), leg = stops[-1]
        consequences.relocate(fight, sentry, place)
        fight.set(sentry, facing=facing, turned=True, posture=Posture.STANDING, watch=changed(sentry.watch, leg=leg))
        fight.set(sentry, movement=Movement.WALKING, stride=Stride(movement=Movement.WALKING))
        # Players read this if they see him, so it says neither how far he goes nor that he has a route.
        self.say(fight, sentry, " walks on.")


class FindBody(_OfSentry):
    kind = "find_body"

    body: int
    # As in `alarms.wake`.
    point: int | None

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        sentry, body = fight.figure(self.actor), fight.figure(self.body)
        if not (sentry.unaware and body.sheet.fallen):
            raise RefusedError(f"{body.label} has not fallen" if sentry.unaware else f"{sentry.label} is already alert")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        alarms.wake(fight, fight.figure(self.actor), self.point)
        self.say(fight, self.actor, " sees that ", self.body, " has fallen, and is alert.")


def unaware_fellows(fight: Fight, sentry: Figure) -> list[Figure]:
    group = (other for other in fight.present if sentry.group and other.group == sentry.group)
    return [other for other in group if watching.can_be_surprised(other) and not other.reserve]


class RaiseAlarm(Intent):
    """Goes with the first action of a sentry who has woken, even if he has fallen in the course of it."""

    kind = "raise_alarm"
    automatic = True

    actor: int
    # As in `alarms.wake`.
    point: int | None

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        sentry = fight.figure(self.actor)
        fellows = unaware_fellows(fight, sentry)
        if not (fellows and sentry.watch.owes_alarm):
            raise RefusedError(f"{sentry.label} has nobody to alert")
        fight.set(sentry, watch=changed(sentry.watch, owes_alarm=False))
        for other in fellows:
            alarms.wake(fight, other, self.point, owes_alarm=False)
        known = [one for one in fight.present if one.side in ENEMIES_OF[sentry.side] and sentry.side in one.last_seen]
        aftermath = [words("He tells them where to look for ", *listed(known), ".")] if known else []
        self.say(fight, sentry, " alerts his group: ", *listed(fellows), ".", secret=True, aftermath=aftermath)


def lull(fight: Fight, figure: Figure) -> None:
    """Makes a figure unaware. It loses its actions, and pays no heed to those who have already fallen."""
    bodies = tuple(other.number for other in fight.present if other.sheet.fallen)
    watch = Watch(leg=figure.watch.leg, walked=fight.encounter.turn, bodies=bodies)
    fight.set(figure, watch=watch, unaware=True, actions=(), zones=(), stride=Stride())
    for other in fight.present if figure.group else ():
        if other.group == figure.group and other.watch.owes_alarm:
            fight.set(other, watch=changed(other.watch, owes_alarm=False))


class _Order(Intent):
    figures: tuple[int, ...]

    def fighters(self, fight: Fight) -> list[Figure]:
        return [figure for figure in fight.among(self.figures) if figure.acts]

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if not self.fighters(fight):
            raise RefusedError("choose at least one figure who fights")


class SetAwareness(_Order):
    kind = "awareness"

    unaware: bool

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figures = [figure for figure in self.fighters(fight) if figure.unaware != self.unaware]
        for figure in figures:
            if self.unaware:
                lull(fight, figure)
            elif fight.encounter.running:
                alarms.wake(fight, figure, fight.encounter.count)
            else:
                fight.set(figure, unaware=False)
        if figures:
            state = "unaware." if self.unaware else "alerted by the GM."
            self.say(fight, *being([figure.number for figure in figures], state), secret=True)


class SetPatrol(_Order):
    """With no route, they stand where they are."""

    kind = "patrol"

    route: Annotated[tuple[Hex, ...], Field(max_length=MAX_WAYPOINTS)] = ()

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        if not self.route:
            return
        if not fight.encounter.columns:
            raise RefusedError("a patrol needs a map")
        if len(set(self.route)) < 2:
            raise RefusedError("a patrol needs at least two different waypoints")
        for number, place in enumerate(self.route, 1):
            if not Ground(fight).has_footing(place):
                raise RefusedError(f"waypoint {number} is no place to stand: {Ground(fight).obstacle(place)} is there")
        for number, place in enumerate(self.route[1:], 2):
            if patrols.way(fight, self.route[number - 2], place) is None:
                raise RefusedError(f"there is no way on foot from waypoint {number - 1} to waypoint {number}")
        for figure in self.fighters(fight):
            if figure.hex and patrols.way(fight, figure.hex, self.route[0]) is None:
                raise RefusedError(f"{figure.label} has no way to the first waypoint")

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        figures = self.fighters(fight)
        # If one of them stands on the first waypoint, the others go on with him.
        leg = int(bool(self.route) and any(figure.hex == self.route[0] for figure in figures))
        for figure in figures:
            fight.set(figure, patrol=self.route, watch=changed(figure.watch, leg=leg, walked=fight.encounter.turn))
        state = f"on a patrol of {counted(len(self.route), 'waypoint')}." if self.route else "taken off patrol."
        self.say(fight, *being([figure.number for figure in figures], state), secret=True)
