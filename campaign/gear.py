"""A sheet's ordinary gear, which no rule reads. It is stored as text, a count and a name on each line. Pure Python."""

import re

from campaign.names import identity
from campaign.terms import NAME_LENGTH, RefusedError, quoted

MAX_ITEMS = 100
MAX_COUNT = 999_999

# A spreadsheet may have "3 x Ration", "Ration x3" or just "Rope".
_COUNT_FIRST = re.compile(r"(?P<count>[0-9]{1,6}) ?(?:×|x ) ?(?P<name>.+)")
_COUNT_LAST = re.compile(r"(?P<name>.+) [×x] ?(?P<count>[0-9]{1,6})")


def tidy(name: str) -> str:
    """On one line, and without the semicolons that separate items in a spreadsheet."""
    return " ".join(name.replace(";", ",").split())


def read(text: str) -> dict[str, int]:
    """The counts by name, in the order written. Any text can be read."""
    counts: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for line in filter(None, map(tidy, re.split(r"[;\n]", text))):
        match = _COUNT_FIRST.fullmatch(line) or _COUNT_LAST.fullmatch(line)
        name, count = (match["name"], int(match["count"])) if match else (line, 1)
        name = spellings.setdefault(identity(name), name)
        counts[name] = min(counts.get(name, 0) + count, MAX_COUNT)
    return {name: count for name, count in counts.items() if count}


def spelling(counts: dict[str, int], name: str) -> str:
    """The name as the list has it, if it is there with other capitals."""
    return next((own for own in counts if identity(own) == identity(name)), name)


def changed(text: str, name: str, more: int) -> str:
    """With `more` of an item, which may be negative. An item that runs out leaves the list."""
    counts = read(text)
    name = spelling(counts, name)
    if name not in counts and more > 0:
        if len(name) > NAME_LENGTH:
            raise RefusedError(f"{quoted(name)} is longer than {NAME_LENGTH} characters")
        if len(counts) >= MAX_ITEMS:
            raise RefusedError(f"a sheet lists at most {MAX_ITEMS} kinds of gear")
    counts[name] = counts.get(name, 0) + more
    if counts[name] > MAX_COUNT:
        raise RefusedError(f"a sheet holds at most {MAX_COUNT:,} of {quoted(name)}")
    return "\n".join(f"{count} × {name}" for name, count in counts.items() if count > 0)
