import io
import json
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combat.transfer.limits import MAX_ROWS, MAX_UNPACKED_BYTES, UnusableError
from combat.transfer.sheets import encodings
from combat.transfer.sheets.columns import LAYOUTS
from combat.transfer.sheets.reading import Options, read

EXAMPLES = Path(__file__).parent / "examples"
EXPECTED = json.loads((EXAMPLES / "expected.json").read_bytes())
ROSTER = (EXAMPLES / "characters.csv").read_text(encoding="utf-8")


def reading(data, kind="characters", **options):
    found = read(data.encode() if isinstance(data, str) else data, LAYOUTS[kind], Options(**options))
    if found.problems:
        raise UnusableError(*(problem.text for problem in found.problems))
    return found


def rows(data, kind="characters", **options):
    return [record.as_json() for record in reading(data, kind, **options).records]


def refusal(data, kind="characters"):
    with pytest.raises(UnusableError) as caught:
        reading(data, kind)
    return str(caught.value)


def workbook(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "name", ["characters.csv", "characters-spreadsheet.csv", "weapons.csv", "weapons-unicode-text.tsv"]
)
def test_the_examples_read_as_expected(name):
    kind = "weapons" if name.startswith("weapons") else "characters"
    assert rows((EXAMPLES / name).read_bytes(), kind) == EXPECTED[kind]


def test_the_bad_example_names_the_row_the_column_and_the_value():
    assert refusal((EXAMPLES / "characters-bad.csv").read_bytes()) == (
        "Row 3, column B (strength): “strong” is not a number."
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(encoding, newline):
    assert rows(ROSTER.replace("\n", newline).encode(encoding)) == EXPECTED["characters"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Michał", "cp1250"),
        ("Иванов", "cp1251"),
        ("José", "mac_roman"),
        ("José", "cp850"),
        ("Müller", "mac_roman"),
        ("Dvořák", "cp1250"),
        ("Çağrı", "cp1254"),
        ("Bērziņš", "cp1257"),
    ],
)
def test_another_old_encoding_is_read_when_chosen_and_its_spelling_is_offered(name, encoding):
    data = f"name,str\n{name},9\n".encode(encoding)
    assert encodings.samples(data)[encoding] == name
    assert rows(data, encoding=encoding) == [{"name": name, "strength": 9}]


def test_a_file_that_is_not_unicode_is_never_read_without_a_remark():
    assert "read as Western European" in reading("name,str\nNúñez,9\n".encode("cp1252")).notes[0]


@pytest.mark.parametrize("name", ["Иванов", "田中太郎", "😀🔥💀 ★☆ ═══╬═══", "Αλφα 田中 Иван محمد", "Ã©¿ §§§ ±±±"])
def test_utf_8_is_read_as_it_is_however_odd_it_looks(name):
    assert rows(f"name,str\n{name},9\n".encode()) == [{"name": name, "strength": 9}]


@pytest.mark.parametrize("name", ["Núñez", "Søren Åberg", "Conceição", "Ægir Þór", "Niccolò", "O’Neil – “Ace” 5° £3"])
def test_western_names_are_not_taken_for_another_encoding(name):
    assert rows(f"name,str\n{name},9\n".encode("cp1252")) == [{"name": name, "strength": 9}]


@pytest.mark.parametrize(
    "start", ["Name|STR\nAda|9", "sep=^\nName^STR\nAda^9", 'Name, STR\n "Ada", 9,,', "STR\tName\n9\tAda"]
)
def test_any_separator(start):
    assert rows(start) == [{"name": "Ada", "strength": 9}]


@pytest.mark.parametrize(
    ("heading", "cell", "metres"),
    [
        ("Range", "500 m", 500),
        ("Range", "1,2 km", 1200),
        ("Range", "1 200", 1200),
        ("Range", "1\u202f200,5", 1200.5),
        ("Range", "1.200,5", 1200.5),
        ("Range", "1,200.50 metres", 1200.5),
        ("Range", "1.2E+03", 1200),
        ("Range", "0,125", 0.125),
        ("Range", "5'11\"", 1.803),
        ("Range", "–", None),
        ("Range (km)", "2", 2000),
        ("range_ft", "100", 30.48),
        ("Range in yards", "50 m", 50),
    ],
)
def test_numbers_and_units(heading, cell, metres):
    assert rows(f"Weapon;{heading}\nGun;{cell}", "weapons") == [{"name": "Gun", "range_m": metres}]


def test_a_row_of_units_under_the_headings_is_used():
    assert rows("Name,STR,Mass,Height\n,,(lb),cm\nAda,9,100,170") == [
        {"name": "Ada", "strength": 9, "mass_kg": 45.359, "height_m": 1.7}
    ]


@pytest.mark.parametrize("dashes", [",-,-", "----,---,====", "–,,"])
def test_a_row_of_dashes_is_no_character(dashes):
    assert rows(f"Name,STR,DEX\n{dashes}\nAda,9,") == [{"name": "Ada", "strength": 9}]


