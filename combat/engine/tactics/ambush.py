"""What a skirmisher does when it lets the enemy come to it: reload, cover the way in, or wait."""

from collections.abc import Iterator

from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.attack import ZONE_M
from combat.engine.actions.blast import Blast
from combat.engine.actions.order import Pass
from combat.engine.actions.reload import Reload
from combat.engine.actions.wait import Wait
from combat.engine.board import sightings, zones
from combat.engine.tactics.approach import Decision
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.threats import Threat
from combat.geometry import hexes, paths
from combat.geometry.hexes import Hex


def _way_in(outlook: Outlook, threat: Threat) -> Hex | None:
    """Where the enemy would first come into sight, if it could be there within an action."""
    fight, here = outlook.fight, outlook.here
    if here is None or threat.pose is None:
        return None
    path = paths.shortest(fight.site.layout_with_doors_open, threat.pose.place, here) or []
    near = path[1 : 1 + outlook.ground.radius(fight.book.number("run_m"))]
    return next((place for place in near if sightings.in_sight(fight, outlook.actor, here, None, place)), None)


def _covering_fire(outlook: Outlook, threats: list[Threat]) -> Decision | None:
    """A waiting action meets one enemy, and bursts meet every one. So they pay where several must come the same way."""
    fight, actor, gun = outlook.fight, outlook.actor, outlook.actor.in_hand
    if gun is None or gun.trouble or not AreaFire.suits(gun) or len(threats) < 2 or not gun.most_bursts:
        return None
    # Rounds are kept for the next action.
    bursts = (
        gun.most_bursts
        if gun.loaded is None
        else min(gun.most_bursts, (gun.loaded - gun.item.rate_of_fire) // gun.item.rounds_per_burst)
    )
    if bursts < 1 or zones.friendly(actor, (one for one in zones.all_covered(fight) if one.firer is not actor)):
        return None
    spot, other = (_way_in(outlook, threat) for threat in threats[:2])
    radius = outlook.ground.radius(ZONE_M)
    if not (spot and other and outlook.here) or hexes.distance(spot, other) > radius:
        return None
    unseen, range_m = sightings.unseen_by(fight, actor), outlook.ground.range_m(outlook.here, spot)
    near = (one for one in outlook.ground.around(spot, radius + 1) if one.number not in unseen)
    if any(one is actor or outlook.is_spared(one) for one in near) or outlook.friend_in_line(outlook.here, spot):
        return None
    # The skirmisher itself stands in for an enemy whom it cannot see.
    if not outlook.chance(AreaFire, gun, actor, range_m, bursts).worth:
        return None
    names = " and ".join(threat.figure.label for threat in threats[:2])
    volley = AreaFire(actor=actor.number, weapon=gun.number, place=spot, bursts=bursts)
    return Decision(volley, f"he covers the way by which {names} must come")


def lying_low(outlook: Outlook, threats: list[Threat], why: str) -> Iterator[Decision]:
    """In order of preference. The last is always allowed."""
    actor, gun = outlook.actor, outlook.actor.in_hand
    if gun and gun.short and gun.loaded is not None and 2 * gun.loaded < (gun.item.capacity or 0):
        yield Decision(Reload(actor=actor.number, weapon=gun.number), f"he has time to fill the {gun.name}")
    if volley := _covering_fire(outlook, threats):
        yield volley
    if actor.shift != "waited":
        yield Decision(Wait(actor=actor.number), f"{why}, ready to fire first at whoever shows himself")
    yield Decision(Pass(actor=actor.number), why)


def overwatch(outlook: Outlook) -> Iterator[Decision]:
    """Skirmishers search by bounds: in each action half of them move, and half stand ready."""
    actor, action = outlook.actor, outlook.actor.next_action
    team = sorted(friend.number for friend in (actor, *outlook.friends()))
    if action and len(team) > 1 and not actor.shift and (team.index(actor.number) + action.index) % 2 == 0:
        yield Decision(Wait(actor=actor.number), "he stands ready to fire while the others search")


def smoke_screen(outlook: Outlook, threat: Threat) -> Iterator[Decision]:
    """Just in front of the thrower, where even a near miss hides it."""
    here = outlook.here
    if here is None or threat.pose is None or threat.pose.place == here:
        return
    spot = here.step(hexes.direction(here, threat.pose.place))
    for weapon in outlook.actor.weapons:
        if weapon.item.leaves == "smoke" and weapon.item.harmless and not (weapon.trouble or weapon.item.condition):
            throw = Blast(actor=outlook.actor.number, weapon=weapon.number, place=spot)
            yield Decision(throw, f"he has nowhere to hide from {threat.figure.label}, and makes smoke")
