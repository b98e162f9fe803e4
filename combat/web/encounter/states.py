"""The tags on a figure's row of the GM's tracker. What players see of a figure is a `Glimpse`."""

from collections.abc import Iterator
from typing import NamedTuple

from campaign.terms import plain
from combat.engine.board import pace
from combat.engine.state import two_weapons
from combat.engine.state.activity import Action
from combat.engine.state.belongings import Carried
from combat.engine.state.conditions import Condition
from combat.engine.state.duration import Moment
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.rules.terms import Movement, Posture, counted, signed

_DRIVEN = {Movement.VEHICLE: "moving", Movement.VEHICLE_EVADING: "evading"}


class Tag(NamedTuple):
    text: str
    tone: str = ""


def _wound_tags(figure: Figure) -> Iterator[Tag]:
    sheet = figure.sheet
    if not sheet.wounds:
        return
    if sheet.shock:
        yield Tag(f"shock {sheet.shock}/{sheet.life_level}", "bad")
    if sheet.stun:
        yield Tag(f"stun {sheet.stun}", "warn")
    for location in sheet.wounded:
        yield Tag(location.label, "bad")


def _vehicle_tags(figure: Figure) -> Iterator[Tag]:
    character = figure.sheet
    if vehicle := figure.riding_in:
        yield Tag(f"in {vehicle.label}", "info")
        if figure.exposed:
            yield Tag("exposed", "warn")
    if not figure.inanimate:
        return
    if figure.wrecked:
        yield Tag("wrecked", "bad")
    elif figure.structure and character.structure:
        yield Tag(f"structure {plain(figure.structure)}/{plain(character.structure)}", "warn" if figure.damage else "")
    if character.hull:
        yield Tag(f"armour {plain(character.hull)}")
    if riders := figure.riders:
        yield Tag(f"{len(riders)} aboard", "info")


def _unusual_movement(fight: Fight, figure: Figure) -> Movement | None:
    """Nearly every row would carry the usual movement. A rider's is on the vehicle's row."""
    rests = figure.inanimate or pace.follows_map(fight, figure)
    usual = Movement.STATIONARY if rests else Movement.WALKING
    movement = pace.shown(fight, figure)
    return None if movement == usual or figure.vehicle else movement


def _stance_tags(fight: Fight, figure: Figure) -> Iterator[Tag]:
    if figure.unaware:
        yield Tag("unaware, on patrol" if figure.patrol else "unaware", "info")
    if figure.down:
        yield Tag(f"down, {figure.down} to get up", "warn")
    elif figure.posture != Posture.STANDING:
        yield Tag(figure.posture)
    if movement := _unusual_movement(fight, figure):
        label = _DRIVEN.get(movement, movement.label) if figure.inanimate else movement.label
        yield Tag(f"{label} {plain(figure.speed_m)} m" if figure.speed_m else label)


def _engagement_tags(figure: Figure, actions: list[Action], held: Figure | None) -> Iterator[Tag]:
    if holder := figure.holder:
        yield Tag(f"held by {holder.label}", "warn")
    if held:
        yield Tag(f"holding {held.label}", "info")
    if figure.able and any(action.state == "waiting" for action in actions):
        yield Tag("waiting", "info")
    # With no actions, the fight is over or has not begun.
    if actions and pace.is_on_guard(figure):
        yield Tag("on guard", "info")
    if actions and figure.stride.charged:
        yield Tag("has charged", "warn")
    if actions and (zones := figure.zones):
        one = zones[0].name or "an area"
        yield Tag(f"covering {one if len(zones) == 1 else counted(len(zones), 'area')}", "info")


def _weapon_tags(figure: Figure, actions: list[Action]) -> Iterator[Tag]:
    weapon = figure.in_hand
    if weapon and weapon.trouble:
        yield Tag(weapon.trouble, "bad")
    if weapon and weapon.spare == 0:
        yield Tag("no spares", "warn")
    if weapon and weapon.dam:
        yield Tag(f"DAM {weapon.dam}/MQ {weapon.quality}", "warn")
    if kept := sum(action.kept for action in actions):
        yield Tag(f"{counted(kept, 'action')} kept", "warn")
    for action in actions:
        if action.pending and action.shift in ("hasty", "aiming"):
            yield Tag(action.shift, "info")
        if action.pending and action.shots and weapon:
            yield Tag(f"{counted(_shots_left(figure, weapon, action), 'shot')} left", "info")
    grips = {
        "wrong hand": figure.wrong_hand,
        "two weapons": figure.two_weapons,
        "one hand": figure.one_handed,
        "shield": figure.shielded,
    }
    yield from (Tag(grip) for grip, on in grips.items() if on)


def _shots_left(figure: Figure, weapon: Carried, action: Action) -> int:
    if figure.two_weapons and (both := two_weapons.pair(figure)):
        return sum(two_weapons.attacks_left(figure, held) for held in both)
    return max(0, weapon.item.rate_of_fire - action.shots)


def condition_tag(condition: Condition, now: Moment) -> Tag:
    name = f"{condition.name} {signed(condition.modifier)}" if condition.modifier else condition.name
    text = f"{name} ({condition.time_left(now)})" if condition.is_timed else name
    return Tag(text, "warn" if condition.is_seen else "secret")


def _condition_tags(fight: Fight, figure: Figure) -> Iterator[Tag]:
    if cover := figure.cover:
        yield Tag(f"cover {plain(cover.value)}", "info")
    for condition in figure.conditions:
        yield condition_tag(condition, fight.encounter.now)


def tags(fight: Fight, figure: Figure, actions: list[Action], held: Figure | None) -> tuple[Tag, ...]:
    """`held` is the figure that `figure` holds."""
    hidden = [Tag("reserve" if figure.reserve else "hidden", "secret")] if figure.unseen else []
    if fallen := figure.sheet.fallen:
        # These may yet kill someone who is unconscious.
        harmful = [one for one in figure.conditions if one.damage and fallen != "dead"]
        return (
            *hidden,
            Tag(fallen, "bad"),
            *_vehicle_tags(figure),
            *(condition_tag(one, fight.encounter.now) for one in harmful),
        )
    return (
        *hidden,
        *_wound_tags(figure),
        *_vehicle_tags(figure),
        *_stance_tags(fight, figure),
        *_engagement_tags(figure, actions, held),
        *_weapon_tags(figure, actions),
        *_condition_tags(fight, figure),
    )
