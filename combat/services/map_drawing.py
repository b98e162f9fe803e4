"""Drawing on a campaign's map. A change names only what it adds and removes, so changes from two tabs merge."""

from collections import defaultdict
from copy import copy
from math import dist
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt

from campaign.models import Campaign
from campaign.services.writing import writing
from campaign.terms import RefusedError
from combat.engine.state.battle_map import Ends, HexName
from combat.engine.state.map_grid import Grid, repainted, stretched
from combat.geometry.hexes import MAX_SIDE, Hex, Terrain
from combat.models.map import MAX_DOORS, MAX_WALLS, Map, Picture
from combat.rules.terms import Frozen
from combat.services import map_pictures, map_uses
from combat.store.rows import lay

# Points this close are the same point: a change of scale and back rounds them.
_SAME_M = 0.002
# A door this close to a wall is in it.
_IN_WALL_M = 0.02


class DrawnDoor(Frozen):
    # A new door has none.
    id: Annotated[StrictInt, Field(ge=1)] | None = None
    ends: Ends
    open: StrictBool = False


class Change(Frozen):
    # The grid that the editor was showing.
    drawn_on: Grid
    # A new grid, if any. The rest of the change is then measured on that.
    grid: Grid | None = None
    erase_walls: Annotated[list[Ends], Field(max_length=MAX_WALLS)] = []
    add_walls: Annotated[list[Ends], Field(max_length=MAX_WALLS)] = []
    erase_doors: Annotated[list[StrictInt], Field(max_length=MAX_DOORS)] = []
    put_doors: Annotated[list[DrawnDoor], Field(max_length=MAX_DOORS)] = []
    # None clears a hex.
    paint: dict[HexName, Terrain | None] = {}
    # The number of another of the campaign's pictures, to go under the same drawing. 0 takes the picture away.
    picture: Annotated[StrictInt, Field(ge=0, le=999_999_999)] | None = None


class _Lines:
    """A set of lines that matches approximately, and in either direction."""

    def __init__(self, lines: list[list[float]]) -> None:
        self._by_middle: defaultdict[int, list[list[float]]] = defaultdict(list)
        for line in lines:
            self._by_middle[self._key(line)].append(line)

    @staticmethod
    def _key(line: list[float]) -> int:
        return round(sum(line) / (4 * _SAME_M))

    def __contains__(self, line: list[float]) -> bool:
        key, backward = self._key(line), line[2:] + line[:2]
        near = (other for step in (-1, 0, 1) for other in self._by_middle.get(key + step, ()))
        return any(min(dist(other, line), dist(other, backward)) <= _SAME_M for other in near)


def _length(line: list[float]) -> float:
    return dist(line[:2], line[2:])


def _without(wall: list[float], door: list[float]) -> list[list[float]]:
    """What is left of a wall once a door has been cut into it."""
    x, y, length = wall[0], wall[1], _length(wall)
    if not length:
        return [wall]
    dx, dy = (wall[2] - x) / length, (wall[3] - y) / length
    jambs = (door[:2], door[2:])
    if any(abs((jamb[0] - x) * dy - (jamb[1] - y) * dx) > _IN_WALL_M for jamb in jambs):
        return [wall]
    (opens, near), (closes, far) = sorted(((jamb[0] - x) * dx + (jamb[1] - y) * dy, jamb) for jamb in jambs)
    if closes <= _SAME_M or opens >= length - _SAME_M:
        return [wall]
    left = []
    if opens > _SAME_M:
        left.append(wall[:2] + near)
    if closes < length - _SAME_M:
        left.append(far + wall[2:])
    return left


def _draw_walls(map: Map, erased: list[list[float]], added: list[list[float]]) -> None:
    unwanted = _Lines(erased)
    kept = [wall for wall in map.walls if wall not in unwanted]
    there = _Lines(kept)
    map.walls = kept + [wall for wall in added if _length(wall) > _SAME_M and wall not in there]


def _draw_doors(map: Map, erased: set[int], put: list[DrawnDoor]) -> None:
    doors = {door["id"]: door for door in map.doors if door["id"] not in erased}
    there = _Lines([door["ends"] for door in doors.values()])
    for door in put:
        if door.id is not None and door.id <= map.last_door:
            doors[door.id] = door.model_dump()
        # A change is sent again if its reply is lost, and must not make a second door.
        elif _length(door.ends) > _SAME_M and door.ends not in there:
            map.last_door += 1
            doors[map.last_door] = door.model_dump() | {"id": map.last_door}
            map.walls = [piece for wall in map.walls for piece in _without(wall, door.ends)]
    map.doors = [doors[number] for number in sorted(doors)]


def _paint(map: Map, paint: dict[str, Terrain | None]) -> None:
    map.terrain = dict(map.terrain)
    for name, kind in paint.items():
        place = Hex.named(name)
        if kind is None:
            map.terrain.pop(place.name, None)
        elif max(place) < MAX_SIDE:
            map.terrain[place.name] = kind.value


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
    seen, now = change.grid or change.drawn_on, Grid.of(map)
    stretch = seen.stretch_to(now)
    erased = [stretched(ends, stretch) for ends in change.erase_walls]
    _draw_walls(map, erased, [stretched(ends, stretch) for ends in change.add_walls])
    doors = [door.model_copy(update={"ends": stretched(door.ends, stretch)}) for door in change.put_doors]
    _draw_doors(map, set(change.erase_doors), doors)
    _paint(map, repainted(change.paint, seen, now))
    require_room(map)


def require_room(map: Map) -> None:
    if len(map.walls) > MAX_WALLS:
        raise RefusedError(f"a map holds at most {MAX_WALLS:,} walls")
    if len(map.doors) > MAX_DOORS:
        raise RefusedError(f"a map holds at most {MAX_DOORS:,} doors")


def _reverse(before: Map, after: Map) -> Change | None:
    """The inverse change from `after` to `before`, or None if they are the same."""
    steps: dict[str, Any] = {}
    drawn_on, undone = Grid.of(after), copy(after)
    if Grid.of(before) != drawn_on:
        steps["grid"] = Grid.of(before)
        lay(undone, Grid.of(before))
    was, now = _Lines(before.walls), _Lines(undone.walls)
    steps["erase_walls"] = [wall for wall in undone.walls if wall not in was]
    steps["add_walls"] = [wall for wall in before.walls if wall not in now]
    doors = {door["id"]: door for door in undone.doors}
    steps["erase_doors"] = sorted(doors.keys() - {door["id"] for door in before.doors})
    steps["put_doors"] = [door for door in before.doors if doors.get(door["id"]) != door]
    names = before.terrain.keys() | undone.terrain.keys()
    steps["paint"] = {
        name: before.terrain.get(name) for name in names if before.terrain.get(name) != undone.terrain.get(name)
    }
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
