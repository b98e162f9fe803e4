"""Bodies that a GM makes, and those that older rulebooks become."""

import json
from pathlib import Path

import pytest

from campaign.models import Character
from combat.rulebook.changes import differences
from combat.rulebook.files import read_file, write_file
from combat.rulebook.stock import STOCK
from combat.web.common.outlines import diagram
from tests.rulebook.editor import filled
from tests.table import text_of

CRAWLER = "body-own_crawler"
MIDDLE_LEG = {
    **{"label": "Middle leg", "first_face": 7, "last_face": 7, "potential": "light", "called": -2, "use": "walking"},
    **{"armour": "0.1", "standing": "0.4", "kneeling": "0.2", "lying": "0.1"},
}


def copy(editor, status=302, label="Crawler"):
    return editor.post("new-body/", {"original": "four_legged", "label": label, "legs": 6}, status)


def test_a_six_legged_body_is_built_in_the_admin_and_fought(cast, editor, table):
    copy(editor)
    gap = editor.save(CRAWLER, {"Flank: To": 6, "Tail: Name": "Sting"}, status=422)
    assert "No row covers a roll of 7, between “Flank” (6) and “Hind leg” (8 to 9)." in text_of(gap)
    editor.post(f"tables/{CRAWLER}/", filled(gap, add=[MIDDLE_LEG]))
    body = editor.book.body("own_crawler")
    assert body.locations == ("head", "ribcage", "foreleg", "flank", "middle_leg", "hind_leg", "sting")
    assert [diagram(body).outlines[leg].count("M") for leg in ("foreleg", "middle_leg", "hind_leg")] == [2, 2, 2]
    assert read_file(write_file(editor.book, "Ours").encode()) == editor.book

    sheet = f"/c/demo/characters/{table['Guard 1'].sheet.number}/"
    edit = {"name": "Guard 1", "kind": "copy", "body": "own_crawler"}
    assert cast.gm.post(f"{sheet}edit/", edit).status_code == 302
    assert "Middle leg −2" in text_of(cast.gm.get(f"{table.url}form/?kind=fire&target={table['Guard 1'].number}"))
    phone = text_of(cast.player.get(f"{table.url}turn/?target=Guard 1"))
    assert "Call: middle leg" in phone
    assert "weapon arm" not in phone
    dice = {"attack": [10], "location": [6]}
    table.roll(target="Guard 1", called="middle_leg", dice=dice, waived=table.uncovered("Guard 1"))
    assert "light wound to the middle leg" in table.log()
    assert "Middle leg 0.1 light" in text_of(cast.gm.get(sheet))
    assert table["Guard 1"].sheet.wounded == ("middle_leg",)

    editor.save(CRAWLER, {"Remove Middle leg": True, "Flank: To": 7})
    assert "Middle leg no longer a part – light" in text_of(cast.gm.get(sheet))
    editor.save("bodies", {"Remove Crawler": True})
    assert editor.book == STOCK
    assert "no longer have the body “Crawler”" in text_of(cast.gm.get(sheet))
    assert (table["Guard 1"].sheet.shock, Character.objects.filter(body="own_crawler").count()) == (1, 1)
    editor.confirm(f"history/{editor.record.snapshots.count()}/revert/")
    assert table["Guard 1"].sheet.anatomy.label == "Crawler"


def test_a_copy_needs_a_name_of_its_own(editor):
    assert "There is a body of that name already." in text_of(copy(editor, 422, "HUMAN"))
    assert "Control characters are not allowed." in text_of(copy(editor, 422, "a\tb"))
    copy(editor, label="Паук")
    assert editor.book.require_body("паук").legs == 6


def test_a_renamed_part_keeps_its_wounds_and_armour(editor, table):
    table.do("wound", fighter="Vasquez", level="light", location="head")
    editor.save("body-human", {"Head: Name": "Skull"})
    sheet = table["Vasquez"].sheet
    assert sheet.wounded == ("skull",)
    assert ("skull",) in [piece.covers for piece in sheet.armour]


def old_file(**tables):
    data = json.loads((Path(__file__).parent / "rulebook-v1.json").read_text())
    return json.dumps(data | {"tables": data["tables"] | tables}).encode()


def test_edited_tables_of_an_older_rulebook_become_the_human_body():
    spans = (("head", 1, 2, "kill"), ("leg", 3, 9, "serious"), ("head", 10, 10, "graze"))
    hits = [
        {"key": f"own_{first}", "location": location, "first_face": first, "last_face": last, "potential": potential}
        for location, first, last, potential in spans
    ]
    calls = [
        {"key": "head", "location": "head", "value": -5},
        {"key": "leg", "location": "leg", "value": -1, "enabled": False},
        {"key": "foot", "location": "foot", "value": -2},
    ]
    book = read_file(old_file(hit_locations=hits, called_shots=calls))
    human = book.body("human")
    assert [(human.by_face[face].location, human.by_face[face].potential) for face in (2, 3, 10)] == [
        (location, potential) for location, _, _, potential in spans
    ]
    assert {location: part.called for location, part in human.callable.items()} == {"head": -5}
    assert set(human.locations) == set(STOCK.body("human").locations)
    assert {change.table.slug for change in differences(read_file(old_file()), book)} == {"body-human"}


@pytest.mark.parametrize("body", STOCK.every_body.values(), ids=str)
def test_every_part_of_a_stock_body_is_drawn(body):
    assert set(diagram(body).outlines) == set(body.locations)


def test_the_gm_and_the_player_see_when_a_shell_is_toward_the_firer(cast, table):
    sheet = f"/c/demo/characters/{table['Guard 1'].sheet.number}/"
    assert cast.gm.post(f"{sheet}edit/", {"name": "Guard 1", "kind": "copy", "body": "shelled"}).status_code == 302
    parts = "head, upper torso, lower torso"
    assert parts not in table.preview(target="Guard 1")
    assert f"Shell : {parts}" in table.preview(target="Guard 1", behind=True)
    table.do("place", fighter="Guard 1", place="2,7", reposition="on")
    table.do("face", fighter="Guard 1", facing=3)
    assert f"Shell : {parts}" in table.preview(target="Guard 1")
    assert f"Shell, from behind: {parts}" in text_of(cast.player.get(f"{table.url}turn/?target=Guard 1"))
