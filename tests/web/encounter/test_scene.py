"""The GM's screen for morale, waiting, groups, reserves and vehicles, and what players see of them."""

import json
import re

import pytest

from campaign.models import Armour, Character, Weapon
from combat.services import characters
from tests.table import Table, text_of
from tests.web.firefight import armed_truck


def part(table, name, client=None):
    """A part of the encounter's page, as text."""
    page = (client or table.client).get(table.url).content.decode()
    tag, inside = re.search(rf'<(\w+) id="{name}"[^>]*>(.*)', page, re.DOTALL).groups()
    return " ".join(re.sub(r"<[^>]*>", " ", inside.partition(f"</{tag}>")[0]).split())


def dialog(table, name):
    name = name if name in ("add", "groups") else table[name].number
    return text_of(table.client.get(f"{table.url}dialog/{name}/"))


def numbers(table, *labels):
    return " ".join(str(table[label].number) for label in labels)


def number_of(model, name):
    return model.objects.get(name=name).number


def kill(table, *labels):
    for label in labels:
        table.do("wound", fighter=label, level="kill", location="head")


def wait(table, label):
    key = json.dumps({"kind": "wait", "actor": table[label].number}, sort_keys=True, separators=(",", ":"))
    table.post("offer/", {"fighter": table[label].number, "offer": key})


def add_thugs(table, count=2, status=200, **values):
    return table.do("copies", status, template=number_of(Character, "Thug"), count=count, side="enemies", **values)


def play_to_turn(table, turn):
    while table.encounter.turn < turn:
        table.do("next")


def duplicate(table, **values):
    reply = table.client.post(table.url + "duplicate/", values)
    return Table(table.client, number=int(reply.url.rstrip("/").rpartition("/")[2]))


def seen_by_player(table, cast):
    return [part(table, name, cast.player) for name in ("order", "tracker", "standing")], table.log(cast.player)


@pytest.fixture
def truck(table):
    table.do("vehicle", fighter="Truck", speed_m=0, hull=4, structure=30)
    table.do("mount", fighter="Truck", mounted=table["Vasquez"].in_hand.item.number)
    table.do("seat", fighter="Okafor", vehicle=table["Truck"].number)
    return table


def test_a_shaken_group_is_offered_its_check_until_it_is_rolled_or_declined(table, cast):
    group = table["Guard 1"].group
    kill(table, "Guard 1")
    assert "Morale" not in part(table, "morale")
    assert "owes a morale roll" in text_of(table.do("check_morale", 422, group=group))
    kill(table, "Guard 2")
    assert re.search(r"Guard × 3 has lost 2.* Guard 3 \d+% to stand", part(table, "morale"))
    assert "morale" not in text_of(cast.player.get(table.url)).lower()
    for command in ("decline_morale", "check_morale"):
        table.do(command, group=group)
        assert (part(table, "morale"), table["Guard 3"].morale_checked) == ("", True)
        table.do("undo")
        assert "Morale check" in part(table, "morale")


def test_a_waiting_action_stays_in_every_strip_past_the_end_of_the_turn(table, cast):
    while len(table.fight.turn().coming()) > 1:
        table.do("next")
    last = table.up[0]
    table.do("hide", fighter=last)
    last = table.up[0]
    wait(table, last)
    assert table.encounter.turn == 2
    assert f"{last} waits" in part(table, "order")
    assert f"{last} waits" in part(table, "order", cast.player)
    first = table.up
    table.do("step_in", fighter=last)
    assert (table.up[0], "waits" in part(table, "order")) == (last, False)
    table.do("next")
    assert table.up == first
    assert "no action waiting" in text_of(table.do("step_in", 422, fighter=last))


def test_players_are_not_shown_a_wait_that_was_secret(table, cast):
    table.do("call", fighter="Guard 1")
    table.do("hide", fighter="Guard 1", hidden="on")
    wait(table, "Guard 1")
    table.do("hide", fighter="Guard 1")
    assert "Guard 1 waits" in part(table, "order")
    assert "waits" not in part(table, "order", cast.player)


