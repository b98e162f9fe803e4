"""A change to the armoury reaches whoever carries the item, and makes and destroys no rounds."""

import pytest

from campaign.models import Armour, CarriedWeapon, Weapon
from tests.services.dependents import (
    HEAD,
    MISS,
    amend,
    delete,
    restore,
    rifle,
    state,
    vasquez,
)
from tests.table import text_of
from tests.transfer.test_sheets import confirm, preview
from tests.web.encounter.test_encounters import LEG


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


def test_a_weapon_deleted_in_mid_aim_leaves_a_form_that_works(cast, table):
    table.roll(target="Guard 1", careful_aim=True, mode="aim")
    assert table["Vasquez"].aiming
    delete(cast, rifle())
    table.roll(actor="Vasquez", kind="melee", target="Guard 1")
    assert table.last.story.situation.attacker.weapon.name == "Knife"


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


def test_undo_never_stores_more_rounds_than_a_smaller_magazine_holds(cast, table):
    table.do("service", fighter="Vasquez", arm=table["Vasquez"].in_hand.number, rounds=5, mq=5, dam=0)
    amend(cast, rifle(), magazine=20)
    table.do("undo")
    assert table["Vasquez"].in_hand.rounds == 20
