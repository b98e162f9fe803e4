"""The rulebook as JSON: the tables of a snapshot or archive, and the file that GMs share."""

import json
import re
from decimal import Decimal
from typing import Any

import pydantic
from django.core.exceptions import ValidationError

from combat.rulebook.catalogue import MOST_ROWS, TABLES, Rows, Table
from combat.rulebook.checks import validate
from combat.rulebook.old_tables import OLD_TABLES, human_parts
from combat.rulebook.stock import STOCK
from combat.rulebook.tidy import tidied
from combat.rules.tables import Rulebook

FORMAT = "knockdown-rulebook"
VERSION = 1
LARGEST = 1_000_000


def _quoted(value: object) -> str:
    return ascii(value)[:60] if not str(value).isprintable() else repr(value)[:60]


def _row(title: str, kind: Any, place: int, data: object) -> Any:
    where = f"{title}, row {place}"
    if not isinstance(data, dict):
        raise ValidationError(f"{where}: a row must be an object in braces.")
    if "key" in data:
        where += f" ({_quoted(data['key'])})"
    try:
        row = kind.model_validate(data)
    except pydantic.ValidationError as error:
        faults = (f"{_quoted(item['loc'][0]) if item['loc'] else 'row'}: {item['msg']}" for item in error.errors())
        raise ValidationError([f"{where}, {fault}." for fault in faults][:5]) from None
    for name, value in data.items():
        # pydantic would read true as 1.
        if isinstance(value, bool) and not isinstance(getattr(row, name), bool):
            raise ValidationError(f"{where}, {name!r}: Input should be a number.")
    return row


def _with_unique_label(stock: Any, rows: list[Any]) -> Any:
    """Adds "(stock)" to a new stock row's label if the GM already has a row of that name."""
    if not hasattr(stock, "label"):
        return stock
    taken, label = {row.label.strip().casefold() for row in rows}, stock.label
    while label.casefold() in taken:
        label += " (stock)"
    return stock.model_copy(update={"label": label})


def _listed(title: str, kind: Any, data: object, most: int = MOST_ROWS) -> list[Any]:
    if not isinstance(data, list) or len(data) > most:
        raise ValidationError(f"{title}: the table must be a list of at most {most} rows.")
    return [_row(title, kind, place, item) for place, item in enumerate(data, 1)]


def _rows(table: Table, data: object) -> Rows:
    rows = _listed(table.title, table.row_type, data, table.most_rows)
    # Fixed rows cannot be removed, so any that are missing were added in a later release than the data.
    newer = [_with_unique_label(table.stock[key], rows) for key in table.fixed if key not in {row.key for row in rows}]
    return (*rows, *newer) if rows else ()


def _parts(tables: dict[str, Any], bodies: Rows) -> Rows:
    """From the tables of any release. A stock body that has no parts is newer than the data."""
    old = {name: _listed(*OLD_TABLES[name], tables[name]) for name in OLD_TABLES if name in tables}
    if old and "parts" in tables:
        raise ValidationError(f"The table “parts” has taken the place of {_quoted(next(iter(old)))}. Keep one.")
    parts = tuple(human_parts(old)) if old else _rows(TABLES["parts"], tables.get("parts", []))
    if strays := {part.body for part in parts} - {body.key for body in bodies}:
        raise ValidationError(f"Parts: there is no body with the key {_quoted(min(strays))}.")
    given = {part.body for part in parts}
    return (*parts, *(part for part in STOCK.parts if part.body not in given))


def completed(tables: object) -> Rulebook:
    """Reads tables of this or an earlier release, filling in from stock what it did not have. Checks only shape."""
    if not isinstance(tables, dict) or not tables:
        raise ValidationError("The rulebook has no tables.")
    if unknown := [name for name in tables if name not in TABLES and name not in OLD_TABLES]:
        raise ValidationError(f"There is no rule table called {_quoted(unknown[0])}.")
    read: dict[str, Any] = {
        name: _rows(table, tables[name]) if name in tables else tuple(table.stock.values())
        for name, table in TABLES.items()
        if name != "parts"
    }
    return Rulebook(**read, parts=_parts(tables, read["bodies"]))


def book_from_tables(tables: object) -> Rulebook:
    """Raises ValidationError unless the tables make a rulebook that could be saved."""
    book = completed(tables)
    validate(book)
    return tidied(book)


def _json_number(value: Decimal) -> int | float:
    # The float is exact, since a cell has at most ten digits.
    return int(value) if value == int(value) else float(value)


def write_file(book: Rulebook, name: str) -> str:
    """JSON with one row a line. Origins are left out, since loading works them out afresh."""

    def line(row: Any) -> str:
        return "      " + json.dumps(row.model_dump(exclude={"origin"}), ensure_ascii=False, default=_json_number)

    tables = ",\n".join(
        f'    "{table.name}": [\n' + ",\n".join(map(line, table.rows(book))) + "\n    ]" for table in TABLES.values()
    )
    head = f'  "format": "{FORMAT}",\n  "version": {VERSION},\n  "name": {json.dumps(name, ensure_ascii=False)}'
    return f'{{\n{head},\n  "tables": {{\n{tables}\n  }}\n}}\n'


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValidationError(f"The file gives {_quoted(name)} twice in one place. Keep one.")
        found[name] = value
    return found


def _json(content: bytes) -> Any:
    try:
        # Given bytes, json tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte order mark.
        return json.loads(content, object_pairs_hook=_no_repeats)
    except UnicodeDecodeError:
        raise ValidationError("The file is not UTF-8 or UTF-16 text. Save it as UTF-8 and load it again.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValidationError(f"The file is not valid JSON at {where}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise ValidationError("The file holds a number too long, or lists nested too deep, to read.") from None


def read_file(content: bytes) -> Rulebook:
    if len(content) > LARGEST:
        raise ValidationError("The file is over 1 MB, too large to be a rulebook.")
    data = _json(content)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValidationError(f'This is not a Knockdown rulebook file: it lacks "format": "{FORMAT}".')
    # Other programs may rewrite 1 as 1.0 or "1".
    version = str(data.get("version")).removesuffix(".0")
    if not re.fullmatch("[1-9][0-9]{0,5}", version):
        raise ValidationError(f'The file\'s "version" must be a whole number such as {VERSION}.')
    if int(version) > VERSION:
        raise ValidationError(f"The file is version {version}, from a newer Knockdown. Upgrade this one to load it.")
    return book_from_tables(data.get("tables"))
