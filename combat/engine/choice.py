"""All that a player may choose, and the intent that it makes. Nothing else of an intent is within his reach."""

from collections.abc import Collection
from typing import Any, assert_never

from campaign.terms import Location, RefusedError, Term
from combat.engine import pace
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.collision import Collision
from combat.engine.actions.fire import Fire
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import ChangePosture, Move, WorkDoor
from combat.engine.actions.reload import Reload
from combat.engine.actions.take_aim import TakeAim
from combat.engine.actions.task import NO_SKILL_NEEDED, Task
from combat.engine.actions.unjam import Unjam
from combat.engine.by_hand import Draw, SetMovement
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.intent import Intent
from combat.engine.order import Hasten, Pass
from combat.rules import hexes
from combat.rules.dice import D10, PERCENTILE, Die
from combat.rules.hexes import Hex, Terrain
from combat.rules.situation import Positive, Situation
from combat.rules.terms import Frozen, Kind, Movement, Posture, Purpose

ON_FOOT = (Movement.STATIONARY, Movement.WALKING, Movement.RUNNING)


class Deed(Term):
    """One with a roll has the value of its `Kind`."""

    FIRE = "fire"
    AREA_FIRE = "area_fire"
    STRIKE = "melee"
    TACKLE = "collision"
    UNJAM = "unjam"
    TASK = "task"
    MOVE = "move"
    # Saying how he moves, where movement does not follow the map.
    PACE = "pace"
    POSTURE = "posture"
    DRAW = "draw"
    RELOAD = "reload"
    GET_UP = "get_up"
    DOOR = "door"
    HASTEN = "hasten"
    END = "end"


class Choice(Frozen):
    """Figures go by label, and weapons and doors by place in a list: gaps in their numbers would count the secrets."""

    deed: Deed
    actor: str
    target: str = ""
    # From 1, in the order of his sheet. 0 is bare hands.
    weapon: int = 0
    hasty: bool = False
    careful_aim: bool = False
    called: Location | None = None
    bursts: Positive = 1
    all_shots: bool = False
    place: Hex | None = None
    posture: Posture = Posture.STANDING
    movement: Movement = Movement.STATIONARY
    # Among `doors_beside`.
    door: int = 0
    label: str = ""
    skill: str = NO_SKILL_NEEDED


def doors_beside(fight: Fight, actor: Figure) -> list[WorkDoor]:
    """Opening each that is closed, and closing each that is open."""
    place, site = actor.hex, fight.site
    if place is None or not fight.encounter.columns:
        return []
    doors = []
    if thin := site.door_beside(place):
        doors.append(WorkDoor(actor=actor.number, door=thin["id"], open=not thin["open"], secret=False))
    for neighbour in map(place.step, hexes.DIRECTIONS):
        painted = site.painted(neighbour)
        if painted in (Terrain.DOOR, Terrain.OPEN_DOOR) and not Ground(fight).barrier(place, neighbour):
            doors.append(WorkDoor(actor=actor.number, door=neighbour, open=painted == Terrain.DOOR, secret=False))
    return doors


def may_hasten(fight: Fight, actor: Figure) -> bool:
    turn = fight.turn()
    action = turn.next_of(actor.number)
    if action is None:
        return False
    try:
        turn.hasten(action)
    except RefusedError:
        return False
    return True


def _require_time_to_hurry(fight: Fight, actor: Figure) -> None:
    """The turn's own refusal names the point at which someone acted, which is his Coolness."""
    if not may_hasten(fight, actor):
        raise RefusedError(f"it is too late for {actor.label} to be hasty")


def _weapon(actor: Figure, choice: Choice) -> int:
    weapons = actor.sheet.weapons
    if not 0 <= choice.weapon <= len(weapons):
        raise RefusedError(f"{actor.label} does not carry that weapon")
    return weapons[choice.weapon - 1].number if choice.weapon else 0


def _target(fight: Fight, actor: Figure, choice: Choice) -> int:
    for figure in fight.present:
        if figure.label == choice.target and figure is not actor:
            return figure.number
    raise RefusedError("choose a target whom you can see")


def _attack(fight: Fight, actor: Figure, choice: Choice) -> dict[str, Any]:
    values = {"actor": actor.number, "secret": False, "target": _target(fight, actor, choice)}
    if choice.hasty and actor.shift != "hasty":
        _require_time_to_hurry(fight, actor)
        values["hasty"] = True
    return values | {"weapon": _weapon(actor, choice)}


