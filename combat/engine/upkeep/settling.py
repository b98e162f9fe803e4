"""States that depend on others, put right after every change: who is where, holds and areas under fire."""

from decimal import Decimal

from combat.engine.board import pace, room, sightings
from combat.engine.board.facing import face_enemies
from combat.engine.board.ground import Ground
from combat.engine.board.zones import caught_in
from combat.engine.state.activity import Zone
from combat.engine.state.answers import per_arrangement, per_cast, per_roster
from combat.engine.state.conditions import OVER_THE_EDGE
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.upkeep import crowding, expiry, flashes
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.rules.terms import Movement
from combat.rules.values import changed


def _carry(fight: Fight, rider: Figure, vehicle: Figure) -> None:
    movement = vehicle.effective_movement
    if movement in (Movement.WALKING, Movement.RUNNING):
        movement = Movement.VEHICLE
    fight.set(rider, hex=vehicle.hex, facing=vehicle.facing, movement=movement, speed_m=vehicle.speed_m)


def set_on_foot(fight: Fight, rider: Figure) -> None:
    """The caller finds the rider a hex."""
    if rider.weapon and not rider.sheet.weapon(rider.weapon):
        fight.set(rider, weapon=next((weapon.number for weapon in rider.sheet.weapons), 0))
    fight.set(rider, vehicle=0, exposed=False, movement=Movement.WALKING, speed_m=Decimal(0))


def _strand(fight: Fight, rider: Figure) -> None:
    """For a rider who has left the fight, or whose vehicle has."""
    if rider.hex and rider.present:
        # With the map put away, `maps.make_room` parts the riders when it returns.
        place = room.nearest_free(fight, rider, rider.hex) if fight.encounter.columns else rider.hex
        fight.set(rider, hex=place)
    set_on_foot(fight, rider)


def _leave_field(fight: Fight, figure: Figure) -> None:
    if figure.vehicle:
        set_on_foot(fight, figure)
    fight.set(figure, hex=None, turned=False, last_seen={})


@per_cast
def _has_ground(fight: Fight, figure: Figure, place: Hex) -> bool:
    return not room.ground_in_the_way(fight, figure, place)


@per_arrangement
def _have_room(fight: Fight) -> bool:
    """Whether every reserve's hex is free."""
    reserves = [figure for figure in _dependent(fight) if figure.reserve and not figure.vehicle]
    places = [place for figure in reserves for place in fight.hexes_of(figure)]
    if len(set(places)) < len(places) or not fight.placed.keys().isdisjoint(places):
        return False
    return all(_has_ground(fight, figure, figure.hex) for figure in reserves if figure.hex)


def _make_way(fight: Fight, reserves: list[Figure]) -> None:
    """A reserve's hex is only where it will arrive, so anything else that needs the hex takes it."""
    for figure in reversed(reserves):
        others = {place for other in reserves if other is not figure for place in fight.hexes_of(other)}
        if figure.hex and (others.intersection(fight.hexes_of(figure)) or room.obstacle(fight, figure, figure.hex)):
            fight.set(figure, hex=room.nearest_free(fight, figure, figure.hex, avoiding=others))


def _hold_lasts(fight: Fight, held: Figure) -> bool:
    holder = held.holder
    if holder is None or not holder.able or not held.present or held.reserve or held.sheet.fallen or held.fled:
        return False
    return holder.vehicle == held.vehicle and not holder.fled and Ground(fight).within_reach(holder, held)


def _has_acted_since(fight: Fight, firer: Figure, zone: Zone) -> bool:
    begun = [(firer.stride.turn, firer.stride.index)]
    for action in firer.actions:
        if action.state in ("done", "waiting") or action.shots or action.shift == "aiming":
            begun.append((fight.encounter.turn, action.index))
    return max(begun) > (zone.turn, zone.index)


def _zone_lasts(fight: Fight, firer: Figure, zone: Zone) -> bool:
    weapon = firer.in_hand
    if weapon is None or weapon.number != zone.weapon or weapon.trouble in ("jammed", "broken"):
        return False
    # An edit of the armoury may have left it unable to reach.
    if not (weapon.item.afv and zone.range_m <= (weapon.item.area_range_m or 0)):
        return False
    if not firer.able or firer.wrecked or firer.held_by or firer.hex != zone.stood:
        return False
    if zone.centre and not fight.encounter.columns:
        return False
    return not _has_acted_since(fight, firer, zone)


