"""Logs of versions 1 and 2 are converted once, and then play like any other.

Each `played-on` fixture is that version's own fixture, played further by that release. Version 1's adds a knock-down, a
start at getting up, wounds given by hand and an ending. Version 2's adds a move and a charge under fire, Play NPCs, a
player going ahead of an unseen figure, an undone ending and, in the database, two waiting requests.
"""

import gzip
import json
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from campaign.services import members
from combat.engine.history import corrections
from combat.engine.kinds import intent_of
from combat.engine.state.story import Story
from combat.engine.tactics import autoplay
from combat.engine.upkeep.log import close
from combat.models import Downtime, Entry
from combat.rules.dice import Dice
from combat.services.corrections import open_roll
from combat.services.fights import load_apart
from combat.store import codec, old_logs, rows
from combat.transfer.archive import importing
from combat.transfer.limits import UnusableError
from tests.engine.field import Always, call
from tests.engine.history.test_corrections import HEAD, attacks_by, correct, flags, replay
from tests.engine.players import named
from tests.engine.recorded import state
from tests.knowledge.test_map_secrets import players_map
from tests.server import Visitor
from tests.table import Table
from tests.transfer.test_fixtures import FIXTURES
from tests.web.maps.strokes import lines
from tests.web.maps.test_editing import Tab

each_version = pytest.mark.parametrize("version", [1, 2])
REQUEST = re.compile(r'"request": "([\w-]+)"')
MISS = {"attack": [2]}


def archive(version):
    return json.loads(gzip.decompress((FIXTURES / f"version-{version}-played-on.json.gz").read_bytes()))


def read(document):
    return importing.read(json.dumps(document).encode())


def opened(cast, version, encounter=1):
    return Table(cast.gm, importing.save(read(archive(version)), cast.gm.user).slug, encounter)


def running(cast, version):
    table = opened(cast, version)
    if table.encounter.ended:
        table.do("undo")
    return table


def payloads(entries):
    return {entry.number: (entry.turn, entry.payload) for entry in entries}


def remarks(table):
    return dict(table.encounter.entries.filter(flagged=True, struck=False).values_list("number", "remark"))


@each_version
def test_every_effect_and_intent_is_read(cast, version):
    campaign = opened(cast, version).campaign
    entries = list(map(rows.entry_of, Entry.objects.filter(campaign=campaign).order_by("number")))
    assert [len(entry.effects) for entry in entries] == [len(row["effects"]) for row in archive(version)["log"]]
    assert all(intent_of(entry) for entry in entries if entry.story.result or entry.story.intent)
    assert all(map(rows.effects_of, Downtime.objects.filter(campaign=campaign)))


@each_version
def test_the_migration_converts_as_the_archive_does(cast, version, monkeypatch):
    migration = import_module("combat.migrations.0019_one_log_format")
    # So that a batch ends among the steps of one intent.
    monkeypatch.setattr(migration, "BATCH", 4)
    entries = Entry.objects.filter(campaign=opened(cast, version).campaign)
    converted = payloads(entries.all())
    for row in archive(version)["log"]:
        entries.filter(number=row["number"]).update(turn=row["turn"], payload=row["payload"])
    assert payloads(entries.all()) != converted
    migration.convert_logs(apps, None)
    assert payloads(entries.all()) == converted


@each_version
def test_the_parts_and_the_log_may_come_in_any_order(version):
    document = archive(version)
    expected = payloads(read(document).all(Entry))
    document["log"].reverse()
    assert payloads(read(dict(reversed(document.items()))).all(Entry)) == expected


@pytest.mark.parametrize("damage", [None, {"inputs": 7}, {"inputs": {"range_m": ["far"]}}, {"consequences": [3]}])
def test_an_entry_that_cannot_be_converted_is_named(damage):
    document = archive(1)
    roll = document["log"][3]
    roll["payload"] = damage and roll["payload"] | damage
    with pytest.raises(UnusableError, match="In log, row 4: it is not an entry"):
        read(document)


@pytest.mark.long
@each_version
def test_undo_goes_back_through_the_whole_log_and_redo_returns(cast, version):
    table = opened(cast, version)
    before, undone = state(table.fight), 0
    while table.do("undo", status=None).status_code == 200:
        undone += 1
    assert (table.encounter.status, table.fight.present) == ("planned", [])
    for _ in range(undone):
        table.do("redo")
    assert state(table.fight) == before


@each_version
def test_correcting_any_roll_to_its_own_dice_changes_nothing(cast, version):
    table = running(cast, version)
    # The first rolls were made before a sheet was edited, and a correction takes the sheet as it is now.
    rolls = table.encounter.entries.filter(kind="roll", struck=False, number__gt=20)
    assert len(rolls) >= 3
    for row in rolls:
        fight = load_apart(table.fight.campaign.id, table.number)
        before, (history, roll) = state(fight), open_roll(fight, row.number)
        corrections.correct(history, roll, intent_of(roll), Dice(named=roll.story.result.faces))
        close(fight)
        assert state(fight) == before, row.number