def _fire(fight: Fight, actor: Figure, choice: Choice) -> Fire | TakeAim:
    values = _attack(fight, actor, choice) | {"called": choice.called}
    if choice.careful_aim and not actor.holds_aim:
        return TakeAim(shot=Fire(**values, careful_aim=True))
    return Fire(**values)


def _door(fight: Fight, actor: Figure, choice: Choice) -> WorkDoor:
    doors = doors_beside(fight, actor)
    if not 0 <= choice.door < len(doors):
        raise RefusedError(f"{actor.label} is not beside that door")
    return doors[choice.door]


def _pace(fight: Fight, actor: Figure, choice: Choice) -> SetMovement:
    if pace.follows_map(fight, actor) or actor.riding or choice.movement not in ON_FOOT:
        raise RefusedError(f"{actor.label}'s movement is not yours to declare")
    return SetMovement(actor=actor.number, movement=choice.movement)


def intent_for(fight: Fight, actor: Figure, choice: Choice, unseen: Collection[int]) -> Intent:
    # A hidden figure's acts are secret by default, which would keep them from his own player.
    own: dict[str, Any] = {"actor": actor.number, "secret": False}
    ignoring = tuple(sorted(unseen))
    match choice.deed:
        case Deed.FIRE:
            return _fire(fight, actor, choice)
        case Deed.AREA_FIRE:
            return AreaFire(**_attack(fight, actor, choice), bursts=choice.bursts)
        case Deed.STRIKE:
            return Strike(**_attack(fight, actor, choice))
        case Deed.TACKLE:
            return Collision(**own, target=_target(fight, actor, choice), attacker_tackling=True, ignoring=ignoring)
        case Deed.UNJAM:
            return Unjam(**own, weapon=_weapon(actor, choice))
        case Deed.TASK:
            return Task(**own, label=choice.label, skill=choice.skill)
        case Deed.MOVE:
            if choice.place is None:
                raise RefusedError("choose where to go")
            return Move(**own, place=choice.place, ignoring=ignoring)
        case Deed.PACE:
            return _pace(fight, actor, choice)
        case Deed.POSTURE:
            return ChangePosture(**own, posture=choice.posture)
        case Deed.DRAW:
            return Draw(actor=actor.number, weapon=_weapon(actor, choice))
        case Deed.RELOAD:
            return Reload(**own, weapon=_weapon(actor, choice))
        case Deed.GET_UP:
            return GetUp(**own)
        case Deed.DOOR:
            return _door(fight, actor, choice)
        case Deed.HASTEN:
            _require_time_to_hurry(fight, actor)
            assert actor.next_action is not None
            return Hasten(actor=actor.number, index=actor.next_action.index)
        case Deed.END:
            return Pass(actor=actor.number)
        case _:
            assert_never(choice.deed)


def _die(purpose: Purpose, label: str, faces: range = D10, subject: int | None = None) -> Die:
    return Die(purpose=purpose, index=0, subject=subject, label=label, low=faces[0], high=faces[-1])


BLOCK_DIE = _die(Purpose.BLOCK, "Block")


def own_dice(situation: Situation) -> list[Die]:
    """Those that he may type, all at once: being asked for each in turn would tell him what he needed."""
    match situation.kind:
        case Kind.FIRE | Kind.MELEE:
            return [_die(Purpose.ATTACK, "Attack"), _die(Purpose.LOCATION, "Location")]
        case Kind.BLAST | Kind.GRAPPLE:
            return [_die(Purpose.ATTACK, "Attack")]
        case Kind.AREA_FIRE | Kind.CROSSING:
            return [_die(Purpose.ATTACK, target.name, subject=target.key) for target in situation.targets]
        case Kind.COLLISION:
            return [_die(Purpose.COLLISION, "Your roll", PERCENTILE)]
        case Kind.UNJAM:
            return [_die(Purpose.UNJAM, "Unjam")]
        case Kind.TASK | Kind.BREAK_FREE | Kind.MORALE | Kind.FIRST_AID:
            return [_die(Purpose.TASK, "Task")]
        case _:
            assert_never(situation.kind)
