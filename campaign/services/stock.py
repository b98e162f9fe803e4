"""The default armoury and NPC templates. The values are Knockdown's own, not the published rules'."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from campaign.locations import HUMAN_LOCATIONS
from campaign.models import Armour, Campaign, Character, Weapon
from campaign.models.equipment import issued
from campaign.names import identity
from campaign.qualities import Quality
from campaign.services.stock_creatures import creatures
from campaign.services.writing import insert, writing
from campaign.terms import USUAL_SKILL, CharacterKind, Residue, WeaponType

Stock = Weapon | Armour | Character

_TORSO = ["upper_torso", "lower_torso"]
_BODY = list(map(str, HUMAN_LOCATIONS))


class _Template(NamedTuple):
    name: str
    quality: Quality
    equipment: tuple[str, ...]


_TEMPLATES = (
    _Template("Thug", Quality.GREEN, ("Pocket pistol", "Knife")),
    _Template("Guard", Quality.EXPERIENCED, ("Service pistol", "Baton", "Padded jacket")),
    _Template("Soldier", Quality.VETERAN, ("Assault rifle", "Knife", "Helmet", "Flak vest")),
    _Template("Commando", Quality.ELITE, ("Assault rifle", "Service pistol", "Knife", "Helmet", "Breastplate")),
)


def _weapon(name: str, kind: str, dpv: str, **values: Any) -> Weapon:
    values.setdefault("skill", USUAL_SKILL[WeaponType(kind)])
    return Weapon(name=name, type=kind, dpv=Decimal(dpv), **values)


def _gun(name: str, kind: str, dpv: str, range_m: int, rate: int, magazine: int, **values: Any) -> Weapon:
    values.setdefault("two_handed", kind != WeaponType.SIDEARM)
    return _weapon(name, kind, dpv, range_m=Decimal(range_m), rate_of_fire=rate, magazine=magazine, **values)


def _grenade(name: str, dpv: str, blast_m: int, **values: Any) -> Weapon:
    thrown = {"skill": "Thrown Weapon", "thrown": True, "magazine": 3}
    return _weapon(name, "heavy", dpv, blast_m=Decimal(blast_m), **thrown, **values)


def _area(afv: str, range_m: int, burst: int) -> dict[str, Any]:
    return {"afv": Decimal(afv), "area_range_m": Decimal(range_m), "rounds_per_burst": burst}


def _armoury() -> list[Weapon | Armour]:
    suit = {"full_suit": True, "initiative_penalty": 1}
    remote = {"mounted": True, "remote_sight": True, "two_handed": False}
    return [
        _gun("Pocket pistol", "sidearm", "0.2", 20, rate=2, magazine=7),
        _gun("Service pistol", "sidearm", "0.3", 50, rate=3, magazine=15),
        _gun("Heavy revolver", "sidearm", "0.5", 60, rate=2, magazine=6),
        _gun("Submachine gun", "rifle", "0.3", 150, rate=3, magazine=40, **_area("0.75", 100, burst=5)),
        _gun("Shotgun", "rifle", "0.6", 60, rate=2, magazine=8, **_area("1", 40, burst=1)),
        _gun("Assault rifle", "rifle", "0.7", 500, rate=3, magazine=60, **_area("1", 400, burst=10)),
        _gun("Marksman rifle", "rifle", "0.9", 1200, rate=1, magazine=10),
        _gun("Laser rifle", "rifle", "1", 1000, rate=2, magazine=12),
        _gun("Light machine gun", "heavy", "0.8", 800, rate=5, magazine=150, **_area("1.5", 700, burst=10)),
        _gun("Remote autocannon", "heavy", "4", 1500, rate=3, magazine=120, **_area("2", 1000, burst=10), **remote),
        _gun("Guided missile", "heavy", "20", 2000, rate=1, magazine=1, guided=True),
        _weapon("Knife", "melee", "0.2"),
        _weapon("Baton", "melee", "0.3", blunt=True),
        _weapon("Machete", "melee", "0.4"),
        _weapon("Staff", "melee", "0.3", blunt=True, long=True, two_handed=True),
        _weapon("Spear", "melee", "0.5", long=True, two_handed=True),
        Armour(name="Helmet", value=Decimal(1), rigid=True, covers=["head"]),
        Armour(name="Padded jacket", value=Decimal("0.2"), covers=[*_TORSO, "weapon_arm", "off_arm"]),
        Armour(name="Flak vest", value=Decimal("0.6"), covers=_TORSO),
        Armour(name="Breastplate", value=Decimal(1), rigid=True, covers=_TORSO),
        Armour(name="Ballistic suit", value=Decimal("0.4"), covers=_BODY[1:], **suit),
        Armour(name="Combat armour", value=Decimal("1.5"), rigid=True, covers=_BODY, **suit),
    ]


def _later_items() -> list[Weapon | Armour]:
    """Items added since the first release. If a campaign lacks any other stock item, its GM removed it."""
    return [
        _grenade("Grenade", "1", 6),
        _gun("Grenade launcher", "heavy", "1", 200, rate=1, magazine=4, blast_m=Decimal(5)),
        _weapon("Sword", "melee", "0.6", long=True),
        _gun("Bow", "rifle", "0.4", 60, rate=1, magazine=20, skill="Bow", quiet=True),
        Armour(name="Shield", value=Decimal(0), shield=True),
        _grenade("Smoke grenade", "0", 6, leaves=Residue.SMOKE.value),
        _grenade("Stun grenade", "0", 6, condition="stunned"),
        _grenade("Flare", "0", 8, leaves=Residue.LIGHT.value, turns=10),
        _weapon("Torch", "melee", "0.1", blunt=True, light_m=Decimal(6)),
        Armour(name="Night goggles", value=Decimal(0), night_sight=True),
        _gun("Quiet pistol", "sidearm", "0.3", 30, rate=2, magazine=10, quiet=True),
    ]


def item_names() -> set[str]:
    """Of the items that any campaign starts with, which are no secret."""
    return {item.name for item in (*_armoury(), *_later_items())}


def _later() -> list[Stock]:
    return [*_later_items(), *(creature.template for creature in creatures())]


def _settle(locked: Campaign, items: Iterable[Stock]) -> None:
    locked.stock_settled = sorted({*locked.stock_settled, *(item.name for item in items)})
    locked.save(update_fields=["stock_settled"])


def offered(campaign: Campaign) -> list[Stock]:
    """Unsaved stock items and templates to offer the GM. A name that the campaign has ever used is not offered."""
    unsettled = [item for item in _later() if item.name not in campaign.stock_settled]
    if not unsettled:
        return []
    items = (model.objects.filter(campaign=campaign).values_list("name", flat=True) for model in (Weapon, Armour))
    sheets = Character.objects.filter(campaign=campaign).exclude(kind=CharacterKind.COPY).values_list("name", flat=True)
    used = {identity(name) for name in chain(*items, sheets)}
    return [item for item in unsettled if identity(item.name) not in used]


def _add_creatures(locked: Campaign, names: Collection[str]) -> list[Stock]:
    """Each brings its weapons, unless the armoury has some of those names."""
    added: list[Stock] = []
    armoury = {identity(weapon.name): weapon for weapon in Weapon.living(locked)}
    for template, weapons in (creature for creature in creatures() if creature.template.name in names):
        added.append(insert(locked, template))
        for weapon in weapons:
            insert(locked, issued(template, armoury.get(identity(weapon.name)) or insert(locked, weapon)))
    return added


def accept(campaign: Campaign, names: Collection[str]) -> list[Stock]:
    """Adds those of the named items and templates that are still offered."""
    with writing(campaign) as locked:
        wanted = [item for item in offered(locked) if item.name in names]
        added: list[Stock] = [insert(locked, item) for item in wanted if not isinstance(item, Character)]
        added += _add_creatures(locked, [item.name for item in wanted])
        _settle(locked, added)
    return added


def decline(campaign: Campaign) -> None:
    with writing(campaign) as locked:
        _settle(locked, _later())


def stock_campaign(locked: Campaign, with_creatures: bool) -> None:
    armoury = {item.name: insert(locked, item) for item in (*_armoury(), *_later_items())}
    _settle(locked, _later() if with_creatures else _later_items())
    for stock in _TEMPLATES:
        template = Character(
            name=stock.name,
            kind=CharacterKind.TEMPLATE,
            notes=f"{stock.quality.heading}. A house template.",
            **stock.quality.scores(),
        )
        insert(locked, template)
        for item in stock.equipment:
            insert(locked, issued(template, armoury[item]))
    if with_creatures:
        _add_creatures(locked, locked.stock_settled)
