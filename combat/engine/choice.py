"""All that a player may choose, and the intent that it makes. Nothing else of an intent is within his reach."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, Any, assert_never

from pydantic import Field

from campaign.terms import NAME_LENGTH, Location, RefusedError, Term
from combat.engine import kinds
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.collision import Collision
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.fire import Fire
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.grapple import Grapple
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.order import Hasten, Pass
from combat.engine.actions.reload import Reload
from combat.engine.actions.take_aim import TakeAim, taking_aim
from combat.engine.actions.task import NO_SKILL_NEEDED, Task
from combat.engine.actions.unjam import Unjam
from combat.engine.board import pace
from combat.engine.board.ground import Ground
from combat.engine.edits.by_hand import Draw, SetMovement
from combat.engine.state import two_weapons
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import D10, PERCENTILE, Die
from combat.rules.situation import Positive, Situation
from combat.rules.terms import Frozen, Kind, Movement, Posture, Procedure, Purpose

ON_FOOT = (Movement.STATIONARY, Movement.WALKING, Movement.RUNNING)


class Deed(Term):
    """One with a roll has the value of its `Kind`."""

    FIRE = "fire"
    AREA_FIRE = "area_fire"
    BLAST = "blast"
    STRIKE = "melee"
    GRAPPLE = "grapple"
    TACKLE = "collision"
    UNJAM = "unjam"
    TASK = "task"
    MOVE = "move"
    # Saying how he moves, where movement does not follow the map.
    PACE = "pace"
    POSTURE = "posture"
    DRAW = "draw"
    # A second weapon, or with none putting it away.
    OTHER_HAND = "other_hand"
    RELOAD = "reload"
    GET_UP = "get_up"
    DOOR = "door"
    HASTEN = "hasten"
    END = "end"
    # Anything that `offered` lists.
    OFFER = "offer"


# These may be aimed at a hex.
AT_A_SPOT = (Deed.AREA_FIRE, Deed.BLAST)


class Choice(Frozen):
    """Figures go by label, and weapons and doors by place in a list: gaps in their numbers would count the secrets."""

    deed: Deed
    actor: str
    target: str = ""
    # From 1, in the order of his sheet and then his vehicle's. 0 is bare hands.
    weapon: int = 0
    hasty: bool = False
    careful_aim: bool = False
    called: Location | None = None
    bursts: Positive = 1
    all_shots: bool = False
    keep_firing: bool = False
    # Where he goes, or aims an area or a blast.
    place: Hex | None = None
    # What he keeps under fire, with no map.
    area: Annotated[str, Field(max_length=NAME_LENGTH)] = ""
    offer: str = ""
    posture: Posture = Posture.STANDING
    movement: Movement = Movement.STATIONARY
    # Among `doors_beside`.
    door: int = 0
    label: str = ""
    skill: str = NO_SKILL_NEEDED

    @property
    def kind(self) -> str:
        """Of the roll that it makes, if it makes one."""
        return self.offer.partition(":")[0] if self.deed == Deed.OFFER else self.deed


def offered(fight: Fight, actor: Figure) -> dict[str, Offer]:
    """By a key that is made of its kind and its words, which hold no number. Those that read alike go by place."""
    found: dict[str, Offer] = {}
    alike: Counter[str] = Counter()
    for offer in kinds.offers(fight, actor):
        if offer.for_players:
            words = f"{offer.intent.kind}:{offer.menu}:{offer.label}"
            alike[words] += 1
            openly = {"secret": False} if isinstance(offer.intent, Act) else {}
            found[f"{words}:{alike[words]}"] = offer._replace(intent=offer.intent.model_copy(update=openly))
    return found


def targets_of(fight: Fight, actor: Figure, unseen: Collection[int]) -> list[Figure]:
    """He needs no sight of someone with whom he is wrestling."""
    others = (figure for figure in fight.present if figure is not actor)
    return [figure for figure in others if figure.number not in unseen or figure in (actor.holder, actor.holding)]


def is_on_a_map(fight: Fight, actor: Figure) -> bool:
    return bool(fight.encounter.columns and actor.hex)


def needs_the_gm(fight: Fight, intent: Intent) -> bool:
    """Whatever the campaign allows, he sets a task's difficulty, and with no map says whom a blast catches."""
    return isinstance(intent, Task) or (isinstance(intent, Blast) and intent.ends(fight) is None)


def doors_beside(fight: Fight, actor: Figure) -> list[WorkDoor]:
    """Opening each that is closed, and closing each that is open."""
    place, site = actor.hex, fight.site
    if place is None or not fight.encounter.columns:
        return []
    doors = []
    if thin := site.door_beside(place):
        doors.append(WorkDoor(actor=actor.number, door=thin["id"], open=not thin["open"], secret=False))
    for neighbour in hexes.neighbours(place):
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
    weapons = actor.weapons
    if not 0 <= choice.weapon <= len(weapons):
        raise RefusedError(f"{actor.label} does not carry that weapon")
    return weapons[choice.weapon - 1].number if choice.weapon else 0


def _target(fight: Fight, actor: Figure, choice: Choice, unseen: Collection[int]) -> int:
    for figure in targets_of(fight, actor, unseen):
        if figure.label == choice.target:
            return figure.number
    raise RefusedError("choose a target whom you can see")


