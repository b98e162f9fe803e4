"""The numbers of the copies whom players see do not count those whom they have not seen."""

from decimal import Decimal

import pytest

from combat.engine.actions.door import swing_thin_door
from combat.engine.actions.place import Place
from combat.engine.edits import (
    by_hand,
    figure_edits,
    lifetime,
    maps,
    vehicles,
)
from combat.engine.state.encounter import Fog
from tests.engine.gm import GM, LEG, MISS
from tests.engine.raid import planned, planned_raid

WEST_DOOR = 1


def guards(gm):
    return [label for label in gm.labels if label.startswith("Guard")]


@pytest.fixture
def raid():
    """Planned, with only Guard 3 where the party can see."""
    gm = GM(planned_raid())
    for label in ("Okafor", "Lindqvist"):
        gm.do(Place, label, place=None)
    for label, place in (("Vasquez", (6, 5)), ("Guard 1", (13, 3)), ("Guard 2", (10, 5)), ("Guard 3", (7, 5))):
        gm.place(label, *place)
    return gm


def test_labels_stay_unique_and_stable_through_removals():
    gm = GM(planned())
    gm.add("Guard", 4)
    for label in ("Guard 2", "Guard 4"):
        gm.do(by_hand.Withdraw, label)
    gm.add("Guard")
    assert gm.labels == ["Guard 1", "Guard 3", "Guard 5"]


def test_hidden_copies_leave_no_gap_in_the_numbers(gm):
    gm.add("Guard", 2, hidden=True)
    gm.add("Guard")
    assert gm.labels[-3:] == ["Guard A", "Guard B", "Guard 4"]


def test_a_copy_takes_the_next_number_when_first_seen_and_keeps_it(raid):
    raid.edit(lifetime.start)
    assert guards(raid) == ["Guard A", "Guard B", "Guard 1"]
    for _ in range(2):
        raid.edit(swing_thin_door, WEST_DOOR)
        assert guards(raid) == ["Guard A", "Guard 2", "Guard 1"]


def test_a_copy_who_is_hidden_before_the_start_leaves_no_gap_and_appears_with_the_next_number(raid):
    raid.edit(maps.set_fog, Fog.NONE)
    raid.edit(figure_edits.set_hidden, raid["Guard 2"], True)
    assert (guards(raid), raid["Guard A"].hidden) == (["Guard 1", "Guard A", "Guard 2"], True)
    raid.edit(lifetime.start)
    raid.edit(figure_edits.set_hidden, raid["Guard A"], False)
    assert guards(raid) == ["Guard 1", "Guard 3", "Guard 2"]


def test_under_fog_newcomers_and_the_unhidden_keep_letters_until_they_are_seen(raid):
    raid.edit(lifetime.start)
    raid.add("Guard", 2)
    for hidden in (True, False):
        raid.edit(figure_edits.set_hidden, raid["Guard A"], hidden)
    raid.place("Guard D", 5, 5)
    assert guards(raid) == ["Guard A", "Guard B", "Guard 1", "Guard C", "Guard 2"]
    raid.edit(maps.set_fog, Fog.NONE)
    assert guards(raid) == ["Guard 3", "Guard 4", "Guard 1", "Guard 5", "Guard 2"]
    assert ("Guard C", "Guard 5") in raid.last.story.renamed


def test_a_name_that_the_gm_typed_is_left_alone(raid):
    for name in ("Pier 7", "Exit B"):
        raid.edit(vehicles.add, name, Decimal(2))
    raid.edit(lifetime.start)
    raid.edit(maps.set_fog, Fog.NONE)
    assert {"Pier 7", "Exit B"} <= set(raid.labels)


def test_a_correction_changes_no_name_that_the_players_know(raid):
    raid.edit(lifetime.start)
    shot = raid.roll(MISS, actor="Vasquez", target="Guard 1")
    raid.edit(swing_thin_door, WEST_DOOR)
    raid.correct(shot, LEG | {"wound": [1]})
    assert guards(raid) == ["Guard A", "Guard 2", "Guard 1"]
