"""Drawing on the bare map that the `field` fixture gives."""

import random
from decimal import Decimal

from combat.engine.edits import drawing
from combat.engine.play import close_edit
from combat.engine.state.drawing import Line, LineKind
from combat.engine.state.strokes import Brush, Stroke
from combat.geometry.hexes import Hex
from combat.geometry.plane import Segment, centre


def draw(fight, kind, *ends, **typed):
    drawing.draw(fight, Stroke(draw=[Line(Segment(*ends), LineKind(kind), **typed)]))
    close_edit(fight)


def across(fight, kind, row, metres_below=1, **typed):
    """A line from edge to edge, this far below the centre of a row's even hexes."""
    y = centre(Hex(0, row), fight.encounter.hex_m).y + metres_below
    draw(fight, kind, -1, y, 500, y, **typed)


def brush(fight, kind, *places, height_m=0):
    drawing.draw(fight, Stroke(brush=Brush(kind=kind, places=[Hex(*at).name for at in places], height_m=height_m)))
    close_edit(fight)


def row_of(row, columns=range(60)):
    return [(column, row) for column in columns]


def deep(fight, hex_m=2):
    """Room for 20 m down a column, along which a hex is exactly its size."""
    fight.set(fight.encounter, rows=30, hex_m=Decimal(hex_m))
    return fight


def roughen(fight, seed):
    """Scatters every kind of ground over the raid's yard."""
    rng = random.Random(seed)
    yard = [(column, row) for column in range(10) for row in range(10)]
    for kind, count, height_m in (
        *(("height", 18, 3), ("height", 6, -1), ("crate", 10, 1)),
        *(("stairs", 8, 0), ("rough", 10, 0), ("no_floor", 8, 0)),
    ):
        brush(fight, kind, *rng.sample(yard, count), height_m=height_m)
    for kind in ("low_wall", "low_wall", "window", "bars", "secret_door"):
        x, y = rng.uniform(2, 14), rng.uniform(2, 16)
        draw(fight, kind, x, y, x + rng.uniform(-4, 4), y + rng.uniform(1, 5))
