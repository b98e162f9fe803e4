import pytest

from combat.models import Encounter
from combat.store.loading import load_fight


@pytest.fixture
def fight(cast):
    """The sample fight in memory. Nothing done to it is saved."""
    return load_fight(cast.campaign, Encounter.objects.get(campaign=cast.campaign, number=1))
