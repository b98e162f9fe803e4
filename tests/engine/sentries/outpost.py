"""Sentries for tests."""

from combat.engine.actions.sentry import SetAwareness, SetPatrol
from combat.engine.edits import lifetime, maps, roster
from combat.engine.play import play
from combat.engine.state.belongings import issued
from combat.engine.state.sides import Side
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex
from combat.rules.values import changed
from tests.engine.gm import GM
from tests.engine.raid import ARMOURY, TEMPLATES, planned, planned_raid

NORTH, SOUTH = 0, 3


def lull(fight, *figures, unaware=True):
    play(fight, SetAwareness(figures=tuple(figure.number for figure in figures), unaware=unaware))


def patrol(fight, figures, *route):
    play(fight, SetPatrol(figures=tuple(figure.number for figure in figures), route=[Hex(*place) for place in route]))


def give(gm, label, name, **changes):
    piece = gm.fight.give(gm[label].sheet, issued(changed(ARMOURY[name], **changes)))
    gm.fight.effects.clear()
    return piece.number


def outpost(*posts, start=True):
    """On 2 m hexes: Vasquez at 5,20, Okafor at 9,20, and an unaware guard at each (column, row, facing)."""
    fight = planned()
    party = planned_raid().present[:2]
    roster.add_characters(fight, [roster.copy_sheet(fight, one.sheet, one.label) for one in party], Side.PARTY)
    guards = roster.add_copies(fight, TEMPLATES["Guard"], len(posts), Side.ENEMIES)
    maps.lay_out(fight, 70, 24, fight.encounter.hex_m)
    for figure, (column, row, facing) in zip(fight.present, [(5, 20, NORTH), (9, 20, NORTH), *posts], strict=True):
        fight.set(figure, hex=Hex(column, row), facing=facing, turned=True)
    close(fight)
    lull(fight, *guards)
    gm = GM(fight)
    if start:
        gm.edit(lifetime.start)
    return gm


def off_guard(fight, seed):
    """For the property tests: the raid's guards are unaware and two patrol. With an even seed, the party explores."""
    enemies = [figure for figure in fight.present if figure.side == Side.ENEMIES]
    for figure in enemies[:2]:
        fight.set(figure, patrol=(Hex(7, 3), Hex(7, 9), Hex(2, 8)))
    lull(fight, *enemies[: None if seed % 2 == 0 else 3])
