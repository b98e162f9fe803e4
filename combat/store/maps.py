"""Turns a map's row into the engine's value, and puts a drawing back into the row."""

from dataclasses import fields

from pydantic import TypeAdapter

from combat.engine.state import map_grid
from combat.engine.state.battle_map import BattleMap, PictureFacts
from combat.engine.state.drawing import Line, LineKind, Paint
from combat.engine.state.map_grid import Grid
from combat.engine.state.sources import Source
from combat.geometry.plane import Segment
from combat.models import Map, Picture
from combat.models.map import Door

_LINES = TypeAdapter(list[Line])
_LIGHTS = TypeAdapter(list[Source])
_TERRAIN = TypeAdapter(dict[str, Paint])
_CONVERTED = ("pictured", "lines", "terrain", "lights")
_AS_STORED = [field.name for field in fields(BattleMap) if field.name not in _CONVERTED]


def lines_of(row: Map) -> list[Line]:
    return [
        *(Line(Segment(*ends)) for ends in row.walls),
        *_LINES.validate_python([*row.lines, *map(_door, row.doors)]),
    ]


def _door(stored: Door) -> dict[str, object]:
    return {"kind": LineKind.DOOR, **stored}


def terrain_of(row: Map) -> dict[str, Paint]:
    return _TERRAIN.validate_python(row.terrain)


def lights_of(row: Map) -> list[Source]:
    return _LIGHTS.validate_python(row.lights)


def map_of(row: Map) -> BattleMap:
    picture = row.picture if Map.picture.is_cached(row) else None
    if row.picture_id and picture is None:
        # Its data would be megabytes.
        picture = Picture.objects.only(*PictureFacts._fields).get(pk=row.picture_id)
    facts = PictureFacts(picture.number, picture.digest, picture.width, picture.height, picture.pk) if picture else None
    plain = {name: getattr(row, name) for name in _AS_STORED}
    return BattleMap(**plain, pictured=facts, lines=lines_of(row), terrain=terrain_of(row), lights=lights_of(row))


def put_lines(row: Map, lines: list[Line]) -> None:
    """Without saving the row."""
    row.walls = [list(line.ends) for line in lines if line.is_plain_wall]
    others = [line for line in lines if not (line.is_plain_wall or line.is_door)]
    row.lines = _LINES.dump_python(others, mode="json", exclude_defaults=True)
    row.doors = []
    for door in sorted((line for line in lines if line.is_door), key=lambda door: door.id):
        kind = {} if door.kind == LineKind.DOOR else {"kind": door.kind.value}
        row.doors.append({"id": door.id, "ends": list(door.ends), "open": door.open, **kind})


def put_terrain(row: Map, terrain: dict[str, Paint]) -> None:
    row.terrain = _TERRAIN.dump_python(terrain, mode="json", exclude_defaults=True)


def put_lights(row: Map, lights: list[Source]) -> None:
    row.lights = _LIGHTS.dump_python(lights, mode="json", exclude_defaults=True)


def lay(row: Map, grid: Grid) -> None:
    """Gives a map's row another scale or grid, without saving it."""
    old = Grid.of(row)
    put_lines(row, map_grid.lines_stretched(lines_of(row), old.stretch_to(grid)))
    put_lights(row, [light.stretched(old.stretch_to(grid)) for light in lights_of(row)])
    put_terrain(row, map_grid.repainted(terrain_of(row), old, grid))
    for name, value in grid:
        setattr(row, name, value)
