"""Files written by earlier versions must keep opening. tests/fixtures/make.py writes them."""

import gzip
import json
import re
from pathlib import Path

import pytest
from django.db import connection

from combat.transfer.archive import importing, schema
from tests.archives import dumps
from tests.server import Visitor, form_values, revision_in
from tests.table import Table

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSIONS = range(1, schema.VERSION + 1)


@pytest.mark.parametrize("version", VERSIONS)
def test_an_archive_of_every_version_opens_and_plays_on(cast, version):
    data = (FIXTURES / f"version-{version}.json").read_bytes()
    campaign = importing.save(importing.read(data), cast.outsider.user)
    assert campaign.players_act == json.loads(data)["campaign"].get("players_act", "watch")
    table = Table(cast.outsider, campaign.slug)
    assert "Guard 2 takes a light wound to the foot" in table.log()
    table.do("redo")
    third = table.number_of("Guard 2") + 1
    assert "Target kneeling −3" in table.preview(actor="Vasquez", kind="fire", target=third, blind=False)
    table.roll(actor="Vasquez", kind="fire", target="Guard 2")


def test_an_archive_written_on_sqlite_comes_out_of_this_database_unchanged(cast):
    written = (FIXTURES / f"version-{schema.VERSION}.json").read_bytes()
    campaign = importing.save(importing.read(written), cast.gm.user)
    before, after = json.loads(written), json.loads(dumps(campaign))
    after["campaign"] = {field: after["campaign"][field] for field in before["campaign"]} | {"slug": "demo"}
    # An upgrade may add stock rows to the house rules.
    assert [row["summary"] for row in after.pop("house_rules")] == [row["summary"] for row in before.pop("house_rules")]
    # It may also add a copy of the map for an encounter that has ended.
    after["maps"] = after["maps"][: len(before["maps"])]
    for name, rows in before.items():
        if isinstance(rows, list):
            # Fields that have been added since it was written come out as well.
            after[name] = [{field: row[field] for field in old} for old, row in zip(rows, after[name], strict=True)]
    assert {name: after[name] for name in before} == before


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the database fixtures are SQLite files")
@pytest.mark.long
@pytest.mark.parametrize("version", VERSIONS)
def test_a_database_of_every_version_is_served_and_plays_on(server, version):
    (server.folder / "data").mkdir()
    database = gzip.decompress((FIXTURES / f"version-{version}.sqlite3.gz").read_bytes())
    (server.folder / "data" / "knockdown.sqlite3").write_bytes(database)
    gm, url = Visitor(server.start()).sign_in("gm"), "/c/demo/encounters/1/"
    if version == 1:
        assert re.search('value="watch"[^>]* checked', gm.get("/c/demo/settings/")[1])
    rules = gm.get("/c/demo/rules/")[1]
    assert 'id="numbers-healing_days"' in rules
    assert 'id="melee_modifiers-grounded"' in rules
    page = gm.get(url)[1]
    assert "Guard 2 takes a light wound to the foot" in page
    status, page = gm.post(f"{url}do/undo/", token="undo", revision=revision_in(page))
    assert (status, "Undid entry" in page) == (200, True)
    form = form_values(gm.get(f"{url}form/?kind=task")[1])
    assert gm.post(f"{url}roll/", **{**form, "token": "roll", "revision": revision_in(page), "mode": "roll"})[0] == 200