def test_reserves_change_nothing_for_players_until_they_are_brought_in(table, cast):
    before = seen_by_player(table, cast)
    add_thugs(table, reserve="on")
    assert seen_by_player(table, cast) == before
    assert "In reserve Thug × 2 Bring in" in part(table, "tracker")
    assert "Thug" not in part(table, "order")
    table.do("bring_in", fighters=numbers(table, "Thug A", "Thug B"))
    assert re.search("Thug 1.*Thug 2 arrive", table.log(cast.player))
    assert "Group Thug × 2" in part(table, "tracker")
    table.do("undo")
    assert seen_by_player(table, cast) == before


def test_a_turn_of_arrival_must_be_still_to_come(table):
    refused = add_thugs(table, status=422, reserve="on", arrives=1, typed=1, dialog="add")
    assert "Turn 1 has already begun" in text_of(refused)
    assert "Thug" not in part(table, "tracker")


def test_a_duplicate_has_its_reserves_as_they_were_added_and_a_rehearsal_as_they_are(table):
    add_thugs(table, reserve="on", arrives=2)
    rehearsal = duplicate(table, rehearse="")
    play_to_turn(table, 2)
    assert not table["Thug 1"].reserve
    for copy in (duplicate(table), rehearsal):
        assert "Reserve, turn 2 Thug × 2" in part(copy, "tracker")
        assert copy["Thug A"].hidden


def test_figures_are_regrouped_and_put_in_reserve_later(table):
    members = [table[label].number for label in ("Guard 3", "Rooftop sniper")]
    table.do("regroup", members=members, group="new")
    assert "Guard × 2 Guard 1, Guard 2" in dialog(table, "groups")
    table.do("reserve", fighters=numbers(table, "Guard 3", "Rooftop sniper"), arrives=3)
    assert "Reserve, turn 3 Guard 3&#x27;s group" in part(table, "tracker")
    assert "at least one figure" in text_of(table.do("regroup", 422, group="0"))


def test_a_vehicle_is_added_whole_and_undone_whole(table):
    gun = table["Vasquez"].in_hand.item
    table.do("object", name="Jeep", size_m=4, speed_m=20, hull=2, structure=15, mounted=gun.number)
    assert f"{gun.name} structure 15/15 armour 2 moving 20 m" in part(table, "tracker")
    table.do("undo")
    table.do("redo")
    assert [weapon.name for weapon in table["Jeep"].weapons] == [gun.name]


def test_players_see_a_wreck_but_not_its_numbers(truck, cast):
    truck.do("vehicle", fighter="Truck", speed_m=0, hull=4, structure=30, damage=30)
    seen = part(truck, "tracker", cast.player)
    assert ("Okafor in Truck" in seen, "Truck wrecked" in seen, "30" in seen) == (True, True, False)


def test_setting_a_speed_leaves_damage_that_was_done_while_the_dialog_was_open(truck):
    state = {"fighter": "Truck", "hull": 4, "structure": 30}
    truck.do("vehicle", speed_m=0, damage=9, **state)
    truck.do("vehicle", speed_m=20, damage=0, damage_shown=0, **state)
    assert truck["Truck"].structure == 21


def test_a_vehicles_dialog_offers_a_reload_while_there_are_spares_and_an_empty_box_stops_counting_them(truck):
    weapon = {"fighter": "Truck", "arm": truck["Truck"].weapons[0].number, "mq": 5, "dam": 0}
    truck.do("service", rounds=0, spare=0, **weapon)
    assert "reloads" not in dialog(truck, "Truck")
    truck.do("service", spare=7, **weapon)
    assert "Okafor reloads" in dialog(truck, "Truck")
    truck.do("service", **weapon)
    assert truck["Truck"].weapons[0].spare_rounds == 7
    truck.do("service", spare="", **weapon)
    assert truck["Truck"].weapons[0].spare_rounds is None


