"""The GM's changes to an encounter, other than rolls. Most run a function of the engine; the rest are below."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from campaign.models import Armour, Character, Weapon
from campaign.terms import RefusedError
from combat.engine.actions import exploring, order, sentry
from combat.engine.actions.handling import Give, Take
from combat.engine.actions.intent import Intent
from combat.engine.edits import boarding, by_hand, lifetime, maps, placing, roster, vehicles
from combat.engine.play import Ask, play
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.state.watch import MAX_WAYPOINTS
from combat.engine.upkeep import groups, reserves
from combat.geometry.hexes import Hex
from combat.models import Map
from combat.rules.dice import RNG
from combat.rules.terms import Posture
from combat.services.fights import Submission, perform, perform_long
from combat.store.rows import weapon_of

NEW_GROUP = "new"


@dataclass(frozen=True)
class Command:
    # Takes the fight, and then the arguments by name.
    run: Callable[..., object]
    # Figures, characters and weapons are named by number, and looked up under the lock.
    arguments: Mapping[str, Any]
    # It may reach hundreds of figures or entries, so it is worked out before the lock is taken.
    is_long: bool = False
    removed_too: bool = False
    after_the_end: bool = False


def _living(fight: Fight, model: type[Character | Weapon | Armour | Map], numbers: list[int]) -> list[Any]:
    found = {row.number: row for row in model.living(fight.campaign.id).filter(number__in=numbers)}
    if found.keys() != set(numbers):
        raise RefusedError(f"that {model._meta.verbose_name} has been deleted")
    return [found[number] for number in numbers]


_LOOK_UPS: dict[str, Callable[[Fight, Any], object]] = {
    "figure": Fight.figure,
    "figures": lambda fight, numbers: [fight.figure(number) for number in numbers],
    "characters": lambda fight, numbers: _living(fight, Character, numbers),
    "template": lambda fight, number: _living(fight, Character, [number])[0],
    "mounted": lambda fight, number: weapon_of(_living(fight, Weapon, [number])[0]),
    "armed_with": lambda fight, number: _living(fight, Weapon, [number])[0],
    "wearing": lambda fight, numbers: _living(fight, Armour, list(dict.fromkeys(numbers))),
    "map": lambda fight, number: _living(fight, Map, [number])[0].number,
}


def execute(submission: Submission, command: Command) -> Fight:
    def change(fight: Fight) -> None:
        values = dict(command.arguments)
        for name, look_up in _LOOK_UPS.items():
            if values.get(name) is not None:
                values[name] = look_up(fight, values[name])
        if values.get("weapon") and not values["figure"].find_weapon(values["weapon"]):
            raise RefusedError("that figure does not carry that weapon")
        command.run(fight, **values)

    write = perform_long if command.is_long else perform
    return write(submission, change, command.removed_too, command.after_the_end)


def playing(kind: type[Intent]) -> Callable[..., object]:
    """The GM's word is final, so these intents overrule any objection."""

    def run(fight: Fight, figure: Figure | None = None, ask: Ask | None = None, **values: Any) -> None:
        if figure:
            values["actor"] = figure.number
        # Left unticked, secrecy follows the figure.
        if not values.get("secret"):
            values.pop("secret", None)
        play(fight, kind(overrule=True, **values), ask=ask)

    return run


def afflict(fight: Fight, figure: Figure, name: str, turns: int | None) -> None:
    """Gives a row of the table, which may have gone since the button was drawn."""
    play(fight, by_hand.Afflict(actor=figure.number, name=fight.book.require_condition(name).name, turns=turns))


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


def pose(fight: Fight, figure: Figure, posture: Posture, ask: Ask | None = None) -> None:
    play(fight, placing.posed(fight, figure, posture), ask=ask)


def give(fight: Fight, figure: Figure, item: str, other: int) -> None:
    playing(Give)(fight, figure, item=item, taker=other)


def loot(fight: Fight, item: str, other: int) -> None:
    playing(Take)(fight, fight.figure(other), item=item)


def start(fight: Fight) -> None:
    """A coin says which side leads at a tie, if figures of two sides are equal enough to have one."""
    sides = {(figure.sheet.dexterity, figure.side) for figure in fight.present if figure.acts}
    may_tie = len(sides) > len({dexterity for dexterity, _ in sides})
    lifetime.start(fight, toss=RNG.getrandbits(1) if may_tie else 0)


def pass_on(fight: Fight, ask: Ask | None = None) -> None:
    play(fight, order.pass_whoever_is_up(fight), ask=ask)


def start_count(fight: Fight) -> None:
    play(fight, exploring.StartCount(held=True))


def advance_patrols(fight: Fight, ask: Ask | None) -> None:
    play(fight, exploring.AdvancePatrols(), ask=ask)


def set_awareness(fight: Fight, figures: list[Figure], unaware: bool) -> None:
    play(fight, sentry.SetAwareness(figures=tuple(figure.number for figure in figures), unaware=unaware))


def set_patrol(fight: Fight, figures: list[Figure], route: str) -> None:
    waypoints = tuple(map(Hex.named, route.split()))
    if len(waypoints) > MAX_WAYPOINTS:
        raise RefusedError(f"a patrol has at most {MAX_WAYPOINTS} waypoints")
    play(fight, sentry.SetPatrol(figures=tuple(figure.number for figure in figures), route=waypoints))


def add_bystander(fight: Fight, **values: Any) -> None:
    roster.add_extra(fight, FigureRole.BYSTANDER, **values)


def adding(add: Callable[..., object]) -> Callable[..., object]:
    """Figures added in reserve are hidden from the start, so that the players' labels have no gaps."""

    def run(
        fight: Fight, hidden: bool, reserve: bool, arrives: int | None, unaware: bool = False, **values: Any
    ) -> None:
        here = set(fight.present)
        add(fight, hidden=hidden or reserve, **values)
        for figure in fight.present if unaware else ():
            if figure.acts and figure not in here:
                sentry.lull(fight, figure)
        if reserve:
            reserves.hold_back(
                fight, [figure for figure in fight.present if figure not in here], arrives, just_added=True
            )

    return run


def set_vehicle(fight: Fight, damage: Decimal | None, damage_shown: Decimal | None, **values: Any) -> None:
    """An untouched Damage box must not undo damage that a player has done since the dialog opened."""
    vehicles.set_state(fight, damage=None if damage == damage_shown else damage or Decimal(0), **values)


def regroup(fight: Fight, members: list[int], group: str) -> None:
    groups.regroup(fight, fight.among(members), None if group == NEW_GROUP else int(group))


def brush(fight: Fight, places: str, reveal: bool) -> None:
    maps.brush(fight, map(Hex.named, places.split()), reveal)


def use_map(fight: Fight, map: int) -> None:
    maps.use(fight, map)
