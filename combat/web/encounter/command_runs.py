"""What a command runs, where its fields are not simply the arguments of one function of the engine."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from combat.engine.actions import order
from combat.engine.actions.handling import Give, Take
from combat.engine.actions.intent import Intent
from combat.engine.edits import boarding, maps, placing, roster, vehicles
from combat.engine.play import Ask, play
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.upkeep import groups, reserves
from combat.geometry.hexes import Hex, Terrain
from combat.rules.terms import Posture

NEW_GROUP = "new"


def playing(kind: type[Intent]) -> Callable[..., object]:
    """The GM's word is final, so his intents overrule any objection."""

    def run(fight: Fight, figure: Figure | None = None, **values: Any) -> None:
        if figure:
            values["actor"] = figure.number
        # Left unticked, secrecy follows the figure.
        if not values.get("secret"):
            values.pop("secret", None)
        play(fight, kind(overrule=True, **values))

    return run


def drag(fight: Fight, figure: Figure, place: Hex | None, reposition: bool, ask: Ask | None) -> None:
    play(fight, placing.dragged(fight, figure, place, reposition), ask=ask)


def drag_group(fight: Fight, figures: list[Figure], place: Hex | None, reposition: bool, ask: Ask | None) -> None:
    if vehicle := boarding.vehicle_at(fight, figures, place):
        boarding.seat_all(fight, figures, vehicle)
        return
    if driven := placing.driven_with(fight, figures):
        drag(fight, driven, place, reposition, ask)
        return
    if place:
        places: dict[int, Hex | None] = dict(placing.formation(fight, figures, place))
    else:
        places = {figure.number: None for figure in figures}
    play(fight, placing.PlaceGroup(places=places, reposition=reposition, spared=reposition), ask=ask)


def pose(fight: Fight, figure: Figure, posture: Posture) -> None:
    play(fight, placing.posed(fight, figure, posture))


def give(fight: Fight, figure: Figure, item: str, other: int) -> None:
    playing(Give)(fight, figure, item=item, taker=other)


def loot(fight: Fight, item: str, other: int) -> None:
    playing(Take)(fight, fight.figure(other), item=item)


def pass_on(fight: Fight) -> None:
    play(fight, order.pass_whoever_is_up(fight))


def add_bystander(fight: Fight, **values: Any) -> None:
    roster.add_extra(fight, FigureRole.BYSTANDER, **values)


def adding(add: Callable[..., object]) -> Callable[..., object]:
    """Those who are added in reserve are hidden from the first, so that the players' labels have no gaps."""

    def run(fight: Fight, hidden: bool, reserve: bool, arrives: int | None, **values: Any) -> None:
        here = set(fight.present)
        add(fight, hidden=hidden or reserve, **values)
        if reserve:
            reserves.hold_back(
                fight, [figure for figure in fight.present if figure not in here], arrives, just_added=True
            )

    return run


def set_vehicle(fight: Fight, damage: Decimal | None, damage_shown: Decimal | None, **values: Any) -> None:
    """A box that was left alone must not mend what a player has done to it since the dialog opened."""
    vehicles.set_state(fight, damage=None if damage == damage_shown else damage or Decimal(0), **values)


def regroup(fight: Fight, members: list[int], group: str) -> None:
    groups.regroup(fight, fight.among(members), None if group == NEW_GROUP else int(group))


def paint(fight: Fight, places: str, terrain: Terrain | None) -> None:
    maps.paint(fight, dict.fromkeys(map(Hex.named, places.split())), terrain)


def brush(fight: Fight, places: str, reveal: bool) -> None:
    maps.brush(fight, map(Hex.named, places.split()), reveal)


def use_map(fight: Fight, map: int) -> None:
    maps.use(fight, map)
