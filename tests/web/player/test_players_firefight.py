"""A player's areas, blasts, holds, vehicles and offers."""

import re

import pytest

from campaign.models import Campaign
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.grapple import Grapple
from combat.engine.actions.ride import Seat
from combat.engine.upkeep import batch
from combat.geometry.hexes import Hex
from combat.services import players
from tests.phone import Phone, answer, request_keys, set_campaign
from tests.routes import SCREEN
from tests.streams import streamed
from tests.table import text_of
from tests.web.firefight import Loaded, arm, armed_truck, by_gm, change, set_row, set_sheet


@pytest.fixture
def phone(cast, mapped, monkeypatch):
    monkeypatch.setattr(players, "RNG", Loaded(2))
    return Phone(cast.player)


def cover(table, firer, place, **values):
    weapon = arm(table, firer, "Assault rifle")
    table.do("condition", fighter=firer, name="cursed", modifier=-20, applies="rolls")
    by_gm(table, AreaFire, firer, weapon=weapon, place=Hex.named(place), zone_m=0, **values)


def test_he_splits_his_bursts_between_two_hexes(phone, table):
    assert "Nobody is in the area now" in phone.sees(deed="area_fire-1", place="5,5")
    assert "In danger: Lindqvist" in phone.sees(deed="area_fire-1", place="4,6")
    phone.act("area_fire-1", place="5,5", keep_firing="on")
    assert "Bursts: 2" in phone.sees(bursts="3")
    assert "Bursts: 3" not in phone.sees(bursts="3")
    phone.act("area_fire-1", place="5,3", bursts=2)
    assert [(zone.centre, zone.bursts) for zone in table["Vasquez"].zones] == [((5, 5), 1), ((5, 3), 2)]


def test_a_tap_aims_an_area_and_a_drag_moves(phone):
    assert "Move there" in phone.buttons(deed="area_fire-1", place="3,5")
    assert "Walk 2 m" in phone.sees(deed="area_fire-1", place="3,5", moving="on")
    assert "Walk 2 m" in phone.sees(deed="fire-1", place="3,5")


def test_a_throw_warns_of_friends_and_takes_his_die(phone, table):
    arm(table, "Vasquez", "Grenade")
    shown = phone.sees(deed="blast-3", place="3,6")
    assert "to land on target" in shown
    assert all(name in shown.partition("In danger:")[2] for name in ("Vasquez", "Lindqvist"))
    assert "nobody has seen" in phone.refusal("blast-3", place="99,99")
    phone.act("blast-3", target="Guard 1", die0="10", all_shots="on")
    assert (table.last.story.result.landing.place, table.last.story.credit.typed) == ((7, 4), True)


def test_the_tables_screen_does_not_call_a_wide_throw_a_miss(phone, table, cast):
    Campaign.objects.update(screen_token=SCREEN)
    arm(table, "Vasquez", "Grenade")
    phone.act("area_fire-1", place="5,3")
    table.do("call", fighter="Vasquez")
    phone.act("blast-3", target="Guard 1", die0="2")
    shown = streamed(cast.anonymous, f"/table/{SCREEN}/")["results"]
    assert re.findall(r'class="verdict[^>]*>([^<]*)', shown) == ["wide", "covered"]


def test_a_careful_throw_remembers_its_hex(phone, table):
    arm(table, "Vasquez", "Grenade")
    phone.act("blast-3", place="7,6", careful_aim="on")
    while table.up[0] != "Vasquez":
        table.do("next")
    assert "That hex, 10 m" in phone.sees()
    phone.act("blast-3", place="7,6", die0="10")
    assert "careful_aim" in table.last.story.situation.options


def test_with_no_map_he_names_an_area_and_the_gm_sees_to_a_blast(phone, table):
    arm(table, "Vasquez", "Grenade")
    table.do("unmap")
    assert "Ask to throw" in phone.buttons(deed="blast-3")
    phone.act("blast-3", target="Guard 1", die0="10")
    assert "throw at Guard 1 (Grenade)" in phone.sees()
    assert table.client.get(table.url + "requests/edit/", {"request": request_keys(table)[0]}).status_code == 200
    answer(table)
    assert [target.name for target in table.last.story.situation.targets] == ["Guard 1"]
    table.do("undo")
    assert "Nobody is in the area now" in phone.sees(deed="area_fire-1", target="")
    phone.act("area_fire-1", area="the <door>")
    assert table["Vasquez"].zones[0].name == "the <door>"


