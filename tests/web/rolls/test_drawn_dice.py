"""Real dice for the fire that a move or a charge draws."""

import uuid

import pytest

from combat.engine.actions.area_fire import AreaFire
from combat.geometry.hexes import Hex
from tests.phone import Phone, answer, request_keys, set_campaign
from tests.server import form_values
from tests.table import text_of
from tests.web.firefight import arm, by_gm


@pytest.fixture
def table_under_fire(mapped):
    """Vasquez is up at 2,5, and Guard 1 covers 4,5."""
    weapon = arm(mapped, "Guard 1", "Assault rifle")
    by_gm(mapped, AreaFire, "Guard 1", weapon=weapon, place=Hex(4, 5), zone_m=0)
    mapped.do("call", fighter="Vasquez")
    return mapped


def throw(table, dialog, face, how="typed", status=200):
    """Types into the dialog's line, and sends it."""
    values = form_values(dialog.text, "drawn-dice")
    (asked,) = (name for name in values if name.endswith("handful"))
    path = dialog.text.partition('hx-post="')[2].partition('"')[0]
    response = table.client.post(path, values | {asked: face, "throw": how, "token": uuid.uuid4().hex})
    assert response.status_code == status, text_of(response)
    return response


def faces(table, kind):
    rolls = table.encounter.entries.filter(kind="roll", struck=False, payload__intent__kind=kind).order_by("number")
    return [[die.face for die in entry.story.result.dice] for entry in rolls]


def test_a_drag_asks_for_each_die_and_changes_nothing_until_the_last(table_under_fire):
    table, revision = table_under_fire, table_under_fire.encounter.revision
    asked = {"fighters": table["Vasquez"].number}
    rolls = [table.client.get(f"{table.url}path/", asked | {"place": to}).json()["rolls"] for to in ("6,5", "2,4")]
    assert rolls == [True, False]
    dialog = table.do("place", fighter="Vasquez", place="6,5", throw="typed")
    assert "Guard 1 fires on Vasquez" in text_of(dialog)
    assert "this die shows 1 to 10, not 11" in text_of(throw(table, dialog, "11", "rest", status=422))
    dialog = throw(table, dialog, "10")
    assert "Attack roll for Vasquez" in text_of(dialog)
    assert "Hit location on Vasquez" in text_of(dialog)
    assert table.encounter.revision == revision
    assert "drawn-dice" not in throw(table, dialog, "1", "rest").text
    assert faces(table, "crossing")[0][:2] == [10, 1]
    table.do("undo")
    assert (table["Vasquez"].hex, table["Vasquez"].sheet.wounds) == (Hex(2, 5), [])


def test_each_firer_has_his_own_dice(table_under_fire):
    table = table_under_fire
    by_gm(table, AreaFire, "Guard 2", weapon=arm(table, "Guard 2", "Assault rifle"), place=Hex(4, 5), zone_m=0)
    table.do("call", fighter="Vasquez")
    dialog = throw(table, table.do("place_group", fighters=table["Vasquez"].number, place="6,5", throw="typed"), "1")
    assert "Guard 2 fires on Vasquez" in text_of(dialog)
    throw(table, dialog, "2")
    assert (faces(table, "crossing"), table["Vasquez"].hex) == ([[1], [2]], Hex(6, 5))


def test_the_dialog_closes_when_the_fight_has_changed_under_it(table_under_fire):
    table = table_under_fire
    dialog = table.do("place", fighter="Vasquez", place="6,5", throw="typed")
    table.do("posture", fighter="Guard 2", posture="lying")
    assert '#dialog"></div>' in throw(table, dialog, "1", status=409).text
    assert table["Vasquez"].hex == Hex(2, 5)


def test_a_charge_asks_for_the_fire_and_then_for_the_collision(table_under_fire):
    table = table_under_fire
    table.do("place", fighter="Guard 2", place="6,5")
    dialog = throw(table, table.roll(kind="collision", target="Guard 2", mode="dice"), "1")
    assert "Vasquez collides with Guard 2" in text_of(dialog)
    throw(table, throw(table, dialog, "99"), "98")
    assert (faces(table, "crossing"), faces(table, "collision")) == ([[1]], [[99, 98]])


@pytest.mark.parametrize(("deed", "picks"), [("move", {"place": "4,5"}), ("collision-0", {"target": "Guard 2"})])
def test_a_player_may_wait_for_the_gms_dice(table_under_fire, cast, deed, picks):
    table, phone = table_under_fire, Phone(cast.player)
    table.do("place", fighter="Guard 2", place="6,5")
    assert "GM's dice" in phone.sees(deed=deed, **picks)
    phone.act(deed, gms_dice="on", **picks)
    assert table["Vasquez"].hex == Hex(2, 5)
    throw(table, answer(table, throw="typed"), "1")
    assert (faces(table, "crossing"), request_keys(table)) == ([[1]], [])
    assert table["Vasquez"].hex != Hex(2, 5)


def test_he_waits_only_for_fire_that_he_knows_of_at_a_table_that_types_dice(table_under_fire, cast):
    table, phone = table_under_fire, Phone(cast.player)
    set_campaign(players_type_dice=False)
    assert "GM's dice" not in phone.sees(place="6,5")
    set_campaign(players_type_dice=True)
    table.do("hide", fighter="Guard 1", hidden="on")
    assert "GM's dice" not in phone.sees(place="6,5")
    phone.act("move", place="6,5", gms_dice="on")
    assert (len(faces(table, "crossing")), request_keys(table)) == (1, [])
