import pytest

from tests.transfer.eventful import play


@pytest.fixture
def eventful(cast):
    return play(cast.gm, cast.campaign)
