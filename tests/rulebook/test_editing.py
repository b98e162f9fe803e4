import re

import pytest

from campaign.locations import Location
from combat.models import TABLE_MODELS
from combat.rulebook.catalogue import tables_of
from combat.rulebook.changes import differences
from combat.rulebook.stock import STOCK
from combat.rules.tables import ModifierRow
from combat.services.rulebooks import save_rulebook
from tests.rulebook.editor import filled
from tests.samples import long_after_first
from tests.table import text_of

SMOKE = {"label": "Smoke", "value": -2}


def test_saving_any_table_untouched_changes_nothing(editor):
    for name in tables_of(STOCK):
        editor.save(name)
    assert editor.book == STOCK
    assert editor.record.follows_site
    assert not editor.record.snapshots.exists()


def test_an_added_modifier_is_in_the_roll_form_at_once_and_sending_it_twice_adds_one(editor, table):
    values = editor.form("fire_modifiers", add=[SMOKE, {}])
    for _ in range(2):
        editor.post("tables/fire_modifiers/", values)
    assert [row.key for row in editor.book.own_modifiers("fire_modifiers")] == ["own_smoke"]
    assert TABLE_MODELS["fire_modifiers"].objects.get(rulebook=editor.pk, key="own_smoke").value == -2
    assert "Smoke −2 house" in table.preview(attacker_picked="own_smoke")


def test_columns_and_bands_are_added_in_order_and_removed(editor):
    editor.save("collision_columns", {"Remove CR 4": True}, [{"rating": 3, "knock_down": 2, "knock_back": 5}])
    assert [row.rating for row in editor.book.collision_columns[:3]] == [2, 3, 6]
    editor.save("size_bands", {"Remove Up to 1 m": True}, [{"up_to": "7.5", "value": 1}])
    # A band whose lower end moved is no longer the published one.
    assert [(str(row.up_to), row.origin) for row in editor.book.size_bands] == [
        ("0.25", "text"),
        ("5", "house"),
        ("7.5", "house"),
        ("10", "house"),
        ("None", "text"),
    ]


def test_a_changed_value_is_a_house_rule_until_it_is_changed_back(editor, table):
    editor.save("numbers", {"Tackle speed: Value": 16})
    editor.save("fire_modifiers", {"Into a crowd: Modifier": -3})
    assert "Tackle +16 house" in table.preview(kind="collision", attacker_tackling=True)
    assert "Into a crowd −3 house" in table.preview(crowd=True)
    editor.save("numbers", {"Tackle speed: Value": "14.0"})
    assert "Tackle +14 text" in table.preview(kind="collision", attacker_tackling=True)


def test_a_range_band_with_another_difficulty_is_a_house_rule(editor, table):
    assert "Close range: Routine 6 base" in table.preview()
    editor.save("range_bands", {"Close: Difficulty": "simple"})
    assert "Close range: Simple 2 house" in table.preview()


def test_a_row_that_is_switched_off_stays_listed_and_does_not_count(editor, table):
    editor.save("fire_modifiers", {"Into a crowd: In use": False})
    preview = table.preview(crowd=True)
    assert "Needs 3+" in preview
    assert "switched off in the rulebook" in preview


def test_an_edit_leaves_past_log_entries_as_they_were(editor, table):
    table.roll(crowd=True, dice={"attack": [9], "location": [8]})
    editor.save("fire_modifiers", {"Into a crowd: Modifier": -5, "Into a crowd: Name": "Mob"})
    assert "−1 Into a crowd" in table.log()


