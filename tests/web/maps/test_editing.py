import base64
import json
import re
from copy import copy
from io import BytesIO
from math import dist

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from combat.geometry import plane
from combat.geometry.hexes import Hex
from combat.models import Map, Picture
from combat.rulebook.store import rulebook_for
from combat.store.maps import map_of
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.transfer.maps.files import drawn, encoded, universal_vtt
from tests.web.maps.strokes import WEST_DOORWAY, brush, lines

MAP = "/c/demo/maps/1/"


class Tab:
    """One browser tab of the editor, which knows the map as it last saw it. `map` also has what was then stored."""

    def __init__(self, client, url=MAP):
        self.client, self.url = client, url
        self._see(client.get(url + "drawing/"))

    def _see(self, reply):
        _, _, slug, _, number, _ = self.url.split("/")
        row = Map.objects.get(campaign__slug=slug, number=number)
        stored = {"walls": row.walls, "doors": row.doors, "lines": row.lines, "painted": row.terrain}
        self.map = reply.json()["map"] | stored

    def send(self, change, status=200):
        reply = self.client.post(self.url + "drawing/", {"change": json.dumps(change)})
        assert status is None or reply.status_code == status, reply.json().get("problem")
        self._see(reply)
        return reply.json()

    def draw(self, status=200, **change):
        return self.send({"drawn_on": self.map["grid"], **change}, status)

    def preview(self, **typed):
        return self.client.get(self.url + "grid/", typed).json()

    def regrid(self, status=200, **typed):
        return self.draw(status, grid=self.preview(**typed)["map"]["grid"])

    @property
    def drawing(self):
        return sorted(self.map["walls"]), *(self.map[name] for name in ("doors", "lines", "painted", "summary"))


@pytest.fixture
def tab(cast):
    return Tab(cast.gm)


def test_every_change_is_undone_and_redone(tab):
    steps = [
        lambda: tab.draw(draw=lines([1, 1, 9, 1])),
        lambda: tab.draw(draw=lines([3, 1, 5, 1], kind="door")),
        lambda: tab.draw(draw=lines([3, 1, 5, 1], kind="door", open=True)),
        lambda: tab.draw(draw=lines([3, 1, 5, 1], kind="secret_door")),
        lambda: tab.draw(draw=lines([5, 1, 9, 1], kind="low_wall", armour=0)),
        lambda: tab.draw(brush=brush("height", "2,3 6,6 6,7", height_m=3)),
        lambda: tab.draw(brush=brush("stairs", "6,7")),
        lambda: tab.draw(brush=brush("solid", "2,2 2,3")),
        lambda: tab.regrid(hex_m="5"),
        lambda: tab.regrid(width_m="62"),
        lambda: tab.draw(erase=[*tab.map["walls"][:2], tab.map["doors"][0]["ends"]]),
        lambda: tab.draw(brush=brush("erase", " ".join(tab.map["painted"]))),
    ]
    states, undo, redo = [tab.drawing], [], []
    for step in steps:
        undo.append(step()["reverse"])
        states.append(tab.drawing)
    for state in reversed(states[:-1]):
        redo.append(tab.send(undo.pop())["reverse"])
        assert tab.drawing == state
    for state in states[1:]:
        tab.send(redo.pop())
        assert tab.drawing == state


def test_a_door_cuts_its_opening_and_its_id_is_never_used_again(tab):
    tab.draw(draw=lines([1, 1, 9, 1]))
    tab.draw(draw=lines([5, 1, 3, 1], kind="door"))
    assert tab.map["walls"][-2:] == [[1, 1, 3, 1], [5, 1, 9, 1]]
    tab.draw(erase=[[3, 1, 5, 1]])
    tab.draw(draw=lines([3, 1, 5, 1], kind="door"))
    assert [door["id"] for door in tab.map["doors"]] == [1, 2, 3, 5]


def test_a_change_sent_twice_is_made_once(tab):
    change = {"draw": lines([1, 1, 2, 2]) + lines([2, 2, 4, 4], kind="door")}
    tab.draw(**change)
    once = tab.drawing
    assert tab.draw(**change)["reverse"] is None
    assert tab.drawing == once


def test_two_tabs_merge_even_across_a_change_of_scale(cast, tab):
    other = Tab(cast.gm)
    erased = other.map["walls"][0]
    tab.draw(draw=lines([1, 1, 2, 1]))
    tab.regrid(width_m="62")
    other.draw(draw=lines([1, 3, 2, 3]), erase=[erased], brush=brush("solid", "5,5"))
    assert other.map["walls"][-2:] == [[2, 2, 4, 2], [2, 6, 4, 6]]
    assert [2 * value for value in erased] not in other.map["walls"]
    x, y = plane.centre(Hex(5, 5), 2)
    assert plane.hex_at(2 * x, 2 * y, 2).name in other.map["painted"]


