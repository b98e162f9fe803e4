"""The enemies that a skirmisher reckons with, as far as its side knows them."""

from typing import NamedTuple

from campaign.locations import HUMAN
from combat.engine.board import cover, light, sightings
from combat.engine.state.belongings import WeaponItem
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF
from combat.engine.tactics import chances
from combat.engine.tactics.chances import Party
from combat.engine.tactics.prospects import Outlook, targets_of
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules.bodies import Body
from combat.rules.terms import Kind, Posture

# In a crowd, the further ones are left out.
_MOST_THREATS = 5


class Pose(NamedTuple):
    """All that a line of fire needs to know of someone."""

    place: Hex
    posture: Posture
    size_m: float
    body: Body


class Threat(NamedTuple):
    figure: Figure
    # If not, only its place is remembered, and nothing else may be read from the figure but its label.
    seen: bool
    # None with no map.
    pose: Pose | None
    kind: Kind
    attacker: Party
    # How many of its attacks the skirmisher must expect, since it has the skirmisher's friends to fire at too.
    attacks: float
    is_dim: bool


def _threat(outlook: Outlook, figure: Figure, pose: Pose | None, item: WeaponItem | None, seen: bool) -> Threat:
    fight, actor = outlook.fight, outlook.actor
    fires = item is not None and item.fires
    kind = Kind.MELEE if not fires else Kind.BLAST if item and item.blast_m else Kind.FIRE
    attacks = float(item.rate_of_fire if item and fires else 1)
    if seen:
        friends = [other for other in outlook.friends() if figure in targets_of(fight, other)]
        attacks = 0 if figure.unaware else attacks / (1 + len(friends))
    else:
        attacks /= 1 + len(outlook.friends())
    is_dim = seen and light.is_dim_to(fight, actor, figure)
    return Threat(figure, seen, pose, kind, chances.as_enemy(fight, actor, item), attacks, is_dim)


def _remembered(outlook: Outlook, figure: Figure, place: Hex) -> Threat:
    """It is supposed to stand there still, armed as the skirmisher is."""
    guns, size_m = outlook.guns(), float(outlook.fight.book.number("part_heights_m"))
    return _threat(
        outlook,
        figure,
        Pose(place, Posture.STANDING, size_m, outlook.fight.book.body(HUMAN)),
        guns[0].item if guns else None,
        seen=False,
    )


def _seen(outlook: Outlook, figure: Figure) -> Threat:
    place, held = figure.hex if outlook.here else None, figure.in_hand
    if outlook.fight.shapes and (ends := outlook.ground.ends(outlook.actor, figure)):
        place = ends[1]
    size_m = cover.size_m_of(outlook.fight, figure)
    pose = Pose(place, figure.effective_posture, size_m, figure.sheet.anatomy) if place else None
    return _threat(outlook, figure, pose, held.item if held else None, seen=True)


def known_to(outlook: Outlook) -> list[Threat]:
    """Those whom it sees itself, then those whom its side sees, then those remembered: the nearest first."""
    fight, actor, here = outlook.fight, outlook.actor, outlook.here
    in_view = targets_of(fight, actor)
    if here is None:
        return [_seen(outlook, figure) for figure in sorted(in_view, key=outlook.range_to)[:_MOST_THREATS]]
    unseen, known = sightings.unseen_by(fight, actor), list[tuple[int, int, int, Hex]]()
    for other in fight.present:
        if other.side not in ENEMIES_OF[actor.side]:
            continue
        if other.number not in unseen:
            if other.hex and outlook.is_enemy(other):
                known.append((other not in in_view, hexes.distance(here, other.hex), other.number, other.hex))
        elif place := other.last_seen.get(actor.side):
            known.append((2, hexes.distance(here, place), other.number, place))
    threats = []
    for _, _, number, place in sorted(known)[:_MOST_THREATS]:
        other = fight.figures[number]
        if number not in unseen:
            threats.append(_seen(outlook, other))
        elif not sightings.in_sight(fight, actor, here, None, place):
            threats.append(_remembered(outlook, other, place))
    return threats
