"""Whatever exports also imports, a row at a time, while play goes on."""

import base64
import gzip
import io
import json
import tempfile
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection, models
from django.http import HttpRequest
from django.utils import timezone

from campaign.models import Campaign, Character, User, Wound
from campaign.services import writing
from campaign.services.campaigns import create_campaign
from campaign.views.pages import CUT_OFF
from combat.models import Entry
from combat.transfer.archive import contents, export, importing, parsing, scanning, values
from combat.transfer.limits import MAX_ROW_LENGTH, UnusableError
from combat.web.transfer import download as transfer_download
from tests.archives import dumps
from tests.transfer.test_archive import twin_of, upload
from tests.transfer.test_fixtures import FIXTURES

ARCHIVE = (FIXTURES / "version-1.json").read_bytes()


def log_of(data, **options):
    return [(entry.number, entry.payload) for entry in importing.read(data, **options).all(Entry)]


def test_the_compressed_archive_is_the_plain_one_and_imports_in_the_browser_and_the_shell(cast, tmp_path):
    packed = cast.gm.get("/c/demo/transfer/archive.json.gz")
    assert packed["Content-Disposition"].endswith('.json.gz"')
    assert gzip.decompress(packed.content) == cast.gm.get("/c/demo/transfer/archive.json").content
    assert json.loads(gzip.decompress(packed.content))["version"] == 3
    assert upload(cast.gm, packed.content).url == "/c/demo-2/"

    call_command("export_campaign", "demo", output=str(tmp_path / "demo.json.gz"), stdout=io.StringIO())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [packed.content]
    call_command("import_campaign", tmp_path / "demo.json.gz", gm="gm", stdout=io.StringIO())
    assert Campaign.objects.count() == 3


def test_a_large_archive_is_sent_in_pieces_as_it_is(cast, monkeypatch):
    monkeypatch.setattr(transfer_download, "IN_MEMORY", 1000)
    response = cast.gm.get("/c/demo/transfer/archive.json", headers={"Accept-Encoding": "gzip"})

    async def received():
        return b"".join([chunk async for chunk in response])

    whole = dumps(cast.campaign).encode()
    assert (int(response["Content-Length"]), async_to_sync(received)()) == (len(whole), whole)


def test_a_write_goes_through_during_an_export_and_is_not_half_in_it(transactional_db):
    campaign = create_campaign(Campaign(name="Busy"), User.objects.create(username="gm"))
    before, pieces = dumps(campaign), []

    def add_someone():
        with writing.writing(campaign) as locked:
            writing.insert(locked, Character(name="Latecomer"))
        connection.close()

    def out(text):
        if not pieces:
            writer = threading.Thread(target=add_someone)
            writer.start()
            writer.join(10)
            assert not writer.is_alive()
        pieces.append(text)

    export.write(campaign, out)
    assert "".join(pieces) == before
    assert "Latecomer" in dumps(campaign)


def test_a_campaign_is_out_of_reach_until_it_is_whole_and_an_abandoned_one_is_cleared_away(cast):
    long_ago = timezone.now() - timedelta(days=2)
    Campaign.objects.create(name="Only deleted", slug="deleted", deleted_at=long_ago)
    with importing.staged(importing.read(ARCHIVE), cast.outsider.user):
        assert cast.outsider.get("/c/demo-2/").status_code == 404
        assert b"docks" not in cast.outsider.get("/").content
        Campaign.objects.filter(slug="demo-2").update(deleted_at=long_ago)
        assert importing.save(importing.read(ARCHIVE), cast.gm.user).slug == "demo-2"
    assert sorted(Campaign.objects.values_list("slug", flat=True)) == ["deleted", "demo", "demo-2"]


def test_an_import_whose_connection_is_cut_leaves_nothing(cast, monkeypatch):
    file = SimpleUploadedFile("campaign.json", ARCHIVE)
    with monkeypatch.context() as patch:
        patch.setattr(HttpRequest, "scope", {CUT_OFF: SimpleNamespace(is_set=lambda: True)}, raising=False)
        cast.gm.post("/campaigns/import/", {"file": file})
    assert Campaign.objects.count() == 1
    assert upload(cast.gm, ARCHIVE).url == "/c/demo-2/"


