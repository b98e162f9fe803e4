"""How exposed a figure would be in another place, to the enemies whom its side sees."""

from fractions import Fraction
from typing import NamedTuple

from combat.engine.board import cover, sightings
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules.odds import share_covered

# In a crowd, the further ones are left out.
_NEAREST = 12


class Exposure(NamedTuple):
    enemy: Figure
    place: Hex
    # The share of that enemy's hits that would land on cover. None if the enemy would not see the figure.
    covered: Fraction | None


def exposure(fight: Fight, figure: Figure, place: Hex) -> list[Exposure]:
    """In the figure's present posture, and from the nearest enemy on."""
    unseen = sightings.unseen_by(fight, figure)
    enemies = [(other, other.hex) for other in fight.present if other.hex and other.threatens(figure)]
    enemies = [(enemy, at) for enemy, at in enemies if enemy.number not in unseen and not enemy.unaware]
    found = []
    for enemy, at in sorted(enemies, key=lambda pair: hexes.distance(pair[1], place))[:_NEAREST]:
        covered = None
        if sightings.in_sight(fight, enemy, at, figure, place):
            behind = cover.cover_of(fight, cover.eye_towards(fight, enemy, at, place), figure, place)
            covered = share_covered(behind, figure.sheet.anatomy)
        found.append(Exposure(enemy, at, covered))
    return found
