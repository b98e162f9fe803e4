import json
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from combat.rulebook.changes import differences
from combat.rulebook.files import book_from_tables, read_file, write_file
from combat.rulebook.stock import STOCK
from tests.rulebook.editor import filled
from tests.table import text_of

# Written by the first release. Never regenerate it: later releases must still open it.
VERSION_1 = (Path(__file__).parent / "rulebook-v1.json").read_text(encoding="utf-8")


def upload(editor, text, status=200):
    return editor.post("load/", {"file": SimpleUploadedFile("rules.json", text.encode())}, status)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_version_1_file_opens_in_any_unicode_encoding(encoding):
    book = read_file(VERSION_1.replace("\n", "\r\n").encode(encoding))
    assert [str(change) for change in differences(STOCK, book)] == [
        "CR 26 removed: KD 98, KB 99",
        "Fumée added: −2",
        "Tackle speed: 14 → 16",
        "Fumble rule: Roll on the table → Always a stray hit",
    ]


def test_a_version_1_file_may_have_its_own_modifier_with_the_name_of_a_newer_one():
    data = json.loads(VERSION_1)
    data["tables"]["melee_modifiers"].append({"key": "own_on_the_ground", "label": "on the ground", "value": -3})
    book = read_file(json.dumps(data).encode())
    assert [(row.label, row.value) for row in book.melee_modifiers if "ground" in row.key] == [
        ("On the ground (stock)", -2),
        ("on the ground", -3),
    ]
    assert read_file(write_file(book, "").encode()) == book


def test_a_file_is_previewed_then_loaded_and_downloads_as_it_came(editor):
    preview = upload(editor, VERSION_1)
    assert "Tackle speed 14 → 16" in text_of(preview)
    assert editor.book == STOCK
    editor.post("load/", filled(preview))
    download = editor.get("download/")
    assert download["Content-Disposition"] == 'attachment; filename="demo-rulebook.json"'
    assert read_file(download.content) == read_file(VERSION_1.encode()) == editor.book


def test_the_manuals_example_loads():
    manual = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text(encoding="utf-8")
    book = read_file(manual.split("```json")[1].split("```")[0].encode())
    assert list(map(str, differences(STOCK, book))) == ["Smoke added: −2", "Tackle speed: 14 → 16"]


def test_a_faulty_file_is_refused_with_its_cause(editor):
    faulty = VERSION_1.replace('"knock_down": 0,', '"knock_down": 7,')
    assert "Collision table: At CR 2, KD 7 is above KB 1." in text_of(upload(editor, faulty, 422))
    editor.post("load/", {"content": faulty, "seen": editor.seen}, 422)
    assert "Choose a rulebook file." in text_of(editor.post("load/", {}, 422))
    assert editor.book == STOCK


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "from a newer Knockdown"),
        ('"version": 1', '"version": "one"', "must be a whole number"),
        ("knockdown-rulebook", "other", "not a Knockdown rulebook file"),
        ('"version": 1,', '"version": 1', "not valid JSON at line 4"),
        ('"wounds"', '"injuries"', "no rule table called 'injuries'"),
        ('"value": 16', '"value": 16, "value": 17', "gives 'value' twice"),
        ('"value": 16', '"value": "fast"', "Single numbers, row 1 ('tackle_speed'), 'value'"),
        ('"value": 16', '"value": NaN', "finite number"),
        ('"value": 16', '"value": "1e999999999"', "“Tackle speed”, Value: Enter a number from 1 to 99."),
        ('"value": 16', '"value": ' + "9" * 5000, "number too long"),
        ('"value": 16', '"valeu": 16', "'valeu'"),
        ('"rating": 2,', '"rating": true,', "should be a number"),
        ('"rating": 2,', '"rating": 99999999999999999999999,', "less than or equal to 999"),
        ('"up_to": 0.25', '"up_to": "1e999999999"', "Target size"),
        ('"simple"}', '"wild"}', "Choose one of table, simple."),
        ("Fumée", r"a\u0000b", "Control characters"),
        ("Fumée", r"a\ud800b", "Fire modifiers"),
        ("own_fumee", "smoke", "An added row needs a key like “own_smoke”."),
        ("tackle_speed", "own_speed", "Rows cannot be added here."),
    ],
    ids=lambda value: value[:30],
)
def test_the_cause_is_named(old, new, cause):
    assert old in VERSION_1
    with pytest.raises(ValidationError) as refusal:
        read_file(VERSION_1.replace(old, new).encode())
    assert cause in " ".join(refusal.value.messages)
    assert " ".join(refusal.value.messages).isprintable()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "not valid JSON"), (b"[]", "not a Knockdown"), (b"[" * 99_999, "too deep"), (b" " * 1_000_001, "over 1 MB")],
    ids=["empty", "list", "deep", "large"],
)
def test_what_is_no_rulebook_is_refused(content, cause):
    with pytest.raises(ValidationError, match=cause):
        read_file(content)


def test_a_legacy_encoding_is_refused_and_not_guessed():
    with pytest.raises(ValidationError, match="Save it as UTF-8"):
        read_file(VERSION_1.encode("cp1252"))


@pytest.mark.parametrize("tables", [None, [], {}, {"wounds": None}, {"wounds": []}, {"wounds": [3]}])
def test_tables_of_the_wrong_shape_are_refused(tables):
    with pytest.raises(ValidationError):
        book_from_tables(tables)


def test_older_tables_are_filled_in_from_stock_and_cannot_claim_a_published_origin():
    tables = json.loads(STOCK.model_dump_json())
    del tables["wounds"], tables["numbers"][-1]
    assert book_from_tables(tables) == STOCK
    tables["numbers"][0]["value"] = "16"
    assert (tables["numbers"][0]["origin"], book_from_tables(tables).numbers[0].origin) == ("text", "house")