@pytest.mark.parametrize(
    ("name", "changes", "add", "message"),
    [
        ("collision_columns", {"CR 8: KD": 41}, [], "At CR 8, KD 41 is above KB 40."),
        ("collision_columns", {"CR 8: CR": 9}, [], "2 columns are for CR 9."),
        ("collision_columns", {"CR 8: KB": 100}, [], "“CR 8”, KB: Enter a number from 0 to 99."),
        ("body-human", {"Head: To": 2}, [], "“Head” (1 to 2) and “Upper torso” (2 to 3) overlap."),
        ("body-human", {"Remove Leg": True}, [], "roll of 8 to 9, between “Lower torso” (7) and “Foot” (10)."),
        ("body-human", {"Remove Head": True}, [], "No row covers a roll of 1, below “Upper torso”"),
        ("body-human", {"Remove Foot": True}, [], "No row covers a roll of 10, above “Leg”"),
        ("body-human", {"Leg: From": 10}, [], "“Leg” (10 to 9) runs backwards."),
        ("fumbles", {"Broken: To": 20}, [], "No row covers a total of 21 or more, above “Broken” (11 to 20)."),
        ("fumbles", {"Stray: From": ""}, [], "“No effect” (1 or less) and “Stray” (8 or less) overlap."),
        ("size_bands", {"Remove No limit": True}, [], "No band follows “Up to 10 m”."),
        ("speed_bands", {}, [{"up_to": 300, "value": 1}], "2 bands overlap, each being “Up to 300 m”."),
        ("range_bands", {"Long: Range ×": 4}, [], "“Long” and “Extreme” overlap"),
        ("range_bands", {"Close: Range ×": 0}, [], "“Close” ends at range 0."),
        ("range_bands", {"row-0-DELETE": True}, [], "“Close” cannot be removed"),
        ("difficulties", {"Remove Impossible": True}, [], "Range bands: “Extreme” uses the difficulty “Impossible”"),
        ("body-human", {f"row-{n}-DELETE": True for n in range(8)}, [], "The table is empty."),
        ("body-human", {"Hand: Name": "head"}, [], "2 rows are for “Head”."),
        ("body-human", {"Hand: To": ""}, [], "“Hand” needs both From and To"),
        ("bodies", {"row-0-DELETE": True}, [], "“Human” cannot be removed"),
        ("fire_modifiers", {"row-0-DELETE": True}, [], "“Target kneeling” cannot be removed"),
        ("fire_modifiers", {}, [{"label": "Smoke"}], "“Smoke”, Modifier: Enter a number from −99 to 99."),
        ("fire_modifiers", {"row-1-key": "target_kneeling"}, [], "2 rows have the key 'target_kneeling'."),
        ("numbers", {"Strength step: Value": 0}, [], "“Strength step”, Value: Enter a number from 1 to 99."),
        ("numbers", {"Tackle speed: Value": "1.5"}, [], "“Tackle speed”, Value: Enter a whole number."),
        ("numbers", {}, [{"value": 1}], "This row is not in the table."),
    ],
)
def test_a_faulty_table_is_refused_by_naming_the_rows(editor, name, changes, add, message):
    assert message in text_of(editor.save(name, changes, add, 422))
    assert editor.book == STOCK


def test_a_refused_form_keeps_what_was_typed(editor):
    changes = {"Wrong hand: Modifier": -4, "Into a crowd: In use": False}
    refused = editor.save("fire_modifiers", changes, [{"label": "Smoke"}], 422)
    editor.post("tables/fire_modifiers/", filled(refused, {"New modifier: Modifier": -2}))
    assert [str(change) for change in differences(STOCK, editor.book)] == [
        "Wrong hand: −1 → −4",
        "Into a crowd: In use yes → no",
        "Smoke added: −2",
    ]


BAD = ["", "9" * 400, "-1000", "1e999999", "NaN", "ten", "\0"]


@pytest.mark.parametrize("name", [name for name in tables_of(STOCK) if name != "rulings"])
def test_a_bad_value_in_any_column_is_pointed_out(editor, name):
    table = tables_of(STOCK)[name]
    values = {"seen": editor.seen, "row-TOTAL_FORMS": len(BAD), "row-INITIAL_FORMS": len(BAD)}
    for place, bad in enumerate(BAD):
        values |= {f"row-{place}-{column.name}": bad for column in table.columns}
        values[f"row-{place}-key"] = next(iter(table.stock))
    page = editor.post(f"tables/{name}/", values, 422).content.decode()
    assert set(re.findall(r'id="id_row-(\d)-\w+_error"', page)) == set(map(str, range(len(BAD))))
    assert editor.book == STOCK


@pytest.mark.parametrize("bad", long_after_first(BAD), ids=lambda bad: ascii(bad[:8]))
def test_the_other_fields_survive_bad_values(editor, bad):
    editor.post("leave-site/", {})
    good = editor.form("wounds")
    for field in ("seen", "overrule", "row-TOTAL_FORMS", "row-INITIAL_FORMS", "row-0-key"):
        assert editor.client.post(editor.url + "tables/wounds/", good | {field: bad}).status_code in (302, 409, 422)
    for path in ("reset/", "follow-site/", "load/", "history/1/restore/"):
        assert editor.client.post(editor.url + path, {"seen": bad, "content": bad}).status_code in (302, 409, 422)
    assert editor.client.get(editor.url + "history/", {"page": bad}).status_code == 200
    assert editor.client.post("/c/demo/rulings/", {"seen": bad, "fumble_rule": bad}).status_code == 422
    assert editor.book == STOCK


def test_a_label_is_shown_as_text(editor):
    editor.save("fire_modifiers", add=[{"label": "<b>50%s</b>", "value": 1}])
    for url in ("/c/demo/rules/", *(editor.url + path for path in ("tables/fire_modifiers/", "history/", "reset/"))):
        page = editor.client.get(url).content.decode()
        assert "&lt;b&gt;50%s" in page
        assert "<b>50" not in page


