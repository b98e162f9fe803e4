"""Drawing on a campaign's map. A change names only what it adds and removes, so changes from two tabs merge."""

from copy import copy
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt

from campaign.models import Campaign
from campaign.services.writing import writing
from campaign.terms import RefusedError, Residue
from combat.engine.state import sources
from combat.engine.state.drawing import LEVEL, HexName, Line, LineKind, Paint
from combat.engine.state.map_grid import Grid, lines_stretched, repainted, stretched
from combat.engine.state.sources import Source
from combat.engine.state.strokes import LineIndex, Stroke, redrawn, require_room, without
from combat.geometry.hexes import MAX_SIDE, Hex
from combat.models.map import Map, Picture
from combat.rules.values import changed
from combat.services import map_pictures, map_uses
from combat.store.maps import lay, lights_of, lines_of, put_lights, put_lines, put_terrain, terrain_of


class Change(Stroke):
    # The grid that the editor was showing.
    drawn_on: Grid
    # A new grid, if any. The rest of the change is then measured on that.
    grid: Grid | None = None
    # The number of another of the campaign's pictures, to go under the same drawing. 0 takes the picture away.
    picture: Annotated[StrictInt, Field(ge=0, le=999_999_999)] | None = None
    # These two are for undoing a change. Its lines come back as they were, with their ids, and cut no opening.
    restores: StrictBool = False
    paint: dict[HexName, Paint] = {}


def _restored(map: Map, lines: list[Line], stroke: Stroke) -> list[Line]:
    if any(line.kind == LineKind.ERASED or line.is_door != (0 < line.id <= map.last_door) for line in stroke.draw):
        raise RefusedError("this map never had those lines")
    ids = {line.id for line in stroke.draw if line.is_door}
    kept = [line for line in without(lines, stroke.erase) if line.id not in ids]
    there = LineIndex(kept)
    restored = kept + [line for line in stroke.draw if line not in there]
    require_room(restored)
    return restored


def _draw_lines(map: Map, stroke: Stroke, restores: bool) -> None:
    def new_id() -> int:
        map.last_door += 1
        return map.last_door

    lines = lines_of(map)
    put_lines(map, _restored(map, lines, stroke) if restores else redrawn(lines, stroke, new_id))


def _paint(map: Map, change: Change, seen: Grid) -> None:
    terrain, now = terrain_of(map), Grid.of(map)
    painted = repainted(change.paint, seen, now)
    if brush := change.brush:
        places = repainted(dict.fromkeys(brush.places, brush.over(None)), seen, now)
        painted |= {name: brush.over(terrain.get(Hex.named(name).name)) for name in places}
    terrain |= {Hex.named(name).name: paint for name, paint in painted.items() if max(Hex.named(name)) < MAX_SIDE}
    put_terrain(map, {name: paint for name, paint in terrain.items() if paint != LEVEL})


def _light(map: Map, changes: list[Source]) -> None:
    if any(source.kind != Residue.LIGHT or source.until for source in changes):
        raise RefusedError("smoke and flares belong to an encounter, and not to the campaign's map")
    lights = sources.replaced(lights_of(map), changes)
    sources.require_room(lights)
    put_lights(map, lights)


def _regrid(map: Map, seen: Grid, wanted: Grid) -> None:
    if Grid.of(map) not in (seen, wanted):
        raise RefusedError("the scale or the grid was changed in another tab, and is shown now. Yours was not saved")
    if map.picture_id or wanted.pictured:
        lay(map, Grid.over(wanted.width_m, wanted.height_m, wanted.hex_m))
    else:
        lay(map, Grid(columns=wanted.columns, rows=wanted.rows, hex_m=wanted.hex_m))


def _apply(map: Map, change: Change) -> None:
    # A picture comes off before the grid changes and goes on after, since it needs a grid that has a size.
    if change.picture == 0:
        map_pictures.put(map, 0)
    if change.grid:
        _regrid(map, change.drawn_on, change.grid)
    if change.picture:
        map_pictures.put(map, change.picture)
    # Another tab may have changed the grid since this was drawn.
    seen = change.grid or change.drawn_on
    stretch = seen.stretch_to(Grid.of(map))
    erased, drawn = [stretched(ends, stretch) for ends in change.erase], lines_stretched(change.draw, stretch)
    _draw_lines(map, Stroke.model_construct(erase=erased, draw=drawn), change.restores)
    _paint(map, change, seen)
    _light(map, [source.stretched(stretch) for source in change.sources])


def _reverse(before: Map, after: Map) -> Change | None:
    """The inverse change from `after` to `before`, or None if they are the same."""
    steps: dict[str, Any] = {}
    drawn_on, undone = Grid.of(after), copy(after)
    if Grid.of(before) != drawn_on:
        steps["grid"] = Grid.of(before)
        lay(undone, Grid.of(before))
    was, now = lines_of(before), lines_of(undone)
    wanted = LineIndex(was)
    steps["erase"] = [line.ends for line in now if line not in wanted]
    left = LineIndex(without(now, steps["erase"]))
    steps["draw"] = [line for line in was if line not in left]
    steps["restores"] = bool(steps["draw"])
    painted, repaint = terrain_of(before), terrain_of(undone)
    steps["paint"] = {name: painted.get(name, LEVEL) for name, _ in painted.items() ^ repaint.items()}
    lit, relit = lights_of(before), lights_of(undone)
    gone = [changed(light, radius_m=0.0) for light in relit if light not in lit]
    steps["sources"] = gone + [light for light in lit if light not in relit]
    if before.picture_id != after.picture_id:
        number = Picture.objects.filter(pk=before.picture_id or 0).values_list("number", flat=True).first()
        return Change(drawn_on=drawn_on, picture=number or 0, **steps)
    return Change(drawn_on=drawn_on, **steps) if any(steps.values()) else None


def draw(campaign: Campaign, map: Map, change: Change, author: str = "") -> Change | None:
    """Saves a change, and returns its inverse. `map` is refreshed even if the change is refused."""
    with writing(campaign) as locked:
        map.refresh_from_db()
        # Nothing here alters a list in place, so a shallow copy is enough.
        before, after = copy(map), copy(map)
        _apply(after, change)
        after.revision += 1
        after.save()
        map_uses.follow(locked, after, before, author)
    map.refresh_from_db()
    return _reverse(before, after)
