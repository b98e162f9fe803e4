"""Undo, corrections and the log."""

import csv
import io

from campaign.models import Character
from campaign.services import writing
from tests.table import text_of

LEG = {"attack": [9], "location": [8]}
MISS = {"attack": [2]}


def wounds(table, label):
    return [str(wound) for wound in table[label].sheet.wounds]


def test_an_undone_roll_stays_in_the_log_struck_through_and_redo_does_not_roll_again(table):
    table.roll(target="Guard 1", dice=LEG)
    table.do("undo")
    assert (wounds(table, "Guard 1"), table["Vasquez"].in_hand.loaded) == ([], 60)
    assert "Struck out: hit Vasquez fires at Guard 1" in table.log()
    table.do("redo")
    assert (wounds(table, "Guard 1"), table["Vasquez"].in_hand.loaded) == (["light wound to the leg"], 59)


def test_a_new_change_ends_the_chance_to_redo(table):
    table.do("next")
    table.do("undo")
    table.do("note", text="Rain")
    assert "nothing to redo" in text_of(table.do("redo", status=422))


def test_a_sheet_edit_in_mid_fight_is_logged_and_can_be_undone(table, cast):
    number = Character.objects.get(name="Okafor").number
    cast.gm.post(f"/c/demo/characters/{number}/edit/", {"name": "Ada Okafor", "strength": 4})
    assert "Ada Okafor's sheet is edited: name, strength." in table.log()
    table.do("undo")
    assert table["Okafor"].sheet.strength == 9


def test_a_correction_is_previewed_saved_corrected_in_turn_and_undone(table):
    table.roll(target="Guard 1", dice=LEG)
    mistake = table.last
    preview = table.preview(entry=mistake.number, own_attacker_value=-7)
    assert "Was Vasquez fires at Guard 1 (Assault rifle, 10 m, close range): hit." in preview
    assert "Now Vasquez fires at Guard 1 (Assault rifle, 10 m, close range): miss." in preview
    table.roll(entry=mistake.number, target="Guard 2", mode="dice")
    table.roll(entry=table.last.number, own_attacker_value=-7, mode="dice")
    mistake.refresh_from_db()
    assert (mistake.struck, wounds(table, "Guard 1"), wounds(table, "Guard 2")) == (True, [], [])
    table.do("undo")
    assert wounds(table, "Guard 2") == ["light wound to the leg"]


def test_the_log_is_newest_first_paged_and_filtered_by_figure(table):
    for _ in range(24):
        table.do("next")
    assert table.log().startswith("Turn 2")
    assert "The encounter begins." not in table.log()
    assert "The encounter begins." in table.log(page=2)
    assert table.log(figure=table["Okafor"].number).count("2 passes") == 2


def test_downloads_keep_a_users_text_as_text(table):
    notes = ["=SUM(A1)", "+1", "-2", "@cmd", "# <b>*big*</b>"]
    for note in notes:
        table.do("note", text=note)
    rows = list(csv.DictReader(io.StringIO(table.client.get(table.url + "log.csv").content.decode("utf-8-sig"))))
    assert [row["text"] for row in rows[-5:]] == [*(f"'{note}" for note in notes[:4]), notes[4]]
    assert r"- \# \<b\>\*big\*\</b\>" in table.client.get(table.url + "log.md").content.decode()


def test_the_log_that_a_write_hands_on_is_the_log_that_would_be_read(table, cast):
    def pages():
        return [table.log(client) for client in (cast.gm, cast.player)]

    pages()
    for step in range(45):
        if step % 4:
            table.do("posture", fighter="Okafor", posture="kneeling")
        else:
            table.roll(actor="Guard 1", kind="task", secret=step % 8 == 0)
        if step in (9, 30):
            table.paint_solid(f"0,{step // 9}")
        if step == 12:
            table.do("undo")
        pages()
        if step % 11 == 0:
            handed_on = pages()
            writing.edit(cast.campaign, cast.campaign, {})
            assert pages() == handed_on
