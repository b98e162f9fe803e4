"""Imports a file as a new map. Reading touches no database, so a large picture blocks no other request."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from pathlib import PurePath

from campaign.models import Campaign
from campaign.services.writing import insert, writing
from campaign.terms import NAME_LENGTH, RefusedError, Residue, plain
from combat.engine.state import sources
from combat.engine.state.drawing import Line, LineKind
from combat.engine.state.map_grid import SQUARE_M, Grid, fitting_hex_m, require_size, stretched
from combat.engine.state.sources import Source
from combat.engine.state.strokes import require_room
from combat.geometry.plane import Point
from combat.models.map import Map, Picture
from combat.services.map_pictures import fits
from combat.services.pictures import store
from combat.store.maps import map_of, put_lights, put_lines
from combat.transfer.limits import UnusableError
from combat.transfer.maps import pictures, universal_vtt

# The assumed length of a plain picture's longer side, until the GM sets its scale.
GUESSED_M = 30


@dataclass(frozen=True)
class Choices:
    """The GM's choices. A length that is None gets a default."""

    square_m: Decimal | None = None
    width_m: Decimal | None = None
    hex_m: Decimal | None = None
    # A Universal VTT portal that is not closed is an open door, in place of a window.
    open_doors: bool = False


@dataclass(frozen=True)
class Reading:
    map: Map
    picture: Picture | None


def name_from(file_name: str) -> str:
    """“red-tower_base.dd2vtt” gives “Red tower base”."""
    stem = "".join(char if char.isprintable() and char not in "-_" else " " for char in PurePath(file_name).stem)
    name = " ".join(stem.split()) or "Map"
    return (name[0].upper() + name[1:])[:NAME_LENGTH].rstrip()


def _sized(width_m: Decimal, height_m: Decimal) -> Map:
    map = Map(width_m=round(width_m, 3), height_m=round(height_m, 3))
    require_size(map.width_m, map.height_m)
    return map


def _from_picture(data: bytes, choices: Choices) -> Reading:
    if choices.square_m:
        raise UnusableError("A bare picture has no squares. Give its width instead.")
    picture = pictures.read(data)
    width_m = choices.width_m or Decimal(GUESSED_M) * picture.width / max(picture.width, picture.height)
    height_m = width_m * picture.height / picture.width
    return Reading(_sized(width_m, height_m), picture)


def _embedded(image: bytes) -> Picture:
    if not pictures.is_picture(image):
        raise UnusableError(f"In the Universal VTT file, “image” is not a {pictures.FORMATS} picture.")
    return pictures.read(image)


def _from_universal_vtt(data: bytes, choices: Choices) -> Reading:
    plan = universal_vtt.read(data)
    across, down = Decimal(str(plan.width)), Decimal(str(plan.height))
    square_m = choices.width_m / across if choices.width_m else choices.square_m or SQUARE_M
    map = _sized(across * square_m, down * square_m)
    map.squares = round(across, 3)
    stretch = Point(float(square_m), float(square_m))
    lines = [Line(stretched(ends, stretch)) for ends in plan.walls]
    ids = count(1)
    for portal in plan.portals:
        ends = stretched(portal.ends, stretch)
        if portal.closed or choices.open_doors:
            lines.append(Line(ends, LineKind.DOOR, id=next(ids), open=not portal.closed))
        else:
            lines.append(Line(ends, LineKind.WINDOW))
    require_room(lines)
    put_lines(map, lines)
    map.last_door = len(map.doors)
    # A light here is dim to twice its radius.
    lights = [Source(Residue.LIGHT, lamp.x, lamp.y, lamp.range / 2).stretched(stretch) for lamp in plan.lamps]
    sources.require_room(lights)
    put_lights(map, sources.replaced((), sorted(lights, key=lambda light: light.radius_m)))
    picture = _embedded(plan.image) if plan.image else None
    if picture and not fits(picture, map):
        shown = round(across * picture.height / picture.width, 1)
        raise UnusableError(
            f"The Universal VTT file's “map_size” is {plain(across)} × {plain(down)} squares, but its picture has the "
            f"shape of {plain(across)} × {plain(shown)}, so its walls would not line up. Export it again."
        )
    return Reading(map, picture)


def _of_another_kind(data: bytes) -> UnusableError:
    if kind := pictures.other_kind(data):
        return UnusableError(f"This is {kind}. A map must be a {pictures.FORMATS} picture, or a Universal VTT file.")
    return UnusableError(f"This is not a {pictures.FORMATS} picture, nor a Universal VTT file.")


def _read(data: bytes, choices: Choices) -> Reading:
    if pictures.is_picture(data):
        return _from_picture(data, choices)
    if universal_vtt.looks_like(data):
        return _from_universal_vtt(data, choices)
    raise _of_another_kind(data)


def picture_in(data: bytes) -> Picture:
    """Of a Universal VTT file, only the picture is taken."""
    if pictures.is_picture(data):
        return pictures.read(data)
    if not universal_vtt.looks_like(data):
        raise _of_another_kind(data)
    if image := universal_vtt.read(data).image:
        return _embedded(image)
    raise UnusableError("The Universal VTT file has no picture. Export it again with its image.")


def read(data: bytes, name: str, choices: Choices) -> Reading:
    try:
        reading = _read(data, choices)
        map = reading.map
        hex_m = choices.hex_m or fitting_hex_m(map_of(map))
        for field, value in Grid.over(map.width_m, map.height_m, hex_m):
            setattr(map, field, value)
    except RefusedError as refusal:
        raise UnusableError(f"The map cannot be made: {refusal}.") from None
    map.name = name
    return reading


def save(campaign: Campaign, reading: Reading) -> Map:
    with writing(campaign) as locked:
        if reading.picture:
            reading.map.picture = store(locked, reading.picture)
        return insert(locked, reading.map)
