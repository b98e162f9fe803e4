"""Random changes that a GM makes to groups, reserves and vehicles."""

from decimal import Decimal

from campaign.models import Character, Weapon
from combat.engine.actions.ride import Expose, Seat
from combat.engine.edits import by_hand, vehicles
from combat.engine.play import play
from combat.engine.state.sides import Side
from combat.engine.upkeep import groups, reserves
from combat.services import encounters
from combat.store.rows import weapon_of


def suited(fight, rng, wanted):
    """As a rule: otherwise nearly every step would be refused."""
    figures = [figure for figure in fight.present if getattr(figure, wanted) and not figure.fled]
    return rng.choice(figures if figures and rng.random() < 0.9 else fight.present)


def any_weapon(rng, figure):
    return rng.choice([weapon.number for weapon in figure.weapons] or [0])


def group_steps(fight, rng):
    """Each is a name, and a change of the fight as it is by then."""
    arrives, thug = rng.choice([None, fight.encounter.turn + 1]), Character.objects.get(name="Thug")

    def add_reserves(fight):
        added = encounters.add_copies(fight, thug, 2, Side.ENEMIES, hidden=True)
        reserves.hold_back(fight, added, arrives, just_added=True)

    def regroup(fight):
        members = dict.fromkeys(suited(fight, rng, "acts") for _ in range(2))
        groups.regroup(fight, list(members), rng.choice([None, 0, *groups.groups(fight)]))

    return [
        ("copies", add_reserves),
        ("regroup", regroup),
        ("reserve", lambda fight: reserves.hold_back(fight, [rng.choice(fight.present)], arrives)),
        ("bring_in", lambda fight: reserves.bring_in(fight, [rng.choice(reserves.in_reserve(fight) or fight.present)])),
    ]


def vehicle_steps(fight, rng):
    gun, name = weapon_of(Weapon.objects.get(name="Assault rifle")), f"Lorry {rng.randrange(999)}"
    vehicle, rider = suited(fight, rng, "inanimate").number, suited(fight, rng, "acts").number
    state = [Decimal(value) for value in (rng.choice([0, 20]), 2, 9, rng.choice([3, 3, 9]))]

    def add_jeep(fight):
        vehicles.add(fight, "Jeep", Decimal(4), Decimal(10), structure=Decimal(9), mounted=gun)

    def to_vehicle(edit, *arguments):
        return lambda fight: edit(fight, fight.figure(vehicle), *arguments)

    def by_rider(kind, **chosen):
        return lambda fight: play(fight, kind(actor=rider, overrule=True, **chosen))

    def draw(fight):
        play(fight, by_hand.Draw(actor=rider, weapon=any_weapon(rng, fight.figure(vehicle)), overrule=True))

    def unmount(fight):
        vehicles.unmount(fight, fight.figure(vehicle), any_weapon(rng, fight.figure(vehicle)))

    aboard = [
        ("vehicle", to_vehicle(vehicles.set_state, *state)),
        ("mount", to_vehicle(vehicles.mount, gun)),
        ("seat", by_rider(Seat, vehicle=vehicle)),
        ("draw", draw),
    ]
    afterwards = [
        ("expose", by_rider(Expose, exposed=True)),
        ("repair_vehicle", to_vehicle(vehicles.repair)),
        ("unmount", unmount),
        ("save_vehicle", to_vehicle(encounters.save_vehicle, name)),
        ("seat", by_rider(Seat, vehicle=0)),
    ]
    rng.shuffle(afterwards)
    if rng.random() < 0.3:
        afterwards.append(("object", add_jeep))
    return aboard + afterwards
