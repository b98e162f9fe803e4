"""Brings a stored rulebook up to this release's stock rows."""

from collections.abc import Collection

from combat.rulebook.catalogue import TABLES, tables_of
from combat.rulebook.checks import table_problems
from combat.rulebook.files import completed
from combat.rulebook.tidy import tidied
from combat.rules.tables import Rulebook


def stock_keys() -> list[str]:
    return [f"{table.name}-{key}" for table in TABLES.values() for key in table.stock]


def upgraded(tables: object, offered: Collection[str]) -> Rulebook:
    """A stock row that was `offered` before and is missing was removed by the GM, and stays out."""
    book = completed(tables)
    # Range bands name difficulties, so those come first.
    for table in sorted(tables_of(book).values(), key=lambda table: table.name != "difficulties"):
        for key, row in table.stock.items():
            if f"{table.name}-{key}" not in offered and key not in table.keyed(book):
                wider = table.with_rows(book, (*table.rows(book), row))
                # Skipped if it clashes with a column or band that the GM added.
                if not table_problems(table, wider):
                    book = wider
    return tidied(book)
