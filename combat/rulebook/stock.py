"""The rulebook as shipped. A row's key is its identity in every later version: never rename one."""

from decimal import Decimal

from combat.rulebook.numbers import BASE, HOUSE, NUMBERS, TEXT
from combat.rulebook.stock_bodies import BODIES, PARTS
from combat.rules import tables
from combat.rules.terms import FumbleEffect, Pace

_RATINGS = (2, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 18, 20, 22, 24, 26, 28)
_KNOCK_DOWN = (0, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 95, 96, 97, 98, 99)
_KNOCK_BACK = (1, 10, 20, 30, 40, 50, 60, 80, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99)

_COLLISION = (
    ("other_standing", "Other stands still", -5),
    ("other_kneeling", "Other kneels or lies", -6),
    ("hits_front", "Into the front", 0),
    ("hits_side", "Into the side", 2),
    ("hits_rear", "Into the rear", 8),
    ("heading_forward", "Going forward", 0),
    ("heading_oblique", "Going obliquely", -3),
    ("heading_backward", "Going backward", -6),
    ("other_unaware", "Other is unaware", 12),
    ("hit_standing", "Struck standing still", 5),
    ("hit_kneeling", "Struck kneeling or lying", 6),
)

_FIRE = (
    ("target_kneeling", "Target kneeling", -1),
    ("target_lying", "Target lying", -2),
    ("target_stationary", "Target stationary", 4),
    ("target_running", "Target running", -1),
    ("firer_running", "Firer running", -1),
    ("firer_vehicle", "From a vehicle", -1),
    ("firer_vehicle_evading", "From a fast or evading vehicle", -2),
    ("eyesight_blind", "Firer is blind", -8),
    ("eyesight_poor", "Poor eyesight", -1),
    ("eyesight_exceptional", "Exceptional eyesight", 1),
    ("wounded", "Wounded", -1),
    ("weapon_arm_wounded", "Weapon arm wounded", -1),
    ("wrong_hand", "Wrong hand", -1),
    ("two_weapons", "Two weapons", -1),
    ("crowd", "Into a crowd", -1),
)

_MELEE = (
    ("wounded", "Wounded", -1),
    ("weapon_arm_wounded", "Weapon arm wounded", -1),
    ("leg_wounded", "Leg wounded", -1),
    ("higher", "Higher", 1),
    ("wrong_hand", "Wrong hand", -3),
    ("long_in_close_combat", "Long weapon in close combat", -2),
    ("behind", "From behind", 3),
    ("surprise", "Surprise", 5),
    ("two_weapons", "Two weapons", -2),
    ("shield", "Shield", 2),
)

_SIZES = (("tiny", "0.25", -2), ("small", "1", -1), ("medium", "5", 0), ("large", "10", 1), ("huge", None, 2))
_SPEEDS = (("slow", "150", 0), ("fast", "300", -1), ("very_fast", "600", -2), ("fastest", None, -3))

_RANGES = (
    ("close", "0.5", "routine", "2", 3),
    ("effective", "1", "difficult", "1", 1),
    ("long", "2", "formidable", "1", 0),
    ("extreme", "4", "impossible", "0.5", None),
)

_DIFFICULTIES = {"simple": 2, "routine": 6, "difficult": 10, "formidable": 14, "impossible": 18}

_FUMBLES = (("no_effect", None, 1), ("stray", 2, 8), ("jammed", 9, 10), ("broken", 11, None))


def _modifiers(rows: tuple[tuple[str, str, int], ...]) -> tuple[tables.ModifierRow, ...]:
    return tuple(tables.ModifierRow(key=key, label=label, value=value, origin=TEXT) for key, label, value in rows)


def _bands(rows: tuple[tuple[str, str | None, int], ...]) -> tuple[tables.Band, ...]:
    return tuple(
        tables.Band(key=key, up_to=Decimal(up_to) if up_to else None, value=value, origin=TEXT)
        for key, up_to, value in rows
    )


