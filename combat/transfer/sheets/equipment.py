"""Reads a cell that lists weapons or armour, such as "Shotgun; 2 x Knife"."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from combat.transfer.sheets.columns import name_key

_COUNTED = (
    re.compile(r"(?P<count>\d{1,6}) ?[x×*] ?(?P<name>.+)"),
    re.compile(r"(?P<count>\d{1,6}) (?P<name>.+)"),
    re.compile(r"[x×](?P<count>\d{1,6}) (?P<name>.+)"),
    re.compile(r"(?P<name>.+?) ?[x×*] ?(?P<count>\d{1,6})"),
    re.compile(r"(?P<name>.+?) ?[(\[][x×]? ?(?P<count>\d{1,6}) ?[x×]?[)\]]"),
)


class Listed(NamedTuple):
    written: str
    key: str
    # None for a name without a count, which means one armoury item, even if that is a set of grenades.
    quantity: int | None


def _singulars(name: str) -> tuple[str, ...]:
    return name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ves$", "fe", name)


def _known(written: str, armoury: Container[str]) -> Listed | None:
    """A name in the armoury is never taken apart, so "4x Scope" can be one thing."""
    key = name_key(written[:200])
    if key in armoury:
        return Listed(written, key, None)
    for pattern in _COUNTED:
        if counted := pattern.fullmatch(key):
            for name in _singulars(counted["name"]):
                if name in armoury:
                    return Listed(written, name, int(counted["count"]))
    return None


def listed(cell: str, armoury: Container[str], separators: str = "\n;,") -> Iterator[Listed]:
    """Splits the cell into items. `armoury` holds the known names' keys, and a known name may contain a separator."""
    cell = cell.strip()
    if not cell:
        return
    if known := _known(cell, armoury):
        yield known
    elif separators:
        for part in cell.split(separators[0]):
            yield from listed(part, armoury, separators[1:])
    else:
        yield Listed(cell, name_key(cell), None)
