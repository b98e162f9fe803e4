"""Whatever copies an encounter, or changes its grid, keeps the ground: the map's, and what was drawn in the fight."""

import pytest

from campaign.models import Campaign
from combat.engine.state.drawing import Floor
from combat.transfer.archive import importing
from tests.archives import dumps
from tests.table import Table
from tests.web.maps.strokes import WEST_DOORWAY, brush, lines
from tests.web.maps.test_editing import Tab


@pytest.fixture
def furnished(cast, table):
    """Okafor stands on a roof of the map's, and Vasquez on a crate of the fight's."""
    tab = Tab(cast.gm)
    tab.draw(draw=lines([4, 19, 8, 19], kind="low_wall", armour=0) + lines([29.7, 12, 29.7, 15], kind="secret_door"))
    tab.draw(brush=brush("height", table["Okafor"].hex.name, height_m=3))
    tab.draw(brush=brush("no_floor", "0,0 0,1"))
    table.draw(draw=lines([9, 19, 12, 19], height_m=2) + lines(WEST_DOORWAY, kind="locked_door"))
    table.draw(draw=lines([19, 4.5, 21, 4.5], kind="window"), brush=brush("erase", "0,0"))
    table.draw(brush=brush("crate", table["Vasquez"].hex.name, height_m=1))
    return table


def ground(table):
    map = table.fight.site.map
    return map.terrain, set(map.lines)


def test_duplicates_rehearsals_copies_and_archives(cast, furnished):
    cast.gm.post(furnished.url + "duplicate/")
    cast.gm.post(furnished.url + "duplicate/", {"rehearse": "1"})
    archived = importing.save(importing.read(dumps(cast.campaign).encode()), cast.gm.user)
    cast.gm.post("/campaigns/new/", {"name": "Other"})
    other = Campaign.objects.get(name="Other")
    cast.gm.post("/c/demo/copy/encounter/1/", {"to": other.slug})
    copies = [
        Table(cast.gm, number=2),
        Table(cast.gm, number=3),
        Table(cast.gm, archived.slug),
        Table(cast.gm, other.slug),
    ]
    assert [ground(copy) for copy in copies] == [ground(furnished)] * 4
    for table in (furnished, copies[2]):
        table.do("undo")
        table.do("undo")
    assert ground(copies[2]) == ground(furnished) != ground(copies[0])


def test_a_duplicate_locks_a_door_again_that_was_opened_in_play(cast, furnished):
    before = ground(furnished)
    for door in furnished.fight.site.map.doors:
        furnished.do("thin_door", door=door.id)
    cast.gm.post(furnished.url + "duplicate/")
    assert ground(Table(cast.gm, number=2)) == before


@pytest.mark.parametrize(("grid", "factor"), [({"hex_m": "0.75"}, 1), ({"hex_m": "3"}, 1), ({"width_m": "62"}, 2)])
def test_a_new_grid_leaves_figures_on_their_floors_and_lines_in_their_places(cast, furnished, grid, factor):
    _, drawn = ground(furnished)
    Tab(cast.gm).regrid(**grid)
    terrain, now = ground(furnished)
    assert [terrain.get(furnished[name].hex.name, Floor()).height_m for name in ("Okafor", "Vasquez")] == [3, 1]
    assert {(line.kind, *line.ends) for line in now} == {
        (line.kind, *(factor * metres for metres in line.ends)) for line in drawn
    }
    furnished.do("undo")
    terrain, now = ground(furnished)
    assert now == drawn
    assert [terrain.get(furnished[name].hex.name, Floor()).height_m for name in ("Okafor", "Vasquez")] == [3, 1]


def test_a_correction_and_an_ending_keep_it(cast, furnished):
    furnished.roll(target="Guard 1", dice={"attack": [1]})
    entry = furnished.last.number
    furnished.draw(draw=lines([1, 21, 3, 21], kind="bars"), brush=brush("rough", "1,9"))
    before = ground(furnished)
    furnished.roll(entry=entry, dice={"attack": [9]})
    assert ground(furnished) == before
    furnished.do("end")
    Tab(cast.gm).draw(erase=[[4, 19, 8, 19]], brush=brush("erase", "0,1"))
    assert ground(furnished) == before