def test_a_tab_does_not_overwrite_a_grid_that_it_has_not_seen(cast, tab):
    other = Tab(cast.gm)
    tab.regrid(hex_m="1")
    assert "another tab" in other.regrid(409, hex_m="3")["problem"]
    assert Map.objects.get().hex_m == 1


def test_the_saved_map_is_the_preview(tab):
    tab.draw(brush=brush("solid", "5,5"))
    preview = tab.preview(marked_now_m=3.2, marked_m="4,8 m", hex_m="1")["map"]
    assert Map.objects.get().width_m == 31
    tab.draw(grid=preview["grid"])
    assert (tab.map["ground"], tab.map["picture"]) == (preview["ground"], preview["picture"])
    assert tab.map["summary"].startswith("46.5 × 33 m, 54 × 33 hexes of 1 m")
    assert tab.map["doors"][0]["ends"] == [26.4, 14.4, 26.4, 19.2]
    # One hex of 3 m has become about nine of 1 m, in the same place on the picture.
    middle = [1.5 * value for value in plane.centre(Hex(5, 5), 2)]
    assert 7 <= len(tab.map["painted"]) <= 13
    assert all(dist(plane.centre(Hex.named(name), 1), middle) < 1.74 for name in tab.map["painted"])


def test_the_editor_warns_of_narrow_doors_and_of_too_many_hexes(tab):
    coarse = tab.preview(hex_m="3")["map"]
    assert (coarse["narrow_doors"][:11], coarse["finer_hex_m"]) == ("2 doors are", "1.5")
    assert "0.15 m or more" in tab.preview(hex_m="0.1")["problem"]
    assert tab.preview(width_m="1000")["map"]["fields"]["hex_m"] == "4.62"
    for bad in ("0", "-1", "nan", "1e999", "x", "\0"):
        assert tab.preview(width_m=bad).keys() == tab.preview(marked_m=1, marked_now_m=bad).keys() == {"problem"}


def test_a_change_with_a_bad_grid_is_refused_whole(tab):
    before = tab.drawing
    assert "cannot be read" in tab.draw(422, erase=[WEST_DOORWAY], grid={"hex_m": 0})["problem"]
    assert tab.drawing == before


def test_a_blank_map_keeps_what_is_painted_beyond_a_shrunken_edge(cast):
    tab = Tab(cast.gm, cast.gm.post("/c/demo/maps/new/", {"name": "Field", "columns": 250, "rows": 250}).url)
    tab.draw(draw=lines([1, 1, 2, 1]), brush=brush("solid", " ".join(f"{column},249" for column in range(250))))
    tab.regrid(columns="10", rows="10", hex_m="2")
    assert "solid" not in tab.map["ground"]
    tab.regrid(columns="250", rows="250")
    assert (len(tab.map["painted"]), tab.map["walls"]) == (250, [[2, 2, 4, 2]])


def test_a_map_is_renamed_deleted_and_restored(cast, tab):
    tab.draw(draw=lines([1, 1, 2, 1]))
    cast.gm.post(MAP + "rename/", {"name": "<b>Shed"})
    assert "&lt;b&gt;Shed" in cast.gm.get("/c/demo/maps/").text
    assert cast.gm.post("/c/demo/delete/map/1/").url == "/c/demo/maps/"
    assert cast.gm.get(MAP).status_code == 404
    assert "Shed" in cast.gm.get("/c/demo/deleted/").text
    cast.gm.post("/c/demo/restore/map/1/")
    assert Tab(cast.gm).drawing == tab.drawing


def test_the_samples_rooms_are_reached_through_their_doors_alone(cast):
    def reached(map):
        layout, found, edge = map_of(map).layout(rulebook_for(cast.campaign)), {Hex(2, 5)}, [Hex(2, 5)]
        while edge:
            fresh = set(layout.neighbours(edge.pop())) - found
            found |= fresh
            edge += fresh
        return found

    shut = Map.objects.get()
    opened = copy(shut)
    opened.doors = []
    rooms = {plane.hex_at(23, 12, 2), plane.hex_at(27, 7, 2)}
    assert (shut.columns, shut.rows) == (18, 11)
    assert not rooms & reached(shut)
    assert rooms <= reached(opened)


def test_a_length_is_shown_as_it_is_and_read_back_the_same(tab):
    tab.regrid(width_m="60.0230", hex_m="5 ft")
    shown = {name: tab.map["fields"][name] for name in ("width_m", "hex_m")}
    assert shown == {"width_m": "60.023", "hex_m": "1.524"}
    assert tab.preview(**shown)["map"]["grid"] == tab.map["grid"]


