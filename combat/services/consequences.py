"""Applies a result to the figures."""

from campaign.models import Wound
from campaign.terms import WoundLevel
from combat.models import Words
from combat.rules import hexes
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import FumbleEffect, Kind, Knock, Movement, Outcome, Posture
from combat.scene.fighter import Fighter
from combat.scene.ground import FINEST_STILL_MAP, Ground
from combat.scene.sheet import Arm
from combat.services.fight import Fight, words


def knock_down(fight: Fight, fighter: Fighter, actions: int) -> None:
    if not fighter.inanimate:
        fight.set(fighter.row, posture=Posture.LYING, down=max(actions, fighter.row.down))
        if not fighter.riding:
            fight.set(fighter.row, movement=Movement.STATIONARY)


def _disturb(fight: Fight, fighter: Fighter) -> list[Words]:
    return [words(fighter, "'s aim is spoiled.")] if fight.spoil_aim(fighter) else []


def inflict(fight: Fight, fighter: Fighter, wound: Wound, knocks_down: bool) -> list[Words]:
    sheet, was = fighter.sheet, fighter.sheet.fallen
    wound.character = sheet.character
    sheet.belongings.append(fight.create(wound))
    spoiled = _disturb(fight, fighter)
    if knocks_down or sheet.fallen:
        knock_down(fight, fighter, fight.scene.book.whole("wound_recovery"))
    if sheet.fallen:
        return [words(fighter, f" is {sheet.fallen}.")] if sheet.fallen != was else []
    return [words(fighter, " is knocked down."), *spoiled] if knocks_down else spoiled


def _close_in(fight: Fight, mover: Fighter, other: Fighter) -> None:
    """A collision happens next to the figure who is struck, wherever the charge began."""
    ground = Ground(fight.scene)
    if (ends := ground.ends(mover, other)) and not hexes.blocked(*ends, ground):
        start, end = ends
        free = (end.step(side) for side in hexes.directions(end, start) if not ground.obstacle(end.step(side)))
        if hexes.distance(start, end) > 1 and (place := next(free, None)):
            fight.set(mover.row, hex=list(place))


def _knock_back(fight: Fight, fighter: Fighter, other: Fighter) -> list[Words]:
    ground = Ground(fight.scene)
    if not (ends := ground.ends(fighter, other)):
        return []
    place = hexes.away(*ends)
    if obstacle := ground.obstacle(place):
        return [words(fighter, " stays in place, stopped by ", obstacle, ".")]
    fight.set(fighter.row, hex=list(place))
    return []


def _collision(fight: Fight, situation: Situation, result: Result) -> list[Words]:
    first, second = (fight.fighter(impact.figure) for impact in result.impacts)
    tokens_move = fight.encounter.hex_m <= FINEST_STILL_MAP
    if tokens_move and (situation.attacker.speed or situation.attacker.tackling):
        _close_in(fight, first, second)
    aftermath = []
    pairs = zip(result.impacts, (situation.attacker, situation.opponent), (first, second), (second, first), strict=True)
    for impact, figure, fighter, other in pairs:
        if impact.knock != Knock.STANDS or figure.speed or figure.tackling:
            aftermath += _disturb(fight, fighter)
        if impact.knock != Knock.STANDS and tokens_move:
            aftermath += _knock_back(fight, fighter, other)
        if impact.knock == Knock.DOWN:
            knock_down(fight, fighter, impact.phases)
    return aftermath


def _weapon(fight: Fight, arm: Arm, situation: Situation, result: Result) -> None:
    if arm.rounds is not None:
        used = {Kind.FIRE: 1, Kind.AREA_FIRE: situation.bursts * arm.row.weapon.rounds_per_burst}
        fight.set(arm.row, rounds=arm.rounds - used.get(situation.kind, 0))
    if result.outcome == Outcome.CLEARED:
        fight.set(arm.row, jammed=False)
    if result.fumble:
        fight.set(arm.row, dam=result.fumble.dam, jammed=result.fumble.effect == FumbleEffect.JAMMED)


def apply(fight: Fight, situation: Situation, result: Result, arm: Arm | None) -> list[Words]:
    """Returns what the log should add to the result's own sentence."""
    if situation.kind == Kind.COLLISION:
        return _collision(fight, situation, result)
    if arm:
        _weapon(fight, arm, situation, result)
    aftermath = []
    for hit in result.hits:
        if hit.location and hit.wound != WoundLevel.NONE:
            wound = Wound(location=hit.location.value, level=hit.wound.value, shock=hit.shock, stun=hit.stun)
            aftermath += inflict(fight, fight.fighter(hit.figure), wound, hit.knocks_down)
    return aftermath
