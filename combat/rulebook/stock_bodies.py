"""The bodies as shipped. The human's called shots are the text's; everything else here is house."""

from decimal import Decimal
from typing import Any

from campaign.locations import HUMAN, Location
from campaign.terms import WoundLevel
from combat.rules.bodies import Use
from combat.rules.tables import BodyRow, PartRow
from combat.rules.terms import Origin

BODIES = (
    BodyRow(key=HUMAN, label="Human", legs=2),
    BodyRow(key="four_legged", label="Four-legged", legs=4),
    BodyRow(key="shelled", label="Shelled", legs=2),
    BodyRow(key="single", label="Single part", legs=0),
)

_WEAPON, _OFF_HAND, _WALKING = ({"use": use} for use in (Use.WEAPON, Use.OFF_HAND, Use.WALKING))
_CORNER = {"corner": True}
_SHIELD = {"shield": True}
_SHELL = {"armour": Decimal(2), "rigid": True, "rear_only": True}

# Name, first and last face, potential, called shot, heights standing, kneeling and lying, and the rest.
_PARTS: dict[str, tuple[tuple[str, int, int, str, int | None, str, dict[str, Any]], ...]] = {
    HUMAN: (
        ("head", 1, 1, "kill", -3, "1.7 1.2 0.3", {}),
        ("upper_torso", 2, 3, "kill", -2, "1.3 0.8 0.2", _SHIELD),
        ("weapon_arm", 4, 4, "light", -1, "1.4 1.1 0.25", _WEAPON),
        ("off_arm", 5, 5, "light", -1, "1.4 1.1 0.25", _OFF_HAND | _CORNER | _SHIELD),
        ("hand", 6, 6, "light", -2, "1.4 1.1 0.25", _WEAPON),
        ("lower_torso", 7, 7, "serious", None, "0.9 0.5 0.15", _CORNER | _SHIELD),
        ("leg", 8, 9, "light", -1, "0.5 0.3 0.1", _WALKING | _CORNER),
        ("foot", 10, 10, "light", -2, "0.1 0.1 0.1", _WALKING | _CORNER),
    ),
    "four_legged": (
        ("head", 1, 1, "kill", -3, "1.6 1.1 0.6", _WEAPON),
        ("ribcage", 2, 3, "kill", -2, "1.1 0.7 0.4", _SHIELD),
        ("foreleg", 4, 5, "light", -1, "0.4 0.2 0.1", _WALKING),
        ("flank", 6, 7, "serious", -1, "1.1 0.7 0.4", _CORNER),
        ("hind_leg", 8, 9, "light", -1, "0.4 0.2 0.1", _WALKING | _CORNER),
        ("tail", 10, 10, "graze", -3, "1.2 0.7 0.2", _CORNER),
    ),
    "shelled": (
        ("head", 1, 1, "kill", -3, "1.6 1.1 0.3", _SHELL),
        ("upper_torso", 2, 4, "kill", -2, "1.3 0.8 0.25", _SHELL | _SHIELD),
        ("weapon_arm", 5, 5, "light", -1, "1.2 0.9 0.2", _WEAPON),
        ("off_arm", 6, 6, "light", -1, "1.2 0.9 0.2", _OFF_HAND | _CORNER | _SHIELD),
        ("lower_torso", 7, 8, "serious", -1, "0.8 0.5 0.2", _SHELL | _CORNER | _SHIELD),
        ("leg", 9, 10, "light", -1, "0.4 0.2 0.1", _WALKING | _CORNER),
    ),
    "single": (("bulk", 1, 10, "serious", None, "1.4 0.9 0.3", {}),),
}

PARTS = tuple(
    PartRow(
        key=f"{body}-{name}",
        origin=Origin.TEXT if body == HUMAN else Origin.HOUSE,
        body=body,
        label=Location(name).heading,
        first_face=first,
        last_face=last,
        potential=WoundLevel(potential),
        called=called,
        **dict(zip(("standing", "kneeling", "lying"), map(Decimal, heights.split()), strict=True)),
        **rest,
    )
    for body, parts in sorted(_PARTS.items())
    for name, first, last, potential, called, heights, rest in parts
)
