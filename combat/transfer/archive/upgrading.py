"""Converts the log of an archive of version 1 or 2 before its rows are checked."""

import pickle
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO

from combat.store import old_logs
from combat.transfer.archive.parsing import Row
from combat.transfer.limits import MEGABYTE, UnusableError

# The first version whose log needs no converting.
_PRESENT_LOG = 3
_COLUMNS = {"combatants": old_logs.COMBATANT_COLUMNS, "wounds": old_logs.WOUND_COLUMNS}
# What the converter raises on JSON of the wrong shape.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def _load(file: IO[bytes], offsets: Iterable[int]) -> Iterator[Row]:
    for offset in offsets:
        file.seek(offset)
        # Safe to unpickle: the file is private, and holds nothing but what `upgraded` pickled.
        yield pickle.load(file)


def _converted(log: Iterable[Row], others: dict[str, list[old_logs.Json]]) -> Iterator[Row]:
    # The rows that the converter has read and not yet given back. It alters their data in place.
    read: deque[Row] = deque()

    def entries() -> Iterator[old_logs.Json]:
        for row in log:
            read.append(row)
            yield row.data

    try:
        for _ in old_logs.convert(entries(), others["combatants"], others["wounds"]):
            yield read.popleft()
    except _MALFORMED:
        raise UnusableError(f"In {read[-1].where}: it is not an entry as that version wrote them.") from None


def _number(row: Row) -> int:
    """0 for a row that the checks will refuse."""
    number = row.data.get("number") if isinstance(row.data, dict) else None
    return number if isinstance(number, int) else 0


def upgraded(rows: Iterable[Row]) -> Iterator[Row]:
    """An older log waits in a temporary file: the version, and the rows that converting needs, may come after it."""
    version, places = 0, list[tuple[int, int]]()
    others: dict[str, list[old_logs.Json]] = {part: [] for part in _COLUMNS}
    with tempfile.SpooledTemporaryFile(MEGABYTE) as file:
        for row in rows:
            if row.part == "version":
                version = row.data
            elif version >= _PRESENT_LOG:
                yield row
            elif row.part == "log":
                places.append((_number(row), file.tell()))
                pickle.dump(row, file)
            else:
                # The reader has checked the row by the time that it asks for the next.
                yield row
                if row.part in others:
                    others[row.part].append({name: row.data[name] for name in _COLUMNS[row.part]})
        log = _load(file, (offset for _, offset in sorted(places)))
        yield from log if version >= _PRESENT_LOG else _converted(log, others)
