"""The raid after dark: what a phone is sent, how a player moves and fires in it, and lamps on a campaign's map."""

import json
import re

import pytest

from combat.engine.board import fog, light
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.models import Map
from combat.transfer.maps import importing
from tests.phone import Phone, answer, set_campaign
from tests.streams import streamed
from tests.table import Table, text_of
from tests.transfer.test_archive import upload

GUARD = "7,4"


def source(kind, place, radius_m):
    x, y = centre(Hex(*place), 2)
    return {"kind": kind, "x": x, "y": y, "radius_m": radius_m}


@pytest.fixture
def phone(cast, table):
    table.do("fog", fog="sight")
    table.do("follow_map", on="on")
    table.do("time_of_day", time_of_day="night")
    return Phone(cast.player)


@pytest.fixture
def unexplored(table, phone):
    """As if the raid had begun at night."""
    table.do("brush", places=" ".join(f"{column},{row}" for column in range(18) for row in range(11)))
    assert not hexsets.has(fog.view(table.fight).known, Hex.named(GUARD))


def sent_to(client, table):
    return {**streamed(client, table.url), "panel": Phone(client).panel().text}


def test_a_player_is_sent_nobody_in_the_dark_until_a_lamp_shows_them(cast, table, phone):
    assert "Guard" not in "".join(sent_to(cast.player, table).values())
    table.draw(sources=[source("light", (7, 5), "2")])
    assert "Dim light" not in phone.sees(target="Guard 1")
    table.do("undo")
    table.draw(sources=[source("light", (7, 2), "2")])
    assert "Dim light −2" in " ".join(phone.sees(target="Guard 1").split())


def test_lamps_and_smoke_out_of_sight_change_nothing_that_a_player_is_sent(cast, table, phone):
    table.draw(sources=[source("smoke", (0, 0), "1")])
    before = sent_to(cast.player, table)
    table.draw(sources=[source("light", (14, 5), "4"), source("smoke", (15, 7), "3")])
    assert light.lighting(table.fight).bright
    assert sent_to(cast.player, table) == before
    assert "data-metres" in streamed(cast.gm, table.url)["map-light"]


def test_a_player_feels_his_way_across_unexplored_ground_and_stops_at_a_wall(table, phone, unexplored):
    assert "Run 24 m" in phone.sees(place="14,3")
    phone.act("move", place="14,3")
    assert table["Vasquez"].hex == (6, 5), "Guard 1 is in the way"
    table.do("undo")
    table.do("place", fighter="Guard 1", place="7,9")
    phone.act("move", place="14,3")
    assert table["Vasquez"].hex.column == 9


def test_the_way_shown_into_the_dark_says_nothing_of_what_is_there(table, phone, unexplored):
    def previews():
        picks = ({"place": "8,3"}, {"deed": "blind_fire-1", "place": GUARD}, {"deed": "area_fire-1", "place": GUARD})
        return [phone.panel(**picked).text for picked in picks]

    before = previews()
    table.draw(draw=[{"ends": [11, 2, 11, 14], "kind": "wall"}])
    table.do("place", fighter="Guard 1", place="7,5")
    assert previews() == before


@pytest.mark.parametrize("face", ["10", "2"])
def test_a_blind_shot_reads_the_same_whether_anyone_was_there(cast, table, phone, unexplored, face):
    table.do("movement", fighter="Guard 1", movement="stationary")
    told = []
    for place in (GUARD, "7,9"):
        phone.act("blind_fire-1", place=place, die0=face, die1="8")
        told.append(table.log(cast.player).split("It is night")[0])
        assert ("nobody is there" in table.log()) == (place != GUARD)
        assert bool(table["Guard 1"].sheet.wounds) <= (place == GUARD and face == "10")
        table.do("undo")
    assert "Vasquez fires at a spot (Assault rifle, blind)." in told[0]
    assert told[0] in told[1].replace("2 undos", "")


