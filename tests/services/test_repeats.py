"""A request that is sent again, because its reply was lost, changes nothing more."""

import json

from campaign.models import CarriedWeapon, Weapon
from tests.phone import Phone, answer, request_keys
from tests.web.maps.strokes import lines

SHEET = "/c/demo/characters/5/"


def test_equipment_is_given_and_handed_over_once(cast):
    knives = CarriedWeapon.objects.filter(weapon__name="Knife", character__number=5)
    before = knives.count()
    give = {"give": Weapon.objects.get(name="Knife").key, "token": "one"}
    assert [cast.gm.post(SHEET + "equipment/", give).status_code for _ in range(2)] == [200, 200]
    assert knives.count() == before + 1
    hand_over = {"item": knives.latest("number").key, "taker": 6, "token": "two"}
    assert [cast.gm.post(SHEET + "hand-over/", hand_over).status_code for _ in range(2)] == [200, 200]
    assert knives.count() == before


def test_a_line_on_the_map_is_drawn_once_and_can_still_be_undone(cast):
    url = "/c/demo/maps/1/drawing/"
    before = cast.gm.get(url).json()["map"]
    sent = {"change": json.dumps({"drawn_on": before["grid"], "draw": lines([1, 1, 9, 1])}), "token": "one"}
    first, again = (cast.gm.post(url, sent).json() for _ in range(2))
    assert first["reverse"]
    assert again == first


def test_a_request_that_the_gm_has_declined_meanwhile_is_not_asked_again(cast, table):
    phone = Phone(cast.player)
    task = {**phone.fields(), "label": "Force the door", "skill": "Melee", "token": "one"}
    phone.act("task", **task)
    answer(table, decline="on")
    phone.act("task", **task)
    assert request_keys(table) == []
