"""Sets of hexes as the bits of an int: `|` unites two, `&` intersects them, `& ~` subtracts, and 0 is empty.

A hex has the same bit on a map of any size, so a stored set outlives a change of size.
"""

import base64
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

from campaign.cache import cached
from combat.geometry.hexes import DIRECTIONS, MAX_SIDE, STEPS, Hex

HexSet = int

# Stored sets depend on this number. It exceeds MAX_SIDE, so that a step off one column does not land in the next.
_COLUMN = 256
# Below this many, shifting is quicker than packing.
_FEW = 20
_MOST_BYTES = MAX_SIDE * _COLUMN // 8
# How far the bit moves with a step in each direction.
STRIDES = tuple(q * _COLUMN + r for q, r, _ in STEPS)


def bit(place: Hex) -> int:
    return place.column * _COLUMN + place.row - place.column // 2


@lru_cache(4096)
def _hex(number: int) -> Hex:
    column = 2 * number // (2 * _COLUMN - 1)
    return Hex(column, number - column * _COLUMN + column // 2)


def _possible(place: Hex) -> bool:
    return 0 <= place.column < MAX_SIDE and 0 <= place.row < MAX_SIDE


def of(places: Iterable[Hex]) -> HexSet:
    """Hexes that no map has are left out."""
    bits = [bit(place) for place in places if _possible(place)]
    if len(bits) < _FEW:
        return sum([1 << number for number in set(bits)])
    packed = bytearray(max(bits, default=0) // 8 + 1)
    for number in bits:
        packed[number // 8] |= 1 << number % 8
    return int.from_bytes(packed, "little")


def has(places: HexSet, place: Hex) -> bool:
    # `_possible` and `bit` are written out, since a crowd asks this thousands of times in one step.
    column, row = place
    return 0 <= column < MAX_SIDE and 0 <= row < MAX_SIDE and places >> column * _COLUMN + row - column // 2 & 1 == 1


def digits(places: HexSet) -> bytes:
    """An ASCII 0 or 1 for each bit, the lowest first, as far as the last 1."""
    return f"{places:b}".encode()[::-1]


def runs(places: HexSet) -> list[tuple[Hex, int]]:
    """Each unbroken stretch down a column, as its first hex and its length."""
    return [(_hex(found.start()), len(found[0])) for found in re.finditer(b"1+", digits(places))]


def members(places: HexSet) -> list[Hex]:
    """In order of column, then row."""
    if places.bit_count() < _FEW:
        found = []
        while places:
            number = places.bit_length() - 1
            found.append(_hex(number))
            places ^= 1 << number
        return found[::-1]
    return [_hex(found.start()) for found in re.finditer(b"1", digits(places))]


@cached
def whole(columns: int, rows: int) -> HexSet:
    return sum(((1 << rows) - 1) << bit(Hex(column, 0)) for column in range(columns))


def stepped(places: HexSet, direction: int) -> HexSet:
    """Each hex moved one step. Intersect the result with a map's hexes, to drop those that left it."""
    stride = STRIDES[direction]
    return places << stride if stride > 0 else places >> -stride


def grown(places: HexSet, columns: int = MAX_SIDE, rows: int = MAX_SIDE) -> HexSet:
    """With a margin of one hex, whatever walls stand between."""
    result = places
    for direction in DIRECTIONS:
        result |= stepped(places, direction)
    return result & whole(columns, rows)


def pack(places: HexSet) -> bytes:
    return zlib.compress(places.to_bytes((places.bit_length() + 7) // 8, "little"))


def unpack(packed: bytes) -> HexSet:
    """The reverse of `pack`. No bytes at all are the empty set."""
    if not packed:
        return 0
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(packed, _MOST_BYTES + 1)
    except zlib.error as error:
        raise ValueError("This is not a packed set of hexes.") from error
    if not stream.eof:
        raise ValueError("This set of hexes is cut short, or larger than any map.")
    return int.from_bytes(unpacked, "little") & whole(MAX_SIDE, MAX_SIDE)


def to_text(places: HexSet) -> str:
    """As a row or a log entry holds it."""
    return base64.b64encode(pack(places)).decode() if places else ""


@cached
def from_text(text: str) -> HexSet:
    """Raises ValueError for what `to_text` did not write."""
    return unpack(base64.b64decode(text, validate=True))
