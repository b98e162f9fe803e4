"""Zones, landings, riders and holds on the map, for the GM and for a player."""

import random
import re
from decimal import Decimal

import pytest

from campaign.access import GM, ONLOOKER
from combat.engine.actions import loot
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.blast import Blast
from combat.engine.actions.grapple import Grapple
from combat.engine.actions.notice import Notice
from combat.engine.edits import maps
from combat.engine.history import corrections
from combat.engine.play import play
from combat.engine.state import map_grid, two_weapons
from combat.engine.upkeep import groups
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.services import corrections as correcting
from combat.services.fights import Submission, perform
from combat.services.sample import create_sample
from combat.web.board import hexmap
from combat.web.encounter.parts import board_parts
from tests.table import Table, text_of
from tests.web.board.test_movement import asked, together


def change(table, what, rewinds=False):
    perform(Submission(table.campaign, table.number, "gm"), what, rewinds)


def act(table, kind, actor, dice=None, **values):
    intent = kind(actor=table[actor].number, overrule=True, **values)
    change(table, lambda fight: play(fight, intent, Dice(rng=random.Random(1), named=dice)))


def part(table, name="map-marks", viewer=GM):
    return board_parts(viewer, table.fight)[name]


def cover(table, place, firer="Lindqvist", **values):
    act(table, AreaFire, firer, {"die-attack-0": 5}, place=Hex(*place), weapon=table[firer].weapon, **values)


def grenade(table):
    return next(weapon.number for weapon in table["Lindqvist"].weapons if weapon.name == "Grenade")


def throw(table, place, face=10, **values):
    act(
        table,
        Blast,
        "Lindqvist",
        {"die-attack-0": face, "die-scatter-0": 1},
        place=Hex(*place),
        weapon=grenade(table),
        **values,
    )


def walk(table):
    table.do("place", fighter=table.up[0], place="1,4")


def drop_weapon(fight, label):
    figure = next(figure for figure in fight.present if figure.label == label)
    loot.drop(fight, loot.Find(figure.in_hand, figure))
    fight.say("Dropped.")


def landed(table, viewer=GM):
    found = re.search(r'class="burst" transform="translate\((.*?)\)', part(table, viewer=viewer))
    return found and found[1]


def at(*place):
    return " ".join(hexmap.centre(Hex(*place)))


def classes(table, label, viewer=GM):
    found = re.search(rf'<g class="([^"]*)"[^>]*data-label="{label}"', part(table, "map-tokens", viewer))
    return found and set(found[1].split())


def test_a_zone_is_drawn_for_everyone_until_it_ends_and_a_path_through_it_warns(mapped):
    cover(mapped, (4, 4))
    for viewer in (GM, ONLOOKER):
        assert re.search("zone party.*Lindqvist's fire", part(mapped, viewer=viewer), re.S)
    assert asked(mapped, "Vasquez", place="4,4")["warning"] == "Vasquez would cross Lindqvist's fire."
    assert "Lindqvist's fire" in asked(mapped, "Vasquez", place="7,4")["warning"]
    assert asked(mapped, "Truck", place="4,4")["warning"] == "Truck would come under Lindqvist's fire."
    assert not asked(mapped, "Vasquez", place="1,6")["warning"]
    mapped.do("place", fighter="Lindqvist", place="4,8", reposition="on")
    assert part(mapped) == ""


@pytest.mark.parametrize(("firer", "secret"), [("Lindqvist", True), ("Rooftop sniper", False)])
def test_players_get_nothing_of_a_secret_zone_or_a_hidden_firers(mapped, firer, secret):
    cover(mapped, (10, 0), firer, secret=secret)
    assert "concealed" in part(mapped)
    assert part(mapped, viewer=ONLOOKER) == ""


def test_players_get_marks_only_on_ground_that_they_know(mapped):
    mapped.do("fog", fog="brush")
    cover(mapped, (4, 4))
    assert part(mapped, viewer=ONLOOKER) == ""
    mapped.do("brush", places="4,3", reveal="on")
    assert at(4, 4) not in part(mapped, viewer=ONLOOKER)
    assert f'class="covered" d="{hexmap.border(1 << 4 * 256 + 1)}"' in part(mapped, viewer=ONLOOKER)
    throw(mapped, (7, 10))
    assert (landed(mapped), part(mapped, viewer=ONLOOKER)) == (at(7, 10), "")


def test_a_landing_lasts_until_the_next_action_and_follows_undo_and_redo(mapped):
    throw(mapped, (9, 1))
    mapped.do("note", text="Loud.")
    assert landed(mapped) == landed(mapped, ONLOOKER) == at(9, 1)
    assert "scatter" not in part(mapped)
    walk(mapped)
    assert landed(mapped) is landed(mapped, ONLOOKER) is None
    for command, place in (("undo", at(9, 1)), ("undo", at(9, 1)), ("undo", None), ("redo", at(9, 1))):
        mapped.do(command)
        assert landed(mapped) == landed(mapped, ONLOOKER) == place


def test_a_sentrys_roll_leaves_the_landing_marked(mapped):
    def doze(fight):
        fight.set(fight.figure(mapped["Guard 1"].number), unaware=True)
        fight.say("A guard dozes.")

    throw(mapped, (9, 1))
    change(mapped, doze)
    act(mapped, Notice, "Guard 1", target=mapped["Lindqvist"].number)
    assert landed(mapped) == at(9, 1)


