"""A change to a character or an encounter reaches whatever depends on it, and says so."""

from campaign.models import Character
from campaign.terms import CharacterKind
from tests.archives import dumps
from tests.services.dependents import SHEET, delete, place, rename, restore, state, vasquez
from tests.table import text_of
from tests.transfer.test_archive import upload
from tests.transfer.test_sheets import confirm, preview
from tests.web.encounter.test_encounters import copy_of, labels


def test_a_restored_character_is_back_where_he_stood_and_still_up(cast, table, planned):
    before = state(table, planned)
    for _ in range(2):
        delete(cast, vasquez())
        assert "Vasquez" not in labels(table) + labels(planned)
        said = restore(cast, vasquez())
        assert "Back in “Warehouse raid”. Back in “Warehouse raid (copy)”." in said
        assert state(table, planned) == before
    for encounter in (table, planned):
        assert "Vasquez is restored to the campaign, and is back." in encounter.log()
        assert "Vasquez is deleted from the campaign." in encounter.log()
    assert upload(cast.gm, dumps(cast.campaign).encode()).status_code == 302


def test_undo_walks_back_through_a_restore_and_a_deletion(cast, table, planned):
    before = state(table, planned)
    delete(cast, vasquez())
    deleted = state(table, planned)
    restore(cast, vasquez())
    table.do("undo")
    assert state(table, planned) == deleted
    restore(cast, vasquez())
    assert state(table, planned) == before
    table.do("undo")
    table.do("undo")
    assert state(table, planned) == before


def test_a_restored_character_gives_way_to_whoever_has_his_hex(cast, table):
    delete(cast, vasquez())
    place(table, "Okafor", 2, 5)
    assert "in the nearest free hex, since Okafor is in the way" in restore(cast, vasquez())
    assert table["Vasquez"].hex not in (None, table["Okafor"].hex)


def test_a_restored_character_returns_to_one_running_fight_only(cast, table, planned):
    for name in ("Okafor", "Lindqvist"):
        planned.do("remove", fighter=name)
    delete(cast, vasquez())
    planned.do("start")
    assert "Not back in “Warehouse raid (copy)”: nobody can be in two running fights" in restore(cast, vasquez())
    assert (table["Vasquez"].present, planned["Vasquez"].present) == (True, False)


def test_a_restored_character_stays_out_of_what_has_ended_or_he_had_left(cast, table, planned):
    planned.do("remove", fighter="Vasquez")
    delete(cast, vasquez())
    table.do("end")
    assert "Not back in “Warehouse raid”: it has ended." in restore(cast, vasquez())
    assert "Vasquez" not in labels(table) + labels(planned)
    assert not vasquez().removed


def test_a_rename_reaches_every_label_but_the_gms_own(cast, table, planned):
    labelled = copy_of(table)
    labelled.do("details", fighter="Vasquez", label="Sarge", side="party", size_m="1.8", speed_m=0)
    rename(cast, "Vera")
    assert [labels(encounter)[0] for encounter in (table, planned, labelled)] == ["Vera", "Vera", "Sarge"]
    assert "The name was Vasquez." in planned.log()
    table.do("undo")
    assert [labels(encounter)[0] for encounter in (table, planned, labelled)] == ["Vasquez", "Vasquez", "Sarge"]


def test_a_rename_leaves_an_ended_encounter_but_reaches_its_duplicate(cast, table, planned):
    table.do("end")
    rename(cast, "Vera")
    assert [labels(encounter)[0] for encounter in (table, planned, copy_of(table))] == ["Vasquez", "Vera", "Vera"]


def test_a_label_that_told_namesakes_apart_follows_a_rename(cast, planned):
    Character.objects.filter(name="Okafor").update(kind="npc")
    rename(cast, "Okafor")
    assert labels(planned)[:2] == ["Okafor 2", "Okafor"]
    rename(cast, "Vera")
    assert labels(planned)[:2] == ["Vera", "Okafor"]


