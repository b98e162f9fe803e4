"""What the GM sets directly, with no roll and no action."""

from decimal import Decimal
from typing import Any

from campaign.models import Wound
from campaign.terms import Location, RefusedError, WoundLevel, plain
from combat.models import Side
from combat.models.encounter import MAX_CONDITIONS, Condition
from combat.rules import wounds
from combat.rules.situation import Armour
from combat.rules.terms import Movement, Posture, signed
from combat.scene.fighter import Fighter
from combat.scene.sheet import Arm
from combat.services import consequences
from combat.services.characters import SheetChange
from combat.services.fight import Fight
from combat.visibility import OBVIOUS

MOVING = {
    Movement.STATIONARY: "stationary",
    Movement.WALKING: "walking",
    Movement.RUNNING: "running",
    Movement.VEHICLE: "in a vehicle",
    Movement.VEHICLE_EVADING: "in an evading vehicle",
}


def pose(fight: Fight, fighter: Fighter, posture: Posture) -> None:
    if fighter.row.down and posture != Posture.LYING:
        fight.set(fighter.row, down=0)
        # The fall made him stationary. Left so, he would be an easy target for the rest of the fight.
        if fighter.row.movement == Movement.STATIONARY:
            fight.set(fighter.row, movement=Movement.WALKING)
    fight.set(fighter.row, posture=posture)


def move(fight: Fight, fighter: Fighter, movement: Movement) -> None:
    fight.set(fighter.row, movement=movement)
    if movement != Movement.STATIONARY:
        fight.spoil_aim(fighter)


def set_posture(fight: Fight, fighter: Fighter, posture: Posture) -> None:
    pose(fight, fighter, posture)
    fight.say(fighter, f" is {posture}.")


def set_movement(fight: Fight, fighter: Fighter, movement: Movement) -> None:
    aimed = fighter.holds_aim
    move(fight, fighter, movement)
    fight.say(fighter, f" is {MOVING[movement]}", ", which spoils the aim." if aimed != fighter.holds_aim else ".")


def set_side_movement(fight: Fight, side: Side, movement: Movement) -> None:
    for fighter in fight.scene.present:
        if fighter.row.side == side and not fighter.inanimate:
            move(fight, fighter, movement)
    fight.say(f"{side.label}: everyone is {MOVING[movement]}.", secret=True)


def draw(fight: Fight, fighter: Fighter, arm: Arm | None) -> None:
    fight.set(fighter.row, weapon=arm.row.number if arm else 0)
    fight.say(fighter, f" readies the {arm.name}." if arm else " is bare-handed.")


def set_grip(fight: Fight, fighter: Fighter, grip: str, on: bool) -> None:
    fight.set(fighter.row, **{grip: on})
    fight.say(fighter, f": {grip.replace('_', ' ')} is {'on' if on else 'off'}.", secret=True)


def set_hidden(fight: Fight, fighter: Fighter, hidden: bool) -> None:
    fight.set(fighter.row, hidden=hidden)
    fight.say(fighter, " is hidden from the players." if hidden else " appears.", secret=hidden)


def set_details(fight: Fight, fighter: Fighter, label: str, side: Side, size_m: Decimal, speed_m: Decimal) -> None:
    if label != fighter.label and fight.free_label(label) != label:
        raise RefusedError(f"another figure is called {label}", "label")
    fight.set(fighter.row, label=label, side=side, speed_m=speed_m)
    fight.set(fighter.sheet.character, height_m=size_m)
    fight.say(fighter, f" is set to {side}, {plain(size_m)} m, {plain(speed_m)} m an action.", secret=True)


def knock_down(fight: Fight, fighter: Fighter) -> None:
    consequences.knock_down(fight, fighter, fight.scene.book.whole("wound_recovery"))
    fight.spoil_aim(fighter)
    fight.say(fighter, " is knocked down.")


def wound(fight: Fight, fighter: Fighter, location: Location, level: WoundLevel, stunning: bool) -> None:
    book = fight.scene.book
    shock, stun = wounds.points(level, fighter.sheet.life, stunning, book)
    row = book.wound(level)
    injury = Wound(location=location.value, level=level.value, shock=shock, stun=stun)
    aftermath = consequences.inflict(fight, fighter, injury, knocks_down=bool(row and row.knocks_down))
    fight.say(fighter, f" takes a {injury}.", aftermath=aftermath)


def heal(fight: Fight, fighter: Fighter, number: int) -> None:
    injury = next((injury for injury in fighter.sheet.wounds if injury.number == number), None)
    if injury is None:
        raise RefusedError(f"{fighter.label} has no such wound")
    fight.set(injury, removed=True)
    fight.say(fighter, f" is healed of a {injury}.")


def change_sheet(fight: Fight, fighter: Fighter, change: SheetChange) -> None:
    fight.say(fighter, change(fight, fighter.sheet), secret=True)


def set_cover(fight: Fight, fighter: Fighter, cover: Armour | None) -> None:
    fight.set(fighter.row, cover=cover and cover.model_dump(mode="json"))
    if cover:
        hides = ", ".join(location.label for location in cover.covers)
        fight.say(fighter, f" takes cover {plain(cover.value)} over: {hides}.", secret=True)
    else:
        fight.say(fighter, " leaves cover.", secret=True)


def _others(fight: Fight, fighter: Fighter | None, name: str) -> list[dict[str, Any]]:
    return [held for held in (fighter.row if fighter else fight.encounter).conditions if held["name"] != name]


def add_condition(fight: Fight, fighter: Fighter | None, condition: Condition) -> None:
    """On a figure, or with none on the whole scene. It replaces one of the same name."""
    others = _others(fight, fighter, condition.name)
    if len(others) >= MAX_CONDITIONS:
        raise RefusedError(f"there can be at most {MAX_CONDITIONS} conditions here: clear one first")
    fight.set(fighter.row if fighter else fight.encounter, conditions=[*others, condition.model_dump()])
    modifier = f" {signed(condition.modifier)}" if condition.modifier else ""
    if fighter and condition.name in OBVIOUS and not modifier:
        fight.say(fighter, " is held." if condition.name == "held" else f" has {condition.name}.")
    else:
        fight.say(fighter or "The scene", f": {condition.name}{modifier}.", secret=True)


def clear_condition(fight: Fight, fighter: Fighter | None, name: str) -> None:
    fight.set(fighter.row if fighter else fight.encounter, conditions=_others(fight, fighter, name))
    fight.say(fighter or "The scene", f": {name} is cleared.", secret=True)
