import io
import json
from decimal import Decimal

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from campaign.models import Campaign, CarriedWeapon, Character, Weapon
from campaign.services import campaigns
from campaign.skills import level_in
from combat.services import characters
from combat.transfer.limits import MAX_SHEET_BYTES
from combat.transfer.sheets import export
from combat.transfer.sheets.columns import LAYOUTS
from tests.table import text_of
from tests.transfer.test_reading import EXAMPLES, EXPECTED, workbook

HUB = "/c/demo/transfer/"


def preview(client, data, kind="characters", url=HUB, **fields):
    file = SimpleUploadedFile("sheet.csv", data.encode() if isinstance(data, str) else data)
    return client.post(url, {"kind": kind, "file": file, **fields}, follow=True)


def confirm(client, previewed, url=HUB, **fields):
    assert previewed.status_code == 200, text_of(previewed)
    return client.post(f"{url}save/", previewed.context["hidden"] | fields, follow=True)


def named(name, model=Character):
    return model.objects.get(campaign__slug="demo", name=name)


def test_the_preview_says_what_would_happen_and_saves_nothing_until_confirmed(cast):
    previewed = preview(cast.gm, "Name,STR,Hair\nAda,9,red\nvasquez,14,\nOkafor,9,\n")
    for expected in ("1 to add 1 to update 1 unchanged 1 ignored", "Strength 11 → 14", "“Hair” is not a known"):
        assert expected in text_of(previewed)
    assert "There is no kind column, so new rows get “player”." in text_of(previewed)
    assert named("Vasquez").strength == 11
    for _ in range(2):
        assert "Imported characters: 1 added, 1 updated, 1 unchanged." in text_of(confirm(cast.gm, previewed))
    assert (named("Ada").strength, named("Vasquez").strength, named("Vasquez").owner) == (9, 14, cast.player.user)


def test_an_update_during_a_fight_is_logged_and_can_be_undone(cast, table):
    confirm(cast.gm, preview(cast.gm, "name,balance,weapons\nNew,1,Knife\nVasquez,4,Assault rifle; Shotgun; Bazooka"))
    assert [arm.name for arm in table["Vasquez"].sheet.weapons] == ["Assault rifle", "Knife", "Shotgun"]
    assert "Vasquez's sheet is updated from a spreadsheet." in table.log()
    table.do("undo")
    assert (len(table["Vasquez"].sheet.weapons), named("Vasquez").skills["Balance"]) == (2, 0)
    assert Campaign.objects.get().counters["carriedweapon"] == CarriedWeapon.objects.count()


def test_an_empty_cell_keeps_a_value_and_a_dash_clears_it(cast):
    confirm(cast.gm, preview(cast.gm, "name,str,sidearm,melee,Medical,Skill: Pilot\nOkafor,,,-,4,1\nAda,,,2,,"))
    okafor, ada = named("Okafor"), named("Ada")
    assert [okafor.strength, *map(okafor.skills.get, ("Sidearm", "Melee", "Medical", "Pilot"))] == [9, 3, None, 4, 1]
    assert [ada.strength, *map(ada.skills.get, ("Sidearm", "Melee", "Balance"))] == [10, None, 2, 0]


def test_a_dash_keeps_a_note_and_a_secret_stays_off_the_players_sheet(cast):
    previewed = preview(cast.gm, "Name,Notes,Notes (GM only)\nVasquez,Tall,Her brother is the traitor")
    assert "“Notes”, holds shared notes. Each character's player sees them." in text_of(previewed)
    assert "“Notes (GM only)”, holds GM notes. Only GMs see them." in text_of(previewed)
    confirm(cast.gm, previewed)
    for _ in range(2):
        confirm(cast.gm, preview(cast.gm, "Name,Notes,GM notes,Weapons (secret)\nVasquez,-,N/A,Shotgun"))
    vasquez = named("Vasquez")
    assert (vasquez.notes, vasquez.gm_notes) == ("Tall", "Her brother is the traitor\nWeapons (secret): Shotgun")
    seen = text_of(cast.player.get(f"/c/demo/characters/{vasquez.number}/"))
    assert [word in seen for word in ("Tall", "traitor", "Shotgun 8/8", ": Shotgun")] == [True, False, False, False]


def test_unticked_rows_are_left_out_and_can_be_imported_after_going_back(cast):
    previewed = preview(cast.gm, "name,str\nAda,9\nVasquez,3\nBob,8\nCy,7")
    assert "1 added, 0 updated" in text_of(confirm(cast.gm, previewed, left_out="2-3,5"))
    assert (named("Bob").strength, named("Vasquez").strength) == (8, 11)
    again = cast.gm.get(previewed.redirect_chain[-1][0])
    assert "2 added, 1 updated, 1 unchanged" in text_of(confirm(cast.gm, again))


