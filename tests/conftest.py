"""One cast for every test: a GM, a player and an outsider around the sample campaign."""

import os
import shutil
from types import SimpleNamespace

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from campaign.models import User
from combat.services.sample import create_sample
from tests.server import PASSWORD, Server
from tests.table import Table

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def signed_in(name, **flags):
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD, **flags)
    client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def cast(db):
    """Signed-in clients, each with its `user`, and the sample campaign, in which `player` has Vasquez."""
    gm, player, outsider = map(signed_in, ("gm", "player", "outsider"))
    campaign = create_sample(gm.user, player.user)
    return SimpleNamespace(gm=gm, player=player, outsider=outsider, anonymous=Client(), campaign=campaign)


@pytest.fixture
def table(cast):
    return Table(cast.gm)


@pytest.fixture
def server(tmp_path):
    """Not started, so that a test can choose how: `server.demo().start()`."""
    server = Server(tmp_path)
    yield server
    server.close()


@pytest.fixture(scope="session")
def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
