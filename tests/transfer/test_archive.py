import io
import json
from decimal import Decimal

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from campaign.models import Campaign, Character, Owned
from combat.models import Entry
from combat.rulebook.store import record_for, rulebook_for
from combat.services import encounters, trash
from combat.services.rulebooks import save_rulebook
from combat.transfer.archive import importing, schema
from tests.archives import dumps
from tests.rulebook.editor import with_row
from tests.services.fight_machine import RandomFight
from tests.table import Table, text_of
from tests.transfer.eventful import PRIVATE


def upload(client, data, **fields):
    return client.post("/campaigns/import/", {"file": SimpleUploadedFile("campaign.json", data), **fields})


def twin_of(campaign, gm):
    return importing.save(importing.read(dumps(campaign).encode()), gm.user)


def test_every_model_that_a_campaign_owns_is_in_the_archive():
    assert {model for model in apps.get_models() if issubclass(model, Owned)} == set(schema.SECTIONS.values())


def test_a_round_trip_loses_nothing_and_arrives_as_a_new_campaign(cast, eventful):
    original = cast.gm.get("/c/demo/transfer/archive.json")
    assert original["Content-Disposition"].startswith('attachment; filename="demo-20')
    assert all(json.loads(original.content)[name] for name in (*schema.SECTIONS, "house_rules"))
    assert upload(cast.outsider, original.content).url == "/c/demo-2/"
    again = cast.outsider.get("/c/demo-2/transfer/archive.json").content
    assert again.replace(b'"slug":"demo-2"', b'"slug":"demo"') == original.content

    twin = Campaign.objects.get(slug="demo-2")
    assert (twin.counters, rulebook_for(twin)) == (eventful.counters | {"message": 1}, rulebook_for(eventful))
    assert [(row.user.username, row.role) for row in twin.memberships.all()] == [("outsider", "gm")]
    assert not Character.objects.filter(campaign=twin).exclude(owner=None).exists()
    assert Table(cast.outsider, "demo-2").log() == Table(cast.gm).log()


def test_a_campaign_keeps_its_old_sites_tables_only_where_the_new_sites_differ(cast):
    stock = rulebook_for(None)
    hardy = with_row(stock, "numbers", "consciousness_mass", value=Decimal(10))
    save_rulebook(record_for(None), hardy, "admin", "Hardier")
    archive = dumps(cast.campaign).encode()
    assert "house rules" not in text_of(cast.gm.get(upload(cast.gm, archive).url))
    assert record_for(Campaign.objects.get(slug="demo-2")).campaign is None

    hardy = rulebook_for(None)
    save_rulebook(record_for(None), stock, "admin", "Another site")
    arrived = text_of(cast.gm.get(upload(cast.gm, archive).url))
    assert "keeps them as its house rules (Mass per Consciousness: 20 → 10)" in arrived
    moved = Campaign.objects.get(slug="demo-3")
    assert rulebook_for(moved) == hardy
    assert rulebook_for(twin_of(moved, cast.gm)) == hardy


def test_no_password_token_or_private_note_is_in_it(cast, eventful):
    cast.gm.post("/c/demo/members/invitation/", {"hours": 24})
    text = dumps(eventful)
    tokens = Entry.objects.exclude(token="").values_list("token", flat=True)
    for secret in (
        PRIVATE,
        cast.gm.user.password,
        cast.player.user.password,
        eventful.invitations.get().token,
        *tokens,
    ):
        assert secret not in text


@pytest.mark.long
@pytest.mark.postgresql
def test_an_imported_fight_can_be_undone_to_its_start_just_as_the_original_can(cast, eventful):
    twin = twin_of(eventful, cast.gm)
    untouched = dumps(eventful)

    def unwound(campaign):
        table = Table(cast.gm, campaign.slug)
        table.do("redo")
        while table.do("undo", status=None).status_code == 200:
            pass
        assert (table.encounter.status, table.fight.present) == ("planned", [])
        state = json.loads(dumps(campaign))
        rows = (row for name in schema.SECTIONS if name != "log" for row in state[name])
        return [row | {"deleted_at": bool(row["deleted_at"])} for row in rows]

    imported = unwound(twin)
    assert dumps(eventful) == untouched
    assert imported == unwound(eventful)


