"""Under fog, the numbers of the copies whom players see do not count those whom they have not seen."""

import pytest

from campaign.models import Character
from combat.models import Encounter
from tests.knowledge.test_map_secrets import parts
from tests.table import Table

WEST_DOOR = 1
OUTSIDE, INSIDE, OFFICE = "7,5", "10,5", "13,3"


def guards(table):
    return [figure.label for figure in table.fight.present if figure.label.startswith("Guard")]


def place(table, label, name):
    table.do("place", fighter=label, place=name, reposition="on")


@pytest.fixture
def raid(cast, table):
    """Planned, with only Guard 3 where the party can see."""
    table.do("end")
    cast.gm.post("/c/demo/encounters/new/", {"name": "Second"})
    raid = Table(cast.gm, number=2)
    raid.do("use_map", map=1)
    raid.do("party")
    raid.do("copies", template=Character.objects.get(name="Guard").number, count=3, side="enemies")
    for label, name in (("Vasquez", "6,5"), ("Guard 1", OFFICE), ("Guard 2", INSIDE), ("Guard 3", OUTSIDE)):
        place(raid, label, name)
    return raid


def test_only_the_gm_is_told_of_letters_and_neither_a_duplicate_nor_undo_keeps_them(cast, raid):
    raid.do("start")
    assert "Guard 2 is Guard B until seen. Guard 3 is now Guard 1." in raid.log()
    raid.do("thin_door", door=WEST_DOOR)
    assert "Guard B is now Guard 2." in raid.log()
    sent = str(parts(cast, raid)) + raid.log(cast.player)
    assert [label for label in ("Guard A", "Guard B", "Guard 2", "Guard 3") if label in sent] == ["Guard 2"]

    cast.gm.post(raid.url + "duplicate/")
    assert guards(Table(cast.gm, number=Encounter.objects.latest("number").number)) == ["Guard 1", "Guard 2", "Guard 3"]
    raid.do("undo")
    assert guards(raid) == ["Guard A", "Guard B", "Guard 1"]
    raid.do("undo")
    assert guards(raid) == ["Guard 1", "Guard 2", "Guard 3"]
    for _ in range(2):
        raid.do("redo")
    assert guards(raid) == ["Guard A", "Guard 2", "Guard 1"]


def test_the_entry_that_shows_a_copy_calls_it_by_its_number(cast, raid):
    raid.do("start")
    raid.do("thin_door", door=WEST_DOOR)
    raid.do("call", fighter="Guard A")
    raid.do("place", fighter="Guard A", place="11,5", overrule="on")
    assert "Guard 3" in raid.log(cast.player)
    assert "Guard A" not in raid.log(cast.player)
