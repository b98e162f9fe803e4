"""Equipment changes hands whole, and is never doubled or lost."""

import pytest

from campaign.models import CarriedWeapon, Character, WornArmour
from campaign.models.campaign import PlayersAct
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.phone import Phone, set_campaign
from tests.table import Table, text_of
from tests.web.encounter.test_encounters import copy_of

KILL = {"attack": [9], "location": [1]}
MISS = {"attack": [2]}


def key_of(table, label, name):
    return next(piece.key for piece in table[label].sheet.equipment if str(piece) == name)


def has(table, label):
    return [str(piece) for piece in table[label].sheet.equipment]


def in_hand(table, label):
    return (weapon := table[label].in_hand) and weapon.name


def everything():
    rows = (*CarriedWeapon.objects.all(), *WornArmour.objects.all())
    return {row.key: (row.character.number, row.removed, row.dropped_in) for row in rows}


def hand_over(table, giver, taker="", status=200, **values):
    numbers = dict(Character.objects.values_list("name", "number"))
    reply = table.client.post(
        f"/c/demo/characters/{numbers[giver]}/hand-over/", {"taker": numbers.get(taker, ""), **values}
    )
    assert reply.status_code == status, text_of(reply)
    return text_of(reply)


@pytest.fixture
def fallen(table):
    """Guard 1 is dead. Gives the number of the roll that killed him."""
    table.roll(target="Guard 1", dice=KILL)
    return table.last.number


def test_a_gift_is_saved_undone_and_redone(table):
    before, rifle = everything(), key_of(table, "Vasquez", "Assault rifle")
    table.do("give", fighter="Vasquez", item=rifle, other=table["Okafor"].number)
    given = everything()
    assert (key_of(table, "Okafor", "Assault rifle"), in_hand(table, "Vasquez")) == (rifle, None)
    table.do("undo")
    assert (everything(), in_hand(table, "Vasquez")) == (before, "Assault rifle")
    table.do("redo")
    assert everything() == given


def test_the_dialog_offers_the_gm_what_is_out_of_reach(table, fallen):
    assert "8 m away Take anyway" in text_of(table.client.get(f"{table.url}dialog/{table.number_of('Okafor')}/"))


def test_a_correction_that_takes_loot_back_is_saved_and_undone(table, fallen):
    before, guard = everything(), table["Guard 1"]
    for piece in (guard.in_hand, guard.sheet.worn[0]):
        table.do("loot", item=piece.key, other=table.number_of("Lindqvist"))
    table.do("drop", fighter="Lindqvist", item=guard.sheet.worn[0].key)
    looted = everything()
    table.roll(entry=fallen, dice=MISS, mode="dice")
    assert everything() == before
    table.do("undo")
    assert everything() == looted


def test_a_correction_recalls_loot_that_was_passed_out_of_the_fight(cast, table, fallen):
    cast.gm.post("/c/demo/characters/new/", {"name": "Fixer", "kind": "npc"})
    before, pistol = everything(), key_of(table, "Guard 1", "Service pistol")
    table.do("next")
    table.do("loot", item=pistol, other=table["Vasquez"].number)
    assert "Noted in “Warehouse raid”" in hand_over(table, "Vasquez", "Fixer", item=pistol)
    passed_on = everything()
    assert in_hand(copy_of(table), "Guard 1") == "Service pistol"
    table.roll(entry=fallen, dice=MISS, mode="dice")
    assert before.items() <= everything().items()
    table.do("undo")
    assert passed_on.items() <= everything().items()
    table.do("undo")
    assert "Service pistol" in has(table, "Vasquez")


def test_the_summary_offers_what_the_fallen_carried_and_what_was_dropped(cast, table, fallen):
    table.do("wound", fighter="Guard 2", level="serious", location="leg", stunning="on")
    table.do("wound", fighter="Guard 2", level="serious", location="leg", stunning="on")
    table.do("drop", fighter="Lindqvist", item=key_of(table, "Lindqvist", "Machete"))
    summary, before = text_of(table.do("end")), everything()
    assert "on Guard 1, and 1 more like it" in summary
    assert "Machete dropped by Lindqvist" in summary
    pistol = key_of(table, "Guard 1", "Service pistol")
    assert "on Guard 2 Vasquez" in text_of(table.do("claim", fighter="Vasquez", item=pistol))
    assert "Service pistol" in has(table, "Vasquez")

    twin = Table(cast.gm, importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user).slug)
    twin.do("undo")
    assert "Service pistol" in has(twin, "Guard 1")
    twin.campaign.delete()
    table.do("undo")
    assert (everything(), table.encounter.ended) == (before, True)


def test_undoing_loot_that_has_been_handed_on_leaves_it_where_it_is(table, fallen):
    pistol = key_of(table, "Guard 1", "Service pistol")
    table.do("end")
    table.do("claim", fighter="Vasquez", item=pistol)
    hand_over(table, "Vasquez", "Lindqvist", item=pistol)
    assert "left alone: holder" in text_of(table.do("undo"))
    assert ["Service pistol" in has(table, label) for label in ("Guard 1", "Vasquez", "Lindqvist")] == [
        False,
        False,
        True,
    ]


def test_a_sheet_hands_over_once_and_takes_it_back(table):
    table.roll(target="Guard 1", dice=MISS)
    planned = copy_of(table)
    table.do("end")
    before, rifle = everything(), table["Vasquez"].in_hand
    assert "handed over Assault rifle to Okafor Undo" in hand_over(table, "Vasquez", "Okafor", item=rifle.key)
    assert "Vasquez no longer has that" in hand_over(table, "Vasquez", "Okafor", 422, item=rifle.key)
    assert (table["Okafor"].sheet.weapon(rifle.number).ammunition, planned["Vasquez"].weapon) == ("59/60", 0)
    hand_over(table, "Vasquez", undo=rifle.key)
    assert (everything(), in_hand(planned, "Vasquez")) == (before, "Assault rifle")
    assert "can no longer be undone" in hand_over(table, "Vasquez", status=422, undo=rifle.key)


@pytest.mark.parametrize("taker", ["", "Vasquez", "Guard", "Guard 1"])
def test_a_sheet_hands_over_only_to_another_of_the_roster(table, taker):
    before = everything()
    hand_over(table, "Vasquez", taker, 422, item=key_of(table, "Vasquez", "Knife"))
    assert everything() == before


def test_players_learn_nothing_of_what_a_hidden_figure_drops(cast, table):
    sniper = table["Rooftop sniper"]
    table.do("drop", fighter=sniper.number, item=sniper.in_hand.key)
    assert "drops" not in table.log(cast.player)


def test_a_player_drops_his_weapon_and_takes_a_fallen_neighbours(cast, table):
    phone = Phone(cast.player)
    table.do("wound", fighter="Guard 1", level="kill", location="head")
    assert "Guard 1's" not in phone.sees(menu="Equipment")
    table.do("place", fighter="Guard 1", place="2,4")
    phone.act("offer", offer="drop:Equipment:Drop the Assault rifle:1")
    assert "Pick up the Assault rifle" in phone.sees(menu="Equipment")
    phone.act("offer", offer="take:Equipment:Take Guard 1's Service pistol:1")
    assert (in_hand(table, "Vasquez"), table.up[0]) == ("Service pistol", "Okafor")


def test_a_player_asks_to_drop_his_weapon_in_plain_words(cast, table):
    set_campaign(players_act=PlayersAct.APPROVED)
    Phone(cast.player).press("Drop the Assault rifle")
    assert "asks to drop the Assault rifle" in text_of(cast.gm.get(table.url))
