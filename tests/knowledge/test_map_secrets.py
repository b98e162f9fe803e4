"""Under the defaults, no use of a map shows the players more than they have seen."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.access import Viewer
from campaign.models import Campaign, Character, Wound
from campaign.services import members
from campaign.services.writing import writing
from combat.models import Encounter, Map
from combat.services.sample import create_sample
from combat.store.cache import current_fight
from combat.transfer.archive import importing
from combat.web.encounter.parts import board_parts
from tests.archives import dumps
from tests.table import Table, text_of
from tests.transfer.maps.files import drawn, encoded
from tests.web.maps.strokes import brush, lines
from tests.web.maps.test_editing import Tab, replace

MAP_PARTS = ("map-picture", "map-ground", "map-fog")


def parts(cast, table, is_gm=False):
    fight = current_fight(Campaign.objects.get(slug=table.slug), table.number)
    return board_parts(Viewer((cast.gm if is_gm else cast.player).user.pk, is_gm), fight)


def players_map(cast, table):
    """All that a player's browser can get of the map."""
    sent = parts(cast, table)
    addresses = ["picture.webp", *re.findall(r'href="(tiles/[^"]+)"', sent["map-picture"])]
    replies = [cast.player.get(table.url + address) for address in addresses]
    return [sent[name] for name in MAP_PARTS], [reply.content for reply in replies if reply.status_code == 200]


def planned(cast):
    cast.gm.post("/c/demo/encounters/new/", {"name": "Second"})
    return Table(cast.gm, number=2)


def started(table):
    table.do("copies", template=Character.objects.get(name="Guard").number, count=1, side="enemies")
    table.do("start")
    return table.encounter.fog


def redecorate(cast):
    tab = Tab(cast.gm)
    replace(tab, encoded(drawn(310, 220)))
    tab.draw(erase=tab.map["walls"][:2], draw=lines([3, 3, 3, 6], kind="door"), brush=brush("solid", "5,5"))
    tab.regrid(hex_m="1")


@pytest.mark.parametrize("route", ["new encounter", "from the editor", "under Scene", "painted", "drawn later"])
def test_walls_bring_fog_by_sight(cast, route):
    if route == "new encounter":
        cast.gm.post("/c/demo/maps/1/fight/")
        table = Table(cast.gm, number=2)
    else:
        table = planned(cast)
    if route == "from the editor":
        cast.gm.post("/c/demo/maps/1/fight/?encounter=2")
    elif route == "under Scene":
        table.do("use_map", map=1)
    elif route == "painted":
        table.do("map", columns=9, rows=9, hex_m=1)
        table.paint_solid("3,3")
    elif route == "drawn later":
        cast.gm.post("/c/demo/maps/upload/", {"file": SimpleUploadedFile("yard.png", encoded(drawn()))})
        table.do("use_map", map=2)
        assert not parts(cast, table, is_gm=True)["map-fog"]
        Tab(cast.gm, "/c/demo/maps/2/").draw(draw=lines([1, 1, 9, 1]))
    assert re.search('value="sight"[^>]* selected', cast.gm.get(table.url).text)
    assert started(table) == "sight"
    assert "Guard" not in str(parts(cast, table))
    assert cast.player.get(table.url + "picture.webp").status_code == 404


def test_the_gm_can_turn_it_off_and_a_duplicate_remembers(cast):
    table = planned(cast)
    table.do("use_map", map=1)
    table.do("fog", fog="none")
    assert started(table) == "none"
    table.do("unmap")
    table.do("remap")
    assert table.encounter.fog == "none"
    cast.gm.post(table.url + "duplicate/")
    assert started(Table(cast.gm, number=3)) == "none"


def test_a_running_fight_gets_fog_with_its_map_and_one_undo_takes_both_back(cast):
    table = planned(cast)
    assert started(table) == "none"
    table.do("use_map", map=1)
    assert cast.player.get(table.url + "picture.webp").status_code == 404
    table.do("undo")
    assert (table.encounter.columns, table.encounter.fog) == (0, "none")


def test_the_sample_has_fog(cast):
    sample = create_sample(cast.gm.user, cast.player.user)
    assert [row.fog for row in Encounter.living(sample)] == ["sight"] * 3


@pytest.mark.parametrize("fog", ["none", "sight"])
def test_an_ended_fight_keeps_its_map_as_it_was(cast, table, fog):
    table.do("fog", fog=fog)
    table.do("end")
    seen, walls = players_map(cast, table), table.fight.map.lines
    assert seen[1]
    redecorate(cast)
    assert players_map(cast, table) == seen
    assert [map.number for map in Map.living(cast.campaign)] == [1]

    copy = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    members.join(copy, cast.player.user)
    assert players_map(cast, Table(cast.gm, copy.slug)) == seen
    cast.gm.post(table.url + "duplicate/")
    assert Table(cast.gm, number=2).fight.map.number == 1

    table.do("undo")
    assert players_map(cast, table) != seen
    table.do("redo")
    assert table.fight.map.lines == walls


