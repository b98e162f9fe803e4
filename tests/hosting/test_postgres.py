import gzip
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.hosting.files import sql
from tests.hosting.play import ENCOUNTER, hears, note, roll
from tests.server import MANAGE, Server, Visitor, next_parts, wait_until
from tests.transfer.test_fixtures import FIXTURES, VERSIONS

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs DATABASE_URL")

# Without the poll, an update can reach another worker only through NOTIFY.
UNPOLLED = """
from campaign.config.cli import main

if __name__ == "__main__":
    main()
else:
    import django

    django.setup()
    from combat.live import hub

    hub.POLL_SECONDS = 3600
"""


def admin(statement, *values):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        cursor = database.execute(statement, values)
        return cursor.fetchall() if cursor.description else None


def listeners(name):
    query = "SELECT pid FROM pg_stat_activity WHERE datname = %s AND query IN ('LISTEN knockdown', 'SELECT 1')"
    return admin(query, name)


def port_is_free(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) != 0


def test_updates_cross_workers_survive_losing_the_database_and_end_on_ctrl_c(server):
    (server.folder / "unpolled.py").write_text(UNPOLLED)
    server.env["PYTHONPATH"] = os.getcwd()
    gm = Visitor(server.demo().start("--workers", "2", program=server.folder / "unpolled.py")).sign_in("gm")
    name = server.env["DATABASE_URL"].rpartition("/")[2]
    wait_until(lambda: len(listeners(name)) == 2, "both workers")
    # Opened together, so that both workers get some.
    with ThreadPoolExecutor(16) as pool:
        streams = list(pool.map(gm.stream, [ENCOUNTER] * 16))
    assert all(map(next_parts, streams))
    roll(gm)
    assert all(hears(stream, "light wound to the leg") for stream in streams)

    # What a restart does to the server: every connection is cut, and for a while none can be made.
    admin(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    admin("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", name)
    wait_until(lambda: server.output.count("Lost the database") == 2, "both workers to notice")
    admin(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    wait_until(lambda: len(listeners(name)) == 2, "both workers to listen again")
    note(gm, "Back again")
    assert all(hears(stream, "Back again") for stream in streams)

    server.stop()
    assert server.process.returncode == 0
    assert not any(hears(stream, "anything more") for stream in streams)
    assert port_is_free(server)
    assert "Traceback" not in server.output


def test_a_worker_that_dies_is_replaced_and_closing_the_terminal_stops_them_all(server):
    server.demo().start("--workers", "2", program=MANAGE)
    name = server.env["DATABASE_URL"].rpartition("/")[2]
    wait_until(lambda: len(listeners(name)) == 2, "both workers")
    before = set(listeners(name))
    next(
        child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())
    ).kill()
    wait_until(lambda: set(listeners(name)) - before, "another worker")
    assert "A worker stopped" in server.output
    server.stop(signal.SIGHUP)
    wait_until(lambda: port_is_free(server), "the workers to stop")


def test_workers_do_not_outlive_a_killed_parent(server):
    server.demo().start("--workers", "2", program=MANAGE).stop(signal.SIGKILL)
    wait_until(lambda: port_is_free(server), "the workers to stop")


@pytest.mark.parametrize(("workers", "notifications"), [(1, 0), (2, 1)])
def test_a_roll_notifies_only_when_there_are_other_workers(table, settings, workers, notifications):
    settings.WORKERS = workers
    with CaptureQueriesContext(connection) as queries:
        table.roll()
    assert sum("pg_notify" in query["sql"] for query in queries) == notifications


def test_the_documented_dump_and_restore_bring_everything_back(server, tmp_path):
    assert "use pg_dump" in server.demo().manage("backup", tmp_path / "x", check=False).stderr
    dump, fresh = tmp_path / "knockdown.dump", Server(tmp_path / "fresh")
    try:
        subprocess.run(["pg_dump", "--format=custom", f"--file={dump}", server.env["DATABASE_URL"]], check=True)
        restore = ["pg_restore", "--no-owner", "--single-transaction", f"--dbname={fresh.env['DATABASE_URL']}", dump]
        subprocess.run(restore, check=True)
        assert fresh.manage("export_campaign", "demo").stdout == server.manage("export_campaign", "demo").stdout
        assert "light wound" in roll(Visitor(fresh.start()).sign_in("gm"))
    finally:
        fresh.close()


@pytest.mark.parametrize("version", VERSIONS)
def test_a_sqlite_backup_of_any_version_moves_whole_into_an_empty_database(server, tmp_path, version):
    backup = tmp_path / "backup"
    backup.write_bytes(gzip.decompress((FIXTURES / f"version-{version}.sqlite3.gz").read_bytes()))
    sql(backup, "UPDATE campaign_privatenote SET text = 'Mine' || char(0)")
    tables = [name for (name,) in sql(backup, "SELECT name FROM sqlite_master WHERE name LIKE 'c%' AND type = 'table'")]
    # The first moves into a database that has not even tables.
    (server if version == 1 else server.with_tables()).manage("restore", backup)
    with psycopg.connect(server.env["DATABASE_URL"]) as moved:
        assert moved.execute("SELECT text FROM campaign_privatenote").fetchall() == [("Mine\ufffd",)]
        now_the_human_body = {"combat_hitlocation", "combat_calledshot", "combat_partheight"}
        for table in set(tables) - {"campaign_invitation"} - now_the_human_body:
            # An upgrade adds stock rows to the rule tables.
            assert (
                moved.execute(f"SELECT count(*) FROM {table}").fetchone()
                >= sql(backup, f"SELECT count(*) FROM {table}")[0]
            )
    gm = Visitor(server.start()).sign_in("gm")
    assert "Guard 2 takes a light wound to the foot" in gm.get(ENCOUNTER)[1]
    note(gm, "Playing on")
    assert gm.post("/campaigns/new/", name="Another")[0] == 302
    assert "is left alone" in server.manage("restore", backup, check=False).stderr
