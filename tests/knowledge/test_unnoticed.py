"""What the GM draws where the players have been, but cannot now see. Okafor has looked into the warehouse and left."""

import pytest
from django.db import transaction

from campaign.access import Viewer
from campaign.models import Character
from campaign.services import members
from combat.geometry.hexes import Hex
from combat.knowledge.known import known_to
from combat.knowledge.visibility import audience_of
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.knowledge.test_map_secrets import parts, players_map
from tests.table import Table
from tests.web.maps.strokes import OFFICE_DOORWAY, WEST_DOORWAY, brush, lines
from tests.web.maps.test_editing import Tab

EDITS = {
    "wall": {"draw": lines([23, 11, 23, 17])},
    "erasure": {"erase": [[24.5, 9.5, 26, 9.5]]},
    "door": {"erase": [OFFICE_DOORWAY]},
    "solid": {"brush": brush("solid", "14,7")},
    "crate": {"brush": brush("crate", "13,7", height_m=1)},
    "window": {"draw": lines([29.7, 12, 29.7, 15], kind="window")},
}


@pytest.fixture
def explored(table):
    table.do("fog", fog="sight")
    start = table["Okafor"].hex.name
    for place in ("14,6", start):
        table.do("place", fighter="Okafor", place=place)
    return table


def steps_from(cast, table, place):
    fight = table.fight
    return known_to(audience_of(Viewer(cast.player.user.pk, False), fight), fight).fight.site.layout.neighbours(place)


@pytest.mark.parametrize("in_the_fight", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_players_see_an_edit_only_when_they_are_back(cast, explored, edit, in_the_fight):
    seen = parts(cast, explored)["map-ground"]
    (explored if in_the_fight else Tab(cast.gm)).draw(**EDITS[edit])
    assert parts(cast, explored)["map-ground"] == seen
    explored.do("place", fighter="Okafor", place="14,6")
    noticed = parts(cast, explored)["map-ground"]
    assert noticed != seen
    explored.do("place", fighter="Okafor", place="3,2")
    assert parts(cast, explored)["map-ground"] != seen


def test_a_players_paths_go_by_the_walls_that_he_remembers_and_an_archive_keeps_them(cast, explored):
    steps, seen = steps_from(cast, explored, Hex(13, 7)), players_map(cast, explored)
    Tab(cast.gm).draw(**EDITS["wall"], **EDITS["solid"])
    assert steps_from(cast, explored, Hex(13, 7)) == steps != explored.fight.site.layout.neighbours(Hex(13, 7))
    copy = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    members.join(copy, cast.player.user)
    assert players_map(cast, Table(cast.gm, copy.slug)) == seen


@pytest.mark.parametrize("grid", [{"hex_m": "1"}, {"width_m": "40"}])
@pytest.mark.long
def test_a_new_grid_gives_no_edit_away(cast, explored, grid):
    def seen_after(edit):
        with transaction.atomic():
            tab = Tab(cast.gm)
            if edit:
                tab.draw(**edit)
            tab.regrid(**grid)
            seen = parts(cast, explored)["map-ground"]
            transaction.set_rollback(True)
        return seen

    unedited = seen_after(None)
    assert [name for name, edit in EDITS.items() if seen_after(edit) != unedited] == []


def test_an_edit_that_is_undone_leaves_no_trace_and_one_in_view_shows_at_once(cast, explored):
    tab, seen = Tab(cast.gm), parts(cast, explored)["map-ground"]
    tab.send(tab.draw(**EDITS["wall"])["reverse"])
    assert parts(cast, explored)["map-ground"] == seen
    tab.draw(draw=lines([8, 2, 8, 3]))
    assert parts(cast, explored)["map-ground"] != seen


def test_a_copy_whom_an_erased_wall_uncovers_takes_a_number(cast, table):
    table.do("fog", fog="sight")
    table.do("copies", template=Character.objects.get(name="Thug").number, count=2, side="enemies")
    table.do("place", fighter="Thug B", place="11,5")
    Tab(cast.gm).draw(erase=[WEST_DOORWAY])
    assert "Thug B is now Thug 1." in table.log()
    assert "Thug B" not in str(parts(cast, table))
