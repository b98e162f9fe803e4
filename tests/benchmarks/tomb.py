"""A full-size battle map as a Universal VTT file: 72 by 40.5 m, with about 170 walls and five doors."""

import base64
import json
import random
from io import BytesIO

from PIL import Image

ACROSS, DOWN = 48, 27
# In squares, from west to east: a hall with a room inside it, a passage and a chamber.
WALLS = (
    [(13, 10), (15, 10), (15, 4), (30, 4), (30, 10)],
    [(13, 12), (15, 12), (15, 19), (30, 19), (30, 12)],
    [(17, 10), (17, 6), (28, 6), (28, 10), (26, 10)],
    [(17, 12), (17, 17), (28, 17), (28, 12), (26, 12)],
    [(30, 9), (39, 9), (39, 4), (47, 4), (47, 19), (39, 19), (39, 13), (30, 13)],
)
DOORS = (8, 13, 17, 26, 30)


def _picture(pixels):
    encoded = BytesIO()
    noise = Image.effect_noise((ACROSS * 16, DOWN * 16), 40)
    noise.resize((ACROSS * pixels, DOWN * pixels)).save(encoded, "JPEG")
    return base64.b64encode(encoded.getvalue()).decode()


def _points(line):
    return [{"x": x, "y": y} for x, y in line]


def drawn(pixels=128):
    """`pixels` are those of a square's side."""
    dice = random.Random(1)
    cliffs = [
        [(8, start), *((8 + dice.uniform(-0.4, 0.4), start + (end - start) * step / 70) for step in range(1, 71))]
        for start, end in ((10, 0), (12, DOWN))
    ]
    plan = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 0, "y": 0},
            "map_size": {"x": ACROSS, "y": DOWN},
            "pixels_per_grid": pixels,
        },
        "line_of_sight": [_points(line) for line in (*WALLS, *cliffs)],
        "portals": [{"bounds": _points([(x, 10), (x, 12)]), "closed": True} for x in DOORS],
        "image": _picture(pixels),
    }
    return json.dumps(plan).encode()
