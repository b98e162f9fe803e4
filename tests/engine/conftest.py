from decimal import Decimal

import pytest

from combat.engine.edits import roster
from combat.engine.state.belongings import issued
from combat.engine.upkeep.log import close
from combat.rules.values import changed
from tests.engine.gm import GM
from tests.engine.raid import ARMOURY, raid


@pytest.fixture
def fight():
    return raid()


@pytest.fixture
def arm(fight):
    """Gives a figure something from the armoury, and returns it as carried or worn."""

    def give(figure, name, **changes):
        piece = fight.give(figure.sheet, issued(changed(ARMOURY[name], **changes)))
        fight.effects.clear()
        return piece

    return give


@pytest.fixture
def armed(fight, arm):
    """As `fight`, with grenades all round, a gun on the truck, and a truck that can be wrecked."""
    for figure in fight.present:
        arm(figure, "Light machine gun" if figure.inanimate else "Grenade")
        if figure.inanimate:
            fight.set(figure.sheet, hull=Decimal("0.5"), structure=Decimal(2))
    fight.effects.clear()
    return fight


@pytest.fixture
def field(fight):
    """A bare map of 2 m hexes, with nobody on it."""
    for figure in fight.present:
        roster.withdraw(fight, figure)
    fight.set(fight.encounter, map_number=0, width_m=Decimal(0), height_m=Decimal(0))
    fight.set(fight.encounter, columns=60, rows=12, movement_follows_map=True)
    close(fight)
    return fight


@pytest.fixture
def gm(fight):
    return GM(fight)
