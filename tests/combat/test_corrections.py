"""A correction leaves the fight as it would have been."""

from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.engine import roster
from combat.models import Entry
from combat.transfer.archive import importing
from tests.table import Table, text_of

MISS = {"attack": [2]}
LEG = {"attack": [9], "location": [8]}
SERIOUS = {"attack": [9], "location": [7], "wound": [1]}
KNOCKED_BACK = {"collision": [99, 97]}


def wounds(table, label):
    return [str(wound) for wound in table[label].sheet.wounds]


def flagged(table):
    return sorted(table.encounter.entries.filter(flagged=True, struck=False).values_list("number", flat=True))


def replay_dialog(table):
    return text_of(table.client.get(f"{table.url}dialog/replay/"))


@pytest.fixture
def felled(table):
    """Guard 1 is knocked down, and then killed only because he lies still. Gives the two entries' numbers."""
    table.roll(target="Guard 1", range_m="300", dice=SERIOUS)
    first = table.last.number
    table.roll(target="Guard 1", range_m="300", dice={"attack": [5], "location": [1], "wound": [1]})
    assert table["Guard 1"].sheet.fallen == "dead"
    return first, table.last.number


def test_a_flagged_roll_reopens_on_the_corrected_fight_and_flags_nothing_before_it(table, felled):
    first, second = felled
    table.roll(entry=first, dice=MISS, mode="dice")
    assert flagged(table) == [second]
    assert "Now Vasquez fires at Guard 1 (Assault rifle, 300 m, effective range): miss." in table.preview(entry=second)
    table.roll(entry=second, mode="dice")
    guard = table["Guard 1"]
    assert (wounds(table, "Guard 1"), guard.row.posture, guard.row.down, flagged(table)) == ([], "standing", 0, [])


def test_flagged_rolls_are_replayed_with_their_own_dice_as_one_undo(table, felled):
    first, second = felled
    table.roll(entry=first, dice=MISS, mode="dice")
    shown = replay_dialog(table)
    assert f"Entry {second} Was Vasquez fires at Guard 1 (Assault rifle, 300 m, effective range): hit." in shown
    assert "Now Vasquez fires at Guard 1 (Assault rifle, 300 m, effective range): miss." in shown
    assert table["Guard 1"].sheet.fallen == "dead", "looking changes nothing"

    table.do("replay")
    assert (wounds(table, "Guard 1"), flagged(table), table["Vasquez"].weapon.rounds) == ([], [], 58)
    table.do("undo")
    assert (wounds(table, "Guard 1"), flagged(table)) == (["killing wound to the head"], [second])
    table.do("redo")
    assert (wounds(table, "Guard 1"), flagged(table)) == ([], [])
    assert "No entry is flagged" in text_of(table.do("replay", status=422))


def test_a_replay_strikes_out_what_the_dead_did_and_leaves_a_roll_that_needs_another_die(table):
    table.roll(target="Guard 1", dice=MISS)
    first = table.last.number
    table.roll(target="Guard 1", range_m="300", dice={"attack": [6]})
    near_miss = table.last.number
    table.roll(actor="Guard 1", target="Okafor", dice=LEG | {"wound": [1]})
    table.roll(entry=first, dice={"attack": [9], "location": [1]}, mode="dice")
    shown = replay_dialog(table)
    assert "since it needs another die: Hit location on Guard 1." in shown
    assert "Struck out, since Guard 1 is dead." in shown
    table.do("replay")
    assert (wounds(table, "Okafor"), table["Guard 1"].weapon.rounds, flagged(table)) == ([], 15, [near_miss])


@pytest.mark.parametrize(("fired", "corrected"), [(1, 3), (3, 1)])
def test_a_reload_still_fills_the_magazine_after_the_burst_before_it_is_corrected(table, fired, corrected):
    table.roll(kind="area_fire", targets=["Truck"], bursts=fired, dice={"attack": {"Truck": 5}})
    burst = table.last.number
    table.do("reload", fighter="Vasquez", arm=table["Vasquez"].weapon.number)
    table.roll(entry=burst, bursts=corrected, mode="dice")
    assert table["Vasquez"].weapon.row.rounds == 60