STOCK = tables.Rulebook(
    collision_columns=tuple(
        tables.CollisionColumn(key=f"cr{rating}", rating=rating, knock_down=down, knock_back=back, origin=TEXT)
        for rating, down, back in zip(_RATINGS, _KNOCK_DOWN, _KNOCK_BACK, strict=True)
    ),
    collision_modifiers=(
        *_modifiers(_COLLISION),
        tables.ModifierRow(key="heavy", label="Heavy", value=4, origin=HOUSE),
        tables.ModifierRow(key="other_heavy", label="Other is heavy", value=-4, origin=HOUSE),
        tables.ModifierRow(key="other_four_legs", label="Other has four legs", value=-4, origin=HOUSE),
    ),
    fire_modifiers=(
        *_modifiers(_FIRE),
        tables.ModifierRow(key="target_dim", label="Dim light", value=-2, origin=HOUSE),
    ),
    melee_modifiers=(
        *_modifiers(_MELEE),
        # The text names this row but leaves its value open.
        tables.ModifierRow(key="full_rigid_armour", label="Full rigid armour", value=-2, origin=HOUSE),
        tables.ModifierRow(key="grounded", label="On the ground", value=-2, origin=HOUSE),
        tables.ModifierRow(key="guarding", label="On guard", value=4, origin=HOUSE),
        tables.ModifierRow(key="charged", label="After a charge", value=-2, origin=HOUSE),
    ),
    size_bands=_bands(_SIZES),
    speed_bands=_bands(_SPEEDS),
    range_bands=tuple(
        tables.RangeBand(
            key=key,
            label=key.capitalize(),
            multiple=Decimal(multiple),
            difficulty=difficulty,
            damage_factor=Decimal(factor),
            shift=shift,
            # The origin of the difficulty, which is what a roll's breakdown shows. The catalogue has the other
            # columns'.
            origin=BASE,
        )
        for key, multiple, difficulty, factor, shift in _RANGES
    ),
    difficulties=tuple(
        tables.Difficulty(key=key, label=key.capitalize(), target=target, origin=BASE)
        for key, target in _DIFFICULTIES.items()
    ),
    bodies=BODIES,
    parts=PARTS,
    wounds=(
        tables.WoundRow(key="serious", points=3, initiative=-2, knocks_down=True, disables=True),
        tables.WoundRow(key="light", points=1, initiative=-1, knocks_down=False, disables=True),
        tables.WoundRow(key="graze", points=1, initiative=0, knocks_down=False, disables=False),
    ),
    fumbles=tuple(
        tables.FumbleRow(key=key, lowest=lowest, highest=highest, effect=FumbleEffect(key), origin=TEXT)
        for key, lowest, highest in _FUMBLES
    ),
    conditions=(
        tables.ConditionRow(key="stunned", label="Stunned", skips=True, turns=2),
        tables.ConditionRow(key="dazzled", label="Dazzled", fire=-4, melee=-2, turns=2),
        tables.ConditionRow(key="bleeding", label="Bleeding", damage=1, turns=3),
        tables.ConditionRow(key="burning", label="Burning", rolls=-2, damage=2, turns=2),
        tables.ConditionRow(key="slowed", label="Slowed", initiative=-2, pace=Pace.WALK, turns=3),
        tables.ConditionRow(key="sluggish", label="Sluggish", rolls=-2, initiative=-4, pace=Pace.WALK, turns=2),
        tables.ConditionRow(key="held", label="Held", skips=True),
        tables.ConditionRow(key="surrendered", label="Surrendered", skips=True),
        tables.ConditionRow(key="fled", label="Fled", skips=True),
        tables.ConditionRow(key="over_the_edge", label="Over the edge", skips=True),
    ),
    numbers=tuple(
        tables.Number(key=key, value=Decimal(spec.stock), origin=spec.origin) for key, spec in NUMBERS.items()
    ),
    rulings=tuple(tables.Ruling(key=key, choice=choices[0]) for key, choices in tables.RULING_CHOICES.items()),
)