def test_rows_with_errors_are_left_out_and_the_rest_can_be_imported(cast):
    previewed = preview(cast.gm, "name,strength,mass\nAda,12,60\nBob,strong,70\nCy,9,0\n,8,80\nAda,3,50")
    for error in ("4 with errors", "“strong” is not a number", "Row 4, mass", "more than 0", "is in row 2 too"):
        assert error in text_of(previewed)
    assert "1 added, 0 updated, 0 unchanged, 4 left out for errors" in text_of(confirm(cast.gm, previewed))
    assert [row.strength for row in Character.objects.filter(name__in=["Ada", "Bob", "Cy"])] == [12]


def test_the_preview_offers_to_keep_a_column_as_a_skill(cast):
    previewed = preview(cast.gm, "Name,Tracking,Hair,Credits\nAda,3,red,500\nVasquez,-,,")
    assert previewed.context["skills"] == ["Tracking"]
    kept = cast.gm.get(f"{previewed.redirect_chain[-1][0]}&skill=Tracking")
    confirm(cast.gm, kept, skill="Tracking")
    assert (level_in(named("Ada").skills, "Tracking"), level_in(named("Vasquez").skills, "Tracking")) == (3, None)


def test_a_sheet_or_an_encoding_is_asked_for_without_a_second_upload(cast):
    two = workbook(Party=[["Name", "STR"], ["Ada", 9]], Villains=[["Name", "STR"], ["Bob", 12]])
    for data, answer, name in (
        (two, "sheet=Villains", "Bob"),
        ("name\nИванов".encode("cp1251"), "encoding=cp1251", "Иванов"),
    ):
        asked = preview(cast.gm, data)
        assert answer in asked.content.decode()
        assert f"{name} add" in text_of(cast.gm.get(f"{asked.redirect_chain[-1][0]}&{answer}"))


def test_a_tactic_is_read_by_its_name(cast):
    confirm(cast.gm, preview(cast.gm, "name,kind,Tactics\nBrute,template,Charge\nBoss,npc,by hand\nAda,,"))
    assert [named(name).tactic for name in ("Brute", "Boss", "Ada")] == ["charge", "by_hand", ""]


def test_a_campaign_that_changed_since_the_preview_gets_a_new_preview(cast):
    previewed = preview(cast.gm, "name,str\nAda,9")
    campaigns.add(cast.campaign, Character(name="Ada", strength=15))
    again = confirm(cast.gm, previewed)
    assert ("nothing was saved" in text_of(again), named("Ada").strength) == (True, 15)
    assert "Strength 15 → 9" in text_of(again)
    cast.gm.post(f"{HUB}save/", again.context["hidden"])
    assert named("Ada").strength == 9


def test_a_failure_part_way_saves_no_row(cast, monkeypatch):
    previewed = preview(cast.gm, "name,str\nAda,9\nVasquez,3")
    monkeypatch.setattr(characters, "change_sheet", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        confirm(cast.gm, previewed)
    assert not Character.objects.filter(name="Ada").exists()


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("characters", "name,str\nAda,x\nada,10", "Row 3, name: “Ada” is in row 2 too."),
        ("characters", "name,weapons\nAda," + "Knife;" * 41, "at most 40 pieces"),
        ("weapons", "name,afv\nGun,1", "Row 2, area range: a weapon with an AFV needs an area range."),
        ("armour", "name,value\nVest,1", "Row 2, covers: armour needs at least one location"),
        ("weapons", "", "The file is empty."),
        ("weapons", "x" * (MAX_SHEET_BYTES + 1), "larger than the limit of 5 MB"),
    ],
    ids=range(6),
)
def test_a_sheet_that_does_not_fit_the_campaign_is_refused(cast, kind, text, cause):
    said = text_of(preview(cast.gm, text, kind))
    assert cause in said
    assert "Row by row" not in said


