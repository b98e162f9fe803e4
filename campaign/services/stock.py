"""What a new campaign starts with. Every value here is a house value."""

from decimal import Decimal
from typing import Any

from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.equipment import USUAL_SKILL, issued
from campaign.services.writing import insert
from campaign.terms import Location, WeaponType

# name, type, DPV, range, rate of fire, magazine, then (AFV, area range, rounds per burst) and flags
_GUNS = (
    ("Pocket pistol", "sidearm", "0.2", 20, 2, 7, None, ""),
    ("Service pistol", "sidearm", "0.3", 50, 3, 15, None, ""),
    ("Heavy revolver", "sidearm", "0.5", 60, 2, 6, None, ""),
    ("Submachine gun", "rifle", "0.3", 150, 3, 40, ("0.75", 100, 5), "two_handed"),
    ("Shotgun", "rifle", "0.6", 60, 2, 8, ("1", 40, 1), "two_handed"),
    ("Assault rifle", "rifle", "0.7", 500, 3, 60, ("1", 400, 10), "two_handed"),
    ("Marksman rifle", "rifle", "0.9", 1200, 1, 10, None, "two_handed"),
    ("Laser rifle", "rifle", "1", 1000, 2, 12, None, "two_handed"),
    ("Light machine gun", "heavy", "0.8", 800, 5, 150, ("1.5", 700, 10), "two_handed"),
    ("Remote autocannon", "heavy", "4", 1500, 3, 120, ("2", 1000, 10), "mounted remote_sight"),
    ("Guided missile", "heavy", "20", 2000, 1, 1, None, "guided two_handed"),
)

_MELEE = (
    ("Knife", "0.2", ""),
    ("Baton", "0.3", "blunt"),
    ("Machete", "0.4", ""),
    ("Staff", "0.3", "blunt long two_handed"),
    ("Spear", "0.5", "long two_handed"),
)

_TORSO = ["upper_torso", "lower_torso"]
_BODY = [location.value for location in Location]

# name, value, rigid, covers, full suit
_ARMOUR = (
    ("Helmet", "1", True, ["head"], False),
    ("Padded jacket", "0.2", False, [*_TORSO, "weapon_arm", "off_arm"], False),
    ("Flak vest", "0.6", False, _TORSO, False),
    ("Breastplate", "1", True, _TORSO, False),
    ("Ballistic suit", "0.4", False, _BODY[1:], True),
    ("Combat armour", "1.5", True, _BODY, True),
)

# name, grade, Coolness, skill, Strength and Dexterity, equipment
_TEMPLATES = (
    ("Thug", "Green", 2, 0, 9, ("Pocket pistol", "Knife")),
    ("Guard", "Experienced", 4, 1, 10, ("Service pistol", "Baton", "Padded jacket")),
    ("Soldier", "Veteran", 6, 3, 11, ("Assault rifle", "Knife", "Helmet", "Flak vest")),
    ("Commando", "Elite", 8, 5, 13, ("Assault rifle", "Service pistol", "Knife", "Helmet", "Breastplate")),
)


def _weapon(name: str, kind: str, dpv: str, flags: str, **values: Any) -> Weapon:
    skill = USUAL_SKILL[WeaponType(kind)]
    return Weapon(name=name, type=kind, skill=skill, dpv=Decimal(dpv), **dict.fromkeys(flags.split(), True), **values)


def _armoury() -> list[Weapon | Armour]:
    items: list[Weapon | Armour] = []
    for name, kind, dpv, reach, rate, magazine, area, flags in _GUNS:
        gun = _weapon(name, kind, dpv, flags, range_m=Decimal(reach), rate_of_fire=rate, magazine=magazine)
        if area:
            gun.afv, gun.area_range_m, gun.rounds_per_burst = Decimal(area[0]), Decimal(area[1]), area[2]
        items.append(gun)
    items += [_weapon(name, "melee", dpv, flags) for name, dpv, flags in _MELEE]
    items += [
        Armour(
            name=name, value=Decimal(value), rigid=rigid, covers=covers, full_suit=suit, initiative_penalty=int(suit)
        )
        for name, value, rigid, covers, suit in _ARMOUR
    ]
    return items


def stock_campaign(locked: Campaign) -> None:
    armoury = {item.name: insert(locked, item) for item in _armoury()}
    for name, grade, coolness, level, score, equipment in _TEMPLATES:
        skills = dict.fromkeys(("Sidearm", "Combat Rifleman", "Melee"), level)
        template = Character(
            name=name,
            kind=Character.Kind.TEMPLATE,
            coolness=coolness,
            strength=score,
            dexterity=score,
            skills=skills | dict.fromkeys(("Heavy Weapons", "Balance", "Marksmanship"), level // 2),
            notes=f"{grade}. A house template.",
        )
        insert(locked, template)
        for item in equipment:
            insert(locked, issued(template, armoury[item]))
