"""Whole-table validation. A rulebook that passes cannot crash a resolution."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from campaign.locations import Location
from combat.models import TABLE_MODELS
from combat.rulebook.catalogue import MOST_PARTS, MOST_ROWS, Rows, Table, tables_of
from combat.rulebook.keys import name_in
from combat.rulebook.numbers import NUMBERS
from combat.rulebook.wording import name_of, span
from combat.rules.dice import D10
from combat.rules.tables import OWN, RULING_CHOICES, Rulebook

_OWN_KEY = re.compile(rf"{OWN}[a-z0-9_]{{1,50}}")
_PART_KEY = re.compile(r"[a-z0-9_]{1,60}")

# A message, and the rows that it is about.
Faults = Iterator[tuple[str, Rows]]


class Problem(NamedTuple):
    table: Table
    message: str
    keys: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.table.title}: {self.message}"


class RulebookError(ValidationError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__([str(problem) for problem in problems])
        self.problems = problems


def _duplicates(rows: Rows, trait: Callable[[Any], Hashable]) -> Iterator[Rows]:
    groups = defaultdict(list)
    for row in rows:
        groups[trait(row)].append(row)
    return (tuple(group) for group in groups.values() if len(group) > 1)


def _keys(table: Table, book: Rulebook) -> Faults:
    rows, stock = table.rows(book), table.stock
    if not rows:
        yield "The table is empty. Keep at least one row.", ()
        return
    if len(rows) > MOST_ROWS:
        yield f"The table has {len(rows)} rows, and the most is {MOST_ROWS}.", ()
        return
    for row in rows:
        if table.body:
            if not (row.key.startswith(f"{table.body}-") and _PART_KEY.fullmatch(row.key.partition("-")[2])):
                yield f"The key {row.key[:60]!r} must be like “{table.body}-tail”.", (row,)
        elif row.key not in stock and not (table.noun and _OWN_KEY.fullmatch(row.key)):
            advice = f"An added row needs a key like “{OWN}smoke”." if table.noun else "Rows cannot be added here."
            yield f"There is no stock row with the key {row.key[:60]!r}. {advice}", (row,)
    for twins in _duplicates(rows, lambda row: row.key):
        yield f"{len(twins)} rows have the key {twins[0].key[:60]!r}.", twins
    for key in table.fixed:
        if key not in table.keyed(book):
            yield f"“{name_of(table, stock[key])}” cannot be removed, because the rules use it.", (stock[key],)


def _cell(table: Table, row: Any, name: str) -> str:
    """What is wrong with one value, if anything."""
    value = getattr(row, name)
    if table.name == "numbers":
        spec = NUMBERS[row.key]
        if not spec.lowest <= value <= spec.highest:
            return f"Enter a number from {spec.lowest} to {spec.highest}."
        if isinstance(spec.stock, int) and value != int(value):
            return "Enter a whole number."
    if table.name == "rulings" and value not in RULING_CHOICES[row.key]:
        return f"Choose one of {', '.join(RULING_CHOICES[row.key])}."
    if isinstance(value, str):
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value):
            return "Control characters are not allowed."
        value = value.strip()
    field: Any = TABLE_MODELS[table.name]._meta.get_field(name)
    try:
        field.clean(value, None)
    except ValidationError as error:
        return error.messages[0]
    return ""


def _cells(table: Table, book: Rulebook) -> Faults:
    for row in table.rows(book):
        for column in table.columns:
            if why := _cell(table, row, column.name):
                yield f"“{name_of(table, row)}”, {column.heading}: {why}", (row,)


def _collision_columns(table: Table, book: Rulebook) -> Faults:
    for twins in _duplicates(book.collision_columns, lambda row: row.rating):
        yield f"{len(twins)} columns are for {name_of(table, twins[0])}. Keep one.", twins
    for row in book.collision_columns:
        if row.knock_down > row.knock_back:
            yield f"At {name_of(table, row)}, KD {row.knock_down} is above KB {row.knock_back}.", (row,)


def _names(table: Table, book: Rulebook) -> Faults:
    for twins in _duplicates(table.rows(book), lambda row: name_of(table, row).casefold()):
        yield f"{len(twins)} rows are for “{name_of(table, twins[0])}”. Keep one, or tell them apart.", twins


def _bands(table: Table, book: Rulebook) -> Faults:
    rows = table.rows(book)
    for twins in _duplicates(rows, lambda row: row.up_to):
        yield f"{len(twins)} bands overlap, each being “{name_of(table, twins[0])}”.", twins
    if all(row.up_to is not None for row in rows):
        last = max(rows, key=lambda row: row.up_to)
        yield f"No band follows “{name_of(table, last)}”. Leave the last band's upper end empty.", (last,)


def _range_bands(table: Table, book: Rulebook) -> Faults:
    yield from _names(table, book)
    for twins in _duplicates(book.range_bands, lambda row: row.multiple):
        yield f"{' and '.join(f'“{row.label}”' for row in twins)} overlap: they end at the same range.", twins
    known = {row.key for row in book.difficulties}
    for row in book.range_bands:
        if not row.multiple:
            yield f"“{row.label}” ends at range 0. Give it a multiple above 0.", (row,)
        if row.difficulty not in known:
            name = name_in(row.difficulty)
            missing = f"the difficulty “{name}”, which" if name else "a difficulty that"
            yield f"“{row.label}” uses {missing} would not be among the difficulties.", (row,)


class _Span(NamedTuple):
    low: int | None
    high: int | None
    row: Any


def _check_coverage(table: Table, spans: list[_Span], ends: range | None, what: str) -> Faults:
    """Checks that every integer in `ends`, or every integer at all if that is None, falls in exactly one span."""

    def named(item: _Span) -> str:
        return f"“{name_of(table, item.row)}” ({span(item.low, item.high)})"

    backwards = [item for item in spans if item.low is not None and item.high is not None and item.low > item.high]
    for wrong in backwards:
        yield f"{named(wrong)} runs backwards.", (wrong.row,)
    if backwards:
        return
    lowest, *others = sorted(spans, key=lambda item: (item.low is not None, item.low or 0))
    first, last = (ends[0], ends[-1]) if ends else (None, None)
    if lowest.low is not None and lowest.low != first:
        yield f"No row covers {what} {span(first, lowest.low - 1)}, below {named(lowest)}.", (lowest.row,)
    # The span that reaches furthest so far: a wide row may swallow several that follow it.
    reach = lowest
    for item in others:
        both = f"{named(reach)} and {named(item)}"
        if item.low is None or reach.high is None or item.low <= reach.high:
            yield f"{both} overlap.", (reach.row, item.row)
        elif item.low > reach.high + 1:
            yield f"No row covers {what} {span(reach.high + 1, item.low - 1)}, between {both}.", (reach.row, item.row)
        if reach.high is not None and (item.high is None or item.high > reach.high):
            reach = item
    if reach.high is not None and reach.high != last:
        yield f"No row covers {what} {span(reach.high + 1, last)}, above {named(reach)}.", (reach.row,)


def _bodies(table: Table, book: Rulebook) -> Faults:
    yield from _names(table, book)
    if len(book.parts) > MOST_PARTS:
        yield f"The bodies have {len(book.parts)} parts between them, and the most is {MOST_PARTS}.", ()


def _parts(table: Table, book: Rulebook) -> Faults:
    rows = table.rows(book)
    faces = {"key", "origin", "label", "first_face", "last_face", "potential"}
    for twins in _duplicates(rows, lambda row: Location.named(row.label)):
        if any(row.model_dump(exclude=faces) != twins[0].model_dump(exclude=faces) for row in twins):
            name = name_of(table, twins[0])
            yield f"{len(twins)} rows are for “{name}”. They may differ only in faces and wound.", twins
    for row in rows:
        if not any(map(str.isalnum, row.label)):
            yield f"“{name_of(table, row)}” needs a name with a letter in it.", (row,)
        if (row.first_face is None) != (row.last_face is None):
            yield f"“{name_of(table, row)}” needs both From and To, or neither if it is never hit.", (row,)
    spans = [_Span(row.first_face, row.last_face, row) for row in rows if row.first_face and row.last_face]
    if spans:
        yield from _check_coverage(table, spans, D10, "a roll of")
    else:
        yield "No row covers a roll of 1 to 10.", rows


def _fumbles(table: Table, book: Rulebook) -> Faults:
    return _check_coverage(table, [_Span(row.lowest, row.highest, row) for row in book.fumbles], None, "a total of")


def _conditions(table: Table, book: Rulebook) -> Faults:
    yield from _names(table, book)
    following = {row.key: row.then for row in book.conditions}
    for row in book.conditions:
        if row.then and row.then not in following:
            name = name_in(row.then)
            missing = f"“{name}”, which" if name else "a condition that"
            yield f"“{row.label}” is followed by {missing} would not be in the table.", (row,)
        key = row.then
        for _ in following:
            if key == row.key:
                yield f"“{row.label}” would follow itself, and never end. Leave its turns empty instead.", (row,)
                break
            key = following.get(key, "")


_WHOLE_TABLE: dict[str, Callable[[Table, Rulebook], Faults]] = {
    "collision_columns": _collision_columns,
    "size_bands": _bands,
    "speed_bands": _bands,
    "range_bands": _range_bands,
    "bodies": _bodies,
    "parts": _parts,
    "fumbles": _fumbles,
    "conditions": _conditions,
}


def table_problems(table: Table, book: Rulebook) -> list[Problem]:
    # Each stage relies on the one before it.
    for stage in (_keys, _cells, _WHOLE_TABLE.get(table.name, _names)):
        if faults := list(stage(table, book)):
            return [Problem(table, message, tuple(row.key for row in rows)) for message, rows in faults]
    return []


def validate(book: Rulebook) -> None:
    if problems := [problem for table in tables_of(book).values() for problem in table_problems(table, book)]:
        raise RulebookError(problems)
