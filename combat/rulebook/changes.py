"""How two rulebooks differ, and how two people's edits combine."""

from typing import Any, Literal, NamedTuple

from combat.rulebook.catalogue import NAMING, TABLES, Column, Rows, Table, tables_of
from combat.rulebook.tidy import values_of
from combat.rulebook.wording import name_of, shown
from combat.rules.tables import Rulebook


class Cell(NamedTuple):
    heading: str
    # Empty in a row that was added.
    before: str
    # Empty in a row that was removed.
    after: str

    def __str__(self) -> str:
        values = " → ".join(value for value in (self.before, self.after) if value)
        return f"{self.heading} {values}".strip()


class Change(NamedTuple):
    table: Table
    key: str
    name: str
    kind: Literal["added", "removed", "changed"]
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        subject = self.name if self.kind == "changed" else f"{self.name} {self.kind}"
        return f"{subject}: {', '.join(map(str, self.cells))}"


class Merge(NamedTuple):
    rows: Rows
    # The keys of rows in which both sides changed the same thing differently.
    clashes: list[str]


def _heading(column: Column) -> str:
    return "" if column.name in ("value", "choice") else column.heading


def _summary_columns(table: Table, row: Any) -> list[Column]:
    """The columns shown for an added or removed row: all but its name, and "In use" if that is on."""
    omitted = (*NAMING, "enabled") if getattr(row, "enabled", False) else NAMING
    if table.body:
        return [column for column in table.columns if column.name in ("first_face", "last_face", "potential")]
    return [column for column in table.columns if column.name not in omitted]


def _change(table: Table, before: Any, after: Any, old: Rulebook, new: Rulebook) -> Change:
    if before is None:
        cells = [Cell(_heading(column), "", shown(after, column, new)) for column in _summary_columns(table, after)]
        return Change(table, after.key, name_of(table, after), "added", tuple(cells))
    if after is None:
        cells = [Cell(_heading(column), shown(before, column, old), "") for column in _summary_columns(table, before)]
        return Change(table, before.key, name_of(table, before), "removed", tuple(cells))
    cells = [
        Cell(_heading(column), shown(before, column, old), shown(after, column, new))
        for column in table.columns
        if getattr(before, column.name) != getattr(after, column.name)
    ]
    return Change(table, before.key, name_of(table, before), "changed", tuple(cells))


def differences(old: Rulebook, new: Rulebook) -> list[Change]:
    changes = []
    for table in tables_of(old, new).values():
        before, after = table.keyed(old), table.keyed(new)
        for key in before | after:
            if values_of(before.get(key)) != values_of(after.get(key)):
                changes.append(_change(table, before.get(key), after.get(key), old, new))
    return changes


def in_brief(changes: list[Change], most: int = 3) -> str:
    told = "; ".join(map(str, changes[:most]))
    if len(changes) > most:
        return f"{told}, and {len(changes) - most} more"
    return told


def _by_key(rows: Rows) -> dict[str, Any]:
    return {row.key: row for row in rows}


def _edited_cells(before: Any, after: Any) -> dict[str, Any]:
    return {name: value for name, value in after if name != "origin" and value != getattr(before, name)}


def merged(base: Rows, mine: Rows, theirs: Rows) -> Merge:
    """A three-way merge, cell by cell. Where the two sides clash, `mine` wins."""
    base_rows, my_rows, their_rows = _by_key(base), _by_key(mine), _by_key(theirs)
    rows, clashes = [], []
    for key in their_rows | my_rows:
        start, my, their = base_rows.get(key), my_rows.get(key), their_rows.get(key)
        if values_of(my) == values_of(start):
            row, clash = their, False
        elif start and my and their:
            my_cells, their_cells = _edited_cells(start, my), _edited_cells(start, their)
            row = their.model_copy(update=my_cells)
            clash = any(their_cells.get(name, value) != value for name, value in my_cells.items())
        else:
            row, clash = my, values_of(their) not in (values_of(start), values_of(my))
        if row:
            rows.append(row)
        if clash:
            clashes.append(key)
    return Merge(tuple(rows), clashes)


def _reverted_rows(before: dict[str, Any], after: dict[str, Any], current: dict[str, Any]) -> Rows:
    rows = []
    for key, row in current.items():
        if key in before and key in after:
            rows.append(row.model_copy(update=_edited_cells(after[key], before[key])))
        elif key not in after:
            rows.append(row)
    removed = [row for key, row in before.items() if key not in after and key not in current]
    return (*rows, *removed)


def reverted(before: Rulebook, after: Rulebook, current: Rulebook) -> Rulebook:
    """Reverts the change from `before` to `after` in `current`. Later changes to other cells and rows stay."""
    tables = {
        name: _reverted_rows(table.keyed(before), table.keyed(after), table.keyed(current))
        for name, table in TABLES.items()
    }
    return current.replaced(**tables)
