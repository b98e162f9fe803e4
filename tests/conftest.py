"""One cast for every test: a GM, a player and an outsider around the sample campaign."""

import gc
import os
import shutil
from copy import deepcopy
from types import SimpleNamespace

import pytest
from _pytest import runner
from django.db import connection
from hypothesis import HealthCheck, settings

from campaign.models import Campaign, Character, User
from campaign.models.campaign import new_token
from combat.models import Combatant, Encounter
from combat.services.sample import SLUG, create_raid
from tests.client import Client
from tests.engine.conftest import arm, armed, field, fight  # noqa: F401
from tests.flat import flatten_the_sample
from tests.roomy_stack import with_roomy_stack
from tests.seeded import seed_dice
from tests.server import PASSWORD, Server, empty_tables, empty_template
from tests.snapshot import Snapshot
from tests.table import Table
from tests.template_errors import _no_missing_attributes  # noqa: F401

flatten_the_sample()

CAST = ("gm", "player", "outsider")
_cookies = {}

# So that its failures show the values compared, as a test's do.
pytest.register_assert_rewrite("tests.services.fight_machine")

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Walking over the imported modules again and again is otherwise a tenth of the run.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


def pytest_runtest_protocol(item, nextitem):
    return with_roomy_stack(runner.pytest_runtest_protocol, item, nextitem)


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Gives pytest-django a database whose tables are already made."""
    if connection.vendor != "sqlite":
        connection.settings_dict["TEST"]["TEMPLATE"] = empty_template(os.environ["DATABASE_URL"])
        return False
    shutil.copyfile(empty_tables(), connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(autouse=True)
def _same_dice():
    seed_dice()


def signed_in(name, **flags):
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD, **flags)
    client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


def _resumed(user):
    """With the session that is among the sample's rows, which is quicker than signing in again."""
    client = Client()
    client.user, client.cookies = user, deepcopy(_cookies[user.username])
    return client


@Snapshot
def _sample():
    clients = {name: signed_in(name) for name in CAST}
    _cookies.update({name: client.cookies for name, client in clients.items()})
    create_raid(clients["gm"].user, clients["player"].user)
    # Most tests are about other things, and count on everyone walking and being seen. See `mapped`.
    Encounter.objects.update(movement_follows_map=False, fog="none", fog_declined=True, explored="")
    Combatant.objects.filter(label="Guard A").update(label="Guard 3")
    Character.objects.filter(name="Guard A").update(name="Guard 3")


@pytest.fixture
def cast(db):
    """Signed-in clients, each with its `user`, and the sample campaign, in which `player` has Vasquez."""
    _sample.load()
    gm, player, outsider = (_resumed(User.objects.get(username=name)) for name in CAST)
    campaign = Campaign.objects.get(slug=SLUG)
    return SimpleNamespace(gm=gm, player=player, outsider=outsider, anonymous=Client(), campaign=campaign)


@pytest.fixture
def table(cast):
    return Table(cast.gm)


@pytest.fixture
def mapped(table):
    """As `table`, with movement following the map."""
    Encounter.objects.update(movement_follows_map=True)
    Campaign.objects.update(stamp=new_token())
    return table


@pytest.fixture
def server(tmp_path):
    """Not started, so that a test can choose how: `server.demo().start()`."""
    server = Server(tmp_path)
    yield server
    server.close()


@pytest.fixture(scope="session")
def chromium_path():
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