def _note_inside(fight: Fight, firer: Figure) -> None:
    """Drops those who have left an area from its list. A newcomer is added only by being fired at."""
    zones = []
    for zone in firer.zones:
        there = sorted(figure.number for figure in caught_in(fight, firer, zone))
        inside = tuple(number for number in there if zone.inside is None or number in zone.inside)
        zones.append(changed(zone, inside=inside) if zone.centre and inside != zone.inside else zone)
    fight.set(firer, zones=tuple(zones))


@per_roster
def _dependent(fight: Fight) -> list[Figure]:
    """Those who have any of these states."""
    figures = fight.figures.values()
    return [
        one for one in figures if one.damage or one.conditions or one.vehicle or one.reserve or one.held_by or one.zones
    ]


@per_roster
def _is_in_flux(fight: Fight) -> bool:
    """Whether any of those states can change while the arrangement stays as it is."""
    return any(one.damage or one.vehicle or one.held_by or one.zones for one in _dependent(fight))


def keep_up(fight: Fight) -> None:
    figures = _dependent(fight)
    if not figures:
        return
    for figure in figures:
        # Whether a hit or an edit wrecked it, or a correction did so before the GM set its speed.
        if figure.damage and figure.wrecked:
            fight.set(figure, movement=Movement.STATIONARY, speed_m=Decimal(0))
        if figure.conditions and figure.fled:
            _leave_field(fight, figure)
        if (figure.hex or figure.vehicle) and figure.has_condition(OVER_THE_EDGE):
            fight.set(figure, conditions=tuple(one for one in figure.conditions if one.state != OVER_THE_EDGE))
        if figure.vehicle and not (figure.riding_in and figure.present):
            _strand(fight, figure)
    reserves = [figure for figure in figures if figure.reserve and figure.present and not figure.vehicle]
    if reserves and fight.encounter.columns and not _have_room(fight):
        _make_way(fight, reserves)
    for figure in figures:
        if figure.vehicle and (vehicle := figure.riding_in):
            _carry(fight, figure, vehicle)
    for figure in figures:
        if figure.held_by and not _hold_lasts(fight, figure):
            fight.set(figure, held_by=0)
        # All of a figure's zones come from one action, so they end together.
        if figure.zones and not _zone_lasts(fight, figure, figure.zones[0]):
            fight.set(figure, zones=())
        if figure.zones:
            _note_inside(fight, figure)


def _turn_is_unsettled(fight: Fight) -> bool:
    """Whether the marker's action is over, or someone may be owed actions."""
    up = fight.up
    if up is None or not (up.able and pace.is_up(fight, up)):
        return True
    for figure in fight.actors.values() if fight.unsettled.rearranged else ():
        if not (figure.actions or figure.reserve or figure.left or figure.unaware):
            return True
    return False


def settle(fight: Fight) -> None:
    """Deals newcomers in, moves the marker on from an action that is over, and turns figures to their enemies."""
    fight.steps_taken += 1
    is_timed = expiry.is_needed(fight) and fight.encounter.running
    if is_timed:
        expiry.end_due(fight)
    if fight.shapes and fight.unsettled.rearranged:
        for said in crowding.part(fight):
            fight.note_lapse(*said, secret=True)
    if fight.unsettled.rearranged or _is_in_flux(fight):
        keep_up(fight)
    if fight.unsettled.rearranged:
        face_enemies(fight)
        sightings.notice(fight)
    if fight.encounter.running and _turn_is_unsettled(fight):
        was = fight.encounter.now if is_timed else None
        with turning(fight) as turn:
            turn.settle()
        while was and fight.up is None and expiry.all_are_waiting(fight):
            with turning(fight) as turn:
                turn.begin()
        if was and was != fight.encounter.now:
            settle(fight)
    if fight.encounter.time_of_day == "night":
        flashes.fade(fight)
