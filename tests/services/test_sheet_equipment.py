"""Giving and taking equipment on a sheet, in a fight and outside one."""

from campaign.models import CarriedWeapon, Character, Weapon
from campaign.services import campaigns
from combat.services import characters
from tests.services.dependents import MISS, SHEET, click, delete, rifle, state, vasquez
from tests.table import text_of


def test_a_second_weapon_of_one_name_is_numbered(cast, table):
    characters.click(cast.campaign, vasquez(), "gm", characters.equipping(Weapon.objects.get(name="Knife")))
    assert [weapon.name for weapon in table["Vasquez"].sheet.weapons] == ["Assault rifle", "Knife", "Knife (2)"]
    assert ">Knife (2)</option>" in cast.gm.get(SHEET).text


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