def test_a_vehicle_is_saved_as_new_and_added_from_its_template(truck):
    truck.do("vehicle", fighter="Truck", speed_m=10, hull=4, structure=30, damage=12)
    truck.do("service", fighter="Truck", arm=truck["Truck"].weapons[0].number, rounds=1, mq=5, dam=2)
    truck.do("save_vehicle", fighter="Truck", name="Lorry")
    assert "already a vehicle template" in text_of(truck.do("save_vehicle", 422, fighter="Truck", name="lorry"))
    truck.do("undo")
    assert "Lorry" not in dialog(truck, "add")
    truck.do("redo")
    truck.do("copies", template=number_of(Character, "Lorry"), count=1, side="enemies")
    lorry = truck["Lorry 1"]
    assert (lorry.inanimate, lorry.structure, lorry.sheet.hull) == (True, 30, 4)
    assert (lorry.weapons[0].short, lorry.weapons[0].dam) == (False, 0)


def test_a_shield_shows_whether_it_counts(table):
    guard = table.character("Guard 1")
    for name in ("Sword", "Knife"):
        characters.change_sheet(guard.campaign, guard, "gm", characters.equipping(Weapon.objects.get(name=name)))
    characters.change_sheet(guard.campaign, guard, "gm", characters.equipping(Armour.objects.get(name="Shield")))
    own = {weapon.name: weapon.number for weapon in table["Guard 1"].weapons}
    table.do("draw", fighter="Guard 1", arm=own["Sword"])
    assert "Shield counts" in dialog(table, "Guard 1")
    table.do("grip", fighter="Guard 1", grip="two_weapons", on="on")
    assert "no hand is free" in dialog(table, "Guard 1")


def test_the_ending_is_offered_once_a_side_has_nobody_left_or_to_come(table):
    def offered():
        return "End the fight" in part(table, "steps")

    enemies = [figure.label for figure in table.fight.present if figure.acts and figure.side == "enemies"]
    kill(table, *enemies[1:])
    assert not offered()
    kill(table, enemies[0])
    assert offered()
    add_thugs(table, reserve="on", arrives=3)
    assert not offered()
    table.do("undo")
    add_thugs(table, reserve="on")
    assert offered()
    table.do("end")
    assert not offered()


def test_a_reserve_is_placed_apart_from_the_rest_of_its_side(table):
    add_thugs(table)
    add_thugs(table, 3, reserve="on")
    page = table.client.get(table.url).content.decode()
    assert {name: fighters for fighters, name in re.findall(r'data-place-all="(.*?)">(.*?)<', page)} == {
        "All enemies": numbers(table, "Thug 1", "Thug 2"),
        "Thug × 3": numbers(table, "Thug A", "Thug B", "Thug C"),
    }


def test_the_gm_is_told_of_a_player_whom_fog_leaves_blind(table):
    table.do("place", fighter="Vasquez")
    assert "sees nothing" not in part(table, "map-tray")
    table.do("fog", fog="sight")
    assert "sees nothing" in part(table, "map-tray")


def test_the_token_of_one_who_has_given_up_is_crossed_out(table, cast):
    def crosses():
        return cast.player.get(table.url).content.decode().count('class="cross"')

    before = crosses()
    table.do("condition", fighter="Guard 1", name="surrendered", applies="rolls", skips="on")
    assert crosses() == before + 1


def test_undoing_an_edit_of_the_map_says_so_though_the_log_does_not(table):
    table.paint_solid("3,5")
    assert "Undid an edit of the map" in text_of(table.do("undo"))
    assert "Redid an edit of the map" in text_of(table.do("redo"))
    assert "edit of the map" not in table.log()


def test_sides_and_kinds_of_character_have_their_capitals(cast, table):
    assert 'aria-label="Enemies"' in cast.gm.get(f"{table.url}dialog/scene/").content.decode()
    assert ">Player character<" in cast.gm.get("/c/demo/characters/5/edit/").content.decode()


def test_careful_aim_with_a_vehicles_gun_shows_its_modifier(table):
    gun = armed_truck(table)
    table.do("seat", fighter="Vasquez", vehicle=table["Truck"].number)
    table.do("draw", fighter="Vasquez", arm=gun)
    assert "Careful aim +2" in text_of(table.client.get(table.url + "form/", {"actor": table["Vasquez"].number}))
