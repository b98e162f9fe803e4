"""A shield as cover against fire."""

from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Face, Hex
from combat.rules.situation import Armour
from combat.rules.wounds import shield_cover


def cover(fight: Fight, target: Figure, source: Hex | None) -> tuple[Armour, ...]:
    """Against fire from `source`. Where no map says otherwise, the bearer faces the fire."""
    if not (target.sheet.has_shield or target.shield) or target.inanimate or target.sheet.fallen:
        return ()
    place = target.hex if fight.encounter.columns else None
    if place and source and place != source and hexes.face_toward(place, target.facing, source) != Face.FRONT:
        return ()
    return shield_cover(target.sheet.anatomy, fight.book) if target.shielded else ()