def test_a_form_of_version_1_keeps_what_the_gm_set_and_not_what_it_echoed(cast):
    entries = opened(cast, 1).encounter.entries
    collision, shot = (intent_of(rows.entry_of(entries.get(number=number))) for number in (21, 23))
    assert (collision.own_attacker_label, collision.own_attacker_value, collision.target_posture) == ("Wet", 2, None)
    assert (shot.range_m, shot.attacker_movement, shot.target_posture) == (12.5, "running", "kneeling")
    assert shot.target_movement is None


@pytest.mark.parametrize(("version", "collision"), [(1, 21), (2, 49)])
def test_a_figure_who_now_never_fell_is_not_left_half_risen(cast, version, collision):
    table = running(cast, version)
    assert table.form(entry=collision)[f"die-recovery-for{table.number_of('Guard 1')}"] == ["2"]
    table.roll(entry=collision, dice={"collision": [99, 99]}, mode="dice")
    assert (table["Guard 1"].posture, table["Guard 1"].down) == ("standing", 0)
    assert "Guard 1 is not knocked down." in remarks(table).values()


def test_a_summary_of_version_1_knows_its_figures_and_counts_wounds_given_by_hand(cast):
    table = opened(cast, 1)
    stored = {score.figure: (score.wounds_taken, score.fate) for score in table.last.story.summary}
    assert stored[table.number_of("Guard 3")] == (1, "dead")
    table.do("undo")
    table.do("end")
    assert {score.figure: (score.wounds_taken, score.fate) for score in table.last.story.summary} == stored


def test_the_steps_of_a_move_a_charge_and_a_tactics_attacks_are_linked(cast):
    steps = {entry.number: entry.story.step for entry in Entry.objects.filter(campaign=opened(cast, 2).campaign)}
    linked = {}
    for number, step in sorted(steps.items()):
        if step:
            linked.setdefault((step.first, step.of["kind"]), []).append((number, step.index))
    assert linked == {
        (43, "move"): [(43, 0), (44, 1), (45, 2)],
        (47, "collision"): [(47, 0), (48, 1), (49, 2)],
        (52, "play_action"): [(52, 0), (53, 1), (54, 2)],
        (59, "play_action"): [(59, 0), (60, 1), (61, 2)],
        # Entry 70 corrects entry 66.
        (64, "play_action"): [(64, 0), (65, 1), (66, 2), (70, 2)],
    }


def test_a_tactic_of_version_2_chooses_again_after_a_correction(cast):
    table = opened(cast, 2)
    table.roll(entry=64, dice=MISS, mode="dice")
    assert remarks(table)[65] == "Guard 3's tactic would choose otherwise: he keeps firing at Okafor."


def test_an_action_that_version_2_dropped_stays_dropped_and_the_turn_is_corrected(cast):
    table = opened(cast, 2)
    assert table.up == ("Vasquez", 4)
    table.roll(entry=52, dice={"attack": [2], "location": [2]})
    assert (table.up, table.encounter.count) == (("Vasquez", 3), 3)
    assert not any(action.kept for action in table["Rooftop sniper"].actions)


def test_an_ending_that_is_redone_after_the_upgrade_shows_no_later_edit_of_the_map(cast):
    table = opened(cast, 2, encounter=2)
    members.join(table.campaign, cast.player.user)
    table.do("redo")
    seen = players_map(cast, table)
    assert table.fight.map.number == table.encounter.final_map != 2
    Tab(cast.gm, f"/c/{table.slug}/maps/2/").draw(draw=lines([1, 2, 9, 2]))
    assert players_map(cast, table) == seen


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the database fixtures are SQLite files")
@pytest.mark.long
@pytest.mark.postgresql
def test_a_database_is_converted_like_its_archive_and_its_requests_still_wait(server):
    (server.folder / "data").mkdir()
    database = gzip.decompress((FIXTURES / "version-2-played-on.sqlite3.gz").read_bytes())
    (server.folder / "data" / "knockdown.sqlite3").write_bytes(database)
    gm = Visitor(server.start()).sign_in("gm")
    assert len(set(REQUEST.findall(gm.get("/c/demo/encounters/1/")[1]))) == 2
    migrated = json.loads(gm.get("/c/demo/transfer/archive.json")[1])
    assert payloads(read(migrated).all(Entry)) == payloads(read(archive(2)).all(Entry))


def test_the_later_shots_of_a_batch_that_version_2_stored_are_chosen_again_after_a_correction(fight):
    guard = named(fight, "Guard 1")
    fight.set(guard, tactic="advance")
    call(fight, guard)
    first = len(fight.entries)
    autoplay.play_npcs(fight, Always(2), one_action=True)
    stored = [
        {"number": entry.number, "kind": entry.kind, "folded": entry.folded, "effects": codec.encode(entry.effects)}
        | {"payload": entry.story.model_dump(mode="json", exclude={"step"})}
        for entry in fight.entries[first:]
    ]
    for entry, row in zip(fight.entries[first:], old_logs.convert(stored, [], []), strict=True):
        entry.story = Story.model_validate(row["payload"])
    victim, *others = attacks_by(fight, guard)
    correct(fight, fight.entries[first], HEAD)
    replay(fight)
    now = attacks_by(fight, guard)
    assert (now.count(victim), len(now), flags(fight)) == (1, 1 + len(others), [])
