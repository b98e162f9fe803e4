"""Spreadsheets of blasts, shields, spare rounds and vehicles."""

from decimal import Decimal

import pytest

from campaign.models import Armour, CarriedWeapon, Character, Weapon
from tests.table import text_of
from tests.transfer.test_sheets import HUB, confirm, named, preview


def spare_rounds(name):
    rows = CarriedWeapon.objects.filter(character=named(name), deleted_at=None).order_by("number")
    return [(row.spare, row.full_spare) for row in rows]


def test_blasts_throwing_and_shields_are_read_under_everyday_headings(cast):
    previewed = preview(
        cast.gm, "Weapon,Class,Blast radius\uff08ft\uff09,Thrown?,Missile fire\nFlask,heavy,10,x,no", "weapons"
    )
    assert "no range" not in text_of(previewed)
    confirm(cast.gm, previewed)
    flask = named("Flask", Weapon)
    assert (flask.blast_m, flask.thrown, flask.skill_name) == (Decimal("3.048"), True, "Thrown Weapon")
    confirm(cast.gm, preview(cast.gm, "Armor,AV,Shield\nBuckler,0,yes", "armour"))
    assert (named("Buckler", Armour).shield, named("Buckler", Armour).covers) == (True, [])


def test_spare_rounds_are_read_as_people_write_them(cast):
    cells = {
        "Shotgun 24; Bow 1200": [None, 24, 1200],
        "bow: 1,200, shotgun=24": [None, 24, 1200],
        "24 for Shotgun\n1 200 Bow": [None, 24, 1200],
        "Shotgun (24 rounds); Bow x 0;": [None, 24, 0],
        "24": [None, 24, None],
        "Bazooka 3; Bow 5": [None, None, 5],
        "-": [None, None, None],
    }
    rows = (f'Man {place},Knife; Shotgun; Bow,"{cell}"' for place, cell in enumerate(cells))
    previewed = preview(cast.gm, "\n".join(["Name,Weapons,Spare ammo", *rows]))
    assert "they are for the first: Shotgun" in text_of(previewed)
    assert "“Bazooka 3” is not the spare rounds of a weapon in this row" in text_of(previewed)
    confirm(cast.gm, previewed)
    for place, counts in enumerate(cells.values()):
        assert spare_rounds(f"Man {place}") == [(count, count) for count in counts]


def test_spare_rounds_in_a_fight_can_be_undone_and_are_not_refilled_by_the_same_sheet(cast, table):
    sheet, before = "name,spare rounds\nVasquez,Assault rifle 170", spare_rounds("Vasquez")
    confirm(cast.gm, preview(cast.gm, sheet))
    table.do("undo")
    assert spare_rounds("Vasquez") == before
    table.do("redo")
    CarriedWeapon.objects.filter(spare=170).update(spare=7)
    assert "already matches" in text_of(preview(cast.gm, sheet))
    assert "Assault rifle: 170" in cast.gm.get(f"{HUB}characters.csv").content.decode()


def test_a_count_of_grenades_is_not_a_count_of_sets(cast):
    sheet = "name,weapons\nAda,3 x Grenade\nBob,4 grenades\nCy,1 x Grenade\nDi,Grenade\nLindqvist,5 x Grenade"
    previewed = preview(cast.gm, sheet)
    assert "Given 4 × Grenade" in text_of(previewed)
    confirm(cast.gm, previewed)
    grenades = CarriedWeapon.objects.filter(weapon__name="Grenade").order_by("number")
    for name, sets in {"Ada": [3], "Bob": [3, 1], "Cy": [1], "Di": [3], "Lindqvist": [3, 2]}.items():
        assert [row.rounds for row in grenades.filter(character__name=name)] == sets
    assert "already matches" in text_of(preview(cast.gm, sheet))


def test_vehicles_have_a_sheet_of_their_own(cast):
    sheet = "Name,Type,Weight,Armor,HP,Size (ft),Armament,Spare\nGuard,APC,9000,2,60,20,Remote autocannon,240"
    assert "Imported vehicles: 1 added" in text_of(confirm(cast.gm, preview(cast.gm, sheet, "vehicles")))
    car = Character.objects.get(name="Guard", kind="vehicle")
    assert (car.hull, car.structure, car.height_m, car.skills) == (2, 60, Decimal("6.096"), {})
    exported = cast.gm.get(f"{HUB}vehicles.csv").content.decode("utf-8-sig")
    assert exported.startswith("name,armour,structure,size_m,width_m,cover_height_m,weapons,spare_rounds,notes,")
    assert "Guard,2,60,6.0960,,,Remote autocannon,Remote autocannon: 240,," in exported
    assert "has the headings of vehicles, not of characters" in text_of(preview(cast.gm, exported))
    assert "vehicle" not in cast.gm.get(f"{HUB}characters.csv").content.decode()


def test_a_vehicles_length_width_and_height_are_told_apart(cast):
    confirm(cast.gm, preview(cast.gm, "Name,Structure,Length,Width,Height\nBus,9,12,2.5,3", "vehicles"))
    bus = Character.objects.get(name="Bus")
    assert (bus.height_m, bus.width_m, bus.cover_height_m) == (12, Decimal("2.5"), 3)


def test_characters_with_hit_points_are_not_taken_for_vehicles(cast):
    confirm(cast.gm, preview(cast.gm, "Name,Armour,HP,Size,Weapons\nAda,Helmet,12,11,Knife"))
    assert (named("Ada").kind, named("Ada").size, named("Ada").structure) == ("player", 11, None)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("characters", "name,weapons,spare\nAda,Bow,plenty", "Row 2, spare rounds: “plenty” is not a weapon and its"),
        ("characters", "name,weapons,spare\nAda,Bow,-5", "Row 2, spare rounds: “-5” is not a weapon and its"),
        ("characters", "name,weapons,spare\nAda,Bow,Bow 2.5", "“2.5” is not a whole number"),
        ("characters", "name,weapons,spare\nAda,Bow,5000000", "more than anyone can carry"),
        ("characters", "name,weapons,spare\nAda,Bow,Bow 1; Bow 2", "“Bow” is listed more often than it is carried"),
        ("characters", "name,kind\nJeep,vehicle", "vehicles have a sheet of their own"),
        ("characters", "kind,str,spare\nnpc,9,\nplayer,9,", "no row of headings with a “name” column"),
        ("weapons", "name,type,blast\nMaul,melee,3", "a weapon with a blast must be fired or thrown"),
        ("vehicles", "name,armour\nJeep,Helmet", "Row 2, column B (armour): “Helmet” is not a number"),
        ("vehicles", "name,dpv,rof\nGun,1,1", "has the headings of weapons, not of vehicles"),
    ],
    ids=range(10),
)
def test_what_cannot_be_meant_is_refused(cast, kind, text, cause):
    assert cause in text_of(preview(cast.gm, text, kind))
