"""Display text for the rule tables' rows and cells."""

from decimal import Decimal
from typing import Any

from campaign.terms import plain
from combat.rulebook.catalogue import Column, Table
from combat.rulebook.numbers import NUMBERS
from combat.rulebook.rulings import RULINGS
from combat.rules.tables import OWN, Rulebook
from combat.rules.terms import signed

# When a stock row applies, where its name does not say.
_HELP = {
    "collision_modifiers": {
        "other_standing": "For a figure who moves.",
        "other_kneeling": "For a figure who moves.",
        "hits_front": "For a figure who moves, by the face of the other that he hits.",
        "hits_side": "For a figure who moves, by the face of the other that he hits.",
        "hits_rear": "For a figure who moves, by the face of the other that he hits.",
        "heading_forward": "For a figure who moves, by his own heading.",
        "heading_oblique": "For a figure who moves, by his own heading.",
        "heading_backward": "For a figure who moves, by his own heading.",
        "other_unaware": "For a figure who moves, when the GM says so.",
        "hit_standing": "For a figure hit by one who moves.",
        "hit_kneeling": "For a figure hit by one who moves.",
        "heavy": "Once for a heavy figure, and again for each doubling of that mass.",
        "other_heavy": "Once against a heavy figure, and again for each doubling of that mass.",
        "other_four_legs": "Or more than four.",
    },
    "fire_modifiers": {
        "target_kneeling": "Also crouching or sitting.",
        "target_lying": "Also crawling.",
        "target_stationary": "Not for a guided weapon.",
        "target_running": "Not for a guided weapon.",
        "firer_running": "Rules out careful aim.",
        "firer_vehicle": "At ordinary speed.",
        "firer_vehicle_evading": "Rules out careful aim.",
        "eyesight_blind": "Not with a remote sight, or when shooting blind.",
        "eyesight_poor": "Also one eye. Not with a remote sight, or when shooting blind.",
        "eyesight_exceptional": "Not with a remote sight, or when shooting blind.",
        "wounded": "The firer has any shock or stun.",
        "weapon_arm_wounded": "Any part that is used for the weapon.",
        "wrong_hand": "The weapon is in the off hand.",
        "two_weapons": "One in each hand.",
        "crowd": "Aimed fire only. A miss may hit a bystander.",
        "target_dim": "On the target, to the firer's eyes. Not when shooting blind.",
    },
    "melee_modifiers": {
        "wounded": "Strike and block, with any shock or stun.",
        "weapon_arm_wounded": "Strike and block.",
        "leg_wounded": "Strike and block. Any part that is used for walking.",
        "higher": "Strike and block, from higher ground or over someone who kneels or lies.",
        "wrong_hand": "Strike and block.",
        "long_in_close_combat": "Strike and block.",
        "behind": "Strike only.",
        "surprise": "Strike only. The defender cannot block.",
        "two_weapons": "Strike only.",
        "shield": "Block only.",
        "full_rigid_armour": "Strike and block. The text leaves the value open.",
        "grounded": "Strike and block, for someone lying.",
        "guarding": "Block only. Guarding takes an action, and lasts until the next.",
        "charged": "Block only, until the next action of whoever charged.",
    },
    "range_bands": {
        "close": "Close area fire uses its damage factor.",
        "effective": "Other area fire uses its damage factor.",
    },
    "conditions": {
        "surrendered": "Out of the fight, and can be disarmed.",
        "fled": "Out of the fight, and off the map.",
        "over_the_edge": "Out of the fight until he is placed again.",
    },
    "difficulties": {
        "routine": "A strike, breaking free or first aid.",
        "difficult": "A block, morale, or a strike against a longer weapon.",
    },
}


def number(value: Decimal | int) -> str:
    # Error messages also format invalid values, and 1e999999 must not be written out in full.
    return (plain(value) if abs(Decimal(value).adjusted()) < 15 else f"{Decimal(value):.3g}").replace("-", "−")


def span(lowest: int | None, highest: int | None) -> str:
    if lowest is None:
        return "any total" if highest is None else f"{number(highest)} or less"
    if highest is None:
        return f"{number(lowest)} or more"
    return number(lowest) if lowest == highest else f"{number(lowest)} to {number(highest)}"


def _legible(label: str) -> str:
    # Python calls joiners and other spaces unprintable, but Persian, French and Japanese names are spelled with them.
    return "".join(letter for letter in label if letter.isprintable() or letter in "\u200c\u200d\u00a0\u3000").strip()


def name_of(table: Table, row: Any) -> str:
    match table.name:
        case "collision_columns":
            return f"CR {number(row.rating)}"
        case "size_bands" | "speed_bands":
            return "No limit" if row.up_to is None else f"Up to {number(row.up_to)} m"
        case "fumbles":
            return str(row.effect.label.capitalize())
        case "wounds":
            return str(row.key.replace("_", " ").capitalize())
        case "numbers":
            return NUMBERS[row.key].label
        case "rulings":
            return RULINGS[row.key].label
    return _legible(row.label[:80]) or str(row.key)


def help_for(table: Table, key: str) -> str:
    if table.name == "numbers":
        return NUMBERS[key].help
    if table.name == "rulings":
        return RULINGS[key].help
    if table.noun == "modifier" and key.startswith(OWN):
        return "Ticked by the GM in the roll form."
    return _HELP.get(table.name, {}).get(key, "")


def shown(row: Any, column: Column, book: Rulebook) -> str:
    value = getattr(row, column.name)
    if value is None:
        return column.blank
    if isinstance(value, bool):
        return "yes" if value else "no"
    if column.name == "difficulty":
        return next((level.label for level in book.difficulties if level.key == value), str(value))
    if column.name == "then":
        return next((other.label for other in book.conditions if other.key == value), str(value) or column.blank)
    if column.name == "choice":
        return RULINGS[row.key].choices[value]
    match column.style:
        case "signed":
            return signed(value) if value else "0"
        case "percentile":
            return f"{value:02d}"
        case "term":
            return str(value.label.capitalize())
    return value if isinstance(value, str) else number(value)
