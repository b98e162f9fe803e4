import pytest

from combat.transfer.sheets.workbooks import capped, reader
from tests.snapshot import Snapshot
from tests.transfer.eventful import play

_eventful = Snapshot(play)


@pytest.fixture(autouse=True)
def _workbooks_in_this_process(request, monkeypatch):
    """Starting the reader's own process takes longer than any test of what it reads."""
    if "capped_reader" not in request.fixturenames:
        monkeypatch.setattr(capped, "grids", reader.grids)


@pytest.fixture
def capped_reader():
    return capped


@pytest.fixture
def eventful(cast):
    _eventful.load(cast.gm, cast.campaign)
    cast.campaign.refresh_from_db()
    return cast.campaign
