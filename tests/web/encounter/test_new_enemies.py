"""An enemy made up in a fight, and a duplicated sheet."""

from campaign.models import Armour, CarriedWeapon, Character, Weapon, Wound
from tests.table import text_of


def add(table, status=200, **values):
    bow, shield = Weapon.objects.get(name="Bow").number, Armour.objects.get(name="Shield").number
    chosen = {"name": "Archer", "quality": "veteran", "armed_with": bow, "wearing": [shield], "count": 2}
    return table.do(
        "enemy", status, **chosen | {"body": "shelled", "side": "enemies", "dialog": "add", "typed": 1} | values
    )


def templates(table):
    return set(Character.living(table.campaign).filter(kind="template").values_list("name", flat=True))


def test_new_enemies_join_armed_and_skilled_and_one_undo_takes_them_and_their_template_back(table):
    before = templates(table)
    add(table, keep="on")
    archer = table["Archer 2"]
    assert (archer.in_hand.name, archer.in_hand.rounds, archer.sheet.has_shield) == ("Bow", 20, True)
    assert (archer.sheet.skill("Bow"), archer.sheet.coolness, archer.group) == (3, 6, table["Archer 1"].group)
    assert archer.sheet.body == "shelled"
    assert templates(table) == before | {"Archer"}
    table.do("undo")
    assert templates(table) == before
    assert not [figure for figure in table.fight.present if "Archer" in figure.label]
    table.do("redo")
    table.do("copies", template=Character.living(table.campaign).get(name="Archer").number, count=1, side="enemies")
    assert table["Archer 3"].in_hand.name == "Bow"


def test_a_template_needs_a_free_name_and_mere_enemies_do_not(table):
    before = templates(table)
    refused = add(table, 422, name="Soldier", keep="on")
    assert "already one called" in text_of(refused)
    assert b'value="Soldier"' in refused.content
    add(table, name="Soldier", armed_with="", wearing=[])
    assert (table["Soldier 1"].in_hand, templates(table)) == (None, before)


def test_a_duplicate_is_unhurt_loaded_and_unowned_and_a_repeated_press_makes_one(cast, table):
    table.do("wound", fighter="Vasquez", level="light", location="leg")
    original = table.character("Vasquez")
    CarriedWeapon.objects.filter(character=original).update(rounds=0, jammed=True)
    url = f"/c/demo/characters/{original.number}/duplicate/"
    first, again = (cast.gm.post(url, {"token": "same"}).url for _ in range(2))
    copy = Character.objects.get(name__startswith="Vasquez (")
    assert first == again == f"/c/demo/characters/{copy.number}/"
    assert (copy.kind, copy.owner, copy.skills) == ("player", None, original.skills)
    rifle = CarriedWeapon.objects.get(character=copy, weapon__name="Assault rifle")
    assert (rifle.rounds, rifle.jammed, Wound.objects.filter(character=copy).count()) == (60, False, 0)


def test_the_duplicate_of_a_sheet_that_exists_only_in_a_fight_is_a_template(cast, table):
    for label, kind in (("Guard 1", "template"), ("Truck", "vehicle")):
        cast.gm.post(f"/c/demo/characters/{table[label].sheet.number}/duplicate/")
        assert Character.objects.get(name=f"{label} (copy)").kind == kind
