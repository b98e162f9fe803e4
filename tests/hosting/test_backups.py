import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from campaign.management import installation
from campaign.models import Campaign, User
from campaign.services import backups, members
from combat.services.sample import create_raid
from tests.conftest import signed_in
from tests.hosting.files import kept, sql
from tests.hosting.play import ENCOUNTER, hears, note
from tests.server import Visitor

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own tools")


def refusal(server, *arguments):
    done = server.manage(*arguments, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.long
def test_backup_and_restore_work_while_serving_and_the_restore_can_be_taken_back(server):
    earlier = kept(server.demo(), "start")
    gm, file = Visitor(server.start()).sign_in("gm"), server.folder / "evening #1.sqlite3"
    (at_start,) = set(kept(server, "start")) - set(earlier)
    assert sql(at_start, "SELECT slug FROM campaign_campaign") == [("demo",)]
    note(gm, "Before the backup")
    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(server.manage, "backup", file)
        while not backing_up.done():
            note(gm, "During the backup")
        backing_up.result()
    note(gm, "After the backup")
    stream = gm.stream(ENCOUNTER)
    assert hears(stream, "After the backup")

    server.manage("restore", file)
    log = gm.get(f"{ENCOUNTER}log.md")[1]
    assert ("Before the backup" in log, "After the backup" in log) == (True, False)
    note(gm, "Playing on")
    assert hears(stream, "Playing on")
    server.manage("restore", *kept(server, "before-restore"))
    assert "After the backup" in gm.get(ENCOUNTER)[1]


def test_a_restore_revives_no_link_and_names_whoever_gets_access_back(transactional_db, tmp_path):
    def restore():
        call_command("restore", tmp_path / "backup", stdout=(said := io.StringIO()))
        return said.getvalue().splitlines()[2:]

    gm, player, robbed, left = map(signed_in, ("gm", "player", "robbed", "left"))
    installation.prepare()
    campaign = create_raid(gm.user, player.user)
    members.open_screen(campaign)
    # A link is signed with the last sign-in's second, and this test may be over within one.
    robbed.user.last_login -= timedelta(hours=1)
    robbed.user.save()
    uid, token = urlsafe_base64_encode(str(robbed.user.pk).encode()), default_token_generator.make_token(robbed.user)
    links = [
        reverse("table", args=[Campaign.objects.get().screen_token]),
        reverse("join", args=[members.invite(campaign, timedelta(days=1)).token]),
    ]
    reset, stolen = reverse("password_reset", args=[uid, token]), left.cookies["sessionid"].value
    assert [Client().get(link).status_code for link in (*links, reset)] == [200, 200, 302]
    call_command("backup", tmp_path / "backup")
    members.remove(campaign, player.user)
    User.objects.filter(username="robbed").update(password="another")
    left.post("/accounts/logout/")
    left.cookies["sessionid"] = stolen

    assert restore() == [
        "These get access back:",
        "  player is a player in “Trouble at the docks”, plays Vasquez",
        "  robbed has an earlier password",
    ]
    assert [Client().get(link).status_code for link in (*links, reset)] == [404, 404, 200]
    assert [client.get("/").status_code for client in (gm, player, robbed, left)] == [200, 302, 302, 302]
    assert restore() == ["Nobody gets access back."]


def test_a_bad_file_is_refused_and_nothing_is_overwritten(transactional_db, tmp_path):
    def refused(command, file, cause):
        with pytest.raises(CommandError, match=cause):
            call_command(command, file)

    good, bad = tmp_path / "good", tmp_path / "bad"
    call_command("backup", good)
    User.objects.create_user("newcomer")
    refused("restore", bad, "No such file")
    refused("backup", tmp_path / "nowhere" / "file", "No such file")
    refused("backup", backups.database(), "is the database itself")
    sql(bad, "CREATE TABLE recipes (name)")
    refused("restore", bad, "not Knockdown's")
    refused("backup", bad, "is left alone")
    bad.write_text("My shopping list")
    refused("restore", bad, "is not a Knockdown backup")
    refused("backup", bad, "is left alone")
    bad.write_bytes(good.read_bytes()[:100_000])
    refused("restore", bad, "is damaged")
    sql(good, "INSERT INTO django_migrations (app, name, applied) VALUES ('combat', '9999_later', '2099-01-01')")
    refused("restore", good, "a newer Knockdown")
    assert User.objects.filter(username="newcomer").exists()


@pytest.mark.long
def test_a_backup_rescues_a_ruined_database(server):
    live, good = server.folder / "data" / "knockdown.sqlite3", server.folder / "good"
    server.demo().manage("backup", good)
    live.write_bytes(b"ruined" * 1000)
    assert "`restore` a file from" in refusal(server, "export_campaign", "demo")
    assert "check everyone who has access:\n  gm can sign in, is a GM of" in server.manage("restore", good).stdout
    assert "Vasquez" in server.manage("export_campaign", "demo").stdout
    assert [path.read_bytes() for path in kept(server, "damaged")] == [b"ruined" * 1000]


@pytest.mark.long
def test_the_database_is_kept_as_it_was_before_an_upgrade(server):
    server.demo().manage("migrate", "sessions", "zero")
    assert "Upgrading the database" in server.manage("export_campaign", "demo").stderr
    (before,) = kept(server, "before-upgrade")
    assert sql(before, "SELECT name FROM sqlite_master WHERE name = 'django_session'") == []
    assert sql(before, "SELECT slug FROM campaign_campaign") == [("demo",)]


def test_rotation_keeps_the_newest_and_the_last_of_each_day(transactional_db, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    backups.folder().mkdir()
    days = [f"2020-01-{day:02d}-{hour}0000.000-start.sqlite3" for day in range(1, 21) for hour in (10, 20)]
    others = ["2019-01-01-100000.000-before-restore.sqlite3", "my-own-start.sqlite3"]
    for name in (*days, *others):
        (backups.folder() / name).touch()
    today = [backups.rotate("start").name for _ in range(12)]
    assert {path.name for path in backups.folder().iterdir()} == {*today[-10:], *days[1::2][-13:], *others}