def test_a_blind_shot_is_asked_for_approved_and_corrected(cast, table, phone):
    set_campaign(players_act="approved")
    phone.act("blind_fire-1", place=GUARD, die0="2")
    assert "fire blind at a hex" in text_of(cast.gm.get(table.url))
    answer(table, verdict="approve")
    table.roll(entry=table.last.number, own_attacker_value=9, dice={"attack": [10], "location": [1], "wound": [1]})
    assert table["Guard 1"].sheet.fallen == "dead"
    assert "Guard" not in table.log(cast.player)


def test_a_grenade_thrown_into_the_dark_comes_down_at_a_wall(table, phone, unexplored, cast):
    grenade = table["Lindqvist"].sheet.weapons[-1]
    table.do("give", fighter="Lindqvist", item=grenade.key, other=table["Vasquez"].number)
    table.do("call", fighter="Vasquez")
    phone.act("blast-3", place="12,3", die0="10")
    situation = table.last.story.situation
    assert "blind" in situation.options
    assert situation.landings[0].place.column == 9


def test_an_ordinary_daylight_attack_has_no_new_control(cast, table):
    assert not re.search("blind_fire|p-crowd", Phone(cast.player).panel(target="Guard 2").text)
    assert "blind_fire" not in cast.gm.get(table.url).text


def test_a_player_fires_into_a_crowd(cast, table):
    phone = Phone(cast.player)
    table.do("place", fighter="Dock worker", place="6,5")
    assert "Into a crowd −1" in " ".join(phone.sees(target="Guard 1", crowd="on").split())
    phone.act("fire-1", target="Guard 1", crowd="on", die0="10")
    assert "into a crowd" in table.log()


def test_a_lamp_of_the_map_follows_its_scale_and_is_put_out_for_one_encounter(cast, table, phone):
    def change(**values):
        url = "/c/demo/maps/1/drawing/"
        drawn_on = cast.gm.get(url).json()["map"]["grid"]
        return cast.gm.post(url, {"change": json.dumps({"drawn_on": drawn_on, **values})}).json()

    undo = change(sources=[source("light", (8, 6), "2,5 m")])["reverse"]
    assert "Guard 1" in phone.sees()
    table.draw(sources=[source("light", (8, 6), 0)])
    assert "Guard 1" not in phone.sees()
    assert [lamp["radius_m"] for lamp in Map.objects.get(number=1).lights] == [2.5]
    assert "Radius" in change(sources=[source("light", (8, 6), "1e9")])["problem"]
    assert "belong to an encounter" in change(sources=[source("smoke", (8, 6), "2")])["problem"]
    undo_scale = change(grid={"columns": 1, "rows": 1, "hex_m": "4", "width_m": "62", "height_m": "44"})["reverse"]
    assert [lamp["radius_m"] for lamp in Map.objects.get(number=1).lights] == [5]
    assert light.sources(table.fight) == []
    change(**undo_scale)
    change(**undo)
    assert Map.objects.get(number=1).lights == []


def test_a_universal_vtt_file_brings_its_lights():
    lights = [{"position": {"x": x, "y": 4}, "range": reach} for x, reach in ((3, 4), (3, 0), (4, None), (40, 4))]
    file = {"resolution": {"map_origin": {"x": 1, "y": 1}, "map_size": {"x": 10, "y": 8}}, "lights": lights}
    map = importing.read(json.dumps(file).encode(), "Crypt", importing.Choices()).map
    assert map.lights == [{"kind": "light", "x": 3.0, "y": 4.5, "radius_m": 3.0}]


def test_an_archive_keeps_the_night(cast, table, phone):
    table.draw(sources=[source("light", (7, 5), "2"), source("smoke", (3, 8), "2")])
    table.draw(sources=[source("smoke", (3, 8), 0)])
    table.roll(target="Guard 1", dice={"attack": [2]})
    arrived = upload(cast.outsider, cast.gm.get("/c/demo/transfer/archive.json").content)
    copy = Table(cast.outsider, arrived.url.split("/")[2])
    assert (copy.encounter.time_of_day, copy.encounter.sources) == ("night", table.encounter.sources)
    assert copy["Vasquez"].flash == table["Vasquez"].flash == (1, 0)
