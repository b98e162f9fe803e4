"""Corrections and replays on the GM's page, and as they are saved. What they do is tested in tests/engine."""

from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.models import Entry
from combat.store.rows import twin
from combat.transfer.archive import importing
from tests.server import form_values
from tests.table import Table, text_of

MISS = {"attack": [2]}
LEG = {"attack": [9], "location": [8]}
SERIOUS = {"attack": [9], "location": [7], "wound": [1]}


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
    assert (wounds(table, "Guard 1"), guard.posture, guard.down, flagged(table)) == ([], "standing", 0, [])


def test_a_replay_is_shown_first_and_is_one_undo(table, felled):
    first, second = felled
    table.roll(entry=first, dice=MISS, mode="dice")
    shown = replay_dialog(table)
    assert f"Entry {second} Its dice would now give another result." in shown
    assert "Was Vasquez fires at Guard 1 (Assault rifle, 300 m, effective range): hit." in shown
    assert "Now Vasquez fires at Guard 1 (Assault rifle, 300 m, effective range): miss." in shown
    assert table["Guard 1"].sheet.fallen == "dead", "looking changes nothing"

    table.do("replay")
    assert (wounds(table, "Guard 1"), flagged(table)) == ([], [])
    table.do("undo")
    assert (wounds(table, "Guard 1"), flagged(table)) == (["killing wound to the head"], [second])
    table.do("redo")
    assert (wounds(table, "Guard 1"), flagged(table)) == ([], [])
    assert "No entry is flagged" in text_of(table.do("replay", status=422))


def test_a_replay_says_what_is_struck_out_and_what_stays_flagged_until_it_is_accepted(table):
    table.roll(target="Guard 1", dice=MISS)
    first = table.last.number
    table.roll(target="Guard 1", range_m="300", dice={"attack": [6]})
    near_miss = table.last.number
    table.roll(actor="Guard 1", target="Okafor", dice=LEG | {"wound": [1]})
    table.roll(entry=first, dice={"attack": [9], "location": [1]}, mode="dice")
    shown = replay_dialog(table)
    assert "Stays flagged It needs another die: Hit location on Guard 1." in shown
    assert "Struck out, since Guard 1 is dead." in shown
    assert "That is 1 change." in shown
    table.do("replay")
    assert flagged(table) == [near_miss]
    assert "replayed: 1 change." in table.log()
    assert "It needs another die" in table.log()
    table.do("accept", number=near_miss)
    assert flagged(table) == []


def test_a_die_is_kept_while_one_before_it_is_missing(table):
    guards = ["Guard 1", "Guard 2", "Guard 3"]
    attacks, locations = dict(zip(guards, (9, 2, 9), strict=True)), {"Guard 1": 8, "Guard 3": 10}
    table.roll(kind="area_fire", targets=guards, dice={"attack": attacks, "location": locations})
    burst = table.last.number
    asked = table.roll(entry=burst, dice={"attack": {"Guard 2": 9}}, mode="dice")
    assert "Needs another die: Hit location on Guard 2." in text_of(asked)
    form = form_values(asked.content.decode()) | {f"die-location-for{table['Guard 2'].number}": 8, "mode": "dice"}
    table.post("roll/", form)
    assert [hit.location for hit in table.last.story.result.hits] == ["leg", "leg", "foot"]


def test_the_preview_and_the_log_count_a_change_that_is_only_in_the_aftermath(table):
    table.roll(target="Guard 1", dice={"attack": [9], "location": [1]})
    shot = table.last.number
    table.do("wound", fighter="Guard 1", location="leg", level="serious")
    table.roll(entry=shot, dice=MISS, mode="dice")
    assert "Now Guard 1 takes a serious wound to the leg. Guard 1 is knocked down. That is 1 change." in replay_dialog(
        table
    )
    table.do("replay")
    assert "replayed: 1 change." in table.log()


def test_undoing_a_correction_takes_the_same_queries_however_many_entries_it_flagged(table, cast):
    def undo_queries(guard, copies):
        table.roll(target=guard, actor="Vasquez", dice=MISS)
        shot = table.last.number
        table.roll(target="Truck", actor=guard, dice=MISS)
        roll = table.last
        campaign = roll.campaign
        Entry.objects.bulk_create(twin(roll, number=roll.number + n, effects=[]) for n in range(1, copies + 1))
        campaign.counters["entry"] += copies
        campaign.save()
        table.roll(entry=shot, dice={"attack": [9], "location": [1], "wound": [1]}, mode="dice")
        assert len(flagged(table)) == copies + 1
        with CaptureQueriesContext(connection) as queries:
            table.do("undo")
        assert flagged(table) == []
        return [query["sql"].split()[0] for query in queries].count("UPDATE"), len(queries)

    few, many = undo_queries("Guard 1", 3), undo_queries("Guard 2", 60)
    assert many <= few


def test_every_standing_roll_of_a_version_1_log_can_be_corrected(cast):
    archive = (Path(__file__).parents[2] / "fixtures" / "version-1.json").read_bytes()
    table = Table(cast.outsider, importing.save(importing.read(archive), cast.outsider.user).slug)
    rolls = list(table.encounter.entries.filter(kind="roll", struck=False).order_by("number"))
    assert {entry.story.situation.kind for entry in rolls} == {"fire", "area_fire", "melee", "collision", "task"}
    up, rounds = table.up, table["Vasquez"].in_hand.loaded

    shot = next(entry for entry in rolls if entry.story.situation.kind == "fire")
    for entry in rolls:
        # Vasquez has lost his skill with a rifle since, and a correction takes the sheet as it is now.
        expected = "Was Vasquez" if entry.story.situation.attacker.name == "Vasquez" else "Now The same."
        assert expected in table.preview(entry=entry.number)
    table.roll(entry=shot.number, dice=MISS, mode="dice")
    assert "light wound to the foot" not in wounds(table, "Guard 2")
    assert flagged(table) == []
    assert (table.up, table["Vasquez"].in_hand.loaded) == (up, rounds)
