"""The size of hex that suits a map."""

from collections.abc import Iterable
from decimal import Decimal
from math import hypot

from combat.geometry.hexes import MAX_SIDE
from combat.geometry.plane import Metres, Segment, cover

_PLEASANT = [
    Decimal(size)
    for size in (
        *("0.1", "0.25", "0.5", "0.75", "1", "1.5", "2", "2.5", "3", "4", "5"),
        *("10", "15", "20", "25", "50", "100", "250", "500", "1000"),
    )
]
# Anything narrower is a hatch or a loophole, and no reason to make every hex smaller.
NARROWEST_DOOR_M = 0.5


def hex_size(width_m: Metres, height_m: Metres, doors: Iterable[Segment], square_m: Metres = 1.5) -> Decimal:
    """The map's square, or if a door is narrower than that, the largest pleasant size that passes every door.

    Where that would take more than MAX_SIDE hexes, it is the smallest that does not.
    """
    square = Decimal(str(square_m))
    widths = (round(hypot(x2 - x1, y2 - y1), 6) for x1, y1, x2, y2 in doors)
    widest = min([float(square), *(width for width in widths if width >= NARROWEST_DOOR_M)])
    fitting = [size for size in sorted({square, *_PLEASANT}) if max(cover(width_m, height_m, size)) <= MAX_SIDE]
    if not fitting:
        raise ValueError(f"This map is too large for {MAX_SIDE} hexes of {_PLEASANT[-1]} m a side.")
    return max((size for size in fitting if float(size) <= widest), default=fitting[0])