@pytest.mark.parametrize("extension", export.FORMATS)
@pytest.mark.long
def test_an_export_changes_nothing_at_home_and_rebuilds_the_lists_elsewhere(cast, extension):
    odd = {
        "skills": {"Zero-G 2 ops": 3, "Melee": 1},
        "notes": '=1+1\n"two", lines; é 🎲',
        "gm_notes": "'-x",
        "life": 12,
    }
    campaigns.add(cast.campaign, Character(name="@Zoë, <b>", mass_kg=Decimal("61.125"), **odd))
    campaigns.add(cast.campaign, Character(name="Guard", kind="npc"))
    campaigns.add(cast.campaign, Weapon(name="-007", dpv=Decimal("1.125"), range_m=1000, mq=3, guided=True))
    confirm(cast.gm, preview(cast.gm, 'name,dpv,mag\n"Gun, old; Mk 2",1,5', "weapons"))
    armed = "name,structure,size,weapons,spare\nTank,90,7.5,2 x Bow,Bow -; Bow 1200"
    confirm(cast.gm, preview(cast.gm, armed, "vehicles"))
    confirm(cast.gm, preview(cast.gm, 'name,weapons,spare\nAda,"Gun, old; Mk 2",30'))
    other = campaigns.found(Campaign(name="Other"), cast.gm.user)
    for kind in ("weapons", "armour", "characters", "vehicles"):
        data = cast.gm.get(f"{HUB}{kind}.{extension}").content
        assert "The campaign already matches this file." in text_of(preview(cast.gm, data, kind))
        confirm(cast.gm, preview(cast.gm, data, kind, "/c/other/transfer/"), "/c/other/transfer/")
        assert export.table(other, LAYOUTS[kind]) == export.table(cast.campaign, LAYOUTS[kind])


def test_a_name_is_never_a_formula_or_markup(cast):
    previewed = preview(cast.gm, "name,str\n=1+1,9\n<img src=x>,9")
    assert b"<img src=x>" not in previewed.content
    confirm(cast.gm, previewed)
    assert "\r\n'=1+1," in cast.gm.get(f"{HUB}characters.csv").content.decode()
    sheet = openpyxl.load_workbook(io.BytesIO(cast.gm.get(f"{HUB}characters.xlsx").content)).active
    assert [cell.data_type for cell in sheet["A"] if cell.value == "=1+1"] == ["s"]


@pytest.mark.parametrize("extension", export.FORMATS)
def test_each_template_imports_as_it_is(cast, extension):
    for kind in LAYOUTS:
        said = text_of(preview(cast.gm, cast.gm.get(f"{HUB}templates/{kind}.{extension}").content, kind))
        assert "1 to add 0 to update 0 unchanged Import 1 row" in said


def test_the_shell_dry_run_prints_the_rows_and_saves_nothing(cast):
    def run(name, *options):
        out = io.StringIO()
        arguments = ("characters", EXAMPLES / name, "--campaign=demo", *options)
        call_command("import_sheet", *arguments, stdout=out, stderr=io.StringIO())
        return out.getvalue()

    assert json.loads(run("characters-spreadsheet.csv", "--dry-run")) == EXPECTED["characters"]
    with pytest.raises(CommandError, match=r"Row 3, column B \(strength\): “strong”"):
        run("characters-bad.csv")
    with pytest.raises(CommandError, match="No such file"):
        run("missing.csv")
    assert run("characters.csv") == "Imported characters: 3 added, 0 updated, 0 unchanged.\n"
    assert (named("José Núñez").mass_kg, named("José Núñez").skills["Balance"]) == (Decimal("82.5"), 2)


def test_only_the_campaigns_gms_reach_any_of_it(cast):
    hidden = preview(cast.gm, "name\nAda").context["hidden"]
    for client, status in ((cast.player, 404), (cast.outsider, 404), (cast.anonymous, 302)):
        for path in ("", "archive.json", "weapons.csv", "templates/armour.xlsx"):
            assert client.get(HUB + path).status_code == status
        assert client.get(f"{HUB}preview/", hidden).status_code == status
        assert client.post(HUB).status_code == client.post(f"{HUB}save/", hidden).status_code == status
    assert cast.anonymous.get("/campaigns/import/").status_code == 302
    campaigns.found(Campaign(name="Other"), cast.outsider.user)
    assert "has expired" in text_of(cast.outsider.post("/c/other/transfer/save/", hidden, follow=True))
    assert cast.gm.get(f"{HUB}users.csv").status_code == cast.gm.get(f"{HUB}weapons.pdf").status_code == 404


@pytest.mark.long
@pytest.mark.parametrize("junk", ["", "9" * 100_000, "-1", "../secret-key", "a\0b"], ids=range(5))
def test_junk_in_any_field_is_refused_politely(cast, junk):
    hidden = preview(cast.gm, "name\nAda").context["hidden"]
    for name in (*hidden, "skill", "named"):
        assert cast.gm.get(f"{HUB}preview/", hidden | {name: junk}).status_code in (200, 422)
        assert cast.gm.post(f"{HUB}save/", hidden | {name: junk}).status_code == 302
    for name in ("kind", "sheet", "encoding", "file"):
        fields = {"kind": "characters", "file": SimpleUploadedFile("a.csv", b"name\nAda"), name: junk}
        assert cast.gm.post(HUB, fields, follow=True).status_code in (200, 422)
    assert cast.gm.get(HUB, {"kind": junk}).status_code == 200
    assert cast.gm.post("/campaigns/import/", {"file": junk, "token": junk}).url == "/campaigns/import/"
