"""The drawing tools' strokes, which the editor and a fight take alike."""

import html
import re

import pytest

from combat.engine.state.drawing import Floor, Line, LineKind, Surface
from combat.geometry.plane import Segment
from combat.models import Map
from tests.knowledge.test_map_secrets import parts
from tests.table import Table, text_of
from tests.web.maps.strokes import WEST_DOORWAY, brush, lines
from tests.web.maps.test_editing import Tab

HEDGE = [4, 19, 8, 19]


@pytest.fixture(params=["editor", "fight"])
def place(request, cast, table):
    return Tab(cast.gm) if request.param == "editor" else table


def refusal(place, **stroke):
    if isinstance(place, Table):
        return text_of(place.draw(422, **stroke))
    return place.draw(None, **stroke)["problem"]


def test_numbers_are_read_as_people_type_them(place, table):
    place.draw(draw=lines(HEDGE, kind="low_wall", height_m="4 ft", armour="0"))
    place.draw(brush=brush("height", "1,1", height_m="−1,5 m"))
    map = table.fight.site.map
    assert Line(Segment(*HEDGE), LineKind.LOW_WALL, 1.22, 0) in map.lines
    assert map.terrain["1,1"] == Floor(-1.5)


def test_bad_input_is_refused_whole_with_its_cause(place, table):
    before = table.fight.site.map
    for stroke, cause in (
        ({"brush": brush("height", "1,1", height_m="1e9")}, "Height: Enter a number from −100 to 100."),
        ({"brush": brush("height", "1,1", height_m=1e9)}, "A height must be from −100 to 100 m"),
        ({"brush": brush("crate", "1,1", height_m="abc")}, "Height: “abc” is not a number."),
        ({"brush": brush("crate", "1,1", height_m="-5")}, "A crate's height must be more than 0"),
        ({"draw": lines(HEDGE, height_m="0")}, "Height: Enter a number from 0.1 to 100."),
        ({"draw": lines(HEDGE, armour="-1")}, "Armour: Enter a number from 0 to 999."),
        ({"draw": lines([1, 1, 1, 1])}, "A line needs some length"),
        ({"draw": lines([0, 0, 1, float("nan")])}, "A line must lie within"),
        ({"draw": lines(*([x, 0, x, 1] for x in range(501)))}, "too much at once"),
        ({"brush": brush("solid", "1,1 " * 62_501)}, "too much at once"),
        ({"draw": lines(HEDGE, kind="erased")}, "not a kind of line"),
        ({"draw": lines([1])}, "cannot be read"),
        ({"draw": 7}, "cannot be read"),
        ({"brush": brush("solid", "x")}, "cannot be read"),
    ):
        assert cause in refusal(place, erase=[WEST_DOORWAY], **stroke)
    assert table.fight.site.map == before


def test_a_line_changes_its_kind_from_the_ends_that_the_page_has(cast, place, table):
    place.draw(draw=lines([1.00049, 19.00049, 7.00049, 20.00049]))
    count = len(table.fight.site.map.lines)
    assert "M1 19L7 20" in parts(cast, table, is_gm=True)["map-ground"]
    place.draw(draw=lines([1, 19, 7, 20], kind="bars"))
    now = table.fight.site.map.lines
    assert len(now) == count
    assert Line(Segment(1.00049, 19.00049, 7.00049, 20.00049), LineKind.BARS) in now


def test_a_fight_draws_over_its_map_alone_and_undoes_it(cast, table):
    Tab(cast.gm).draw(brush=brush("solid", "1,1 1,2"))
    stored, states = Map.objects.values().get(number=1), [table.fight.site.map]
    for stroke in (
        {"brush": brush("erase", "1,1")},
        {"brush": brush("crate", "1,2", height_m=1)},
        {"erase": [WEST_DOORWAY]},
        {"draw": lines([29.7, 12, 29.7, 15], kind="locked_door")},
        {"draw": lines([29.7, 12, 29.7, 15], kind="window")},
    ):
        table.draw(**stroke)
        states.append(table.fight.site.map)
        assert states[-1] != states[-2]
    assert states[-1].terrain["1,2"] == Floor(1, Surface.CRATE)
    assert Map.objects.values().get(number=1) == stored
    for command, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            table.do(command)
            assert table.fight.site.map == state


def test_an_opening_cut_in_a_fight_outlasts_an_edit_of_its_wall(cast, table):
    table.draw(draw=lines([29.7, 12, 29.7, 15], kind="window"))
    drawn = set(table.fight.site.map.lines)
    Tab(cast.gm).draw(draw=lines([29.7, 6, 29.7, 8], kind="bars"))
    assert set(table.fight.site.map.lines) == drawn


def test_a_blank_grid_takes_lines_and_keeps_them_on_their_hexes(table):
    table.do("map", columns=20, rows=12, hex_m=2)
    table.draw(draw=lines(HEDGE, kind="locked_door"))
    table.do("map", columns=20, rows=12, hex_m=1)
    (door,) = table.fight.site.map.lines
    assert door.ends == (2, 9.5, 4, 9.5)
    table.do("thin_door", door=door.id)
    assert table.fight.site.doors[door.id].open
    table.do("unmap")
    assert "no map to draw on" in text_of(table.draw(422, draw=lines(HEDGE)))


def test_the_ground_says_what_it_is_and_labels_each_stretch_once(cast, table):
    table.do("map", columns=20, rows=12, hex_m=2)
    table.draw(brush=brush("height", "0,0 0,1 1,0 1,1 5,0 5,1", height_m=3))
    table.draw(brush=brush("stairs", "1,1"))
    table.draw(brush=brush("crate", "9,0 11,0", height_m=1))
    table.draw(brush=brush("height", "14,0", height_m=-1))
    ground = html.unescape(parts(cast, table, is_gm=True)["map-ground"])
    assert re.findall('data-says="([^"]*)"', ground) == ["crate, 1 m", "roof, 3 m", "trench, −1 m", "stairs"]
    assert re.findall(">([^<]*)</text>", ground) == ["3 m", "3 m", "−1 m"]
