"""Pictures as they are kept, and their tiles."""

import hashlib
from io import BytesIO
from itertools import product
from math import ceil, cos, pi, sin
from threading import Lock

from PIL import Image, ImageDraw

from campaign.cache import Cache
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet
from combat.knowledge import map_tiles
from combat.knowledge.map_tiles import Cutting, Square
from combat.models.map import Map, Picture, Tile

# As the fog in map_layers.css.
_UNKNOWN = "#0b0d12"

_cutting = Lock()
# A key's set of hexes takes up to 7 KB.
_MASKED: Cache[bytes] = Cache(lambda data: len(data) + 7000)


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


def _mask(cutting: Cutting, square: Square, shown: HexSet, size: tuple[int, int]) -> Image.Image:
    mask = Image.new("1", size)
    pen, left, top = ImageDraw.Draw(mask), square.column * Tile.SIDE, square.row * Tile.SIDE
    across, down = map_tiles.MARGIN * cutting.across, map_tiles.MARGIN * cutting.down
    corners = [(across * cos(turn * pi / 3) - left, down * sin(turn * pi / 3) - top) for turn in range(6)]
    for place in hexsets.members(shown):
        x, y = map_tiles.centre(cutting, place)
        pen.polygon([(x + right, y + below) for right, below in corners], fill=1)
        if place.row == 0:
            # Every other column starts half a hex down, and what is above it belongs to no hex.
            pen.rectangle([x - cutting.across - left, -top, x + cutting.across - left, y - top], fill=1)
    return mask


def masked(map: Map, square: Square, shown: HexSet) -> bytes:
    """A tile as JPEG, blank but for some hexes and their margin."""
    cutting = Cutting.of(map)

    def make() -> bytes:
        assert map.picture_id is not None
        whole = tile(map.picture_id, square.column, square.row)
        assert whole is not None
        if shown == square.hexes:
            return whole
        with Image.open(BytesIO(whole), formats=["JPEG"]) as image:
            result = Image.new("RGB", image.size, _UNKNOWN)
            result.paste(image, mask=_mask(cutting, square, shown, image.size))
        encoded = BytesIO()
        result.save(encoded, "JPEG", quality=85)
        return encoded.getvalue()

    return _MASKED.get((map.picture_id, map.pictured, cutting, square.column, square.row, shown), make)
