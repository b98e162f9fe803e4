"""No value in the editor is dead, and none is hard-coded behind it."""

from decimal import Decimal
from functools import cache

import pytest

from combat.engine.board.routes import Gait, allowance
from combat.engine.state.conditions import Condition
from combat.rulebook.catalogue import tables_of
from combat.rulebook.checks import table_problems
from combat.rulebook.stock import STOCK
from combat.rules.tables import RULING_CHOICES
from combat.rules.terms import Kind, Pace, Posture
from tests.rulebook.editor import with_row
from tests.rulebook.ground_probes import GROUND_NUMBERS, ground
from tests.rulebook.probes import SITUATIONS, blasts, groups, outcome, sheets, shields, turns
from tests.rulebook.sentry_probes import SENTRY_NUMBERS, sentries
from tests.rulebook.skirmish_probes import SKIRMISH_NUMBERS, skirmishers

# tests/rules/test_bodies.py has the other bodies.
TABLES = {table.name: table for table in tables_of(STOCK).values() if table.body in ("", "human")}
# These act only in a stored fight: the label in the editor, and how to see the number at work.
IN_A_FIGHT = {
    "walking_speed": ("Walking speed", lambda table: charge(table, "walking")),
    "running_speed": ("Running speed", lambda table: charge(table, "running")),
    "ram_speed": ("Ramming by speed", lambda table: ram(table)),
    "wound_recovery": ("Getting up after a wound", lambda table: felled(table)),
    "crawl_m": ("Crawl distance", lambda table: allowed(table, Gait.CRAWL)),
    "walk_m": ("Walk distance", lambda table: allowed(table, Gait.WALK)),
    "run_m": ("Run distance", lambda table: allowed(table, Gait.RUN)),
}
CELLS = [
    (table.name, row.key, column.name)
    for table in TABLES.values()
    if table.name != "conditions"
    for row in table.rows(STOCK)
    for column in table.columns
    # A label is only words, and the fumble table's open ends must stay open.
    if column.name != "label"
    # These qualify a natural armour, which a human does not have.
    and column.name not in ("rigid", "rear_only")
    and row.key not in IN_A_FIGHT
    # A shot that is refused at stock is no probe.
    and not (column.name == "called" and row.called is None)
    and not (table.name in ("fumbles", "size_bands", "speed_bands") and getattr(row, column.name) is None)
]
# At stock, a modifier of 0 is the same on or off, and the last KB cannot fall below its KD.
BASE = with_row(STOCK, "collision_columns", "cr28", knock_down=90)
BASE = with_row(BASE, "collision_modifiers", "hits_front", value=1)
BASE = with_row(BASE, "collision_modifiers", "heading_forward", value=-1)
KINDS = {"collision": Kind.COLLISION, "melee": Kind.MELEE, "fire": Kind.FIRE}


def edits(name, key, column):
    """Rulebooks that differ in this cell, and in a neighbour where a gap would otherwise open."""
    rows = TABLES[name].rows(BASE)
    place = [row.key for row in rows].index(key)
    row, value = rows[place], getattr(rows[place], column)
    if column in ("first_face", "last_face"):
        other = rows[place - 1]
        book = with_row(BASE, name, key, first_face=other.first_face, last_face=other.last_face)
        yield with_row(book, name, other.key, first_face=row.first_face, last_face=row.last_face)
    elif column in ("lowest", "highest"):
        other, end = (rows[place - 1], "highest") if column == "lowest" else (rows[place + 1], "lowest")
        book = with_row(BASE, name, key, **{column: value - 1})
        yield with_row(book, name, other.key, **{end: getattr(other, end) - 1})
    elif column == "rating":
        # The columns are too close together to move one by a single point.
        yield with_row(BASE, name, key, rating=29)
        yield with_row(BASE, name, key, rating=27)
    else:
        if isinstance(value, bool):
            others = [not value]
        elif column == "difficulty":
            others = ["simple"]
        elif isinstance(value, str):
            others = RULING_CHOICES[key] if name == "rulings" else list(type(value))
        else:
            steps = (-1, 1, 5) if not isinstance(value, Decimal) else (Decimal("-0.1"), -1, 1, 5)
            others = [(value or 0) + step for step in steps]
        yield from (with_row(BASE, name, key, **{column: other}) for other in others if other != value)