def test_a_fall_that_a_later_collision_also_caused_keeps_the_collisions_phases(table):
    table.roll(target="Guard 1", range_m="300", dice=SERIOUS)
    shot = table.last.number
    table.roll(actor="Okafor", kind="collision", target="Guard 1", dice={"collision": [99, 0], "recovery": [2]})
    table.roll(entry=shot, dice=MISS, mode="dice")
    guard = table["Guard 1"]
    assert (wounds(table, "Guard 1"), guard.row.posture, guard.row.down) == ([], "lying", 2)


@pytest.mark.parametrize("taken_by", ["figure", "wall"])
def test_a_corrected_knock_back_does_not_land_in_a_hex_taken_since(table, taken_by):
    charge = {"kind": "collision", "target": "Guard 1", "attacker_speed": 12}
    start = table["Guard 1"].hex
    table.roll(**charge, dice=KNOCKED_BACK)
    behind = table["Guard 1"].hex
    assert behind != start
    table.do("undo")
    table.roll(**charge, dice={"collision": [99, 99]}, own_attacker_value=-20)
    collision = table.last.number
    if taken_by == "figure":
        table.do("place", fighter="Guard 2", place=behind.name)
    else:
        table.do("paint", places=behind.name, terrain="wall")
    table.roll(entry=collision, dice=KNOCKED_BACK, own_attacker_value="", mode="dice")
    assert table["Guard 1"].hex == start
    assert (table["Guard 2"].hex == behind) == (taken_by == "figure")
    assert "Guard 1 is not moved: that hex has been taken since." in table.log()


def test_a_jam_corrected_away_gives_the_rest_of_the_action_back(table):
    table.do("call", fighter="Guard 1")
    table.roll(target="Vasquez", dice={"attack": [1], "fumble": [10]})
    assert table.up == ("Vasquez", 6)
    table.roll(entry=table.last.number, dice=MISS, mode="dice")
    assert (table.up, table["Guard 1"].weapon.trouble) == (("Guard 1", 4), "")


def test_a_turn_that_has_ended_is_not_reopened_for_someone_who_was_not_killed_after_all(table):
    table.roll(target="Guard 1", dice={"attack": [9], "location": [1]})
    shot = table.last.number
    while table.encounter.turn == 1:
        table.do("next")
    table.roll(entry=shot, dice=MISS, mode="dice")
    assert (table.encounter.turn, table.up) == (2, ("Vasquez", 6))
    assert [action.state for action in table["Guard 1"].actions] == ["pending", "pending"]


def test_undoing_a_correction_takes_the_same_queries_however_many_entries_it_flagged(table, cast):
    def undo_queries(copies):
        table.roll(target="Truck", actor="Vasquez", dice=MISS)
        roll = table.last
        campaign = roll.campaign
        Entry.objects.bulk_create(roster.twin(roll, number=roll.number + n, effects=[]) for n in range(1, copies + 1))
        campaign.counters["entry"] += copies
        campaign.save()
        table.roll(entry=roll.number, range_m="5", mode="dice")
        assert len(flagged(table)) == copies
        with CaptureQueriesContext(connection) as queries:
            table.do("undo")
        assert flagged(table) == []
        return [query["sql"].split()[0] for query in queries].count("UPDATE"), len(queries)

    few, many = undo_queries(3), undo_queries(60)
    assert many <= few


def test_every_standing_roll_of_a_version_1_log_can_be_corrected_and_replayed(cast):
    archive = (Path(__file__).parents[1] / "fixtures" / "version-1.json").read_bytes()
    table = Table(cast.outsider, importing.save(importing.read(archive), cast.outsider.user).slug)
    rolls = list(table.encounter.entries.filter(kind="roll", struck=False).order_by("number"))
    assert {entry.story.situation.kind for entry in rolls} == {"fire", "area_fire", "melee", "collision", "task"}
    assert not any(entry.story.intent for entry in rolls)
    up, rounds = table.up, table["Vasquez"].weapon.rounds

    shot = next(entry for entry in rolls if entry.story.situation.kind == "fire")
    for entry in rolls:
        # Vasquez has lost his skill with a rifle since, and a correction takes the sheet as it is now.
        expected = "Was Vasquez" if entry.story.situation.attacker.name == "Vasquez" else "Now The same."
        assert expected in table.preview(entry=entry.number)
    table.roll(entry=shot.number, dice=MISS, mode="dice")
    assert "light wound to the foot" not in wounds(table, "Guard 2")
    table.do("replay")
    assert (table.up, table["Vasquez"].weapon.rounds) == (up, rounds)
