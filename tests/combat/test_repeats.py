"""A request that is sent again, because its reply was lost, changes nothing more."""

from campaign.models import CarriedWeapon, Weapon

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
