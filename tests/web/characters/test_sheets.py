"""Sheets that are not an ordinary gunman's: vehicles, and things to throw."""

from campaign.models import Weapon
from tests.table import text_of


def test_a_vehicle_is_made_listed_and_edited_and_so_is_one_in_a_fight(cast, table):
    sheet = cast.gm.post("/c/demo/characters/new/?kind=vehicle", {"name": "Jeep", "hull": "0.5", "structure": 12}).url
    assert "Jeep armour 0.5, structure 12" in text_of(cast.gm.get("/c/demo/"))
    cast.gm.post(f"{sheet}edit/", {"name": "Jeep", "hull": 2, "structure": 12})
    page = text_of(cast.gm.get(sheet))
    assert "Armour 2 Structure 12 Size 5 m" in page
    assert "Dexterity" not in page

    truck = table["Truck"].sheet
    cast.gm.post(f"/c/demo/characters/{truck.number}/edit/", {"name": "Truck", "hull": 3, "structure": 77})
    assert table["Truck"].structure == 77
    table.do("undo")
    assert table["Truck"].structure == truck.structure


def test_a_thrown_weapon_has_its_ranges_from_strength(cast):
    cast.gm.post("/c/demo/characters/5/equipment/", {"give": Weapon.objects.get(name="Grenade").key})
    page = text_of(cast.player.get("/c/demo/characters/5/"))
    assert "Grenade 3/3 carried Drop Thrown Weapon 0" in page
    assert "blast 6 m" in page
    assert "Close 6+ to 10.5 m Effective 10+ to 21 m Long 14 to 42 m Knife" in page


def test_the_overview_says_who_plays_a_character_and_the_sheet_lists_a_weapons_traits(cast, table):
    assert "played by player" in text_of(cast.gm.get("/c/demo/"))
    assert "two-handed" in text_of(cast.gm.get(f"/c/demo/characters/{table['Vasquez'].sheet.number}/")).lower()