def test_a_character_who_recovers_after_the_ending_sees_nothing_more(cast, table):
    table.do("fog", fog="sight")
    table.do("place", fighter="Okafor", place="12,6")
    table.do("wound", fighter="Okafor", level="kill", location="head")
    table.do("end")
    with writing(cast.campaign):
        Wound.objects.all().delete()
    assert "Guard 3" not in parts(cast, table)["map-tokens"]


@pytest.mark.parametrize(
    ("edit", "walls", "picture"), [("", True, True), ("wall", False, True), ("picture", False, False)]
)
def test_a_fight_that_ended_in_an_earlier_release_shows_only_what_cannot_be_newer(cast, table, edit, walls, picture):
    table.do("end")
    if edit == "wall":
        Tab(cast.gm).draw(draw=lines([1, 1, 9, 1]))
    elif edit == "picture":
        replace(Tab(cast.gm), encoded(drawn(310, 220)))
    old = json.loads(dumps(cast.campaign))
    del old["maps"][1], old["encounters"][0]["final_map"]
    old["log"][-1]["effects"] = [effect for effect in old["log"][-1]["effects"] if effect[1] != "final_map"]
    upgraded = importing.save(importing.read(json.dumps(old).encode()), cast.gm.user)
    members.join(upgraded, cast.player.user)
    table = Table(cast.gm, upgraded.slug)
    seen = (_, ground, *_), pictures = players_map(cast, table)
    assert ("thin-door" in ground, 'data-kind="wall"' in ground, bool(pictures)) == (walls, walls, picture)
    assert (cast.player.get(table.url + "tiles/0-0.jpg").status_code == 200) == picture
    assert "thin-door" in parts(cast, table, is_gm=True)["map-ground"]
    Tab(cast.gm, f"/c/{upgraded.slug}/maps/1/").draw(draw=lines([1, 2, 9, 2]))
    assert players_map(cast, table) == seen


@pytest.mark.parametrize("deleted", [False, True])
def test_putting_the_map_away_reveals_nobody_and_bringing_it_back_leaves_them_to_the_fog(cast, table, deleted):
    table.do("posture", fighter="Guard 3", posture="lying")
    table.do("fog", fog="sight")
    cast.gm.post("/c/demo/delete/map/1/") if deleted else table.do("unmap")
    assert "Guard 3 is out of sight, and so hidden" in table.log()
    table.do("posture", fighter="Guard 3", posture="kneeling")
    sent, log = parts(cast, table), table.log(cast.player)
    assert ("Guard 1" in sent["tracker"], "Guard 3" in sent["tracker"] + sent["order"]) == (True, False)
    assert ("Guard 3 is lying" in log, "kneeling" in log) == (True, False)

    cast.gm.post("/c/demo/restore/map/1/") if deleted else table.do("remap")
    assert "Guard 3" not in parts(cast, table)["tracker"]
    table.do("thin_door", door=1)
    assert "Guard 3" in parts(cast, table)["tracker"]
    assert table["Rooftop sniper"].hidden


def test_the_fog_takes_them_over_on_a_grid_that_changed_meanwhile(cast, table):
    table.do("fog", fog="sight")
    table.do("unmap")
    Tab(cast.gm).regrid(hex_m="1")
    table.do("remap")
    assert not table["Guard 3"].hidden
    assert "Guard 3" not in parts(cast, table)["tracker"]


def test_the_gm_shows_those_whom_the_fog_hid_and_another_grid_does_not(cast, table):
    table.do("fog", fog="sight")
    table.do("unmap")
    table.do("map", columns=30, rows=12, hex_m=2)
    assert "Guard 3" not in parts(cast, table)["tracker"]
    assert "put away: Guard 3. Show them" in text_of(cast.gm.get(table.url + "dialog/scene/"))
    table.do("show_fogged")
    assert "Guard 3 appears" in table.log(cast.player)
    assert "Guard 3" in parts(cast, table)["tracker"]
    assert "sniper" not in str(parts(cast, table))


def test_restoring_a_map_leaves_it_away_where_the_gm_put_it_away(cast, table):
    table.do("fog", fog="sight")
    table.do("unmap")
    cast.gm.post("/c/demo/delete/map/1/")
    cast.gm.post("/c/demo/restore/map/1/")
    assert not table.encounter.columns
