from decimal import Decimal

import pytest

from campaign.models import Weapon
from campaign.models.equipment import issued
from combat.engine.edits import roster
from combat.models import Encounter
from combat.store.loading import load_fight


@pytest.fixture
def fight(cast):
    """The sample fight in memory. Nothing done to it is saved."""
    return load_fight(cast.campaign, Encounter.objects.get(campaign=cast.campaign, number=1))


@pytest.fixture
def arm(fight):
    """Gives a figure a weapon from the armoury, and returns it as carried."""
    armoury = {weapon.name: weapon for weapon in Weapon.living(fight.campaign)}

    def give(figure, name):
        row = fight.create(issued(figure.sheet.character, armoury[name]))
        figure.sheet.belongings.append(row)
        fight.effects.clear()
        return figure.carrying(row.number)

    return give


@pytest.fixture
def armed(fight, arm):
    """As `fight`, with grenades all round, a gun on the truck, and a truck that can be wrecked."""
    for figure in fight.present:
        arm(figure, "Light machine gun" if figure.inanimate else "Grenade")
        if figure.inanimate:
            figure.sheet.character.hull, figure.sheet.character.structure = Decimal("0.5"), Decimal(2)
    return fight


@pytest.fixture
def field(fight):
    """A bare map of 2 m hexes, with nobody on it."""
    for figure in fight.present:
        roster.withdraw(fight, figure)
    fight.set(fight.encounter, map_number=0, width_m=0, height_m=0, columns=60, rows=12, movement_follows_map=True)
    fight.close()
    return fight
