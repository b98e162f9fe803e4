"""States that depend on others, put right after every change: wrecks, riders, holds and areas under fire."""

from typing import TYPE_CHECKING

from combat.engine.figure import Figure
from combat.models.encounter import Zone
from combat.rules import hexes
from combat.rules.terms import Movement

if TYPE_CHECKING:
    from combat.engine.fight import Fight


def _carry(fight: "Fight", rider: Figure, vehicle: Figure) -> None:
    movement = vehicle.movement
    if movement in (Movement.WALKING, Movement.RUNNING):
        movement = Movement.VEHICLE
    place = list(vehicle.row.hex) if vehicle.row.hex else None
    fight.set(rider.row, hex=place, facing=vehicle.row.facing, movement=movement, speed_m=vehicle.row.speed_m)


def set_on_foot(fight: "Fight", rider: Figure) -> None:
    """The caller finds him a hex."""
    if rider.row.weapon and not rider.sheet.weapon(rider.row.weapon):
        fight.set(rider.row, weapon=next((weapon.number for weapon in rider.sheet.weapons), 0))
    fight.set(rider.row, vehicle=0, exposed=False, movement=Movement.WALKING, speed_m=0)


def _keep_riding(fight: "Fight", rider: Figure) -> None:
    vehicle = rider.vehicle
    if vehicle and rider.present:
        _carry(fight, rider, vehicle)
        return
    # The first off a vehicle that has gone takes its hex.
    taken = rider.hex in fight.placed
    set_on_foot(fight, rider)
    if taken:
        fight.set(rider.row, hex=None)


def _hold_lasts(fight: "Fight", held: Figure) -> bool:
    holder = held.holder
    if holder is None or not holder.able or not held.present or held.row.reserve or held.sheet.fallen:
        return False
    if holder.row.vehicle != held.row.vehicle:
        return False
    return not (fight.encounter.columns and holder.hex and held.hex and hexes.distance(holder.hex, held.hex) > 1)


def _has_acted_since(fight: "Fight", firer: Figure, zone: Zone) -> bool:
    begun = [(firer.stride.turn, firer.stride.index)]
    for action in firer.actions:
        if action.state in ("done", "waiting") or action.shots or action.shift == "aiming":
            begun.append((fight.encounter.turn, action.index))
    return max(begun) > (zone.turn, zone.index)


def _zone_lasts(fight: "Fight", firer: Figure, zone: Zone) -> bool:
    weapon = firer.weapon
    if weapon is None or weapon.number != zone.weapon or weapon.trouble in ("jammed", "broken"):
        return False
    if not firer.able or firer.wrecked or firer.row.held_by or firer.hex != zone.stood:
        return False
    if zone.centre and not fight.encounter.columns:
        return False
    return not _has_acted_since(fight, firer, zone)


def keep_up(fight: "Fight") -> None:
    figures = fight.figures.values()
    for figure in figures:
        # Whether a hit or an edit wrecked it, or a correction did so before the GM set its speed.
        if figure.row.damage and figure.wrecked:
            fight.set(figure.row, movement=Movement.STATIONARY, speed_m=0)
    for figure in figures:
        if figure.row.vehicle:
            _keep_riding(fight, figure)
    for figure in figures:
        if figure.row.held_by and not _hold_lasts(fight, figure):
            fight.set(figure.row, held_by=0)
        # All of a figure's zones come from one action, so they end together.
        if figure.row.zones and not _zone_lasts(fight, figure, figure.zones[0]):
            fight.set(figure.row, zones=[])
