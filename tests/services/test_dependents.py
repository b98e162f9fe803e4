"""A change to a character, an encounter or the armoury reaches whatever depends on it, and says so."""

import pytest

from campaign.models import Armour, CarriedWeapon, Character, Weapon
from campaign.services import campaigns
from campaign.terms import CharacterKind
from combat.engine.state.ledger import read
from combat.services import armoury, characters
from combat.transfer.archive import export
from tests.table import text_of
from tests.transfer.test_archive import upload
from tests.transfer.test_sheets import confirm, preview
from tests.web.encounter.test_encounters import LEG, copy_of, labels

VASQUEZ = 5
SHEET = f"/c/demo/characters/{VASQUEZ}/"
HEAD = {"attack": [9], "location": [1]}
MISS = {"attack": [2]}


@pytest.fixture
def planned(table):
    return copy_of(table)


def delete(cast, row):
    return text_of(cast.gm.post(f"/c/demo/delete/{row.key.replace(':', '/')}/", follow=True))


def restore(cast, row):
    return text_of(cast.gm.post(f"/c/demo/restore/{row.key.replace(':', '/')}/", follow=True))


def vasquez():
    return Character.objects.get(number=VASQUEZ)


def rifle():
    return Weapon.objects.get(name="Assault rifle")


def amend(cast, item, **values):
    armoury.edit(cast.campaign, item, values, "gm")


def rename(cast, name):
    assert cast.gm.post(f"{SHEET}edit/", {"name": name}).status_code == 302


def click(cast, status=200, **what):
    reply = cast.gm.post(f"{SHEET}equipment/", what)
    assert reply.status_code == status, text_of(reply)
    return text_of(reply)


def state(*tables):
    rows = [row for table in tables for row in table.fight.entities().values()]
    return {row.key: [read(row, field) for field in ("removed", *row.TRACKED)] for row in rows}


def place(table, label, column, row):
    table.do("place", fighter=label, place=f"{column},{row}")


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
    assert upload(cast.gm, export.dumps(cast.campaign).encode()).status_code == 302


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


@pytest.mark.parametrize(("model", "name"), [(Weapon, "Shotgun"), (Armour, "Breastplate")])
def test_every_change_to_the_armoury_is_warned_of_and_logged(cast, table, model, name):
    item, warning = model.objects.get(name=name), "reaches Lindqvist in Warehouse raid at once"
    kind, column, address = ("weapons", "dpv", "weapons") if model is Weapon else ("armour", "value", "armour")
    page = f"/c/demo/{address}/{item.number}/"
    assert warning in text_of(cast.gm.get(page))
    form = cast.gm.get(page).context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    assert cast.gm.post(page, shown | {column: 7}).status_code == 302
    assert "→ 7. This reaches Lindqvist." in table.log()
    previewed = preview(cast.gm, f"name,{column}\n{name},8", kind)
    assert warning in text_of(previewed)
    confirm(cast.gm, previewed)
    assert "7 → 8. This reaches Lindqvist." in table.log()
    delete(cast, item)
    assert f"{name} is deleted." in table.log()
    assert warning in text_of(cast.gm.get("/c/demo/deleted/"))
    restore(cast, item)
    assert f"{name} is restored." in table.log()
    assert "armoury" not in table.log(cast.player)


def test_an_item_that_nobody_in_the_fight_has_leaves_it_alone(cast, table):
    spear, last = Weapon.objects.get(name="Spear"), table.last
    assert "running" not in text_of(cast.gm.get(f"/c/demo/weapons/{spear.number}/"))
    amend(cast, spear, dpv=2)
    amend(cast, rifle(), magazine=60)
    assert table.last == last


def test_a_deleted_weapon_leaves_the_hand_and_a_restore_puts_it_back(cast, table, planned):
    before = state(table, planned)
    delete(cast, rifle())
    assert table["Vasquez"].weapon == planned["Vasquez"].weapon == 0
    assert "Vasquez is bare-handed." in table.log()
    restore(cast, rifle())
    assert state(table, planned) == before


