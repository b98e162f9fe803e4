"""The stock armoury and templates as the engine's values. tests/services/test_sample.py compares them with the rows."""

from decimal import Decimal

from campaign.locations import HUMAN_LOCATIONS, Location
from campaign.terms import USUAL_SKILL, Residue, WeaponType
from combat.engine.state.belongings import ArmourItem, WeaponItem
from combat.rules.values import changed

_TORSO = (Location.UPPER_TORSO, Location.LOWER_TORSO)
_BODY = HUMAN_LOCATIONS
_SUIT = {"full_suit": True, "initiative_penalty": 1}
_THROWN = {"skill": "Thrown Weapon", "thrown": True, "magazine": 3}
_REMOTE = {"mounted": True, "remote_sight": True, "two_handed": False}


def _weapon(name, kind, dpv, **values):
    return WeaponItem(name, WeaponType(kind), Decimal(dpv), **{"skill": USUAL_SKILL[WeaponType(kind)]} | values)


def _gun(name, kind, dpv, range_m, rate, magazine, **values):
    values.setdefault("two_handed", kind != "sidearm")
    return _weapon(name, kind, dpv, range_m=Decimal(range_m), rate_of_fire=rate, magazine=magazine, **values)


def _area(afv, range_m, burst):
    return {"afv": Decimal(afv), "area_range_m": Decimal(range_m), "rounds_per_burst": burst}


_WEAPONS = (
    _gun("Pocket pistol", "sidearm", "0.2", 20, rate=2, magazine=7),
    _gun("Service pistol", "sidearm", "0.3", 50, rate=3, magazine=15),
    _gun("Heavy revolver", "sidearm", "0.5", 60, rate=2, magazine=6),
    _gun("Submachine gun", "rifle", "0.3", 150, rate=3, magazine=40, **_area("0.75", 100, burst=5)),
    _gun("Shotgun", "rifle", "0.6", 60, rate=2, magazine=8, **_area("1", 40, burst=1)),
    _gun("Assault rifle", "rifle", "0.7", 500, rate=3, magazine=60, **_area("1", 400, burst=10)),
    _gun("Marksman rifle", "rifle", "0.9", 1200, rate=1, magazine=10),
    _gun("Laser rifle", "rifle", "1", 1000, rate=2, magazine=12),
    _gun("Light machine gun", "heavy", "0.8", 800, rate=5, magazine=150, **_area("1.5", 700, burst=10)),
    _gun("Remote autocannon", "heavy", "4", 1500, rate=3, magazine=120, **_area("2", 1000, burst=10), **_REMOTE),
    _gun("Guided missile", "heavy", "20", 2000, rate=1, magazine=1, guided=True),
    _weapon("Knife", "melee", "0.2"),
    _weapon("Baton", "melee", "0.3", blunt=True),
    _weapon("Machete", "melee", "0.4"),
    _weapon("Staff", "melee", "0.3", blunt=True, long=True, two_handed=True),
    _weapon("Spear", "melee", "0.5", long=True, two_handed=True),
    _weapon("Grenade", "heavy", "1", **_THROWN, blast_m=Decimal(6)),
    _gun("Grenade launcher", "heavy", "1", 200, rate=1, magazine=4, blast_m=Decimal(5)),
    _weapon("Sword", "melee", "0.6", long=True),
    _gun("Bow", "rifle", "0.4", 60, rate=1, magazine=20, skill="Bow", quiet=True),
    _weapon("Smoke grenade", "heavy", "0", **_THROWN, blast_m=Decimal(6), leaves=Residue.SMOKE),
    _weapon("Stun grenade", "heavy", "0", **_THROWN, blast_m=Decimal(6), condition="stunned"),
    _weapon("Flare", "heavy", "0", **_THROWN, blast_m=Decimal(8), leaves=Residue.LIGHT, turns=10),
    _weapon("Torch", "melee", "0.1", blunt=True, light_m=Decimal(6)),
    _gun("Quiet pistol", "sidearm", "0.3", 30, rate=2, magazine=10, quiet=True),
)
_ARMOUR = (
    ArmourItem("Helmet", Decimal(1), (Location.HEAD,), rigid=True),
    ArmourItem("Padded jacket", Decimal("0.2"), (*_TORSO, Location.WEAPON_ARM, Location.OFF_ARM)),
    ArmourItem("Flak vest", Decimal("0.6"), _TORSO),
    ArmourItem("Breastplate", Decimal(1), _TORSO, rigid=True),
    ArmourItem("Ballistic suit", Decimal("0.4"), _BODY[1:], **_SUIT),
    ArmourItem("Combat armour", Decimal("1.5"), _BODY, rigid=True, **_SUIT),
    ArmourItem("Shield", Decimal(0), shield=True),
    ArmourItem("Night goggles", Decimal(0), night_sight=True),
)
ARMOURY = {
    item.name: changed(item, id=number, number=number)
    for items in (_WEAPONS, _ARMOUR)
    for number, item in enumerate(items, 1)
}

# name, Coolness, main skills, Strength and Dexterity, equipment
GRADES = (
    ("Thug", 2, 0, 9, ("Pocket pistol", "Knife")),
    ("Guard", 4, 1, 10, ("Service pistol", "Baton", "Padded jacket")),
    ("Soldier", 6, 3, 11, ("Assault rifle", "Knife", "Helmet", "Flak vest")),
    ("Commando", 8, 5, 13, ("Assault rifle", "Service pistol", "Knife", "Helmet", "Breastplate")),
)
