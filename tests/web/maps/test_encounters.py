"""A campaign's map under its encounters."""

import re
from decimal import Decimal

import pytest

from combat.engine.board.ground import Ground
from combat.engine.state.map_grid import Grid
from combat.geometry import hexsets, plane
from combat.geometry.hexes import Hex
from combat.models import Encounter, Map
from combat.services import map_drawing
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.table import Table, text_of
from tests.web.maps.strokes import WEST_DOORWAY, brush, lines

WEST_DOOR = 1
MAP_FIELDS = ("columns", "rows", "hex_m", "width_m", "map_number", "doors", "terrain", "fog", "explored", "revealed")


def edit(cast, **change):
    map = Map.objects.get(campaign=cast.campaign, number=1)
    map_drawing.draw(cast.campaign, map, map_drawing.Change(drawn_on=Grid.of(map), **change), "gm")


def regrid(cast, hex_m, width_m=31):
    edit(cast, grid=Grid.over(Decimal(width_m), Decimal(width_m) * 22 / 31, Decimal(hex_m)))


def state(table):
    encounter = table.encounter
    return [getattr(encounter, name) for name in MAP_FIELDS], [figure.hex for figure in table.fight.present]


def sees(table, one, other):
    fight = table.fight
    return Ground(fight).sees(fight.figures[table[one].number], fight.figures[table[other].number])


def test_each_encounter_has_its_own_doors(cast, table):
    cast.gm.post(table.url + "duplicate/")
    table.do("thin_door", door=WEST_DOOR)
    assert sees(table, "Vasquez", "Guard 3")
    assert not sees(Table(cast.gm, number=2), "Vasquez", "Guard 3")
    assert not Map.objects.get().doors[0]["open"]
    table.do("undo")
    assert not sees(table, "Vasquez", "Guard 3")
    assert "no door there" in text_of(table.do("thin_door", status=422, door=99))


def test_the_sight_range_is_saved_undone_and_redone_and_beyond_it_the_form_offers_a_blind_shot(table):
    table.do("fog", fog="none", sight_m="10")
    assert re.search("beyond the sight range.*Shoot blind", table.preview(target="Guard 2"))
    table.do("undo")
    assert table.encounter.sight_m is None
    table.do("redo")
    assert table.encounter.sight_m == 10


@pytest.mark.parametrize("painted", [False, True])
def test_putting_a_map_away_and_back_loses_nothing(table, painted):
    if painted:
        table.do("map", columns=33, rows=12, hex_m="1.5")
    table.paint_solid("0,0")
    table.do("fog", fog="sight")
    before = state(table)
    table.do("unmap")
    assert "Bring back" in text_of(table.client.get(table.url + "dialog/scene/"))
    table.do("remap")
    assert state(table) == before


def test_a_map_is_chosen_for_a_new_encounter_from_either_side(cast):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Second"})
    second = Table(cast.gm, number=2)
    assert "Use in “Second”" in text_of(cast.gm.get("/c/demo/maps/1/?encounter=2"))
    assert cast.gm.post("/c/demo/maps/1/fight/?encounter=2").url == second.url
    assert "Back to “Second”" in text_of(cast.gm.get("/c/demo/maps/1/?encounter=2"))
    second.do("undo")
    assert not second.encounter.columns
    second.do("use_map", map=1)
    second.do("use_map", map=9, status=422)
    for _ in range(2):
        assert cast.gm.post("/c/demo/maps/1/fight/", {"token": "once"}).url == "/c/demo/encounters/3/"
    added = Encounter.objects.filter(number__gt=1)
    assert [(row.map_number, row.columns, row.movement_follows_map) for row in added] == [(1, 18, True)] * 2


@pytest.mark.parametrize(("hex_m", "width_m"), [("0.5", 31), ("2", 62), ("5", 31)])
def test_figures_and_fog_follow_a_new_grid_and_undo_goes_back_through_it(cast, table, hex_m, width_m):
    table.do("fog", fog="sight")
    before = state(table)
    table.do("place", fighter="Vasquez", place="5,5")
    moved = state(table)
    regrid(cast, hex_m, width_m)

    fight = table.fight
    places = [figure.hex for figure in fight.present]
    assert len(set(places)) == len(places)
    assert all(map(Ground(fight).inside, places))
    x, y = plane.centre(table["Guard 3"].hex, Decimal(hex_m))
    assert (x * 31 / width_m, y * 31 / width_m) == pytest.approx(plane.centre(Hex(13, 5), 2), abs=float(hex_m))
    explored = fight.encounter.explored
    assert hexsets.has(explored, table["Guard 1"].hex)
    assert not hexsets.has(explored, table["Guard 3"].hex)

    table.do("undo")
    assert state(table) == moved
    assert not sees(table, "Vasquez", "Guard 3")
    assert "Use its new grid" in text_of(table.client.get(table.url + "dialog/scene/"))
    table.do("undo")
    assert state(table) == before


def test_nobody_is_left_in_new_solid_ground_even_by_undo(cast, table):
    table.do("place", fighter="Vasquez", place="5,5")
    edit(cast, brush=brush("solid", "2,5 7,4"))
    assert table["Guard 1"].hex != (7, 4)
    assert "Guard 1 is moved aside" in table.log()
    table.do("undo")
    assert table["Vasquez"].hex not in ((2, 5), (5, 5))


def test_erasing_a_door_draws_area_fire_at_once_and_drawing_a_wall_parts_a_hold(cast, table):
    table.do("place", fighter="Guard 3", place="10,5")
    table.roll(kind="area_fire", place="9,5", radius_m=4, targets=[])
    edit(cast, draw=lines([0, 0, 1, 0]))
    assert "is edited" not in table.log()
    edit(cast, erase=[WEST_DOORWAY])
    assert "Vasquez fires on Guard 3, who is caught in the area" in table.log()

    table.do("place", fighter="Okafor", place="7,3")
    table.roll(actor="Okafor", kind="melee", weapon="grapple", target="Guard 1", dice={"attack": [10], "block": [2]})
    assert table["Guard 1"].holder
    x, y = plane.centre(Hex(7, 3), 2)
    edit(cast, draw=lines([x - 1, y + 1, x + 1, y + 1]))
    assert not table["Guard 1"].holder
    assert "Okafor loses hold of Guard 1" in table.log()


def test_deleting_a_map_is_warned_of_and_puts_it_away_until_it_is_restored(cast, table):
    before = state(table)
    assert "“Warehouse raid” is running on this map" in text_of(cast.gm.get("/c/demo/maps/1/"))
    cast.gm.post("/c/demo/delete/map/1/")
    assert not table.encounter.columns
    assert cast.player.get(table.url + "picture.webp").status_code == 404
    assert "restore it" in text_of(table.do("remap", status=422))
    cast.gm.post("/c/demo/restore/map/1/")
    assert state(table) == before


def test_copies_and_archives_carry_the_map_its_doors_and_its_fog(cast, table):
    table.do("fog", fog="sight", sight_m="30")
    closed = state(table)
    table.do("thin_door", door=WEST_DOOR)
    cast.gm.post(table.url + "duplicate/")
    cast.gm.post(table.url + "duplicate/", {"rehearse": "1"})
    slug = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user).slug
    imported = Table(cast.gm, slug)
    duplicate = Table(cast.gm, number=2).encounter
    assert (duplicate.map_number, duplicate.fog, duplicate.sight_m, duplicate.doors) == (1, "sight", 30, {})
    for copy in (Table(cast.gm, number=3), imported):
        assert state(copy) == state(table)
    imported.do("undo")
    assert state(imported) == closed
