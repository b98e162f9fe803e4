"""Every kind of intent, and how one is read back from the log."""

from typing import Any

from pydantic import ValidationError

from campaign.terms import RefusedError
from combat.engine.actions import exploring, order, sentry
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.blind_fire import BlindFire
from combat.engine.actions.charge import Charge
from combat.engine.actions.close_range import CloseRange
from combat.engine.actions.collision import Collision
from combat.engine.actions.crossing import Crossing
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.drive import Drive
from combat.engine.actions.fire import Fire
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.grapple import BreakFree, Grapple, LetGo
from combat.engine.actions.guard import Guard
from combat.engine.actions.handling import Claim, Drop, Give, Take
from combat.engine.actions.intent import Intent, Offer
from combat.engine.actions.melee import Strike
from combat.engine.actions.morale import CheckMorale, DeclineMorale, Morale
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.notice import Notice
from combat.engine.actions.place import Place
from combat.engine.actions.reload import Reload
from combat.engine.actions.ride import Expose, GetOff, GetOn, Seat
from combat.engine.actions.roll import Roll
from combat.engine.actions.take_aim import AimBlast, TakeAim
from combat.engine.actions.task import Task
from combat.engine.actions.torch import WorkTorch
from combat.engine.actions.unjam import Unjam
from combat.engine.actions.wait import StepIn, Wait
from combat.engine.edits import by_hand, placing
from combat.engine.edits.regrid import Regrid
from combat.engine.state import two_weapons
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics.all_shots import AllShots
from combat.engine.tactics.autoplay import PlayAction
from combat.rules.terms import Kind

# In the order that their tabs and offers are shown.
_ALL: tuple[type[Intent], ...] = (
    BreakFree,
    Fire,
    AreaFire,
    Blast,
    BlindFire,
    Strike,
    Grapple,
    Charge,
    Collision,
    Task,
    Unjam,
    LetGo,
    StepIn,
    Wait,
    Guard,
    WorkTorch,
    GetOn,
    GetOff,
    Expose,
    FirstAid,
    Take,
    Drop,
    Give,
    Claim,
    Crossing,
    Notice,
    Morale,
    CheckMorale,
    DeclineMorale,
    Seat,
    AimBlast,
    TakeAim,
    Reload,
    GetUp,
    Move,
    Drive,
    ChangePosture,
    WorkDoor,
    CloseRange,
    GoAhead,
    AllShots,
    PlayAction,
    order.Pass,
    order.Call,
    order.Hasten,
    order.WinTie,
    by_hand.SetPosture,
    by_hand.SetMovement,
    by_hand.SetSideMovement,
    by_hand.Draw,
    by_hand.Repair,
    by_hand.KnockDown,
    by_hand.Injure,
    by_hand.Afflict,
    Place,
    by_hand.Withdraw,
    placing.PlaceGroup,
    placing.TurnFigure,
    placing.FollowMap,
    Regrid,
    sentry.WalkPatrol,
    sentry.FindBody,
    sentry.RaiseAlarm,
    sentry.SetAwareness,
    sentry.SetPatrol,
    exploring.StartCount,
    exploring.Explore,
    exploring.AdvancePatrols,
)
INTENTS: dict[str, type[Intent]] = {intent.kind: intent for intent in _ALL}
ROLLS: dict[str, type[Roll]] = {intent.kind: intent for intent in _ALL if issubclass(intent, Roll)}
assert ROLLS.keys() == Kind.known.keys(), "every kind of roll needs its action"


def roll_of(kind: Kind) -> type[Roll]:
    return ROLLS[kind]


def is_possible(fight: Fight, intent: Intent) -> bool:
    try:
        intent.completed(fight).require_possible(fight)
    except RefusedError:
        return False
    return True


def offers(fight: Fight, figure: Figure, timely_only: bool = False) -> list[Offer]:
    """The one-press intents that are possible for the figure now. Some may still meet an objection."""
    if not fight.encounter.running:
        return []
    made = (offer for kind in INTENTS.values() for offer in kind.offers(fight, figure))
    return [offer for offer in made if (offer.timely or not timely_only) and is_possible(fight, offer.intent)]


def usual_kind(actor: Figure) -> Kind:
    """The kind of roll that the form starts on for this figure."""
    weapon, last = two_weapons.next_weapon(actor), actor.habit.kind
    if actor.inanimate:
        return Kind.COLLISION
    if actor.held_by:
        return Kind.BREAK_FREE
    if actor.holding and not actor.shots_fired:
        return Kind.MELEE
    if weapon and weapon.trouble == "jammed":
        return Kind.UNJAM
    if weapon and last == Kind.AREA_FIRE and AreaFire.suits(weapon):
        return Kind.AREA_FIRE
    if (weapon and Blast.suits(weapon)) or (last == Kind.BLAST and actor.in_mid_action and not actor.habit.used):
        return Kind.BLAST
    if weapon and weapon.item.fires:
        return Kind.FIRE
    if weapon is None and last not in (Kind.MELEE, Kind.GRAPPLE) and Fire.weapons(actor):
        return Kind.FIRE
    return Kind.MELEE


def _unreadable(entry: LogEntry) -> RefusedError:
    return RefusedError(f"entry {entry.number} does not say properly what was chosen")


def stored_intent(values: dict[str, Any], entry: LogEntry) -> Intent:
    fields = dict(values)
    try:
        return INTENTS[str(fields.pop("kind"))].model_validate(fields)
    except (KeyError, ValidationError):
        raise _unreadable(entry) from None


def intent_of(entry: LogEntry) -> Intent | None:
    """The intent that an entry stored. None for a plain edit, which its effects describe in full."""
    story = entry.story
    rolled = story.situation.kind if story.situation else None
    intent = stored_intent(story.intent, entry) if story.intent else None
    if rolled != (intent.kind if isinstance(intent, Roll) else None):
        raise _unreadable(entry)
    return intent
