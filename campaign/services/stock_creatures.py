"""The stock templates that are not human. They are Knockdown's own, and nothing in the rules knows them by name."""

from decimal import Decimal
from typing import Any, NamedTuple

from campaign.models import Character, Weapon
from campaign.terms import USUAL_SKILL, CharacterKind, Tactic, WeaponType


class Creature(NamedTuple):
    """Unsaved."""

    template: Character
    weapons: tuple[Weapon, ...]


def _natural(name: str, dpv: str, **values: Any) -> Weapon:
    melee = WeaponType.MELEE
    return Weapon(name=name, type=melee.value, skill=USUAL_SKILL[melee], dpv=Decimal(dpv), natural=True, **values)


def _template(name: str, mass_kg: int, height_m: str, **values: Any) -> Character:
    kind = CharacterKind.TEMPLATE
    return Character(name=name, kind=kind, mass_kg=Decimal(mass_kg), height_m=Decimal(height_m), **values)


def creatures() -> list[Creature]:
    beast = {"body": "four_legged", "intelligence": 2, "eloquence": 0, "education": 0}
    hound = _template(
        "Hound",
        40,
        "0.8",
        **beast,
        size=5,
        strength=8,
        dexterity=12,
        coolness=6,
        walk_m=Decimal(14),
        run_m=Decimal(44),
        tactic=Tactic.ADVANCE.value,
        skills={"Melee": 2, "Balance": 2, "Stealth": 2},
        notes="Fast, and low enough to hide behind a low wall. A house template.",
    )
    great_beast = _template(
        "Great beast",
        700,
        "2.4",
        **beast,
        size=20,
        strength=20,
        dexterity=10,
        endurance=18,
        coolness=4,
        width_m=Decimal(4),
        run_m=Decimal(34),
        tactic=Tactic.CHARGE.value,
        skills={"Melee": 3, "Balance": 1},
        notes="Too big for a doorway, and too heavy to shove. One arrow will not stop it. A house template.",
    )
    soldier = _template(
        "Shelled soldier",
        120,
        "2",
        body="shelled",
        size=14,
        strength=14,
        dexterity=9,
        coolness=7,
        run_m=Decimal(24),
        starting_condition="sluggish",
        starting_turns=2,
        skills={"Combat Rifleman": 3, "Melee": 3, "Balance": 1},
        notes="An alien with a shell on its back, sluggish until two turns after it is alerted. A house template.",
    )
    shard_gun = Weapon(
        name="Shard gun",
        type=WeaponType.RIFLE.value,
        skill=USUAL_SKILL[WeaponType.RIFLE],
        dpv=Decimal("0.6"),
        range_m=Decimal(150),
        rate_of_fire=2,
        magazine=16,
        two_handed=True,
    )
    return [
        Creature(hound, (_natural("Bite", "0.3"),)),
        Creature(great_beast, (_natural("Claws", "0.7", long=True),)),
        Creature(soldier, (shard_gun, _natural("Pincer", "0.4"))),
    ]