def test_a_restored_weapon_does_not_replace_one_drawn_since(cast, table):
    delete(cast, rifle())
    table.do("draw", fighter="Vasquez", arm=table["Vasquez"].sheet.weapons[0].number)
    restore(cast, rifle())
    assert table["Vasquez"].in_hand.name == "Knife"


def test_a_second_weapon_of_one_name_is_numbered(cast, table):
    characters.click(cast.campaign, vasquez(), "gm", characters.equipping(Weapon.objects.get(name="Knife")))
    assert [weapon.name for weapon in table["Vasquez"].sheet.weapons] == ["Assault rifle", "Knife", "Knife (2)"]
    assert ">Knife (2)</option>" in cast.gm.get(SHEET).text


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


def test_a_weapon_deleted_in_mid_aim_leaves_a_form_that_works(cast, table):
    table.roll(target="Guard 1", careful_aim=True, mode="aim")
    assert table["Vasquez"].aiming
    delete(cast, rifle())
    table.roll(actor="Vasquez", kind="melee", target="Guard 1")
    assert table.last.story.situation.attacker.weapon.name == "Knife"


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


def test_rounds_follow_the_magazine(cast, table):
    def stored():
        return CarriedWeapon.objects.get(character=vasquez(), weapon=rifle()).rounds

    for magazine, rounds in ((20, 20), (90, 60), (None, 60), (30, 30)):
        amend(cast, rifle(), magazine=magazine)
        assert stored() == rounds
    table.do("end")
    amend(cast, rifle(), magazine=5)
    assert stored() == 5
    amend(cast, rifle(), magazine=50)
    templates = CarriedWeapon.objects.filter(weapon=rifle(), character__kind="template")
    assert {row.rounds for row in templates} == {50}


@pytest.mark.parametrize(("rounds", "spare"), [(56, None), (56, 120), (0, 120)])
@pytest.mark.parametrize("mistake", [{"magazine": 6}, {"magazine": None}, {"type": "melee"}])
def test_a_mistake_in_the_armoury_makes_and_destroys_no_rounds(cast, table, mistake, rounds, spare):
    carried = CarriedWeapon.objects.filter(character=vasquez(), weapon=rifle())
    carried.update(rounds=rounds, spare=spare)
    amend(cast, rifle(), **mistake)
    amend(cast, rifle(), magazine=60, type="rifle")
    assert carried.values_list("rounds", "spare").get() == (rounds, spare)


def test_rounds_that_a_magazine_no_longer_holds_are_spares_and_outlast_shots_and_undos(cast, table):
    def ammunition():
        return table["Vasquez"].in_hand.ammunition, table["Vasquez"].in_hand.spare_rounds

    CarriedWeapon.objects.filter(character=vasquez(), weapon=rifle()).update(rounds=56, spare=10)
    table.roll(target="Guard 1", dice=MISS)
    confirm(cast.gm, preview(cast.gm, b"name,magazine\nAssault rifle,6", kind="weapons"))
    assert ammunition() == ("6/6", 59)
    table.do("undo")
    assert ammunition() == ("6/6", 60)
    table.roll(target="Guard 1", dice=MISS)
    assert ammunition() == ("5/6", 60)
    amend(cast, rifle(), magazine=60)
    assert ammunition() == ("55/60", 10)
    table.do("undo")
    assert ammunition() == ("56/60", 10)


def test_undo_passes_over_a_change_to_the_armoury(cast, table):
    table.roll(target="Guard 1", dice=LEG)
    amend(cast, rifle(), magazine=20)
    table.do("undo")
    assert (table["Guard 1"].sheet.wounds, table["Vasquez"].in_hand.rounds, rifle().magazine) == ([], 20, 20)


@pytest.mark.parametrize(("first", "then"), [(None, 30), (60, 20)])
def test_a_shot_can_be_corrected_across_a_change_of_magazine(cast, table, first, then):
    amend(cast, rifle(), magazine=first)
    if first is None:
        CarriedWeapon.objects.filter(weapon=rifle()).update(rounds=0)
    table.roll(target="Guard 1", dice=HEAD)
    shot = table.last.number
    amend(cast, rifle(), magazine=then)
    table.roll(entry=shot, dice=MISS)
    assert (table["Guard 1"].sheet.wounds, table["Vasquez"].in_hand.rounds) == ([], then)


