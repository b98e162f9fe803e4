"""Pictures and Universal VTT files, drawn for the tests."""

import base64
import json
from io import BytesIO

from PIL import Image

RED, BLUE = (220, 30, 30), (30, 30, 220)


def encoded(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def drawn(width=120, height=80):
    """Blue, with its top left quarter red."""
    image = Image.new("RGB", (width, height), BLUE)
    image.paste(RED, (0, 0, width // 2, height // 2))
    return image


def close(colour, expected):
    return all(abs(got - wanted) < 25 for got, wanted in zip(colour, expected, strict=True))


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def universal_vtt(**changes):
    """6 x 4 squares, cropped from a larger map at (10, 20)."""
    document = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 6, "y": 4}, "pixels_per_grid": 20},
        "line_of_sight": [
            points((8, 21), (12, 21), (12, 22)),
            # On the picture's edge, outside it, and touching only its corner.
            points((16, 19), (16, 23)),
            points((0, 0), (5, 5)),
            points((9, 21), (11, 19)),
        ],
        "objects_line_of_sight": [points((14, 22), (18, 26))],
        "portals": [
            {"bounds": points((12, 22), (12, 22.75)), "closed": True},
            {"bounds": points((13, 21), (14, 21)), "closed": False},
            {"bounds": points((50, 50), (51, 50)), "closed": True},
        ],
        "image": base64.b64encode(encoded(drawn())).decode(),
    }
    return json.dumps(document | changes).encode()
