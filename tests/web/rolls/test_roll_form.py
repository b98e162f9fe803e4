"""The roll form keeps what was declared, and does nothing unasked."""

import re

import pytest
from django.template.loader import render_to_string

from combat.rulebook.store import rulebook_for
from combat.rules.tables import ModifierRow
from combat.services.rulebooks import adopt_house_rules, save_rulebook
from combat.web.rolls.fight_form import Advice
from tests.server import form_values
from tests.table import text_of

MISS = {"attack": [2]}


def keyed(table, key, **choices):
    """The text of the form's button that a key presses."""
    html = table.client.get(f"{table.url}preview/", table.form(**choices)).content.decode()
    return re.findall(rf'data-key="{key}"[^>]*>([^<]*)<', html)


def test_after_an_undo_the_form_aims_where_the_shot_did(table):
    usual = table.form()["target"]
    table.roll(target="Guard 2", dice=MISS)
    aimed = form_values(table.do("undo").content.decode())["target"]
    assert aimed == [str(table.number_of("Guard 2"))] != usual


def test_take_aim_keeps_the_called_shot_and_the_gms_modifier_for_the_whole_action(table):
    declared = {"called": "head", "own_attacker_label": "Bipod", "own_attacker_value": "1"}
    table.roll(mode="aim", target="Guard 2", careful_aim=True, **declared)
    table.do("next")
    for _ in range(3):
        assert {name: table.form()[name][0] for name in declared} == declared
        table.roll(dice=MISS | {"location": [10], "wound": [10]})
        assert (table.last.story.situation.called, table.last.story.situation.target.name) == ("head", "Guard 2")
    assert table.form(actor="Vasquez")["called"] == [""]


def test_careful_aim_with_real_dice_waits_for_those_who_come_first(table):
    table.roll(mode="dice", careful_aim=True, dice=MISS)
    assert (table.last.kind, table.up, table["Vasquez"].aiming) == ("change", ("Okafor", 5), True)


def test_between_shots_the_form_offers_nothing_that_would_take_the_next_action(table):
    table.roll(dice=MISS)
    table.do("knock_down", fighter="Vasquez")
    assert not re.search("Reload|Get up", table.preview())


def test_no_key_repairs_a_broken_weapon_and_a_sound_one_is_offered_first(table):
    table.do("service", fighter="Vasquez", arm=table["Vasquez"].in_hand.number, mq=5, dam=5)
    assert keyed(table, "r") == []
    pistol = table["Okafor"].in_hand.item
    table.client.post("/c/demo/characters/5/equipment/", {"give": f"weapon:{pistol.number}"})
    assert keyed(table, "r") == ["Roll"]
    table.roll(dice=MISS)
    assert table.last.story.situation.attacker.weapon.name == "Service pistol"


def test_no_key_fires_through_a_wall(table):
    assert keyed(table, "r", target="Guard 1") == ["Roll"]
    table.do("place", fighter="Guard 1", place="13,4")
    assert keyed(table, "r", target="Guard 1") == []


def test_with_no_map_the_form_keeps_the_ticks_of_a_crowd(table):
    table.do("unmap")
    stray = MISS | {"crowd": [0], "location": [8]}
    table.roll(target="Guard 1", crowd=True, bystanders=["Guard 2"], dice=stray)
    table.roll(crowd=True, dice=stray)
    assert [hit.name for hit in table.last.story.result.hits] == ["Guard 2"]


def test_a_house_modifier_that_was_removed_is_left_out_with_a_word(table, cast):
    record, book = adopt_house_rules(cast.campaign, "gm"), rulebook_for(cast.campaign)
    smoke = ModifierRow(key="own_smoke", label="Smoke", value=-2)
    save_rulebook(record, book.replaced(fire_modifiers=(*book.fire_modifiers, smoke)), "gm", "Smoke")
    table.roll(attacker_picked=["own_smoke"], dice=MISS)
    entry, half_filled = table.last.number, table.form(attacker_picked=["own_smoke"], dice=MISS)
    save_rulebook(record, book, "gm", "No smoke")

    assert "no longer in the rulebook" in text_of(table.client.get(f"{table.url}reopen/{entry}/"))
    half_filled["revision"] = table.encounter.revision
    again = table.post("roll/", half_filled, status=422)
    assert "no longer in the rulebook" in text_of(again)
    table.post("roll/", form_values(again.content.decode()))
    table.roll(entry=entry, mode="dice")
    assert "Smoke" not in [item.label for item in table.last.story.result.checks[0].modifiers]


def test_the_calculator_keeps_its_values_through_every_tab(client, db):
    def switch(values, kind):
        return form_values(client.get("/calculator/form/", {**values, "switch": kind}).content.decode())

    typed = {
        "range_m": ["333"],
        "attacker_skill": ["4"],
        "weapon_dpv": ["0,9"],
        "hasty": ["on"],
        "armour_covers": ["leg"],
    }
    values = form_values(client.get("/calculator/").content.decode()) | typed
    values = switch(values, "melee")
    assert (values["attacker_skill"], values["weapon_dpv"], values["weapon_type"]) == (["4"], ["0.4"], ["melee"])
    for kind in ("task", "collision", "unjam", "area_fire", "fire"):
        values = switch(values, kind)
    assert {name: values[name] for name in typed} == typed
    assert values["weapon_type"] == ["rifle"]


def test_the_form_says_how_an_action_stands_and_refuses_to_move_one_that_has_begun(table):
    assert "Take aim, fire at point 5" in table.preview(careful_aim=True)
    table.roll(dice=MISS)
    assert "already fired in this action" in text_of(table.roll(status=422, careful_aim=True))
    assert "1 shot left" in text_of(table.roll(dice=MISS))

    table.do("hasten", fighter="Okafor", index=0)
    assert "Hasty −4" in table.preview(actor="Okafor", kind="melee")
    assert "can only be a hasty attack" in text_of(table.roll(actor="Okafor", hasty=False, status=422))


def test_a_collision_leads_with_what_happens_and_lists_no_modifier_of_nothing(table):
    odds = table.preview(kind="collision", attacker_speed=12)
    assert re.search(r"Vasquez \d+% knocked down CR \d+, hit by CR \d+: down on 00–\d\d, back on \d\d–\d\d", odds)
    assert "+0" not in odds


@pytest.mark.parametrize(
    ("instead", "reason", "said"),
    [
        ("lie down", "he lies down: 9% to be hurt lying", "skirmish, he lies down: 9% to be hurt lying."),
        ("reload", "the Rifle is empty", "skirmish, he would reload: the Rifle is empty."),
    ],
)
def test_advice_says_what_he_does_once(instead, reason, said):
    assert said in render_to_string("roll/tactic.html", {"it": Advice("skirmish", reason, instead, holds_fire=False)})