def test_a_shot_can_be_corrected_after_its_weapon_was_deleted_and_restored(cast, table):
    table.roll(target="Guard 1", dice=HEAD)
    shot = table.last.number
    delete(cast, rifle())
    restore(cast, rifle())
    table.roll(entry=shot, dice=MISS)
    assert (table["Guard 1"].sheet.wounds, table["Vasquez"].in_hand.loaded) == ([], 59)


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
    assert upload(cast.gm, export.dumps(cast.campaign).encode()).status_code == 302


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


def test_a_click_on_a_sheet_outside_a_fight_can_be_taken_back_after_a_reload(cast, table, planned):
    table.do("wound", fighter="Vasquez", level="light", location="leg")
    table.roll(target="Guard 1", dice=MISS)
    table.do("end")
    before, sheet = state(planned), planned["Vasquez"].sheet
    keys = [sheet.wounds[0].key, sheet.weapons[0].key, sheet.worn[0].key]
    for key in keys:
        click(cast, take=key)
    assert planned["Vasquez"].weapon == 0
    page = text_of(cast.gm.get(SHEET))
    for line in ("healed Light wound to the leg Undo", "dropped Assault rifle Undo", "taken off Flak vest Undo"):
        assert line in page
    assert "Undo" not in text_of(cast.player.get(SHEET))
    for key in keys:
        click(cast, undo=key)
    assert state(planned) == before
    assert "can no longer be undone" in click(cast, 422, undo=keys[0])
    assert "given Spear Undo" in click(cast, give=Weapon.objects.get(name="Spear").key)
    click(cast, undo=CarriedWeapon.objects.latest("number").key)
    assert state(planned) == before


def test_a_click_in_a_fight_points_to_its_undo(cast, table):
    before = state(table)
    assert "where Undo takes it back" in click(cast, take=table["Vasquez"].in_hand.key)
    assert table["Vasquez"].weapon == 0
    table.do("undo")
    assert state(table) == before


def test_someone_who_joined_unarmed_holds_his_first_weapon(cast, planned):
    recruit = campaigns.add(cast.campaign, Character(name="Recruit"))
    planned.do("party")
    characters.change_sheet(cast.campaign, recruit, "gm", characters.equipping(rifle()))
    assert planned["Recruit"].in_hand.name == "Assault rifle"


def test_lists_are_sorted_as_people_do(cast):
    names = ["de Lisle", "Épée", "Mk 2", "Mk 10", "Zweihander"]
    weapons = [campaigns.add(cast.campaign, Weapon(name=name)) for name in reversed(names)]
    for weapon in weapons:
        click(cast, give=weapon.key)
    pages = [cast.gm.get("/c/demo/armoury/"), cast.gm.get(SHEET), cast.player.get(SHEET)]
    for weapon in weapons:
        delete(cast, weapon)
    for page in (*pages, cast.gm.get("/c/demo/deleted/")):
        assert sorted(names, key=text_of(page).rindex) == names


def test_undoing_a_deletion_tells_a_planned_encounter_and_finds_him_a_free_hex_there(cast, table, planned):
    stood = planned["Vasquez"].hex
    delete(cast, vasquez())
    planned.do("place", fighter="Okafor", place=stood.name)
    table.do("undo")
    assert (planned["Okafor"].hex, planned["Vasquez"].present) == (stood, True)
    assert planned["Vasquez"].hex not in (stood, None)
    assert "Undid a change in “Warehouse raid”, which reaches Vasquez. Vasquez is moved aside." in planned.log()


def test_undo_never_stores_more_rounds_than_a_smaller_magazine_holds(cast, table):
    table.do("service", fighter="Vasquez", arm=table["Vasquez"].in_hand.number, rounds=5, mq=5, dam=0)
    amend(cast, rifle(), magazine=20)
    table.do("undo")
    assert table["Vasquez"].in_hand.rounds == 20