def test_a_number_that_reads_two_ways_is_settled_by_the_others_or_refused():
    assert "“1,200” could be 1200 or 1.2" in refusal("name;range\nGun;1,200", "weapons")
    assert rows("name;range;dpv\nGun;1,200;0.9", "weapons")[0]["range_m"] == 1200
    (record,) = reading("name;range;dpv\nGun;1.200;0,9", "weapons").records
    assert record.notes == ["Range (m): “1.200” is read as 1200, going by the sheet's other numbers."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,str\nAda,9.5", "Row 2, column B (strength): “9.5” is not a whole number."),
        ("name,str\nAda,-1", "“-1” is outside the range 0 to 99"),
        ("name,str\nAda,1e99", "far too large"),
        ("name,str\nAda,NaN", "“NaN” is not a number"),
        ("name,str\nAda,1 2", "“1 2” is not a number"),
        ("name,mass\nAda,80 m", "in a unit that fits"),
        ("name,mass (stone)\nAda,12", "Row 1, column B: “mass (stone)” is not in a unit"),
        ("name,mass\nAda,82,5", "Row 2 has 3 cells under 2 headings"),
        ("name,eyesight\nAda,keen", "“keen” is not one of: blind, poor"),
        ("name,kind\nAda,copy", "not one of: player, npc, template."),
        ("name,skills\nAda,Medical", "is not a skill and its level"),
        ("name,str,dex\n,9,9", "Row 2, column A (name): it is empty"),
        ("name,str\nA\0da,9", "control character"),
        (f"name,str\n{'A' * 81},9", "the limit is 80"),
        ("name,STR,Strength\nAda,9,10", "both headings for strength"),
        ('name,notes\nAda,"tall\nBob,short', "Row 2 opens a quote"),
        ("Ada,9\nBob,10", "no row of headings"),
        ("name,str", "nothing to import under the headings"),
        ("name,type,dpv,rof\nGun,rifle,1,2", "the headings of weapons, not of characters"),
        ("name\n" + "Ada\n" * (MAX_ROWS + 1), "more than 5,000 rows"),
        ("name" + ",x" * 200, "more than 200 columns"),
    ],
    ids=lambda part: part[:20].encode("unicode_escape").decode(),
)
def test_what_cannot_be_read_is_refused_with_its_place(text, cause):
    assert cause in refusal(text)


def test_every_problem_is_reported_at_once():
    assert [line[:15] for line in refusal("name,str,dex\nAda,x,y\n\nBob,z,1").splitlines()] == [
        "Row 2, column B",
        "Row 2, column C",
        "Row 4, column B",
    ]


def test_whatever_is_left_out_is_listed():
    found = reading("Roster,,\nName,STR,Hair\nAda,9,red\nName,STR,Hair\nBob,,\nTotal,9,\n,,\nUpdated in May,,\n")
    assert [record.values["name"] for record in found.records] == ["Ada", "Bob"]
    assert found.ignored == [
        "Row 1: “Roster” is above the headings.",
        "Column C: “Hair” is not a known heading.",
        "Row 4: it repeats the headings.",
        "Row 6: “Total” is taken for a row of totals.",
        "Row 8: “Updated in May” stands alone, like a title or a remark.",
    ]


def test_armour_locations_and_flags_are_read_as_people_write_them():
    assert rows("Armor;AV;Rigid;Covers;Init\nVest;0,6;X;Torso & arms;-1", "armour") == [
        {
            "name": "Vest",
            "value": 0.6,
            "rigid": True,
            "covers": ["upper_torso", "lower_torso", "weapon_arm", "off_arm"],
            "initiative_penalty": 1,
        }
    ]


def test_a_workbook_gives_each_kind_its_own_sheet():
    data = workbook(
        Notes=[["Read me"]],
        Party=[["The party"], [], [None, "Name", "STR", "Mass"], [None, 47, 9.0, 61.125]],
        Guns=[["Name", "Type", "DPV", "Mounted"], ["Gun", "Heavy", 0.1 + 0.2, True]],
    )
    assert rows(data) == [{"name": "47", "strength": 9, "mass_kg": 61.125}]
    assert rows(data, "weapons") == [{"name": "Gun", "type": "heavy", "dpv": 0.3, "mounted": True}]


def test_two_sheets_that_both_fit_need_a_choice():
    data = workbook(Party=[["Name", "STR"], ["Ada", 9]], Villains=[["Name", "STR"], ["Bob", 12]])
    assert "Several sheets could hold characters: “Party”, “Villains”" in refusal(data)
    assert rows(data, sheet="villains") == [{"name": "Bob", "strength": 12}]


@pytest.mark.parametrize(
    ("value", "cause"), [("=1+1", "no saved result"), (date(2025, 5, 1), "into a date"), ("#REF!", "the error #REF!")]
)
def test_a_cell_that_the_spreadsheet_spoiled_is_refused(value, cause):
    assert cause in refusal(workbook(Party=[["Name", "Mass"], ["Ada", value]]))


def test_a_workbook_that_is_damaged_or_unpacks_too_far_is_refused():
    good = workbook(Party=[["Name"], ["Ada"]])
    assert "damaged" in refusal(good[: len(good) // 2])
    assert "damaged" in refusal(b"\xd0\xcf\x11\xe0 and so on")
    swollen = io.BytesIO(good)
    with zipfile.ZipFile(swollen, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/padding.xml", b" " * MAX_UNPACKED_BYTES)
    assert "unpacks to more than the limit of 25 MB" in refusal(swollen.getvalue())


@pytest.mark.long
@settings(max_examples=400)
@given(st.sampled_from(list(LAYOUTS)), st.data())
def test_any_cell_is_read_or_refused(kind, data):
    column = data.draw(st.sampled_from(LAYOUTS[kind].columns[1:]))
    cell = data.draw(st.text("0123456789.,-+e 'mk", max_size=20) | st.text(max_size=8)).replace('"', '""')
    try:
        assert len(rows(f'name\t{column}\nAda\t"{cell}"', kind)) == 1
    except UnusableError as error:
        assert "Row 2" in str(error)  # noqa: PT017