def test_he_grapples_and_must_let_go_to_move(phone, table):
    set_row(table, "Guard 1", hex=Hex(3, 5))
    assert "to take hold" in phone.sees(deed="grapple-0")
    phone.act("grapple-0", target="Guard 1", die0="10")
    assert "Holding Guard 1" in phone.sees()
    assert "Throw down" in phone.sees()
    assert "must let go" in phone.refusal("move", place="1,5")
    phone.press("Let go")
    assert not table["Guard 1"].held_by


def test_he_blocks_a_grapple_and_when_held_can_only_strike_or_break_free(phone, table):
    set_row(table, "Guard 1", hex=Hex(3, 5))
    grapple = Grapple(actor=table["Guard 1"].number, target=table["Vasquez"].number, overrule=True)
    change(table, lambda fight: players.offer_block(fight, grapple, {}, Loaded(10)))
    assert "Guard 1 grabs at Vasquez" in phone.sees()
    phone.post("block/", die0="1")
    assert table["Vasquez"].holder.label == "Guard 1"
    assert set(phone.buttons()) == {"Break free", "End action", "Drop the Assault rifle"}
    assert not any(word in phone.sees() for word in ("60/60", "Tackle", "Grapple", "Tap the map", "Ask the GM"))
    assert "is held" in phone.refusal("draw-2")
    phone.press("Break free", die0="10")
    assert not table["Vasquez"].held_by


def test_he_can_fight_a_holder_whom_he_cannot_see(phone, table):
    set_row(table, "Rooftop sniper", hex=Hex(3, 5))
    set_row(table, "Vasquez", held_by=table["Rooftop sniper"].number)
    assert "Held by someone unseen" in phone.sees()
    assert "sniper" not in phone.panel(deed="melee-2").text
    phone.act("melee-2", target="someone unseen", die0="2")
    assert "Vasquez strikes at someone unseen" in table.log(phone.client)


def test_he_waits_and_acts_while_another_is_up(phone, table):
    phone.press("Wait")
    assert table.up[0] == "Okafor"
    assert "not up" in phone.refusal("fire-1", target="Guard 1")
    phone.press("Act now")
    assert table.up[0] == "Vasquez"
    phone.act("end")
    assert table.up[0] == "Okafor"
    assert "Act now" not in phone.buttons()


def test_he_rides_and_fires_the_vehicles_gun(phone, table):
    armed_truck(table)
    phone.press("Get on: Truck")
    assert "Riding in Truck" in phone.sees()
    phone.press("Lean out")
    assert "Duck inside" in phone.buttons()
    assert "Get off" not in phone.buttons()
    table.do("call", fighter="Vasquez")
    phone.act("fire-3", target="Guard 1")
    weapon = table.last.story.situation.attacker.weapon
    assert (weapon.name, weapon.mounted) == ("Light machine gun", True)


def test_he_can_get_off_a_hidden_vehicle(phone, table):
    by_gm(table, Seat, "Vasquez", vehicle="Truck")
    table.do("hide", fighter="Truck", hidden="on")
    assert "Truck" not in phone.panel().text
    phone.press("Get off")
    assert not table["Vasquez"].vehicle


