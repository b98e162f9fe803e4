"""The GM's plain edits of an object: its armour, structure, speed and weapons, and keeping it as a template."""

from decimal import Decimal

from campaign.terms import CharacterKind, RefusedError, plain
from combat.engine.edits import roster
from combat.engine.state.belongings import Carried, WeaponItem, issued
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.upkeep import equipment
from combat.rules.terms import Movement
from combat.rules.values import changed


def _require_object(figure: Figure) -> None:
    if not figure.inanimate:
        raise RefusedError(f"{figure.label} is not a vehicle or another object")


def _issue(fight: Fight, figure: Figure, item: WeaponItem) -> None:
    equipment.require_room(figure.sheet, item)
    fight.give(figure.sheet, issued(item))


def add(
    fight: Fight,
    name: str,
    size_m: Decimal,
    speed_m: Decimal = Decimal(0),
    hull: Decimal | None = None,
    structure: Decimal | None = None,
    mounted: WeaponItem | None = None,
    hidden: bool = False,
    width_m: Decimal | None = None,
    cover_height_m: Decimal | None = None,
) -> Figure:
    figure = roster.add_extra(fight, FigureRole.OBJECT, name, size_m, speed_m, hidden)
    fight.set(figure.sheet, hull=hull or Decimal(0), structure=structure or None)
    fight.set(figure.sheet, width_m=width_m or None, cover_height_m=cover_height_m)
    if mounted:
        _issue(fight, figure, mounted)
    return figure


def drive(fight: Fight, figure: Figure, speed_m: Decimal) -> None:
    """A new speed starts or stops the vehicle. An evading vehicle goes on evading."""
    if speed_m == figure.speed_m:
        return
    if speed_m and figure.wrecked:
        raise RefusedError(f"{figure.label} is wrecked, and cannot move until it is repaired", "speed_m")
    fight.set(figure, speed_m=speed_m)
    if not speed_m:
        fight.set(figure, movement=Movement.STATIONARY)
    elif figure.movement == Movement.STATIONARY:
        fight.set(figure, movement=Movement.VEHICLE)


def _require_damage(damage: Decimal, structure: Decimal | None) -> None:
    if damage and not structure:
        raise RefusedError("damage comes off structure points, so give it some first", "damage")
    if structure and damage > structure:
        raise RefusedError(f"it has only {plain(structure)} structure points to lose", "damage")


def set_state(
    fight: Fight,
    figure: Figure,
    speed_m: Decimal,
    hull: Decimal | None,
    structure: Decimal | None,
    damage: Decimal | None,
) -> None:
    """An object with no structure cannot be wrecked. With no `damage` given, its damage is unchanged."""
    _require_object(figure)
    if damage is None:
        damage = min(figure.damage, structure or Decimal(0))
    _require_damage(damage, structure)
    fight.set(figure.sheet, hull=hull or Decimal(0), structure=structure or None)
    fight.set(figure, damage=damage)
    drive(fight, figure, speed_m)
    state = [f"armour {plain(hull or 0)}"]
    if structure:
        state.append(f"structure {plain(structure - damage)}/{plain(structure)}")
    if figure.wrecked:
        state.append("wrecked")
    else:
        state.append(f"{plain(speed_m)} m an action" if speed_m else "no speed")
    fight.say(figure, f" is set to {', '.join(state)}.", secret=True)


def repair(fight: Fight, figure: Figure) -> None:
    _require_object(figure)
    if not figure.damage:
        raise RefusedError(f"{figure.label} is not damaged")
    fight.set(figure, damage=Decimal(0))
    fight.say(figure, " is repaired.", secret=True)


def mount(fight: Fight, figure: Figure, mounted: WeaponItem) -> None:
    _require_object(figure)
    _issue(fight, figure, mounted)
    fight.say(figure, f" mounts the {mounted}.", secret=True)


def unmount(fight: Fight, figure: Figure, weapon: int) -> None:
    _require_object(figure)
    carried = figure.carrying(weapon)
    fight.set(carried, removed=True)
    hands = [part for rider in figure.riders for part in equipment.fit_hands(fight, rider)]
    if figure.weapon == weapon:
        fight.set(figure, weapon=0)
    fight.say(figure, f" no longer has the {carried.name}.", *hands, secret=True)


def save_template(fight: Fight, figure: Figure, name: str) -> None:
    """Saves the vehicle with its weapons loaded and repaired. Damage and speed are not kept."""
    _require_object(figure)
    template = fight.create(changed(figure.sheet, name=name, kind=CharacterKind.VEHICLE, owner_id=None, belongings=[]))
    for weapon in figure.sheet.weapons:
        item, spare = weapon.item, weapon.stocked
        fight.give(template, Carried(item, rounds=item.magazine or 0, mq=weapon.mq, spare=spare, full_spare=spare))
    fight.say(figure, f" is saved as the vehicle template “{name}”.", secret=True)