@pytest.mark.long
def test_whatever_state_a_random_fight_reaches_can_be_imported(cast):
    class Archived(RandomFight):
        campaign = cast.campaign

        def teardown(self):
            text = dumps(self.campaign)
            assert len(list(importing.read(text.encode()).all(Entry))) == Entry.objects.count()
            super().teardown()

    run_state_machine_as_test(
        Archived, settings=settings(max_examples=3, stateful_step_count=25, phases=[Phase.generate])
    )


def test_undoing_a_deletion_cannot_put_someone_in_two_fights_which_no_archive_could_hold(cast, table):
    other = Table(cast.gm, "demo", encounters.duplicate(cast.campaign, 1).number)
    for name in ("Vasquez", "Okafor"):
        other.do("remove", fighter=name)
    trash.delete(cast.campaign, Character.objects.get(name="Lindqvist"), "gm")
    other.do("start")
    assert "which is still running" in text_of(table.do("undo", status=422))
    assert twin_of(cast.campaign, cast.gm).slug == "demo-2"


def test_sending_the_form_twice_makes_one_campaign(cast):
    data = dumps(cast.campaign).encode()
    assert [upload(cast.gm, data, token="same").url for _ in range(2)] == ["/c/demo-2/"] * 2
    assert Campaign.objects.count() == 2


def test_a_failure_while_saving_leaves_nothing_behind(cast, eventful, monkeypatch):
    monkeypatch.setattr(importing, "adopt_house_rules", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        twin_of(eventful, cast.gm)
    assert Campaign.objects.count() == 1


def test_the_shell_exports_and_imports_even_what_powershell_redirected(cast, tmp_path):
    out = io.StringIO()
    call_command("export_campaign", "demo", stdout=out)
    (tmp_path / "demo.json").write_text(out.getvalue(), encoding="utf-16")
    with pytest.raises(CommandError, match="There is no account called “nobody”"):
        call_command("import_campaign", tmp_path / "demo.json", gm="nobody")
    with pytest.raises(CommandError, match=r"No campaign has the slug “demo-2”\. There are: demo"):
        call_command("export_campaign", "demo-2")
    call_command("import_campaign", tmp_path / "demo.json", gm="Player", stdout=out)
    assert cast.player.get("/c/demo-2/armoury/").status_code == 200


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "The file is empty."),
        (b"name,strength\nBob,3", "it is not JSON"),
        (b'{"format": "knockdown-campaign", "version": 1, "campaign": {"na', "damaged or cut short"),
        (b"\xff\xd8\xff\xe0 a photograph", "not UTF-8 or UTF-16"),
        (b"SQLite format 3\0...", "a backup of a whole site"),
        (b"[1, 2]", "not a Knockdown campaign archive"),
        (b'{"format": "knockdown-campaign", "version": 99}', "version 99, from a newer Knockdown"),
        (b'{"format": "knockdown-campaign", "version": true}', "must be a whole number"),
        (b'{"format": "knockdown-campaign", "version": 1, "version": 1}', "gives “version” twice"),
        (b'{"format": "knockdown-campaign", "version": 1, "log": [NaN]}', "the number “nan” is out of range"),
        (b'{"format": "knockdown-campaign", "version": 1, "log": ' + b"[" * 30 + b"]" * 30 + b"}", "20 levels deep"),
        (b"[" * 100_000, "20 levels deep"),
        (b"[" + b"9" * 5000 + b"]", "too long to read"),
    ],
    ids=range(13),
)
def test_a_file_that_is_no_archive_is_refused_with_the_cause(cast, data, cause):
    response = upload(cast.gm, data)
    assert response.url == "/campaigns/import/"
    assert cause in text_of(cast.gm.get(response.url))
    assert Campaign.objects.count() == 1
