"""Backups, databases and data folders that are cut short, overwritten, emptied or read-only."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from campaign.config import environment
from campaign.management import installation
from campaign.services import backups, restoring
from tests.hosting.files import kept, sql
from tests.hosting.play import ENCOUNTER, hears, note
from tests.server import SEEDED, Server, Visitor

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own tools")

PAGE = 4096
NOBODY = 65534


@pytest.fixture
def site(django_db_setup, django_db_blocker, settings):
    """This process on a data folder of its own, with the sample campaign and a backup of it, `good`."""
    # Not tmp_path, which only its owner can enter.
    with tempfile.TemporaryDirectory() as name, closing(Server(name)) as server, django_db_blocker.unblock():
        folder, usual = server.demo().folder, connection.settings_dict["NAME"]
        settings.DATA_FOLDER = folder / "data"
        connection.close()
        connection.settings_dict["NAME"] = folder / "data" / "knockdown.sqlite3"
        try:
            call_command("backup", folder / "good")
            yield folder
        finally:
            connection.close()
            connection.settings_dict["NAME"] = usual


@contextmanager
def read_only(folder, site):
    """Root may write anywhere, so it becomes an ordinary user for the while."""
    root = os.geteuid() == 0
    if root:
        for path in (site, *site.rglob("*")):
            os.chown(path, NOBODY, -1)
        os.seteuid(NOBODY)
    folder.chmod(0o555)
    try:
        yield
    finally:
        folder.chmod(0o755)
        if root:
            os.seteuid(0)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def campaigns(path):
    return sql(path, "SELECT slug FROM campaign_campaign")


@pytest.mark.parametrize("missing", [1, 100, PAGE - 1, PAGE, PAGE + 100])
def test_a_backup_that_lacks_its_end_is_refused(site, missing):
    (site / "short").write_bytes((site / "good").read_bytes()[:-missing])
    with pytest.raises(CommandError, match="short is damaged"):
        call_command("restore", site / "short")
    call_command("backup", site / "later")
    assert not list((site / "data").glob(".unfinished*"))


@pytest.mark.parametrize(
    ("text", "spoiled"), [(b'{"Combat Rifleman"', b"\0\0\0\0"), (b"The sniper holds fire", b"\xff\xfe")]
)
def test_a_backup_with_spoiled_json_or_text_is_refused(site, text, spoiled):
    sql(site / "good", """UPDATE campaign_character SET skills = '{"Combat Rifleman": 1}'""")
    whole = (site / "good").read_bytes()
    (site / "bad").write_bytes(whole.replace(text, spoiled + text[len(spoiled) :]))
    with pytest.raises(CommandError, match="bad is damaged"):
        call_command("restore", site / "bad")


@pytest.mark.parametrize("missing", [False, True])
def test_a_lost_database_does_not_become_a_new_site_beside_its_backups(site, missing):
    live = backups.database()
    live.write_bytes(b"")
    if missing:
        live.unlink()
    for command in (["demo", "--password", "x"], ["backup", site / "good"], ["backup", site / "new"]):
        with pytest.raises(CommandError, match=f"missing or empty.*{backups.newest().name}"):
            call_command(*command)
    call_command("restore", site / "good")
    assert campaigns(live) == [("demo",)]


def test_the_draft_of_a_killed_backup_is_cleared_once_it_is_old(site):
    for name in (".unfinished-old", ".unfinished-in-progress"):
        (site / name).touch()
    os.utime(site / ".unfinished-old", (0, 0))
    call_command("backup", site / "good")
    assert [path.name for path in site.glob(".unfinished-*")] == [".unfinished-in-progress"]


def test_an_empty_site_does_not_replace_a_real_backup(site):
    shutil.rmtree(backups.folder())
    backups.database().unlink()
    with pytest.raises(CommandError, match="is left alone"):
        call_command("backup", site / "good")
    assert campaigns(site / "good") == [("demo",)]


@pytest.mark.long
@pytest.mark.parametrize(
    "ruin",
    [
        lambda live: overwrite(live, 0, bytes(100)),
        lambda live: overwrite(live, 100, bytes(PAGE)),
        lambda live: overwrite(live, 20 * PAGE, bytes(5 * PAGE)),
        lambda live: os.truncate(live, 10 * PAGE + 7),
    ],
    ids=["header", "schema", "middle", "end"],
)
def test_a_damaged_database_is_named_kept_and_restored_in_place(site, ruin):
    live = backups.database()
    ruin(live)
    ruined, inode = live.read_bytes(), live.stat().st_ino
    with pytest.raises(CommandError, match=r"the database is damaged.*`restore` a file"):
        call_command("backup", site / "good")
    call_command("restore", site / "good")
    assert (campaigns(live), live.stat().st_ino) == ([("demo",)], inode)
    assert [path.read_bytes() for path in backups.folder().glob("*-damaged.sqlite3")] == [ruined]
    call_command("backup", site / "later")


@pytest.mark.long
def test_streams_follow_a_restore_over_a_partly_damaged_database(server):
    live, good = server.folder / "data" / "knockdown.sqlite3", server.folder / "good"
    gm = Visitor(server.demo().start()).sign_in("gm")
    server.manage("backup", good)
    stream = gm.stream(ENCOUNTER)
    note(gm, "After the backup")
    assert hears(stream, "After the backup")
    ((page,),) = sql(live, "SELECT rootpage FROM sqlite_master WHERE name = 'django_admin_log'")
    overwrite(live, (page - 1) * PAGE, bytes(PAGE))

    server.manage("restore", good)
    assert kept(server, "damaged")
    note(gm, "Playing on")
    assert hears(stream, "Playing on")
    assert "After the backup" not in gm.get(ENCOUNTER)[1]


@pytest.mark.skipif(os.name == "nt", reason="it uses Unix permissions")
def test_a_read_only_folder_is_not_called_damaged(site):
    # A copy made by hand is in WAL mode, which SQLite cannot even read without writing beside it.
    (site / "disc").mkdir()
    shutil.copy(backups.database(), site / "disc" / "copy")
    with read_only(site / "disc", site):
        with restoring.checked(site / "disc" / "copy") as copy:
            assert campaigns(copy) == [("demo",)]
        with pytest.raises(backups.BackupError, match=r"Cannot back up to .*Permission denied"):
            backups.write(site / "disc" / "new")
    with read_only(site / "data", site), pytest.raises(CommandError, match="Cannot write to the data folder"):
        installation.prepare()


def test_sqlite_is_given_plain_paths_since_it_refuses_a_share_in_a_uri(site, monkeypatch):
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **options: opened.append(path) or connect(path, **options))
    odd = site / "50% #1?.sqlite3"
    for command in ("backup", "backup", "restore"):
        call_command(command, odd)
    assert odd in opened
    assert all(Path(path).is_absolute() for path in opened)


def test_a_copy_made_by_hand_is_restored_with_its_log(site):
    with closing(sqlite3.connect(backups.database(), isolation_level=None)) as writer:
        writer.execute("UPDATE campaign_campaign SET slug = 'latest'")
        for side in ("", "-wal"):
            shutil.copy(f"{backups.database()}{side}", site / f"copy{side}")
        writer.execute("UPDATE campaign_campaign SET slug = 'later still'")
    call_command("restore", site / "copy")
    assert campaigns(backups.database()) == [("latest",)]


@pytest.mark.parametrize("content", [b"", b" \n", bytes(67), b"\xff\xfe\xfd"])
def test_a_spoiled_secret_key_is_replaced_once_and_announced(tmp_path, capsys, content):
    (tmp_path / "secret-key").write_bytes(content)
    key = environment.secret_key(tmp_path)
    assert len(key) > 50
    assert environment.secret_key(tmp_path) == key
    assert capsys.readouterr().err.count("sign in again") == 1


@pytest.mark.long
def test_the_database_file_alone_is_whole_once_the_server_has_stopped(server, tmp_path):
    gm = Visitor(server.demo().start(program=SEEDED)).sign_in("gm")
    gm.stream(ENCOUNTER)
    note(gm, "The last word")
    server.stop()
    shutil.copy(server.folder / "data" / "knockdown.sqlite3", tmp_path / "alone")
    assert sql(tmp_path / "alone", "SELECT count(*) FROM combat_entry WHERE payload LIKE '%The last word%'") == [(1,)]


def test_a_server_does_not_go_on_with_a_database_that_was_deleted_under_it(server):
    gm = Visitor(server.demo().start()).sign_in("gm")
    assert gm.get(ENCOUNTER)[0] == 200
    for file in (server.folder / "data").glob("knockdown.sqlite3*"):
        # SQLite removes its own log as the request's connection closes, just after the reply.
        file.unlink(missing_ok=True)
    assert gm.get(ENCOUNTER)[0] >= 500
