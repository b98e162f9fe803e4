"""Whatever validation lets through, the rules can play and the pages can draw."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.terms import WoundLevel
from combat.rulebook.catalogue import TABLES
from combat.rulebook.changes import differences
from combat.rulebook.examples import example
from combat.rulebook.files import book_from_tables, read_file, write_file
from combat.rulebook.numbers import NUMBERS
from combat.rulebook.screen import sections
from combat.rulebook.stock import STOCK
from combat.rules.bodies import Use
from combat.rules.tables import RULING_CHOICES
from combat.rules.terms import FumbleEffect
from combat.services.rulebooks import save_rulebook
from tests.rulebook.probes import SITUATIONS, outcome, sheets, turns
from tests.table import Table
from tests.transfer import street_fight

# On and around every limit, so that validation decides what gets through.
WHOLE = [-100, -99, -1, 0, 1, 2, 5, 9, 10, 11, 20, 99, 100, 999]
MEASURES = [*WHOLE, "0.001", "0.5", 1000, 1_000_000]
VALUES = {
    "label": ["", "Routine", "<b>50%</b>", "é" * 80],
    "use": list(Use),
    "potential": list(WoundLevel),
    "effect": list(FumbleEffect),
    "difficulty": [*TABLES["difficulties"].stock, "own_0"],
    "choice": [choice for choices in RULING_CHOICES.values() for choice in choices],
    **dict.fromkeys(("enabled", "knocks_down", "disables"), (True, False)),
    **dict.fromkeys(("shift", "lowest", "highest"), (None, *WHOLE)),
    **dict.fromkeys(("up_to", "multiple", "damage_factor"), (None, *MEASURES)),
}


def edit(tables, chance, serial):
    """One change to one table: a cell, a row more or fewer, or a new cut of a table of spans."""
    table = TABLES[chance.choice([*TABLES, "numbers", "numbers", "numbers"])]
    rows = [dict(row) for row in tables[table.name]]
    row, move = chance.choice(rows), chance.choice(["cell", "cell", "add", "remove", "recut"])
    if move == "remove":
        rows.remove(row)
    elif move == "recut" and table.name in ("parts", "fumbles"):
        faces = table.name == "parts"
        cuts = sorted(chance.sample(range(1, 10) if faces else range(-99, 99), chance.randrange(4)))
        starts, ends = [1 if faces else None, *(cut + 1 for cut in cuts)], [*cuts, 10 if faces else None]
        names = ("first_face", "last_face") if faces else ("lowest", "highest")
        prefix = f"{row['body']}-" if faces else "own_"
        others = [other for other in rows if faces and other["body"] != row["body"]]
        own = [other for other in rows if other not in others]
        rows = others + [
            chance.choice(own) | {"key": f"{prefix}{serial}_{place}", names[0]: start, names[1]: end}
            for place, (start, end) in enumerate(zip(starts, ends, strict=True))
        ]
    else:
        if move == "add" and table.noun:
            rows.append(row := row | {"key": f"own_{serial}"})
        column = chance.choice(table.columns).name
        row[column] = chance.choice(MEASURES if table.name == "numbers" else VALUES.get(column, WHOLE))
    return tables | {table.name: rows}


def edited(chance):
    tables, book = STOCK.model_dump(mode="json"), STOCK
    for serial in range(25):
        try:
            book = book_from_tables(tried := edit(tables, chance, serial))
        except ValidationError:
            continue
        tables = tried
    return book


def play(book, situations):
    for situation in situations:
        result = outcome(situation, book)
        if result != "refused":
            for bar in result[0]:
                assert sum(bar.chances.values()) == 1
                assert min(bar.chances.values()) > 0
    assert all(life > 0 and consciousness > 0 for life, consciousness, *_ in sheets(book))
    assert all(len(points) == 4 for points in turns(book))
    assert all(example(ruling, book).outcomes for ruling in RULING_CHOICES)
    assert all(section.lines for section in sections(book))


@pytest.mark.long
@settings(max_examples=12)
@given(st.randoms(use_true_random=True))
def test_accepted_edits_never_crash_the_rules(chance):
    book = edited(chance)
    assert differences(STOCK, book)
    play(book, chance.sample(SITUATIONS, 50))
    assert read_file(write_file(book, "").encode()) == book


def at_limit(end):
    numbers = (row.model_copy(update={"value": Decimal(getattr(NUMBERS[row.key], end))}) for row in STOCK.numbers)
    return STOCK.replaced(numbers=tuple(numbers))


def test_a_fight_goes_on_with_every_number_at_either_limit(editor, table):
    for end in ("lowest", "highest"):
        save_rulebook(editor.record, at_limit(end), "gm", "Limits")
        play(editor.book, SITUATIONS[::4])
        for kind in ("fire", "area_fire", "melee", "collision", "task"):
            assert table.roll(status=None, kind=kind).status_code in (200, 422)
        sheet = f"/c/demo/characters/{table['Vasquez'].sheet.number}/"
        for url in (table.url, sheet, "/c/demo/rules/", "/c/demo/settings/"):
            assert editor.client.get(url).status_code == 200


def test_a_street_fight_goes_on_with_the_numbers_of_blasts_morale_and_healing_at_either_limit(editor, cast):
    table = Table(cast.gm, number=street_fight.play(cast.campaign))
    theirs = ("throw_", "scatter_", "blast_", "morale_", "treated_", "healing_")
    for end in ("lowest", "highest"):
        numbers = zip(STOCK.numbers, at_limit(end).numbers, strict=True)
        book = STOCK.replaced(numbers=tuple(limit if row.key.startswith(theirs) else row for row, limit in numbers))
        save_rulebook(editor.record, book, "gm", "Limits")
        table.roll(kind="blast", actor="Raider 2", place="5,3", overrule=True, dice={"attack": [2]})
        table.do("undo")
        sheet = f"/c/demo/characters/{table['Raider 2'].sheet.number}/"
        for url in (table.url, sheet, "/c/demo/rules/"):
            assert cast.gm.get(url).status_code == 200
