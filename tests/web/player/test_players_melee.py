"""Charging and guarding from a phone, and the GM's charge at a player."""

import pytest

from campaign.models import PlayersAct
from tests.phone import Phone, answer, set_campaign


@pytest.fixture
def phone(cast, mapped):
    set_campaign(players_act=PlayersAct.FREELY)
    mapped.do("draw", fighter="Vasquez", arm=mapped["Vasquez"].sheet.weapons[1].number)
    return Phone(cast.player)


def test_the_panel_starts_on_a_charge_at_an_enemy_out_of_reach_and_it_is_one_undo(phone, mapped):
    start = mapped["Vasquez"].hex
    assert phone.buttons(target="Guard 2")["Charge"] == {"deed": "charge-2"}
    assert "A charge of 10 m" in phone.sees(target="Guard 2")
    set_campaign(players_act=PlayersAct.APPROVED)
    phone.act("charge-2", target="Guard 2", die0="2")
    answer(mapped)
    assert "Vasquez charges and strikes at Guard 2 (Knife)" in mapped.log(phone.client)
    assert mapped["Vasquez"].stride.charged
    mapped.do("undo")
    assert (mapped["Vasquez"].hex, mapped["Vasquez"].stride.charged) == (start, False)


def test_a_player_on_guard_blocks_a_charge_with_the_bonus(phone, mapped):
    phone.press("On guard")
    mapped.do("call", fighter="Guard 2")
    assert "Charge with the Baton instead" in mapped.preview(actor="Guard 2", kind="collision", target="Vasquez")
    mapped.roll(mode="offer", actor="Guard 2", kind="charge", target="Vasquez", dice={"attack": [10]})
    assert "On guard +4" in phone.sees()
    phone.post("block/", die0="3")
    assert "Guard 2 charges and strikes at Vasquez (Baton): blocked" in mapped.log()
