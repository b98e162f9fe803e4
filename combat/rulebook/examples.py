"""What each ruling does to the odds, worked out with the campaign's own tables."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from campaign.terms import WeaponType
from combat.rulebook.wording import number
from combat.rules import collision
from combat.rules.odds import odds, success_chance
from combat.rules.situation import Profile, Situation, Weapon
from combat.rules.tables import RULING_CHOICES, Rulebook
from combat.rules.terms import Kind

_WORN_RIFLE = Weapon(type=WeaponType.RIFLE, dpv=Decimal(1), range_m=Decimal(100), mq=5, dam=2)
_FUMBLES = {"fumble_no_effect": "harmless", "fumble_stray": "stray", "fumble_jammed": "jam", "fumble_broken": "broken"}
# The collision rating of Gill, in the published rules' worked example.
_EXAMPLE_RATING = 17


class Example(NamedTuple):
    setting: str
    # The outcome under each choice.
    outcomes: dict[str, str]


def _percent(chance: Fraction) -> str:
    return f"{round(chance * 100)}%"


def _between_columns(book: Rulebook) -> tuple[str, str]:
    ratings = {column.rating for column in book.collision_columns}
    skipped = set(range(min(ratings), max(ratings))) - ratings
    rating = min(sorted(skipped or ratings), key=lambda rating: abs(rating - _EXAMPLE_RATING))
    knock_down, _, _ = collision.look_up(rating, book)
    setting = f"A figure is hit at CR {number(rating)}"
    if not skipped:
        setting += ", in a table that skips no rating"
    return setting, f"knocked down {knock_down + 1}%"


def _fumble_rule(book: Rulebook) -> tuple[str, str]:
    firer = Profile(name="", skill=1, weapon=_WORN_RIFLE)
    shot = Situation(kind=Kind.FIRE, attacker=firer, target=Profile(name=""), range_m=Decimal(0))
    chances = odds(shot, book).bars[0].chances
    fumbles = [f"{word} {_percent(chances[key])}" for key, word in _FUMBLES.items() if key in chances]
    return "A shot at skill 1 with a worn rifle (DAM 2)", ", ".join(fumbles) or "never fumbles"


def _attribute_divisor(book: Rulebook) -> tuple[str, str]:
    attacker, defender = Profile(name="", skill=1, dexterity=12), Profile(name="", skill=1, dexterity=9)
    checks = odds(Situation(kind=Kind.MELEE, attacker=attacker, target=defender), book).checks
    return "Dexterity 12 strikes at Dexterity 9, both at skill 1", f"lands {_percent(success_chance(checks))}"


def _unjam_modifiers(book: Rulebook) -> tuple[str, str]:
    figure = Profile(name="", skill=2, weapon=Weapon(type=WeaponType.RIFLE, mq=5, jammed=True))
    (check,) = odds(Situation(kind=Kind.UNJAM, attacker=figure), book).checks
    return "Unjamming a sound weapon at skill 2", f"clears {_percent(check.chance)}"


_PROBES: dict[str, Callable[[Rulebook], tuple[str, str]]] = {
    "between_columns": _between_columns,
    "fumble_rule": _fumble_rule,
    "attribute_divisor": _attribute_divisor,
    "unjam_modifiers": _unjam_modifiers,
}


def example(ruling: str, book: Rulebook) -> Example:
    probe = _PROBES[ruling]
    outcomes = {choice: probe(book.with_rulings({ruling: choice}))[1] for choice in RULING_CHOICES[ruling]}
    return Example(probe(book)[0], outcomes)