def test_first_aid_is_for_a_friend_beside_him_and_may_wait_for_the_gm(phone, table):
    set_campaign(players_act="approved")
    for label in ("Okafor", "Okafor", "Lindqvist", "Guard 1"):
        table.do("wound", fighter=label, level="light", location="leg")
    set_row(table, "Okafor", hex=Hex(2, 4))
    set_row(table, "Guard 1", hex=Hex(3, 5))
    shown = phone.panel(menu="First aid").text
    assert (shown.count("Okafor: light wound to the leg<"), "Lindqvist" in shown, "Guard" in shown) == (2, False, False)
    label = "Okafor: light wound to the leg"
    assert "to treat it" in phone.sees(**phone.buttons(menu="First aid")[label])
    phone.press(label, {"menu": "First aid"}, die0="10")
    assert label in phone.sees()
    assert "First aid" in text_of(table.client.get(table.url + "requests/edit/", {"request": request_keys(table)[0]}))
    answer(table)
    assert [wound.first_aid for wound in table["Okafor"].sheet.wounds] == ["", "treated"]
    assert table.last.story.credit.typed


def test_he_takes_a_fallen_mans_gun_and_uses_two_weapons(phone, table):
    set_row(table, "Guard 1", hex=Hex(3, 5))
    table.do("wound", fighter="Guard 1", level="kill", location="head")
    gun = table["Guard 1"].sheet.weapons[0].name
    phone.press(f"Take Guard 1's {gun}", {"menu": "Equipment"})
    table.do("call", fighter="Vasquez")
    phone.press("Draw Knife")
    phone.press(f"{gun} in other hand")
    phone.act("melee-2", target="Guard 1")
    assert "keep the same grip" in phone.refusal("other_hand-0")
    phone.act("fire-3", target="Guard 2")
    assert table.last.story.situation.attacker.two_weapons


def test_he_reloads_from_what_he_has_to_spare(phone, table):
    rifle = table["Vasquez"].in_hand.number
    table.do("service", fighter="Vasquez", arm=rifle, rounds=0, spare=7, mq=10, dam=0)
    assert "0/60 +7 empty" in phone.sees()
    phone.press("Reload")
    assert "7/60" in phone.sees()
    assert "+" not in phone.sees().partition("7/60")[2][:3]


@pytest.mark.parametrize("offer", ["", "wait", "morale::Morale:1", "get_off::Get off:1"])
def test_an_offer_that_was_not_made_is_refused(phone, offer):
    assert "cannot do that now" in phone.refusal("offer", offer=offer)


def test_reserves_who_come_as_he_ends_the_turn_are_not_his_doing(phone, table):
    table.do("reserve", fighters=str(table["Guard 3"].number), arrives=2)
    for figure in table.fight.present:
        if figure.acts and figure.label != "Vasquez":
            table.do("condition", fighter=figure.number, name="dazed", applies="rolls", skips="on")
    phone.act("end")
    phone.act("end")
    assert (table.last.story.words[-1], table.last.story.credit) == (" arrives.", None)


def test_a_watcher_can_take_no_offer(phone, table):
    sent = {**phone.fields(), **phone.buttons()["Wait"]}
    set_campaign(players_act="watch")
    phone.post("act/", 422, **sent)
    assert not table["Vasquez"].waiting


def test_the_fire_that_his_move_draws_is_not_his_and_does_not_stop_the_gm(phone, table):
    cover(table, "Guard 1", "4,5")
    assert "Vasquez would cross Guard 1's fire" in phone.sees(place="6,5")
    form = table.form(actor="Guard 2", kind="task") | {"revision": table.encounter.revision, "mode": "roll"}
    phone.act("move", place="6,5")
    entries = table.encounter.entries.filter(number__in=batch.gathered_by(table.last.changes)).order_by("number")
    assert [(entry.kind, bool(entry.story.credit)) for entry in entries] == [
        ("change", True),
        ("roll", False),
        ("change", True),
    ]
    log = table.log(phone.client)
    assert "Guard 1 fires on Vasquez" in log
    assert "Bursts" not in log
    table.post("roll/", form)


def test_he_can_treat_a_friend_who_is_unconscious(phone, table):
    set_row(table, "Okafor", hex=Hex(2, 4))
    table.do("wound", fighter="Okafor", level="light", location="leg")
    set_sheet(table, "Okafor", consciousness=1)
    assert "Okafor, 2 m, unconscious" in phone.sees()
    phone.press("First aid: Okafor: light wound to the leg", die0="10")
    assert table["Okafor"].sheet.wounds[0].treated
