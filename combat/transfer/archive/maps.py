"""Checks an archive's maps and pictures. A picture is served unchanged, so it must be in Knockdown's own encoding."""

from copy import copy
from io import BytesIO

from django.core.exceptions import ValidationError
from PIL import Image

from campaign.models import Character, Portrait
from campaign.terms import RefusedError
from combat.engine.state.map_grid import Grid
from combat.engine.state.site import grid_of
from combat.models import Encounter
from combat.models.map import MAX_STORED_PIXELS, Map, Picture
from combat.services.pictures import can_be_decoded, digest_of
from combat.store import rows
from combat.store.maps import lay
from combat.transfer.archive.contents import Contents, blaming, place_of

# Up to this, decoding takes little memory, and less time than starting another process.
_SMALL_PIXELS = 2_000_000


def _decodes(data: bytes, pixels: int) -> bool:
    if pixels > _SMALL_PIXELS:
        return can_be_decoded(data)
    try:
        with Image.open(BytesIO(data), formats=["WEBP"]) as image:
            image.load()
    except (OSError, EOFError):
        return False
    return True


def _size_of(data: bytes) -> tuple[int, int]:
    # One chunk that fills the file leaves no room for metadata, or for anything else.
    length = int.from_bytes(data[16:20], "little")
    if data[8:16] != b"WEBPVP8 " or len(data) != 20 + length + length % 2:
        raise ValidationError("it is not a WebP picture without metadata")
    # Read from the frame's header, before any memory is allocated for the picture.
    width, height = (int.from_bytes(data[at : at + 2], "little") & 0x3FFF for at in (26, 28))
    if width * height > MAX_STORED_PIXELS:
        raise ValidationError(f"it has more than {MAX_STORED_PIXELS:,} pixels")
    if not _decodes(data, width * height):
        raise ValidationError("the picture is damaged")
    return width, height


def _picture(picture: Picture) -> None:
    with blaming(place_of(Picture, picture.number, "data")):
        if _size_of(bytes(picture.data)) != (picture.width, picture.height):
            raise ValidationError("it is not of the stated width and height")
        if digest_of(bytes(picture.data)) != picture.digest:
            raise ValidationError("it does not match its digest, so the picture is damaged")
    with blaming(place_of(Picture, picture.number, "thumbnail")):
        _size_of(bytes(picture.thumbnail))


def _portraits(contents: Contents) -> None:
    digests = {""}
    for portrait in contents.all(Portrait):
        with blaming(place_of(Portrait, portrait.number, "data")):
            if _size_of(bytes(portrait.data)) != (Portrait.SIDE, Portrait.SIDE):
                raise ValidationError(f"it is not {Portrait.SIDE} pixels square")
            if digest_of(bytes(portrait.data)) != portrait.digest:
                raise ValidationError("it does not match its digest, so the picture is damaged")
        digests.add(portrait.digest)
    for character in contents.all(Character):
        with blaming(place_of(Character, character.number, "portrait")):
            if character.portrait not in digests:
                raise ValidationError("none of the portraits has that digest")


def _map(map: Map) -> None:
    with blaming(place_of(Map, map.number)):
        if bool(map.width_m) != bool(map.height_m) or (map.picture_id and not map.width_m):
            raise ValidationError("a map has both a width and a height, or neither and no picture")
        if any(door["id"] > map.last_door for door in map.doors):
            raise ValidationError("a door's id is higher than last_door")


def _encounter(encounter: Encounter, map: Map) -> None:
    with blaming(place_of(Encounter, encounter.number)):
        try:
            grid = Grid.model_validate(dict(grid_of(rows.encounter_of(encounter))))
            lay(copy(map), grid)
        except (ValueError, RefusedError):
            raise ValidationError("its grid is not one that its map could have") from None
        if bool(grid.width_m) != bool(grid.height_m):
            raise ValidationError("it must have both a width and a height, or neither")


def check(contents: Contents) -> None:
    for picture in contents.all(Picture):
        _picture(picture)
    _portraits(contents)
    for map in contents.all(Map):
        _map(map)
    for encounter in contents.all(Encounter):
        with blaming(place_of(Encounter, encounter.number)):
            if (encounter.columns or encounter.columns_put_away) and not encounter.hex_m:
                raise ValidationError("its hexes have no size")
        if encounter.map_number:
            _encounter(encounter, contents.one(Map, encounter.map_number))
