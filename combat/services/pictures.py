"""Stored pictures and their tiles."""

import hashlib
import subprocess
import sys
from io import BytesIO
from math import cos, pi, sin
from pathlib import Path
from threading import RLock
from zipfile import ZipFile

from django.db import transaction
from django.db.models import QuerySet
from PIL import Image, ImageDraw

from campaign.cache import MEGABYTE, Cache, allowance
from campaign.models import Campaign
from campaign.services.writing import insert
from combat.engine.state.battle_map import BattleMap
from combat.geometry import hexsets
from combat.geometry.hexsets import HexSet
from combat.knowledge import map_tiles
from combat.knowledge.map_tiles import Cutting, Square
from combat.models import Map
from combat.models.map import Picture, Tile

# The colour of the fog in map_layers.css.
_UNKNOWN = "#0b0d12"

_MOST_SECONDS = 180

# One picture is decoded at a time, because each needs so much memory.
_decoding = RLock()
# Browsers keep their tiles, so these need last only until every player has them. A key's hexes take up to 7 KB.
_MASKED: Cache[bytes] = Cache(lambda data: len(data) + 7000, within=allowance(8 * MEGABYTE))


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def new_picture(data: bytes, thumbnail: bytes) -> Picture:
    """An unsaved row, from WebP that Knockdown itself has encoded."""
    with Image.open(BytesIO(data), formats=["WEBP"]) as image:
        return Picture(width=image.width, height=image.height, digest=digest_of(data), data=data, thumbnail=thumbnail)


def _run_cutter(data: bytes, *arguments: str) -> bytes:
    command = [sys.executable, "-P", str(Path(__file__).with_name("tile_cutter.py")), *arguments]
    with _decoding:
        return subprocess.run(command, input=data, capture_output=True, check=True, timeout=_MOST_SECONDS).stdout


def can_be_decoded(data: bytes) -> bool:
    try:
        _run_cutter(data)
    except subprocess.SubprocessError:
        return False
    return True


def cut(picture_id: int) -> None:
    """Gives a picture its tiles, unless it has them. It can take seconds, so call it outside any write."""
    with _decoding:
        if Tile.objects.filter(picture=picture_id).exists():
            return
        data, tiles = Picture.objects.values_list("data", flat=True).get(pk=picture_id), []
        with ZipFile(BytesIO(_run_cutter(bytes(data), str(Tile.SIDE)))) as zipped:
            for name in zipped.namelist():
                column, row = map(int, name.split("-"))
                tiles.append(Tile(picture_id=picture_id, column=column, row=row, data=zipped.read(name)))
        # Another worker may be cutting the same ones.
        Tile.objects.bulk_create(tiles, batch_size=20, ignore_conflicts=True)


def cut_after_commit(picture_id: int) -> None:
    """A failure is only logged, since `tile` cuts whatever is missing."""
    transaction.on_commit(lambda: cut(picture_id), robust=True)


def cut_for(maps: QuerySet[Map]) -> None:
    for picture_id in set(maps.filter(picture__isnull=False).values_list("picture", flat=True)):
        cut_after_commit(picture_id)


def store(locked: Campaign, picture: Picture) -> Picture:
    """Saves a new picture. Its tiles follow once the lock is released."""
    cut_after_commit(insert(locked, picture).pk)
    return picture


def tile(picture_id: int, column: int, row: int) -> bytes | None:
    """One tile as JPEG, or None beyond the picture. Those at the right and the bottom may be smaller."""
    wanted = Tile.objects.filter(picture=picture_id, column=column, row=row).values_list("data", flat=True)
    found = wanted.first()
    if found is None:
        # The sample's pictures come without tiles, as may an earlier release's, or one that Undo has brought back.
        cut(picture_id)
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


def masked(map: BattleMap, square: Square, shown: HexSet) -> bytes:
    """A tile as JPEG, blanked except for the `shown` hexes and their margin."""
    cutting = Cutting.of(map)

    def make() -> bytes:
        assert map.pictured is not None
        whole = tile(map.pictured.id, square.column, square.row)
        assert whole is not None
        if shown == square.hexes:
            return whole
        with Image.open(BytesIO(whole), formats=["JPEG"]) as image:
            result = Image.new("RGB", image.size, _UNKNOWN)
            result.paste(image, mask=_mask(cutting, square, shown, image.size))
        encoded = BytesIO()
        result.save(encoded, "JPEG", quality=85)
        return encoded.getvalue()

    return _MASKED.get((map.pictured, cutting, square.column, square.row, shown), make)
