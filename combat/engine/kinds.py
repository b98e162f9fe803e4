"""Every kind of intent, and how one is read back from the log."""

from decimal import Decimal
from typing import Any, assert_never

from pydantic import ValidationError

from campaign.terms import RefusedError
from combat.engine import by_hand, order, placing
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.close_range import CloseRange
from combat.engine.actions.collision import Collision
from combat.engine.actions.fire import Fire
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.go_ahead import GoAhead
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import ChangePosture, Move, WorkDoor
from combat.engine.actions.reload import Reload
from combat.engine.actions.roll import Roll
from combat.engine.actions.take_aim import TakeAim
from combat.engine.actions.task import Task
from combat.engine.actions.unjam import Unjam
from combat.engine.figure import Figure
from combat.engine.intent import Intent
from combat.models import Entry
from combat.rules.situation import Situation
from combat.rules.terms import Kind


def roll_of(kind: Kind) -> type[Roll]:
    match kind:
        case Kind.FIRE:
            return Fire
        case Kind.AREA_FIRE:
            return AreaFire
        case Kind.MELEE:
            return Strike
        case Kind.COLLISION:
            return Collision
        case Kind.UNJAM:
            return Unjam
        case Kind.TASK:
            return Task
        case _:
            assert_never(kind)


_UNROLLED: tuple[type[Intent], ...] = (
    TakeAim,
    Reload,
    GetUp,
    Move,
    ChangePosture,
    WorkDoor,
    CloseRange,
    GoAhead,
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
    by_hand.Place,
    placing.PlaceGroup,
    placing.TurnFigure,
    placing.FollowMap,
)
INTENTS: dict[str, type[Intent]] = {intent.kind: intent for intent in (*map(roll_of, Kind), *_UNROLLED)}


def usual_kind(actor: Figure) -> Kind:
    weapon, last = actor.weapon, actor.habit.kind
    if actor.inanimate:
        return Kind.COLLISION
    if weapon and weapon.trouble == "jammed":
        return Kind.UNJAM
    if weapon and weapon.item.fires:
        return Kind.AREA_FIRE if last == Kind.AREA_FIRE and AreaFire.suits(weapon) else Kind.FIRE
    if weapon is None and last != Kind.MELEE and Fire.weapons(actor):
        return Kind.FIRE
    return Kind.MELEE


def _from_inputs(entry: Entry, situation: Situation) -> dict[str, Any]:
    """Version 1 stored the roll form as it was sent, with no word of which values the GM had set himself."""
    story = entry.story
    values: dict[str, Any] = {"kind": situation.kind}
    for name, field in roll_of(situation.kind).model_fields.items():
        sent = [text.strip() for text in story.inputs.get(name, ()) if text.strip()]
        if isinstance(field.default, bool):
            values[name] = bool(sent) and sent[-1].lower() != "false"
        elif isinstance(field.default, tuple):
            values[name] = sent
        elif sent and isinstance(field.default, int | Decimal):
            values[name] = type(field.default)(Decimal(sent[-1]))
        elif sent:
            values[name] = sent[-1]
    values["actor"] = situation.attacker.key
    if story.corrects is None:
        # A state that he set himself left an effect. Any other only echoed the fight.
        declared = {(effect.key, effect.field) for effect in entry.changes if effect not in story.consequences}
        target = situation.target.key if situation.target else 0
        for side, figure, state in (
            ("attacker", situation.attacker.key, "movement"),
            ("target", target, "movement"),
            ("target", target, "posture"),
        ):
            if (f"combatant:{figure}", state) not in declared:
                values.pop(f"{side}_{state}", None)
    return values


def intent_of(entry: Entry) -> Intent | None:
    """None for a change that its effects describe in full."""
    story = entry.story
    try:
        values = dict(story.intent)
        if story.situation and not values:
            values = _from_inputs(entry, story.situation)
        if not values:
            return None
        intent = INTENTS[str(values.pop("kind"))].model_validate(values)
    except (KeyError, ArithmeticError, ValidationError):
        intent = None
    rolled = story.situation.kind if story.situation else None
    if intent is None or rolled != (intent.kind if isinstance(intent, Roll) else None):
        raise RefusedError(f"entry {entry.number} does not say properly what was chosen")
    return intent