def _aim(fight: Fight, actor: Figure, choice: Choice, unseen: Collection[int]) -> dict[str, Any]:
    if choice.deed not in AT_A_SPOT:
        return {"target": _target(fight, actor, choice, unseen)}
    if choice.place:
        return {"target": None, "place": choice.place}
    if choice.deed == Deed.AREA_FIRE and not (choice.target or is_on_a_map(fight, actor)):
        return {"target": None, "area": choice.area or "an area"}
    named = {"area": choice.area} if choice.area and choice.deed == Deed.AREA_FIRE else {}
    return {"target": _target(fight, actor, choice, unseen), "place": None, **named}


def _attack(fight: Fight, actor: Figure, choice: Choice, unseen: Collection[int]) -> dict[str, Any]:
    values = {"actor": actor.number, "secret": False, **_aim(fight, actor, choice, unseen)}
    if choice.hasty and actor.shift != "hasty":
        _require_time_to_hurry(fight, actor)
        values["hasty"] = True
    return values | {"weapon": _weapon(actor, choice)}


def _fire(actor: Figure, choice: Choice, shot: Fire) -> Fire | TakeAim:
    if choice.careful_aim and not actor.holds_aim:
        return taking_aim(shot.model_copy(update={"careful_aim": True}))
    return shot


def _require_not_held(actor: Figure) -> None:
    if actor.held_by:
        raise RefusedError(f"{actor.label} is held, and can only strike or break free")


def _other_hand(actor: Figure, choice: Choice) -> Draw:
    _require_not_held(actor)
    weapon, first = _weapon(actor, choice), actor.in_hand
    if actor.in_mid_action:
        raise RefusedError(f"{actor.label} has begun this action, and must keep the same grip until it ends")
    if weapon and not (first and any(other.number == weapon for other in two_weapons.candidates(actor, first))):
        raise RefusedError(f"{actor.label} cannot hold that in the other hand")
    return Draw(actor=actor.number, weapon=weapon, other_hand=True)


def _offer(fight: Fight, actor: Figure, choice: Choice) -> Intent:
    if offer := offered(fight, actor).get(choice.offer):
        return offer.intent
    raise RefusedError(f"{actor.label} cannot do that now")


def _door(fight: Fight, actor: Figure, choice: Choice) -> WorkDoor:
    doors = doors_beside(fight, actor)
    if not 0 <= choice.door < len(doors):
        raise RefusedError(f"{actor.label} is not beside that door")
    return doors[choice.door]


def _pace(fight: Fight, actor: Figure, choice: Choice) -> SetMovement:
    if pace.follows_map(fight, actor) or actor.riding or choice.movement not in ON_FOOT:
        raise RefusedError(f"{actor.label}'s movement is not yours to declare")
    if actor.in_a_hold and choice.movement != Movement.STATIONARY:
        raise RefusedError(f"{actor.label} cannot move while in a hold")
    return SetMovement(actor=actor.number, movement=choice.movement)


def intent_for(fight: Fight, actor: Figure, choice: Choice, unseen: Collection[int]) -> Intent:
    # A hidden figure's acts are secret by default, which would keep them from his own player.
    own: dict[str, Any] = {"actor": actor.number, "secret": False}
    ignoring = tuple(sorted(unseen))
    match choice.deed:
        case Deed.FIRE:
            return _fire(actor, choice, Fire(**_attack(fight, actor, choice, unseen), called=choice.called))
        case Deed.BLAST:
            return _fire(actor, choice, Blast(**_attack(fight, actor, choice, unseen)))
        case Deed.AREA_FIRE:
            aimed = _attack(fight, actor, choice, unseen)
            return AreaFire(**aimed, bursts=choice.bursts, keep_firing=choice.keep_firing)
        case Deed.STRIKE:
            return Strike(**_attack(fight, actor, choice, unseen))
        case Deed.GRAPPLE:
            return Grapple(**_attack(fight, actor, choice, unseen))
        case Deed.TACKLE:
            target = _target(fight, actor, choice, unseen)
            return Collision(**own, target=target, attacker_tackling=True, ignoring=ignoring)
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
            _require_not_held(actor)
            return Draw(actor=actor.number, weapon=_weapon(actor, choice))
        case Deed.OTHER_HAND:
            return _other_hand(actor, choice)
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
        case Deed.OFFER:
            return _offer(fight, actor, choice)
        case _:
            assert_never(choice.deed)


def _die(purpose: Purpose, label: str, faces: range = D10, subject: int | None = None) -> Die:
    return Die(purpose=purpose, index=0, subject=subject, label=label, low=faces[0], high=faces[-1])


BLOCK_DIE = _die(Purpose.BLOCK, "Block")


def own_dice(situation: Situation) -> list[Die]:
    """Those that he may type, all at once: being asked for each in turn would tell him what he needed."""
    match procedure := situation.kind.procedure:
        case Procedure.MELEE if situation.kind == Kind.GRAPPLE:
            return [_die(Purpose.ATTACK, "Attack")]
        case Procedure.FIRE | Procedure.MELEE:
            return [_die(Purpose.ATTACK, "Attack"), _die(Purpose.LOCATION, "Location")]
        case Procedure.BLAST:
            return [_die(Purpose.ATTACK, "Attack")]
        case Procedure.AREA_FIRE:
            return [_die(Purpose.ATTACK, target.name, subject=target.key) for target in situation.targets]
        case Procedure.COLLISION:
            return [_die(Purpose.COLLISION, "Your roll", PERCENTILE)]
        case Procedure.UNJAM:
            return [_die(Purpose.UNJAM, "Unjam")]
        case Procedure.TASK:
            return [_die(Purpose.TASK, "Task")]
        case _:
            assert_never(procedure)