def test_a_sheet_edit_that_fells_someone_is_warned_of_and_logged(cast, table):
    table.do("wound", fighter="Vasquez", level="light", location="leg")
    assert "reaches Vasquez in Warehouse raid" in text_of(cast.gm.get(f"{SHEET}edit/"))
    assert "Importing reaches Vasquez in Warehouse raid" in text_of(preview(cast.gm, "name,life\nVasquez,1"))
    cast.gm.post(f"{SHEET}edit/", {"name": "Vasquez", "life": 1})
    assert "Vasquez is dead." in table.log()


def test_a_restored_character_is_told_from_a_newer_namesake(cast, table):
    delete(cast, vasquez())
    assert cast.gm.post("/c/demo/characters/new/", {"name": "Vasquez"}).status_code == 302
    assert "this one is now “Vasquez (2)”" in restore(cast, vasquez())
    assert table["Vasquez (2)"].present


def test_no_template_gets_into_a_fight_by_an_import_or_an_undo(cast, table):
    sheet = b"name,kind\nVasquez,template"
    assert "Vasquez is in “Warehouse raid”, and a template cannot fight" in text_of(preview(cast.gm, sheet))
    table.do("end")
    confirm(cast.gm, preview(cast.gm, sheet))
    assert "Vasquez is now a template" in text_of(table.do("undo", status=422))
    assert copy_of(table)["Vasquez"].sheet.kind == CharacterKind.COPY


def test_a_hidden_character_returns_unseen(cast, table):
    table.do("hide", fighter="Okafor", hidden="on")
    okafor, log = Character.objects.get(name="Okafor"), table.log(cast.player)
    delete(cast, okafor)
    restore(cast, okafor)
    assert table["Okafor"].present
    assert table.log(cast.player) == log
    assert "Okafor" not in text_of(cast.player.get(table.url))


def test_a_correction_reaches_stun_that_a_restored_encounter_brought_back(cast, table):
    table.roll(
        actor="Okafor",
        kind="melee",
        target="Lindqvist",
        dice={"attack": [10], "block": [2], "location": [1], "wound": [6]},
    )
    blow = table.last.number
    assert table["Lindqvist"].sheet.wounds
    assert "Its stun is cleared." in delete(cast, table.encounter)
    restore(cast, table.encounter)
    table.roll(entry=blow, target="Guard 1")
    assert table["Lindqvist"].sheet.wounds == []


def test_a_deleted_encounter_takes_its_stun_and_a_restore_brings_it_back(cast, table):
    table.do("wound", fighter="Okafor", level="serious", location="leg", stunning="on")
    table.do("wound", fighter="Okafor", level="light", location="hand")
    before = state(table)
    for _ in range(2):
        assert "Its stun is cleared." in delete(cast, table.encounter)
        assert (table["Okafor"].sheet.stun, table["Okafor"].sheet.shock) == (0, 1)
        assert "Its stun is back." in restore(cast, table.encounter)
        assert state(table) == before
    table.do("undo")
    assert (table["Okafor"].sheet.stun, table["Okafor"].sheet.shock) == (3, 0)
    assert upload(cast.gm, dumps(cast.campaign).encode()).status_code == 302


def test_a_restored_encounter_spares_or_waits_for_those_in_another_fight(cast, table):
    table.do("wound", fighter="Okafor", level="light", location="leg", stunning="on")
    table.do("remove", fighter="Okafor")
    other = copy_of(table)
    delete(cast, table.encounter)
    other.do("start")
    assert "which is still running" in restore(cast, table.encounter)
    assert table.encounter.removed
    for name in ("Vasquez", "Lindqvist"):
        other.do("remove", fighter=name)
    assert "Okafor is in another running fight" in restore(cast, table.encounter)
    assert other["Okafor"].sheet.stun == 0


def test_undoing_a_deletion_tells_a_planned_encounter_and_finds_him_a_free_hex_there(cast, table, planned):
    stood = planned["Vasquez"].hex
    delete(cast, vasquez())
    planned.do("place", fighter="Okafor", place=stood.name)
    table.do("undo")
    assert (planned["Okafor"].hex, planned["Vasquez"].present) == (stood, True)
    assert planned["Vasquez"].hex not in (stood, None)
    assert "Undid a change in “Warehouse raid”, which reaches Vasquez. Vasquez is moved aside." in planned.log()