@cache
def base_outcome(index):
    return outcome(SITUATIONS[index], BASE)


@cache
def base_ground():
    return ground(BASE)


def on_the_ground(book, kind=None):
    return ground(book) != base_ground()


def among_sentries(book, kind=None):
    return sentries(book) != sentries(BASE)


def among_skirmishers(book, kind=None):
    return skirmishers(book) != skirmishers(BASE)


def plays_differently(book, kind=None):
    if (*blasts(book), *groups(book), *shields(book)) != (*blasts(BASE), *groups(BASE), *shields(BASE)):
        return True
    if (*sheets(book), *turns(book)) != (*sheets(BASE), *turns(BASE)):
        return True
    rolls = ((index, situation) for index, situation in enumerate(SITUATIONS) if kind in (None, situation.kind))
    return any(outcome(situation, book) != base_outcome(index) for index, situation in rolls)


def test_the_probes_see_no_difference_where_there_is_none():
    assert not plays_differently(with_row(BASE, "fire_modifiers", "crowd", label="Mob"))


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in TABLES if name != "conditions"])
def test_changing_any_cell_changes_some_result(name):
    cells, dead = [cell for cell in CELLS if cell[0] == name], []
    for cell in cells:
        accepted = (book for book in edits(*cell) if not table_problems(TABLES[name], book))
        differs = on_the_ground if cell[2] in (*Posture, "corner") or cell[1] in GROUND_NUMBERS else plays_differently
        differs = among_sentries if cell[1] in SENTRY_NUMBERS else differs
        differs = among_skirmishers if cell[1] in SKIRMISH_NUMBERS else differs
        if not any(differs(book, KINDS.get(name.split("_")[0])) for book in accepted):
            dead.append(cell)
    assert cells
    assert dead == []


def test_every_cell_of_a_condition_reaches_the_figure_who_is_given_it():
    """tests/engine/upkeep/test_conditions.py has what each of them does there."""
    others = {"pace": Pace.CRAWL, "then": "own_next"}
    for row in STOCK.conditions:
        for name in (column.name for column in TABLES["conditions"].columns[1:]):
            value = getattr(row, name)
            other = others.get(name) or (not value if isinstance(value, bool) else (value or 0) + 1)
            assert Condition.of(row.model_copy(update={name: other})) != Condition.of(row), (row.key, name)


def test_each_choice_of_each_ruling_plays_differently_from_stock():
    for key, (_, *choices) in RULING_CHOICES.items():
        assert all(plays_differently(BASE.with_rulings({key: choice})) for choice in choices)


def charge(table, movement):
    table.do("movement", fighter="Vasquez", movement=movement)
    return int(table.form(kind="collision")["attacker_speed"][0])


def ram(table):
    table.do("vehicle", fighter="Truck", speed_m=1)
    return int(table.form(kind="collision", actor=table["Truck"].number)["attacker_speed"][0])


def allowed(table, gait):
    table.do("map", columns=18, rows=11, hex_m=1)
    return allowance(table.fight, table["Vasquez"], gait)


def felled(table):
    table.roll(target="Guard 2", dice={"attack": [9], "location": [7], "wound": [1]})
    return table["Guard 2"].down


def test_the_numbers_that_act_in_a_fight_do(editor, table):
    # Each gets a value of its own, so that none passes for another.
    values = dict(zip(IN_A_FIGHT, (5, 7, 8, 6, 3, 9, 11), strict=True))
    editor.save("numbers", {f"{label}: Value": values[key] for key, (label, _) in IN_A_FIGHT.items()})
    assert {key: probe(table) for key, (_, probe) in IN_A_FIGHT.items()} == values
