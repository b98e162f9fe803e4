"""Pictures as they are kept, and their tiles."""

import hashlib
from io import BytesIO
from itertools import product
from math import ceil
from threading import Lock

from PIL import Image

from combat.models.map import Picture, Tile

_cutting = Lock()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def new_picture(data: bytes, thumbnail: bytes) -> Picture:
    """An unsaved row, from WebP that Knockdown itself has encoded."""
    with Image.open(BytesIO(data), formats=["WEBP"]) as image:
        return Picture(width=image.width, height=image.height, digest=digest_of(data), data=data, thumbnail=thumbnail)


def _cut(picture: Picture) -> None:
    side, tiles = Tile.SIDE, []
    with Image.open(BytesIO(picture.data), formats=["WEBP"]) as whole:
        for column, row in product(range(ceil(whole.width / side)), range(ceil(whole.height / side))):
            left, top = column * side, row * side
            square = whole.crop((left, top, min(left + side, whole.width), min(top + side, whole.height)))
            encoded = BytesIO()
            square.convert("RGB").save(encoded, "JPEG", quality=90)
            tiles.append(Tile(picture=picture, column=column, row=row, data=encoded.getvalue()))
    # Another process may be cutting the same ones.
    Tile.objects.bulk_create(tiles, batch_size=20, ignore_conflicts=True)


def tile(picture_id: int, column: int, row: int) -> bytes | None:
    """One tile as JPEG, or None beyond the picture. Those at the right and the bottom may be smaller.

    The first call cuts them all, so a picture that is only ever shown whole takes no room for tiles.
    """
    tiles = Tile.objects.filter(picture=picture_id)
    wanted = tiles.filter(column=column, row=row).values_list("data", flat=True)
    found = wanted.first()
    if found is None:
        with _cutting:
            if not tiles.exists():
                _cut(Picture.objects.get(pk=picture_id))
        found = wanted.first()
    return None if found is None else bytes(found)
