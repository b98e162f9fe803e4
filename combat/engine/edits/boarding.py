"""Turns dragging figures onto a vehicle, or off one, into an intent."""

from collections.abc import Iterator, Sequence

from campaign.terms import RefusedError
from combat.engine.actions import ride
from combat.engine.actions.intent import Act, Intent
from combat.engine.actions.move import Move
from combat.engine.actions.ride import GetOff, GetOn, Seat
from combat.engine.board import pace, routes
from combat.engine.board.ground import Ground
from combat.engine.board.routes import Route
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.wording import being
from combat.geometry.hexes import Hex


class GoAndGetOn(GetOn):
    """Walks up to the vehicle and gets on. The log records the move and a plain GetOn."""

    def route(self, fight: Fight) -> Route | None:
        figure, vehicle = fight.figure(self.actor), fight.figure(self.vehicle)
        if not (pace.may_move(fight, figure) and Ground(fight).ends(figure, vehicle)):
            return None
        return routes.up_to(fight, figure, vehicle)

    def objections(self, fight: Fight) -> list[Objection]:
        route = self.route(fight)
        return list(route.objections) if route and (route.steps or route.objections) else super().objections(fight)

    def steps(self, fight: Fight) -> Iterator[Intent]:
        figure, route = fight.figure(self.actor), self.route(fight)
        if route and route.steps:
            yield from Move(actor=self.actor, place=route.path[-1]).steps(fight)
            if figure.hex != route.path[-1] or figure.down or not pace.is_up(fight, figure):
                return
        yield GetOn(actor=self.actor, vehicle=self.vehicle)


def vehicle_at(fight: Fight, figures: Sequence[Figure], place: Hex | None) -> Figure | None:
    """The object there, if all of these could ride in it."""
    there = fight.placed.get(place) if place else None
    if place and there is None and all(figure.reserve for figure in figures):
        there = next((other for other in fight.present if place in fight.hexes_of(other) and other.inanimate), None)
    return there if there and there.inanimate and not any(figure.inanimate for figure in figures) else None


def _is_own_action(fight: Fight, act: Act) -> bool:
    if not pace.is_up(fight, fight.figure(act.actor)):
        return False
    try:
        act.require_possible(fight)
    except RefusedError:
        return False
    return True


def onto(fight: Fight, figure: Figure, vehicle: Figure, reposition: bool = False) -> Intent:
    act = GoAndGetOn(actor=figure.number, vehicle=vehicle.number, overrule=True)
    if figure.hex and not reposition and _is_own_action(fight, act):
        return act
    return Seat(actor=figure.number, vehicle=vehicle.number, spared=reposition)


def off(fight: Fight, rider: Figure, place: Hex, reposition: bool = False) -> Intent:
    if other := fight.placed.get(place):
        raise RefusedError(f"{rider.label} cannot get off there: {other.label} is in the way")
    act = GetOff(actor=rider.number, place=place, overrule=True)
    if not reposition and _is_own_action(fight, act):
        return act
    return Seat(actor=rider.number, place=place, spared=reposition)


def seat_all(fight: Fight, figures: Sequence[Figure], vehicle: Figure) -> None:
    """Puts the figures aboard without using anyone's action."""
    fight.require_open()
    boarding = [figure for figure in figures if figure.riding_in is not vehicle]
    for figure in boarding:
        ride.seat(fight, figure, vehicle)
    if boarding:
        fight.say(*being([figure.number for figure in boarding], "put aboard "), vehicle, ".", secret=True)