def test_a_corrected_throw_is_drawn_only_if_it_is_still_the_latest_action(mapped):
    def correct(face):
        number = mapped.encounter.entries.filter(kind="roll", struck=False).latest("number").number
        blast = Blast(actor=mapped["Lindqvist"].number, place=Hex(9, 1), weapon=grenade(mapped))
        dice = Dice(rng=random.Random(1), named={"die-attack-0": face, "die-scatter-0": 1})
        change(mapped, lambda fight: corrections.correct(*correcting.open_roll(fight, number), blast, dice), True)

    throw(mapped, (9, 1))
    correct(3)
    assert landed(mapped) == at(9, 0)
    assert f'class="scatter" d="M{at(9, 1)} {at(9, 0)}"' in part(mapped)
    walk(mapped)
    correct(10)
    assert landed(mapped) is None


def test_a_secret_action_neither_shows_a_landing_nor_clears_one(mapped):
    throw(mapped, (9, 1))
    throw(mapped, (8, 0), secret=True)
    assert (landed(mapped), landed(mapped, ONLOOKER)) == (at(8, 0), at(9, 1))


def test_dropped_equipment_is_marked_for_those_who_see_whose_it_is(mapped):
    for label in ("Vasquez", "Rooftop sniper"):
        change(mapped, lambda fight, label=label: drop_weapon(fight, label))
    assert re.findall('data-at="(.*?)" data-says="on the ground: Assault rifle"', part(mapped)) == ["2,5", "16,0"]
    assert re.findall('data-at="(.*?)"', part(mapped, viewer=ONLOOKER)) == ["2,5"]


def test_a_drag_onto_the_truck_is_his_action_only_when_he_is_up(mapped):
    assert asked(mapped, "Okafor", place="1,9")["label"] == "Put aboard Truck"
    assert asked(mapped, "Vasquez", place="1,9")["label"] == "Walk 6 m and get on Truck"
    mapped.do("place", fighter="Okafor", place="1,9")
    assert mapped.up[0] == "Vasquez"
    mapped.do("place", fighter="Vasquez", place="1,9")
    assert re.search("Vasquez gets on Truck.*Vasquez walks 6 m", mapped.log(mapped.client, figure=1))
    assert mapped.up[0] == "Okafor"
    assert asked(mapped, "Okafor", place="1,8")["label"] == "Get off Truck"
    assert asked(mapped, "Okafor", place="5,9")["warning"] == "That hex is not beside the vehicle."
    assert asked(mapped, "Vasquez", place="1,8")["label"] == "Set down"
    assert "Lindqvist is in the way" in text_of(mapped.do("place", status=422, fighter="Vasquez", place="4,7"))
    mapped.do("undo")
    assert (mapped["Vasquez"].hex, mapped.up[0]) == ((2, 5), "Vasquez")
    mapped.do("place", fighter="Okafor", place="1,8")
    assert (mapped["Okafor"].riding_in, mapped["Okafor"].hex) == (None, (1, 8))


def test_riders_are_drawn_on_their_vehicle_and_go_with_it(mapped):
    together(mapped, "Okafor", "Lindqvist", "Rooftop sniper", place="1,9")
    assert "rider" in classes(mapped, "Okafor", ONLOOKER)
    assert classes(mapped, "Rooftop sniper", ONLOOKER) is None
    assert mapped.form(actor="Okafor", target="Lindqvist")["range_m"] == ["0"]
    together(mapped, "Okafor", "Truck", "Guard 1", place="3,6")
    assert mapped["Lindqvist"].hex == mapped["Okafor"].hex == mapped["Truck"].hex == (3, 6)
    together(mapped, "Okafor", "Lindqvist", place="5,2")
    assert [rider.label for rider in mapped["Truck"].riders] == ["Rooftop sniper"]
    mapped.do("place", fighter="Truck")
    assert re.findall('data-label="(.*?)"', part(mapped, "map-tray")) == ["Truck"]


def test_a_new_scale_keeps_zones_riders_and_holds_but_not_the_landing(mapped):
    def rescale(fight):
        map = fight.maps[1]
        fight.maps[1] = map_grid.laid(map, map_grid.Grid.over(map.width_m, map.height_m, Decimal("0.5")))
        maps.use(fight, 1)

    mapped.do("place", fighter="Okafor", place="1,9")
    mapped.do("place", fighter="Guard 1", place="2,4")
    act(mapped, Grapple, "Vasquez", {"die-attack-0": 10, "die-block-0": 2}, target=mapped["Guard 1"].number)
    assert 'data-holder="Vasquez" data-held="Guard 1"' in part(mapped, "map-tokens", ONLOOKER)
    cover(mapped, (10, 0), "Rooftop sniper")
    throw(mapped, (7, 10), face=10)
    change(mapped, rescale)
    assert mapped["Guard 1"].holder.label == "Vasquez"
    assert mapped["Okafor"].hex == mapped["Truck"].hex != (1, 9)
    assert mapped["Rooftop sniper"].zones[0].centre == (42, 1)
    assert landed(mapped) is None


def test_the_samples_brawl_starts_at_once_and_its_reserve_is_the_gms_secret(cast):
    brawl = Table(cast.gm, create_sample(cast.gm.user).slug, number=2)
    assert brawl.encounter.hex_m == Decimal("0.61")
    assert [groups.name(members) for members in groups.groups(brawl.fight).values()] == ["Brawler × 4", "Deckhand × 2"]
    assert brawl["Marit"].shielded
    assert len(two_weapons.pair(brawl["Quill"])) == 2
    brawl.do("fog", fog="none")
    brawl.do("start")
    assert "reserve" in classes(brawl, "Deckhand A")
    assert "Deckhand" not in part(brawl, "map-tokens", ONLOOKER)
    while brawl.encounter.turn == 1:
        brawl.do("next")
    assert classes(brawl, "Deckhand 2", ONLOOKER) == {"token", "enemies"}
