import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from tests.hosting.play import ENCOUNTER, hears
from tests.server import MANAGE, Visitor


@pytest.mark.long
@pytest.mark.skipif(connection.vendor != "sqlite", reason="it holds SQLite's write lock")
def test_ctrl_c_does_not_wait_for_a_request_that_is_stuck_on_the_database(server):
    gm = Visitor(server.demo().start(program=MANAGE)).sign_in("gm")
    stream, stuck = gm.stream(ENCOUNTER), gm.twin()
    with closing(sqlite3.connect(server.folder / "data" / "knockdown.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        cookies = "; ".join(f"{name}={value}" for name, value in gm.cookies.items())
        headers = {"Cookie": cookies, "X-CSRFToken": gm.cookies["csrftoken"]}
        stuck.connection.request("POST", "/accounts/logout/", headers=headers)
        assert gm.get("/c/demo/transfer/")[0] == 200
        server.stop()
    assert server.process.returncode == 0
    assert not hears(stream, "anything more")