def test_two_people_editing_different_rows_both_keep_their_changes(editor):
    mine = editor.form("fire_modifiers", {"Wrong hand: Modifier": -4})
    editor.save("fire_modifiers", {"Into a crowd: Modifier": -3}, [SMOKE])
    editor.post("tables/fire_modifiers/", mine)
    values = {row.key: row.value for row in editor.book.fire_modifiers}
    assert (values["wrong_hand"], values["crowd"], values["own_smoke"]) == (-4, -3, -2)


def test_two_people_editing_different_cells_of_a_row_both_keep_their_changes(editor):
    mine = editor.form("collision_columns", {"CR 8: KD": 22})
    editor.save("collision_columns", {"CR 8: KB": 44})
    editor.post("tables/collision_columns/", mine)
    assert list(map(str, differences(STOCK, editor.book))) == ["CR 8: KD 20 → 22, KB 40 → 44"]


@pytest.mark.parametrize(
    "names", [("Дым", "Снег"), ("煙", "雪"), ("Fog +", "Fog ++"), ("Дым 1", "Снег 1"), ("a" * 70, "a" * 71)], ids=ascii
)
def test_modifiers_added_from_two_tabs_keep_their_identity(editor, names):
    for form in [editor.form("fire_modifiers", add=[{"label": name, "value": -1}]) for name in names]:
        editor.post("tables/fire_modifiers/", form)
    assert tuple(row.label for row in editor.book.own_modifiers("fire_modifiers")) == names


def test_a_new_modifier_does_not_take_the_key_of_a_removed_one(editor):
    editor.save("fire_modifiers", add=[{"label": "Дым", "value": -2}])
    editor.save("fire_modifiers", {"Remove Дым": True})
    editor.save("fire_modifiers", add=[{"label": "Снег", "value": -1}])
    editor.confirm("history/3/revert/")
    assert {row.label: row.value for row in editor.book.own_modifiers("fire_modifiers")} == {"Дым": -2, "Снег": -1}


def test_a_stored_key_stays_through_an_edit(editor):
    stored = ModifierRow(key="own_row", label="Дым", value=-2)
    save_rulebook(editor.record, STOCK.replaced(fire_modifiers=(*STOCK.fire_modifiers, stored)), "gm", "Smoke")
    editor.save("fire_modifiers", {"Дым: Modifier": -3})
    assert editor.book.modifier("fire_modifiers", "own_row").value == -3


def test_numbers_are_read_as_people_write_them(editor):
    editor.save("fire_modifiers", {"Wrong hand: Modifier": "−2", "Wounded: Modifier": "+1"})
    editor.save("size_bands", {"Up to 0.25 m: Up to (m)": "30 cm", "Up to 1 m: Up to (m)": "1,1250"})
    editor.save("numbers", {"Mass per Life: Value": "12 kg", "Armour share: Value": "0,25"})
    editor.save("size_bands")
    assert list(map(str, differences(STOCK, editor.book))) == [
        "Wounded: −1 → +1",
        "Wrong hand: −1 → −2",
        "Up to 0.25 m: Up to (m) 0.25 → 0.3",
        "Up to 1 m: Up to (m) 1 → 1.125",
        "Armour share: 0.5 → 0.25",
        "Mass per Life: 10 → 12",
    ]


def test_a_location_that_no_face_gives_cannot_be_called(editor, table):
    assert "Foot −2" in text_of(editor.client.get(table.url + "form/?kind=fire"))
    editor.save("body-human", {"Foot: From": "", "Foot: To": "", "Leg: To": 10})
    assert Location.FOOT not in editor.book.body("human").callable
    assert "Foot −2" not in text_of(editor.client.get(table.url + "form/?kind=fire"))
    assert "Foot never" in text_of(editor.client.get("/c/demo/rules/"))


def test_two_people_editing_one_row_are_told_and_saving_again_overrules_only_that_row(editor):
    mine = editor.form("numbers", {"Tackle speed: Value": 20})
    editor.save("numbers", {"Tackle speed: Value": 16, "Unjam target: Value": 8})
    told = editor.post("tables/numbers/", mine, 409)
    assert "Tackle speed: 14 → 16" in text_of(told)
    assert editor.book.whole("tackle_speed") == 16
    editor.post("tables/numbers/", filled(told))
    assert (editor.book.whole("tackle_speed"), editor.book.whole("unjam_target")) == (20, 8)


def test_two_edits_that_are_each_valid_cannot_combine_into_a_faulty_table(editor):
    mine = editor.form("collision_columns", {"CR 4: CR": 3})
    editor.save("collision_columns", {"CR 2: CR": 3})
    assert "2 columns are for CR 3" in text_of(editor.post("tables/collision_columns/", mine, 422))
