"""The fire modifier table and its footnotes, shared by aimed fire, area fire and blasts."""

from campaign.terms import Eyesight, plain
from combat.rules.modifiers import Modifiers
from combat.rules.situation import Profile, Situation
from combat.rules.tables import Rulebook, band_for
from combat.rules.terms import Kind, Movement, Option, Origin, Posture
from combat.rules.values import changed


def _target(modifiers: Modifiers, situation: Situation, target: Profile) -> None:
    if target.posture != Posture.STANDING:
        modifiers.row(f"target_{target.posture}", f"{target.name} is {target.posture}")

    if target.light == "dim":
        cancelled = "not when shooting blind" if Option.BLIND in situation.options else ""
        modifiers.row("target_dim", f"{target.name} is in poor light", cancelled)

    size = band_for(modifiers.book.sizes, target.size_m)
    if size.value:
        why = f"{target.name} measures {plain(target.size_m)} m"
        modifiers.add("target_size", "Target size", size.value, size.origin, why, row=f"size_bands-{size.key}")

    cancelled = ""
    if situation.attacker.weapon.guided:
        cancelled = "not for a guided weapon"
    elif situation.kind == Kind.AREA_FIRE and not target.crossing:
        cancelled = "only when entering or leaving the area"
    if target.movement in (Movement.STATIONARY, Movement.RUNNING):
        modifiers.row(f"target_{target.movement}", f"{target.name} is {target.movement}", cancelled)
    elif (speed := band_for(modifiers.book.speeds, target.speed_m)).value:
        why = f"{plain(target.speed_m)} m an action"
        row = f"speed_bands-{speed.key}"
        modifiers.add("target_speed", "Target speed", speed.value, speed.origin, why, cancelled, row)


def _firer(modifiers: Modifiers, situation: Situation) -> None:
    firer = situation.attacker
    if firer.movement not in (Movement.STATIONARY, Movement.WALKING):
        modifiers.row(f"firer_{firer.movement}", f"{firer.name}'s movement")
    if firer.eyesight not in (Eyesight.AVERAGE, Eyesight.EXCELLENT):
        cancelled = ""
        if firer.weapon.remote_sight:
            cancelled = "not with a remote sight"
        elif Option.BLIND in situation.options:
            cancelled = "not when shooting blind"
        modifiers.row(f"eyesight_{firer.eyesight}", f"{firer.name}'s eyesight", cancelled)
    if firer.shock or firer.stun:
        modifiers.row("wounded", f"{firer.name} has shock or stun")
    if firer.wounded and firer.weapon_arm_wounded(modifiers.book):
        modifiers.row("weapon_arm_wounded", "the part that holds the weapon is wounded")
    if firer.wrong_hand:
        modifiers.row("wrong_hand", f"{firer.name} uses the off hand")
    if firer.two_weapons:
        modifiers.row("two_weapons", f"{firer.name} fires two weapons")


def fire_modifiers_of(situation: Situation, target: Profile | None, book: Rulebook) -> Modifiers:
    """A blast is aimed at a spot, so it has no target."""
    area = situation.kind in (Kind.AREA_FIRE, Kind.CROSSING)
    firer = situation.attacker
    if firer.weapon.thrown and firer.skill is None:
        firer = changed(firer, skill=0)
    modifiers = Modifiers(book, firer, "fire_modifiers")
    modifiers.skill("not added in area fire" if area else "")
    if Option.HASTY in situation.options:
        modifiers.harder("hasty", "Hasty", Origin.TEXT)
    if Option.BLIND in situation.options:
        modifiers.harder("blind", "Shooting blind", Origin.TEXT)
    if target:
        _target(modifiers, situation, target)
    _firer(modifiers, situation)
    if target and Option.CROWD in situation.options:
        modifiers.row("crowd", "a miss may hit a bystander", "not in area fire" if area else "")
    modifiers.own(target.against if target else ())
    return modifiers
