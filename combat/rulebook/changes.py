"""How two rulebooks differ, and how two people's edits combine."""

from typing import Any, Literal, NamedTuple

from combat.rulebook.catalogue import NAMING, TABLES, Rows, Table
from combat.rulebook.tidy import values_of
from combat.rulebook.wording import name_of, shown
from combat.rules.tables import Rulebook


class Cell(NamedTuple):
    heading: str
    before: str
    after: str


class Change(NamedTuple):
    table: Table
    key: str
    name: str
    kind: Literal["added", "removed", "changed"]
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        cells = (f"{cell.heading} {' → '.join(filter(None, [cell.before, cell.after]))}".strip() for cell in self.cells)
        return f"{self.name}{'' if self.kind == 'changed' else f' {self.kind}'}: {', '.join(cells)}"


def _change(table: Table, before: Any, after: Any, old: Rulebook, new: Rulebook) -> Change:
    row, cells = before or after, []
    for column in table.columns:
        if before and after:
            if getattr(before, column.name) == getattr(after, column.name):
                continue
        elif column.name in NAMING or (column.name == "enabled" and row.enabled):
            continue
        was, now = shown(before, column, old) if before else "", shown(after, column, new) if after else ""
        cells.append(Cell("" if column.name in ("value", "choice") else column.heading, was, now))
    kind: Any = "changed" if before and after else "added" if after else "removed"
    return Change(table, row.key, name_of(table, row), kind, tuple(cells))


def differences(old: Rulebook, new: Rulebook) -> list[Change]:
    changes = []
    for table in TABLES.values():
        before, after = table.keyed(old), table.keyed(new)
        for key in before | after:
            if values_of(before.get(key)) != values_of(after.get(key)):
                changes.append(_change(table, before.get(key), after.get(key), old, new))
    return changes


def merged(base: Rows, mine: Rows, theirs: Rows) -> tuple[Rows, list[str]]:
    """Lays my changes to `base` over theirs. Also gives the keys of rows that we changed differently: mine win."""
    was, own, other = ({row.key: row for row in rows} for rows in (base, mine, theirs))
    rows, clashes = [], []
    for key in other | own:
        start, my, their = (values_of(side.get(key)) for side in (was, own, other))
        if my != start and their not in (start, my):
            clashes.append(key)
        rows.append((other if my == start else own).get(key))
    return tuple(filter(None, rows)), clashes


def reverted(before: Rulebook, after: Rulebook, current: Rulebook) -> Rulebook:
    """Takes back one change, and keeps later changes to other rows."""
    return current.replaced(
        **{name: merged(t.rows(after), t.rows(before), t.rows(current))[0] for name, t in TABLES.items()}
    )
