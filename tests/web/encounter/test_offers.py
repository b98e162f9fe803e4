"""What the engine offers a figure reaches the GM with no code for any one kind."""

import re

import pytest

from tests.phone import Phone
from tests.table import text_of


def test_an_offer_is_played_once_and_then_refused_with_its_cause(table):
    wait = {"fighter": table["Vasquez"].number, "offer": table.offer("Vasquez", "Wait").key}
    assert 'data-key="w"' in table.client.get(f"{table.url}form/").content.decode()
    table.post("offer/", wait)
    assert table["Vasquez"].waiting
    assert "not open to Vasquez now" in text_of(table.post("offer/", wait, status=422))
    table.do("undo")
    table.roll(dice={"attack": [2]})
    assert "only a whole one can wait" in text_of(table.post("offer/", wait, status=422))


@pytest.mark.parametrize("key", ["", "[1]", "7", '{"kind": []}', '{"kind": "fire"}', '{"kind": "wait", "actor": 99}'])
def test_a_key_that_is_no_offer_changes_nothing(table, key):
    before = table.encounter.revision
    table.post("offer/", {"fighter": table["Vasquez"].number, "offer": key}, status=422)
    table.roll(kind="first_aid", offer=key, status=422)
    assert table.encounter.revision == before


def test_an_objection_is_asked_about_before_it_is_overruled(table):
    table.do("unmap")
    asked = text_of(table.take("Lindqvist", "Truck", status=422))
    assert "Out of turn" in asked
    assert "Do it anyway" in asked
    assert table["Lindqvist"].riding_in is None
    table.take("Lindqvist", "Truck", overrule="on", secret="on")
    assert (table["Lindqvist"].riding_in.label, table.last.secret) == ("Truck", True)


def test_first_aid_lists_each_wound_and_is_corrected_onto_another(table):
    table.do("unmap")
    for label in ("Okafor", "Lindqvist"):
        table.do("wound", fighter=label, level="light", location="leg")
    first, second = (table.offer("Vasquez", f"{label}: light wound to the leg") for label in ("Okafor", "Lindqvist"))
    assert "to treat it" in table.preview(kind="first_aid")
    table.roll(kind="first_aid", offer=second.key, mode="dice", dice={"task": [10]}, own_attacker_value=5)
    assert "gives first aid to Lindqvist's light wound to the leg: treated" in table.log()
    assert table.form(entry=table.last.number)["offer"] == [second.key]
    table.roll(entry=table.last.number, offer=first.key, mode="dice")
    assert [table[label].sheet.wounds[0].first_aid for label in ("Okafor", "Lindqvist")] == ["treated", ""]


def test_crossing_is_the_movers_offer_and_the_firers_roll(table):
    table.do("unmap")
    table.roll(kind="area_fire", targets=[], area="the door")
    assert "Cross…" in table.preview(actor="Guard 1")
    table.roll(actor="Guard 1", kind="crossing", moving="running", mode="dice", dice={"attack": {"Guard 1": 1}})
    assert "Vasquez fires on Guard 1, who crosses the door" in table.log()
    assert table.form(entry=table.last.number)["moving"] == ["running"]
    table.roll(entry=table.last.number, moving="walking")
    assert table.last.story.situation.targets[0].movement == "walking"
    table.roll(actor="Guard 1", kind="crossing", status=422)


def test_a_crossing_made_by_a_move_can_be_corrected(mapped):
    mapped.roll(kind="area_fire", place="4,3", zone_m=0)
    mapped.do("place", fighter="Okafor", place="4,3")
    entry = mapped.encounter.entries.filter(kind="roll").latest("number")
    assert entry.story.situation.kind == "crossing"
    mapped.roll(entry=entry.number, mode="dice", dice={"attack": {"Okafor": 1}})
    assert not mapped["Okafor"].sheet.wounds


def test_morale_takes_a_real_die_and_its_correction_rallies_him(table):
    for label in ("Guard 1", "Guard 2"):
        table.do("wound", fighter=label, level="kill", location="head")
    assert "to stand firm" in table.preview(actor="Guard 3", kind="morale")
    table.roll(actor="Guard 3", kind="morale", mode="dice", dice={"task": [1]})
    assert table["Guard 3"].gave_up
    table.roll(entry=table.last.number, mode="dice", dice={"task": [10]})
    assert not table["Guard 3"].gave_up


def test_a_kind_that_does_not_exist_is_a_clear_error(table):
    assert "no such kind of roll" in text_of(table.client.get(f"{table.url}form/", {"kind": "dance"}))
    assert "Choose a kind of action" in text_of(table.post("roll/", table.form() | {"kind": "dance"}, status=422))


def test_the_ordinary_attack_offers_equipment_only_when_there_is_some_to_pick_up(table):
    assert "Equipment" not in table.preview()
    table.take("Vasquez", "Drop the Assault rifle")
    assert "Pick up the Assault rifle" in table.preview()


def test_getting_on_is_offered_for_vehicles_and_under_the_attack_only_beside_one(table, cast):
    table.do("unmap")
    table.do("object", name="Crate", size_m=2, speed_m=0, hull=1, structure=5)
    table.do("object", name="Bike", size_m=2, speed_m=20)
    assert "Get on" not in table.preview()
    dialog = text_of(table.client.get(f"{table.url}dialog/{table['Vasquez'].number}/"))
    assert re.findall(r"Get on (\w+)", dialog) == ["Truck", "Bike"]
    assert list(Phone(cast.player).buttons(menu="Get on")) == ["Truck", "Bike"]
    table.do("remap")
    table.do("place", fighter="Crate", place="2,4")
    assert "Get on" not in table.preview()
    table.do("place", fighter="Truck", place="2,6")
    assert "Get on" in table.preview()


def test_on_a_map_crossing_is_offered_at_the_edge_of_the_area(mapped):
    mapped.roll(kind="area_fire", place="4,3", zone_m=0)
    assert "Cross…" in mapped.preview(actor="Okafor")
    assert "Cross…" not in mapped.preview(actor="Guard 2")


@pytest.mark.parametrize(
    ("label", "kinds"),
    [
        ("Vasquez", "fire area_fire melee collision task"),
        ("Okafor", "fire melee collision task"),
        ("Dock worker", "melee collision task"),
        ("Truck", "collision task"),
    ],
)
def test_a_figure_has_only_the_tabs_that_he_can_use(table, label, kinds):
    form = table.client.get(f"{table.url}form/", {"actor": table[label].number}).content.decode()
    assert re.findall(r'id="kind-(\w+)"', form) == kinds.split()