def test_a_large_upload_is_in_no_named_file_that_a_killed_server_would_leave(rf, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    data = bytes(3_000_000)
    with rf.post("/", {"file": SimpleUploadedFile("large", data)}).FILES["file"] as file:
        assert (list(tmp_path.iterdir()), file.read()) == ([], data)


@pytest.mark.parametrize(
    ("layout", "encoding"),
    [({"indent": 1, "sort_keys": True}, "utf-8-sig"), ({"ensure_ascii": False}, "utf-8"), ({}, "utf-16-le")],
)
def test_any_layout_reads_alike_wherever_the_chunks_break(monkeypatch, layout, encoding):
    expected, document = log_of(ARCHIVE), json.loads(ARCHIVE)
    document["log"].reverse()
    monkeypatch.setattr(scanning, "_CHUNK", 61)
    assert log_of(json.dumps(document, **layout).encode(encoding)) == expected


@pytest.mark.parametrize("place", [ARCHIVE.index(b'"log"') + 5, ARCHIVE.rindex(b',"kind"'), len(ARCHIVE)])
def test_broken_json_is_reported_where_it_breaks(monkeypatch, place):
    monkeypatch.setattr(scanning, "_CHUNK", 1000)
    broken = ARCHIVE[:place] + b"?" + ARCHIVE[place:]
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(broken)
    with pytest.raises(UnusableError, match=f"line {expected.value.lineno}, column {expected.value.colno} "):
        importing.read(broken)


def test_a_file_that_is_cut_short_or_swells_is_refused(monkeypatch):
    packed = gzip.compress(ARCHIVE)
    for length in (5, len(packed) // 2, len(packed) - 1):
        with pytest.raises(UnusableError, match="damaged or cut short"):
            importing.read(packed[:length])
    with pytest.raises(UnusableError, match="larger than the limit"):
        importing.read(packed, limit=len(ARCHIVE) - 1)
    with pytest.raises(UnusableError, match="line 2 is longer than the limit of 8 MB"):
        importing.read(b'{"log": [\n"' + b"x" * (MAX_ROW_LENGTH + 1_000_000) + b'"]}')
    monkeypatch.setattr(scanning, "_SMALL", 1000)
    with pytest.raises(UnusableError, match="more than 400 times its size"):
        importing.read(gzip.compress(b" " * 2_000_000))


def test_what_long_play_piles_up_counts_toward_no_limit(cast):
    victim = Character.objects.get(name="Vasquez")
    with writing.writing(cast.campaign) as locked:
        for removed in (True, True, True, False):
            wound = Wound(character=victim, location="head", level="kill", shock=600_000)
            wound.removed = removed
            writing.insert(locked, wound)
    entry = Entry.objects.first()
    odd = "\0 \\u0000" if connection.vendor == "sqlite" else "\ufffd \\u0000"
    entry.payload["intent"] = {"note": ["x" * 200_000, odd]}
    entry.save()
    Character.objects.filter(pk=victim.pk).update(name="Vas\x07quez", notes="\x1b[0m")

    twin = twin_of(cast.campaign, cast.gm)
    assert Wound.objects.filter(campaign=twin, shock=600_000).count() == 4
    assert Entry.objects.get(campaign=twin, number=entry.number).payload["intent"]["note"][1] == "\ufffd \\u0000"
    assert Character.objects.get(campaign=twin, number=victim.number).name == "Vas\x07quez"


def test_a_list_or_field_added_later_may_be_absent(monkeypatch):
    for module in (contents, parsing):
        monkeypatch.setattr(module, "ADDED", {*module.ADDED, "worn_armour", "characters.coolness"})
    document = json.loads(ARCHIVE)
    document["log"] = document["encounters"] = document["combatants"] = []
    del document["worn_armour"], document["characters"][0]["coolness"]
    assert next(importing.read(json.dumps(document).encode()).all(Character)).coolness == 4


def test_binary_data_travels_as_base64():
    field, data = models.BinaryField(max_length=256), bytes(range(256))
    assert values.checked(field, json.loads(export._json({"data": memoryview(data)}))["data"]) == data
    for text in ("not base64!", base64.b64encode(data * 2).decode()):
        with pytest.raises(ValidationError):
            values.checked(field, text)
