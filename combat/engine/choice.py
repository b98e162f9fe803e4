"""All that a player may choose, and the intent that it makes. A player can set no other field of an intent."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from campaign.locations import Location
from campaign.terms import NAME_LENGTH, RefusedError, Term, plain
from combat.engine import kinds
from combat.engine.actions.blast import Blast
from combat.engine.actions.controls import is_on_a_map
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.fire import Fire
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.intent import Act, Intent, Offer
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.order import Hasten, Pass
from combat.engine.actions.reload import Reload
from combat.engine.actions.roll import Roll
from combat.engine.actions.take_aim import taking_aim
from combat.engine.actions.task import NO_SKILL_NEEDED
from combat.engine.actions.unjam import Unjam
from combat.engine.board import pace
from combat.engine.board.ground import Ground
from combat.engine.edits.by_hand import Draw, SetMovement
from combat.engine.play import Assessment
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.conditions import OVER_THE_EDGE
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import Die
from combat.rules.situation import Positive, Situation
from combat.rules.terms import Frozen, Kind, Movement, Posture

ON_FOOT = (Movement.STATIONARY, Movement.WALKING, Movement.RUNNING)


class Deed(Term):
    """What a player may do besides a roll, which goes by its `Kind`."""

    MOVE = "move"
    # Declaring the figure's movement, where movement does not follow the map.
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


# Fields of a choice that do not go into the intent as they are.
_INTERPRETED = ("target", "place", "area", "weapon", "hasty", "careful_aim", "all_shots", "crowd")


def playable() -> dict[str, type[Roll]]:
    """The rolls that a player may choose directly, by kind. The others come as offers."""
    return {kind: action for kind, action in kinds.ROLLS.items() if not action.ready_made}


class Choice(Frozen):
    """Figures go by label, and weapons and doors by place in a list: gaps in their numbers would count the secrets."""

    # A `Deed`, or one of `playable`.
    deed: str
    actor: str
    target: str = ""
    # From 1, in the order of the figure's sheet and then of its vehicle's. 0 is bare hands.
    weapon: int = 0
    hasty: bool = False
    careful_aim: bool = False
    called: Location | None = None
    bursts: Positive = 1
    all_shots: bool = False
    crowd: bool = False
    keep_firing: bool = False
    # Where the figure goes, or aims an area or a blast.
    place: Hex | None = None
    # The name of the area to keep under fire, with no map.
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

    @property
    def action(self) -> type[Roll] | None:
        return playable().get(self.deed)

    @property
    def choosable(self) -> tuple[str, ...]:
        """The fields that apply to its roll."""
        return self.action.choosable if self.action else ()

    @property
    def travels(self) -> bool:
        return self.action.travels if self.action else self.deed == Deed.MOVE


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
    """Two figures in a hold need no sight of each other."""
    others = (figure for figure in fight.present if figure is not actor and not figure.has_condition(OVER_THE_EDGE))
    return [figure for figure in others if figure.number not in unseen or figure in (actor.holder, actor.holding)]


def _is_spent(weapon: Carried) -> bool:
    return weapon.trouble == "broken" or (weapon.trouble == "empty" and not weapon.short)


def usual_means(actor: Figure) -> tuple[Kind, int]:
    """The attack that a player's panel starts on, and its weapon as `Choice` counts them."""
    kind = kinds.usual_kind(actor)
    weapon = next(iter(kinds.roll_of(kind).weapons(actor)), None)
    if weapon and kind != Kind.MELEE and _is_spent(weapon):
        kind, weapon = Kind.FIRE, next((other for other in Fire.weapons(actor) if not _is_spent(other)), None)
    brawls = kind == Kind.MELEE and not actor.weapon and actor.habit.kind == Kind.MELEE
    if weapon is None or _is_spent(weapon) or brawls:
        return Kind.MELEE, 0
    if kind == Kind.UNJAM:
        kind = Kind.BLAST if Blast.suits(weapon) else Kind.FIRE
    return kind, [each.number for each in actor.weapons].index(weapon.number) + 1


