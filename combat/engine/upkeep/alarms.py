"""Waking a sentry, and whom an attack wakes."""

from collections.abc import Sequence

from combat.engine.board import fog, sightings, watching
from combat.engine.board.ground import Ground
from combat.engine.state.belongings import WeaponItem
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.watch import Watch
from combat.engine.state.wording import Words, being
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Hex
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import FumbleEffect


def wake(fight: Fight, sentry: Figure, point: int | None, owes_alarm: bool = True) -> None:
    """`point` is where the count stood, or None at the start of a turn. He acts at his points from there on."""
    fight.set(sentry, watch=Watch(leg=sentry.watch.leg, woken=True, owes_alarm=owes_alarm), unaware=False)
    if fight.encounter.running and not fight.encounter.exploring:
        with turning(fight) as turn:
            turn.wake(sentry, point)


def _is_harmless(item: WeaponItem) -> bool:
    """It only leaves smoke or light."""
    return bool(item.leaves) and not item.dpv


def is_loud(item: WeaponItem) -> bool:
    """Whether firing or throwing it is heard."""
    return not (item.quiet or _is_harmless(item)) and (bool(item.blast_m) or item.is_a_gun)


def _noises(
    attacker: Figure, item: WeaponItem | None, situation: Situation, result: Result
) -> list[tuple[str, Hex | None]]:
    """What can be heard of an attack, and where."""
    if item is None or not situation.traits.ranged or not is_loud(item):
        return []
    noises: list[tuple[str, Hex | None]] = [("the blast", result.landing.place)] if result.landing else []
    if item.is_a_gun and not (result.fumble and result.fumble.effect == FumbleEffect.JAMMED):
        noises.append(("the shot", attacker.hex))
    return noises


def give_away(fight: Fight, attacker: Figure, item: WeaponItem | None, situation: Situation, result: Result) -> None:
    """Tells the alert enemies in earshot where the noise of an attack came from."""
    if not sightings.is_lost_to_any(fight, attacker):
        return
    for _, source in _noises(attacker, item, situation, result):
        if source:
            sightings.hear(fight, attacker, source, is_his_place=source == attacker.hex)


def _hears(fight: Fight, sentry: Figure, source: Hex | None, situation: Situation) -> bool:
    """Off the map, he is taken to be as far away as the target."""
    here = sentry.hex if fight.encounter.columns else None
    metres = Ground(fight).range_m(source, here) if source and here else situation.distance
    return metres <= fight.book.number("earshot_m")


def _told(fight: Fight, woken: Sequence[Figure], why: str) -> list[Words]:
    """Players read no line that names someone unseen, so those whom they see have a line of their own."""
    fogged = fog.out_of_sight(fight) - fight.before.in_sight
    unseen = [sentry.number for sentry in woken if sentry.unseen or sentry.number in fogged]
    seen = [sentry.number for sentry in woken if sentry.number not in unseen]
    return [being(numbers, f"alerted by {why}.") for numbers in (seen, unseen) if numbers]


def after_attack(
    fight: Fight, attacker: Figure, item: WeaponItem | None, situation: Situation, result: Result
) -> list[Words]:
    """Wakes those who are still conscious and were attacked, or who heard it. Returns lines for the log."""
    attacked = {hit.figure for hit in result.hits} | {profile.key for profile in situation.aimed_at}
    noises, woken = _noises(attacker, item, situation, result), dict[str, list[Figure]]()
    for sentry in watching.sentries(fight):
        causes = [noise for noise, source in noises if _hears(fight, sentry, source, situation)]
        if sentry.number in attacked and not (item and _is_harmless(item)):
            causes.insert(0, "the attack")
        if causes:
            wake(fight, sentry, fight.encounter.count)
            sightings.tell(fight, sentry.side, attacker, attacker.hex)
            woken.setdefault(causes[0], []).append(sentry)
    return [line for why, sentries in woken.items() for line in _told(fight, sentries, why)]
