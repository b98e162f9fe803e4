"""The log's pages and downloads, and what players are told in them."""

import csv
import io
import re
from unittest.mock import patch

from django.utils.html import escape

from campaign.cache import Cache
from campaign.services.writing import writing
from combat.engine.state.story import Story
from combat.models import Entry
from combat.store import log
from combat.store.rows import twin
from tests.table import text_of

MISS = {"attack": [2]}
LEG = {"attack": [10], "location": [8], "wound": [1]}


def html(table, client=None, **query):
    return (client or table.client).get(f"{table.url}log/", query).content.decode()


def download(table, extension, client=None):
    return (client or table.client).get(f"{table.url}log.{extension}").content.decode("utf-8-sig")


def repeat(table, entries, times):
    """Appends copies of entries. The counter is left behind, so write nothing afterwards."""
    first = table.last.number + 1
    copies = [twin(entry, number=first + place) for place, entry in enumerate(entries * times)]
    with writing(table.encounter.campaign):
        Entry.objects.bulk_create(copies)


def test_undo_and_redo_lines_fold_and_take_no_room(table):
    table.do("note", text="kept")
    noted = table.last.number
    table.do("undo")
    undone = table.last
    table.do("redo")
    repeat(table, [undone, table.last], 24)
    page, last = html(table), table.last.number
    assert page.count("<details") == 1
    assert f"{noted + 1}–{last} 25 undos and 25 redos . Last: Redid entry {noted}: kept" in table.log()
    assert "And 30 more" in page
    assert "The encounter begins." in page
    assert "Older" not in page
    markdown = download(table, "md").splitlines()
    assert markdown[-2] == f"- kept (entry {noted})"
    assert markdown[-1].startswith(f"- 25 undos and 25 redos. Undid entry {noted}: kept Redid")
    assert markdown[-1].endswith(f"(entries {noted + 1}–{last})")
    assert [row[2] for row in csv.reader(io.StringIO(download(table, "csv")))][-2:] == ["note", "undo"]


def test_the_gms_pages_hold_every_entry_once(table):
    table.do("note", text="kept")
    note = table.last
    table.do("undo")
    repeat(table, [note, table.last], 45)
    pages = [html(table, page=page) for page in (1, 2, 3, 4)]
    numbers = [int(number) for page in pages for number in re.findall(r'class="number">\s*(\d+)\s*<', page)]
    assert numbers == list(range(table.last.number, 0, -1))
    assert ["Older" in page for page in pages] == [True, True, False, False]


def test_an_edit_of_the_map_is_undone_but_not_logged(table):
    table.paint_solid("0,0")
    assert "painted" not in table.log() + download(table, "md") + download(table, "csv")
    table.do("undo")
    assert "0,0" not in table.encounter.terrain
    assert "painted" not in table.log() + download(table, "md") + download(table, "csv")
    table.do("redo")
    assert table.encounter.terrain["0,0"] == "wall"
    assert "painted" not in table.log() + download(table, "md") + download(table, "csv")


def test_a_players_old_page_parses_little_more_than_it_shows(cast, table, monkeypatch):
    table.roll(target="Truck", dice=MISS)
    seen = table.last
    table.do("posture", fighter="Rooftop sniper", posture="kneeling")
    repeat(table, [seen, table.last], 290)
    monkeypatch.setattr(log, "stories", Cache())
    with patch.object(Story, "model_validate", wraps=Story.model_validate) as parse:
        oldest = table.log(cast.player, page=15)
    shown = oldest.count("fires at Truck")
    assert shown == 11
    assert parse.call_count <= 2 * shown
    assert "The encounter begins." in oldest
    assert download(table, "md", cast.player).count("fires at Truck") == 291
    assert "entry" not in download(table, "md", cast.player)


def test_a_shot_is_not_in_the_history_of_one_who_only_stood_in_its_line(cast, table):
    vasquez = table["Vasquez"]
    sheet = f"/c/demo/characters/{vasquez.sheet.number}/"
    shot = {"actor": "Rooftop sniper", "target": "Okafor", "bystanders": ["Vasquez"], "secret": False}
    table.roll(**shot, dice=MISS)
    assert "Someone unseen fires at Okafor" in table.log(cast.player)
    for client in (cast.player, cast.gm):
        assert "fires at" not in text_of(client.get(sheet)) + table.log(client, figure=vasquez.number)
    table.roll(**shot, crowd=True, range_m="900", waived=table.uncovered("Vasquez"), dice=LEG | MISS | {"crowd": [0]})
    assert "It strays: Vasquez" in text_of(cast.player.get(sheet))
    assert "It strays: Vasquez" in table.log(cast.player, figure=vasquez.number)


def test_a_player_reads_the_modifiers_that_are_his_own_or_plain_to_see(cast, table):
    def own_keys():
        result = table.last.story.result
        line = re.search(r'class="sum">(.*?)</p>', html(table, cast.player), re.DOTALL)[1]
        return {item.key for item in (*result.impacts, *result.checks)[0].modifiers if escape(item.label) in line}

    charge = {"actor": "Vasquez", "kind": "collision", "attacker_speed": 3, "dice": {"collision": [99, 99]}}
    own = {"strength", "balance", "speed", "heading_forward"}
    table.roll(**charge, target="Guard 1", attacker_heading="forward", target_struck_on="rear", target_speed=0)
    assert own_keys() == own | {"other_standing", "hits_rear"}
    table.roll(**charge | {"dice": {"collision": [99, 0]}}, target="Rooftop sniper", attacker_heading="forward")
    assert own_keys() == own
    table.roll(actor="Vasquez", kind="fire", target="Guard 2", target_posture="lying", range_m="700", dice=MISS)
    assert own_keys() == {"skill", "target_lying"}


def test_a_group_joins_without_the_member_who_is_hidden(cast, table):
    table.do("copies", template=3, count=3, side="enemies")
    first, second, third = table.last.story.names.values()
    table.do("hide", fighter=second, hidden="on")
    assert f"{first} and {third} join." in table.log(cast.player)
    table.do("hide", fighter=first, hidden="on")
    assert f"{third} joins." in table.log(cast.player)


def test_flags_offer_a_replay_and_players_are_told_what_it_did(cast, table):
    table.roll(target="Guard 1", dice=MISS)
    first = table.last.number
    table.roll(actor="Guard 1", target="Okafor", dice=LEG | {"location": [1]})
    assert table["Okafor"].sheet.fallen == "dead"
    assert "Replay flagged" not in html(table)
    table.roll(entry=first, dice={"attack": [9], "location": [1]}, mode="dice")
    assert html(table).count('hx-get="dialog/replay/"') == 2
    assert "Replay flagged" in html(table, figure=table["Truck"].number)
    assert "flagged" not in html(table, cast.player)

    table.do("replay")
    told = table.log(cast.player)
    assert "Guard 1's earlier fire roll is struck out: after a correction, it would not have been made." in told
    assert "After the correction, Okafor is no longer dead." in told
    assert "Replay flagged" not in html(table)
    table.do("undo")
    assert "Struck out: Guard 1's earlier fire roll" in table.log(cast.player)
    assert table["Okafor"].sheet.fallen == "dead"


def test_a_run_of_routine_steps_is_folded_and_a_deed_ends_it(table):
    table.do("face", fighter="Vasquez", facing=3)
    table.do("next")
    table.do("next")
    assert "2 passes and 1 facing . Last: Okafor passes." in table.log()
    table.do("posture", fighter="Vasquez", posture="lying")
    table.do("next")
    assert table.log().count("2 passes") == 1
    assert "Vasquez faces south." in table.client.get(f"{table.url}log.md").text
