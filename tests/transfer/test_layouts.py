"""Sheets as people lay them out: remarks in headings, two rows of headings, titles and spare rows."""

import pytest

from tests.transfer.test_reading import reading, refusal, rows, workbook


@pytest.mark.parametrize(
    "heading",
    [
        *("Notes (GM only)", "Notes [secret]", "Notes - GM only", "Notes for the DM", "Referee's notes", "Notes 🔒"),
        *("Private notes", "Notes (not for players)", "Comments (só o mestre)", "Description (hidden)"),
        *("Notes\n,(GM only)", "Notes\n,GM only", "GM notes (public)", "Notes (players can't see)"),
    ],
)
def test_notes_that_may_be_secret_are_the_gms(heading):
    assert rows(f"Name,{heading}\nAda,Spy") == [{"name": "Ada", "gm_notes": "Spy"}]


@pytest.mark.parametrize("heading", ["Notes", "Notes (public)", "Notes (visible to the player)", "Shared notes"])
def test_plain_notes_are_shared(heading):
    assert rows(f"Name,{heading}\nAda,Tall") == [{"name": "Ada", "notes": "Tall"}]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (",,GM only\nName,STR,Notes\nAda,9,Spy", {"strength": 9, "gm_notes": "Spy"}),
        ("Roster (GM only),,\nName,STR,Notes\nAda,9,Spy", {"strength": 9, "gm_notes": "Spy"}),
        ("GM:,Pedro\nName,STR\nAda,9", {"strength": 9}),
        ("Name,Notes,\n,Public,GM\nAda,Tall,Spy", {"notes": "Tall", "gm_notes": "Spy"}),
        ("Name,Description,Notes\nAda,Tall,Kind", {"notes": "Tall\nKind"}),
        ("Name,Name (secret)\nAda,Eve", {"gm_notes": "Name (secret): Eve"}),
        ("Name,Skills,Skills (hidden)\nAda,,Spy 3", {"gm_notes": "Skills (hidden): Spy 3"}),
        ("Name,Skill: Pilot (GM only)\nAda,3", {"gm_notes": "Skill: Pilot (GM only): 3"}),
        ("Name,Skill: Secret Codes\nAda,3", {"skill:Secret Codes": 3}),
        ("Name,Private\nAda,Spy", {"gm_notes": "Private: Spy"}),
        ("Name,Notes*\nAda,Spy\n,\n* GM only,", {"gm_notes": "Spy"}),
        ("Name,Backstory (GM only)\nAda,Spy", {"gm_notes": "Backstory (GM only): Spy"}),
        (workbook(Secrets=[["Name", "Notes"], ["Ada", "Spy"]]), {"gm_notes": "Spy"}),
    ],
    ids=range(13),
)
def test_secrecy_counts_wherever_it_is_written(sheet, expected):
    assert rows(sheet) == [{"name": "Ada", **expected}]


def test_any_other_remark_in_a_heading_is_reported():
    assert reading("Name,STR (with armour)\nAda,9").notes == [
        "Column B, “STR (with armour)”, is read as strength. The remark “with armour” changes nothing."
    ]


@pytest.mark.parametrize(
    "headings",
    [
        "Name,Attributes,,Skills,,Mass\n,STR,DEX,Melee,Pilot,(lb)",
        ",Attributes,,Skills,,Body (lb)\nName,STR,DEX,Melee,Pilot,Mass",
        "Name,Attributes,,Skills,,Body\nName,STR,DEX,Melee,Pilot,Mass\n,,,,,lb",
        ",Attributes,,Skills,,Mass (lb)\nName,STR,DEX,Melee,Pilot,",
    ],
    ids=range(4),
)
def test_headings_may_take_several_rows(headings):
    expected = {"name": "Ada", "strength": 9, "dexterity": 8, "mass_kg": 45.359, "melee": 2, "skill:Pilot": 1}
    sheet = f"{headings}\nAda,9,8,2,1,100"
    assert reading(sheet).possible_skills == ["Pilot"]
    assert rows(sheet, skills=["Pilot"]) == [expected]


def test_a_group_completes_its_headings():
    assert rows("Weapon,Range (km),\n,Effective,Area\nGun,2,1", "weapons") == [
        {"name": "Gun", "range_m": 2000, "area_range_m": 1000}
    ]


def test_a_first_row_without_a_name_is_not_taken_for_headings():
    assert "Row 2, column A (name): it is empty" in refusal("Name,Kind,Weapons\n,npc,Rifle\nAda,,")


def test_titles_give_guns_their_type():
    sheet = "Name,DPV,Range\nPISTOLS,,\nColt,1,50\nRIFLES,,\nFAL,2,400\nAK-47,,\nODDMENTS,,\nSling,1,20"
    assert [(row["name"], row.get("type")) for row in rows(sheet, "weapons")] == [
        ("Colt", "sidearm"),
        ("FAL", "rifle"),
        ("AK-47", "rifle"),
        ("Sling", None),
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,STR\nAda,9\nNPCs,\nBob,8",
        "Name,STR\nPlayers,\nAda,9\nEnemies,\n,\nDock gang,\nBob,8",
        "No.,Name,STR\n1,Ada,9\n-- Villains --,,\n2,Bob,8",
        "No.,Name,STR\n1,Ada,9\n2,NPCs,\n3,Bob,8",
        "```csv\nName,STR\nAda,9\nNPCs\nBob,8\n```",
        "NPCs,\nName,STR\nBob,8\nPlayer characters,\nName,STR\nAda,9",
    ],
    ids=range(6),
)
def test_titles_give_characters_their_kind(sheet):
    assert {row["name"]: row.get("kind") for row in rows(sheet)} == {"Ada": None, "Bob": "npc"}


def test_a_name_that_looks_like_a_title_can_be_kept():
    sheet = "Name,STR\nCy,\nAda,9\nGHOST,\nBob,8"
    assert reading(sheet).possible_names == {4: "GHOST"}
    assert [row["name"] for row in rows(sheet, names={4})] == ["Cy", "Ada", "GHOST", "Bob"]


def test_a_second_table_with_other_headings_is_refused():
    for second in ("Name,GM notes", "NPC,Notes (GM only)", "Name,Secrets"):
        assert "Row 3 starts a table with other headings" in refusal(f"Name,Notes\nAda,Tall\n{second}\nBob,Spy")
    assert "Row 3 starts a table with other headings" in refusal("Name,Attributes,\nDetails,,\n,STR,DEX\nAda,9,8")


def test_spare_rows_of_unticked_boxes_are_passed_over():
    sheet = "Name,DPV,Thrown\nKnives,,FALSE\nDart,1,TRUE\n" + ",0,FALSE\n" * 3
    assert rows(sheet, "weapons") == [{"name": "Dart", "dpv": 1, "thrown": True, "type": "melee"}]
    assert "every row needs a name" in refusal(f"{sheet},,TRUE", "weapons")