def remedy(weapon: Carried) -> tuple[str, str] | None:
    """The deed that makes a weapon usable again, and its button."""
    if weapon.trouble == "jammed":
        return Unjam.kind, Unjam.button
    if weapon.trouble == "empty" and (weapon.short or not weapon.item.thrown):
        return Deed.RELOAD, "Reload"
    return None


def aimed_hex(fight: Fight, actor: Figure) -> Hex | None:
    """The hex at which the figure has taken careful aim."""
    return Blast.usual(fight, actor).place if actor.holds_aim else None


def doors_beside(fight: Fight, actor: Figure) -> list[WorkDoor]:
    """Opening each that is closed, and closing each that is open."""
    places, site = fight.hexes_of(actor), fight.site
    if not fight.encounter.columns:
        return []
    doors = []
    if thin := next(filter(None, map(site.door_beside, places)), None):
        doors.append(WorkDoor(actor=actor.number, door=thin.id, open=not thin.open, secret=False))
    for neighbour, place in {
        near: own for own in places for near in hexes.neighbours(own) if near not in places
    }.items():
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
    """The turn's own refusal names the point at which a figure acted, which gives away its Coolness."""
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
    names_area = "area" in choice.choosable
    if "place" not in choice.choosable:
        return {"target": _target(fight, actor, choice, unseen)}
    if choice.place:
        return {"target": None, "place": choice.place}
    if names_area and not (choice.target or is_on_a_map(fight, actor)):
        return {"target": None, "area": choice.area or "an area"}
    named = {"area": choice.area} if choice.area and names_area else {}
    return {"target": _target(fight, actor, choice, unseen), "place": None, **named}


def _roll(fight: Fight, actor: Figure, action: type[Roll], choice: Choice, unseen: Collection[int]) -> Intent:
    choosable = action.choosable
    values: dict[str, Any] = {name: getattr(choice, name) for name in choosable if name not in _INTERPRETED}
    if "target" in choosable:
        values |= _aim(fight, actor, choice, unseen)
    if "hasty" in choosable and choice.hasty and actor.shift != "hasty":
        _require_time_to_hurry(fight, actor)
        values["hasty"] = True
    if "crowd" in choosable and choice.crowd:
        values["crowd"] = True
    if "weapon" in choosable:
        values["weapon"] = _weapon(actor, choice)
    if action.travels:
        values["ignoring"] = tuple(sorted(unseen))
    roll = action.model_validate({"actor": actor.number, "secret": False, **values, **action.preset})
    if isinstance(roll, Fire) and choice.careful_aim and not actor.holds_aim:
        return taking_aim(roll.model_copy(update={"careful_aim": True}))
    return roll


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
    if choice.action:
        return _roll(fight, actor, choice.action, choice, unseen)
    # A hidden figure's acts are secret by default, which would keep them from its own player.
    own: dict[str, Any] = {"actor": actor.number, "secret": False}
    match choice.deed:
        case Deed.MOVE:
            if choice.place is None:
                raise RefusedError("choose where to go")
            return Move(**own, place=choice.place, ignoring=tuple(sorted(unseen)))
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
            raise RefusedError("choose what to do")


def in_words(fight: Fight, actor: Figure, choice: Choice, intent: Intent, assessment: Assessment) -> str:
    """Follows "asks to"."""
    if choice.deed == Deed.OFFER:
        title = offered(fight, actor)[choice.offer].title
        return f"do “{title}”" if ":" in title else title[0].lower() + title[1:]
    if choice.deed == Deed.MOVE and assessment.route:
        return f"{assessment.route.gait} {plain(assessment.route.metres)} m"
    words, details = intent.request_words(fight), intent.request_details(fight)
    if choice.all_shots and "all_shots" in choice.choosable:
        details.append("all shots")
    return f"{words} ({', '.join(details)})" if details else words


def own_dice(situation: Situation) -> list[Die]:
    return kinds.roll_of(situation.kind).own_dice(situation)