def upload(data):
    return SimpleUploadedFile("night", data)


def replace(tab, data, status=200):
    reply = tab.client.post(f"/c/demo/maps/upload/?map={tab.url.split('/')[-2]}", {"file": upload(data)})
    assert reply.status_code == status
    return tab.draw(picture=reply.json()["picture"]) if status == 200 else reply.json()["problem"]


def test_another_picture_goes_under_the_same_drawing_and_undo_brings_back_the_old_one(cast, tab, table):
    def shown():
        page = cast.player.get(table.url).content.decode()
        address = re.search(r'href="(tiles/0-0[^"]*)"', page)[1]
        return address, cast.player.get(table.url + address).content

    table.do("fog", fog="sight")
    before, fight, by_day = copy(tab.map), table.encounter.revision, shown()
    reverse = replace(tab, encoded(drawn(310, 221)))["reverse"]
    assert {name for name in before if tab.map[name] != before[name]} == {"picture", "revision"}
    assert table.encounter.revision == fight
    address, tile = shown()
    assert address != by_day[0]
    assert Image.open(BytesIO(tile)).size == (310, 221)
    importing.read(dumps(cast.campaign).encode())

    redo = tab.send(reverse)["reverse"]
    assert (tab.map["picture"], shown()) == (before["picture"], by_day)
    replace(tab, universal_vtt(image=base64.b64encode(encoded(drawn(155, 110))).decode()))
    assert tab.map["walls"] == before["walls"]
    tab.send(redo)
    assert shown() == (address, tile)


def test_undo_finds_every_picture_whatever_has_been_replaced_since(cast, tab):
    other = Tab(cast.gm, cast.gm.post("/c/demo/maps/upload/", {"file": upload(universal_vtt())}).url)
    by_day = tab.map["picture"]
    undo = [replace(tab, encoded(drawn(width, height)))["reverse"] for width, height in ((310, 220), (155, 110))]
    replace(other, encoded(drawn(60, 40)))
    for change in reversed(undo):
        tab.send(change)
    assert tab.map["picture"] == by_day


def test_a_file_with_no_picture_is_a_blank_map_with_its_walls_and_takes_a_picture_later(cast):
    tab = Tab(cast.gm, cast.gm.post("/c/demo/maps/upload/", {"file": upload(universal_vtt(image=None))}).url)
    blank = copy(tab.map)
    assert (blank["picture"], blank["summary"]) == ("", "9 × 6 m, 11 × 6 hexes of 1 m, 4 walls, 1 door, 1 window")
    assert "M0 1.5L3 1.5L3 3M9 0L9 4.5" in tab.preview(hex_m="0.5")["map"]["ground"]
    importing.read(dumps(cast.campaign).encode())
    assert "would not line up" in replace(tab, encoded(drawn(80, 80)), 422)
    assert "has no picture" in replace(tab, universal_vtt(image=""), 422)
    undo = replace(tab, encoded(drawn()))["reverse"]
    assert tab.map["picture"]
    assert (tab.map["walls"], tab.map["grid"]) == (blank["walls"], blank["grid"])
    tab.send(undo)
    assert tab.map == blank | {"revision": 2}


def test_a_bare_grid_takes_a_picture_under_its_drawing_and_its_figures(cast, table):
    tab = Tab(cast.gm, cast.gm.post("/c/demo/maps/new/", {"name": "Grid", "columns": 9, "rows": 9, "hex_m": 1}).url)
    tab.draw(draw=lines([1, 1, 2, 1]), brush=brush("solid", "3,3"))
    table.do("use_map", map=2)
    table.do("place", fighter="Vasquez", place="7,8")
    blank = copy(tab.map)
    undo = replace(tab, encoded(drawn()))["reverse"]
    assert (tab.map["walls"], [*tab.map["painted"]], table["Vasquez"].hex) == ([[1, 1, 2, 1]], ["3,3"], (7, 8))
    assert cast.player.get(table.url + "tiles/0-0.jpg").status_code == 200
    table.do("undo")
    assert cast.player.get(table.url + "tiles/0-0.jpg").status_code == 404
    importing.read(dumps(cast.campaign).encode())
    redo = tab.send(undo)["reverse"]
    assert tab.map == blank | {"revision": 3}
    tab.send(redo)
    assert (bool(tab.map["picture"]), [*tab.map["painted"]]) == (True, ["3,3"])


def test_a_picture_that_cannot_take_the_old_ones_place_is_refused(cast, tab):
    assert "is 120 × 80 pixels, and the map's shape is 120 × 85" in replace(tab, encoded(drawn()), 422)
    assert "This is a PDF" in replace(tab, b"%PDF-1.7", 422)
    assert Picture.objects.count() == 1
