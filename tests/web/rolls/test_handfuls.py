"""Real dice, typed as a handful on one line."""

import pytest

from tests.phone import Phone, answer, set_campaign
from tests.server import form_values
from tests.table import text_of
from tests.web.rolls.test_drawn_dice import faces, throw


def legend(table, **choices):
    return text_of(table.client.get(f"{table.url}preview/", {**table.form(**choices), "legend": ""}))


def test_a_handful_is_named_as_it_is_typed_and_rolled_in_one_post(table):
    assert legend(table) == "Attack Location"
    assert legend(table, kind="melee") == "Attack Block Location Wound"
    assert legend(table, handful="1 3 4") == "Attack 1 Fumble 3 4 not needed"
    table.roll(mode="dice", handful="0, 8 4")
    table.roll(mode="dice", kind="collision", attacker_speed=12, handful="0 99 1 1")
    assert (faces(table, "fire"), faces(table, "collision")[0][:2]) == ([[10, 8]], [0, 99])


@pytest.mark.parametrize(
    ("handful", "message"),
    [
        ("78 4", "Attack roll: this die shows 1 to 10, not 78."),
        ("7 8 44", "No die of this handful shows 44."),
        ("7 <b>", "“<b>” is not a die's face"),
        ("1 " * 201, "at most 200 dice"),
    ],
)
def test_a_bad_handful_is_explained_and_kept(table, handful, message):
    refused = table.roll(422, mode="dice", handful=handful)
    assert message in text_of(refused)
    assert form_values(refused.text)["handful"] == [handful]
    assert faces(table, "fire") == []


def test_a_spare_d10_is_not_taken_for_a_percentile_die(table):
    miss = {"crowd": True, "bystanders": ["Dock worker"], "own_attacker_value": -9}
    asked = form_values(table.roll(mode="dice", handful="2 8 4", **miss).text)
    assert (asked["die-attack-0"], faces(table, "fire")) == (["2"], [])
    table.roll(mode="dice", handful="2 95", **miss)
    assert faces(table, "fire") == [[2, 95]]


def test_all_shots_and_npcs_ask_for_a_handful_a_roll(table):
    dialog = table.roll(mode="all", throw="typed", target="Truck", handful="5")
    throw(table, throw(table, dialog, "6"), "7")
    assert faces(table, "fire") == [[5], [6], [7]]
    table.do("next")
    dialog = throw(table, table.post("play/", {"throw": "typed"}), "0 0 0")
    assert "Guard 1 fires at" in text_of(dialog)
    assert len(faces(table, "fire")) == 3
    throw(table, dialog, "", "rest")
    assert faces(table, "fire")[3][:2] == [10, 10]


def test_a_player_types_a_handful_and_the_gm_may_throw_his_block(table, cast):
    phone = Phone(cast.player)
    set_campaign(players_type_dice=True)
    assert "Attack Location Wound" in phone.sees(typing="on")
    assert "Location: this die shows 1 to 10, not 11" in phone.refusal("fire-1", target="Guard 1", handful="9 11")
    phone.act("fire-1", target="Guard 1", handful="0.8.4")
    assert faces(table, "fire") == [[10, 8]]
    table.roll(mode="offer", kind="melee", actor="Guard 2", target="Vasquez", handful="0")
    throw(table, answer(table, throw="typed"), "0 8 4")
    assert faces(table, "melee")[0][:2] == [10, 10]
