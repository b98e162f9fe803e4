"""The diagram of a body, and what covers it."""

from typing import NamedTuple

from campaign.terms import Location, plain
from combat.rules.situation import Profile
from combat.rules.wounds import COVER, best_armour

# Seen from the front, top to bottom, in a box of 120 by 220.
OUTLINES = {
    Location.HEAD: "M60 4a14 16 0 1 0 .01 0z",
    Location.UPPER_TORSO: "M44 40h32q6 0 6 6l-3 36H41l-3-36q0-6 6-6z",
    Location.WEAPON_ARM: "M35 43l1 20-12 43-11-3 11-50q3-9 11-10z",
    Location.OFF_ARM: "M85 43l-1 20 12 43 11-3-11-50q-3-9-11-10z",
    Location.HAND: "M16 108a7 9 0 1 0 .01 0zM104 108a7 9 0 1 0 .01 0z",
    Location.LOWER_TORSO: "M41 85h38l2 31H39z",
    Location.LEG: "M39 119h19l-3 79H43zM62 119h19l-4 79H65z",
    Location.FOOT: "M43 201h12v13H33q0-7 10-9zM77 201H65v13h22q0-7-10-9z",
}


class Shelter(NamedTuple):
    name: str
    armour: str
    parts: str


class Covered(NamedTuple):
    """A target as the firer sees it."""

    figure: int
    # SVG paths.
    exposed: str
    shaded: str
    shelters: tuple[Shelter, ...]
    waived: bool


def _named(parts: list[Location]) -> str:
    left = [part for part in Location if part not in parts]
    if len(left) > 1:
        return ", ".join(part.label for part in parts)
    return f"all but the {left[0].label}" if left else "everything"


def covered(target: Profile) -> Covered:
    behind = {part: piece for part in Location if (piece := best_armour(target.cover, part))}
    shelters = tuple(
        Shelter(piece.name.capitalize(), plain(piece.value), _named([part for part in behind if behind[part] is piece]))
        for piece in dict.fromkeys(behind.values())
    )
    exposed = "".join(outline for part, outline in OUTLINES.items() if part not in behind)
    return Covered(target.key, exposed, "".join(map(OUTLINES.__getitem__, behind)), shelters, COVER in target.waived)
