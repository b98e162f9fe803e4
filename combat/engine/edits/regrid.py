"""Takes an encounter to another scale or grid of its map. Nothing on the map ends up beyond a wall."""

from collections.abc import Mapping

from campaign.terms import plain
from combat.engine.actions import loot
from combat.engine.actions.intent import Intent
from combat.engine.board import fog, room, unnoticed, zones
from combat.engine.board.ground import Ground
from combat.engine.state import map_grid
from combat.engine.state.drawing import Floor, Paint
from combat.engine.state.encounter import EncounterState
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.map_grid import Grid
from combat.engine.state.site import grid_of, key_of
from combat.engine.state.wording import Words, words
from combat.engine.upkeep import crowding, settling
from combat.geometry import hexsets, paths
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point
from combat.geometry.sides import Transfer
from combat.geometry.walls import Layout
from combat.rules.dice import Dice
from combat.rules.values import changed


def _layouts(fight: Fight, solid: HexSet | None = None) -> tuple[Layout, Layout]:
    """The layout with every thin door shut, and as they are. `solid` replaces the campaign map's solid ground."""
    site, encounter = fight.site, fight.encounter
    map = site.map
    if solid is not None:
        floors = {name: paint for name, paint in site.plan.terrain.items() if isinstance(paint, Floor)}
        walls = {place.name: Terrain.WALL for place in hexsets.members(solid)}
        map = changed(map, terrain={**floors, **walls, **encounter.terrain})
    shut = [changed(line, open=False) if line.open else line for line in map.lines]
    return changed(map, lines=shut).layout(fight.book), map.layout(fight.book)


def stretch_drawing(fight: Fight, stretch: Point) -> None:
    sources = (source.stretched(stretch) for source in fight.encounter.sources.values())
    fight.set(fight.encounter, sources={source.key: source for source in sources})
    for field in ("lines", "seen_lines"):
        lines = map_grid.lines_stretched(getattr(fight.encounter, field).values(), stretch)
        fight.set(fight.encounter, **{field: {key_of(line): line for line in lines}})


def _same_ground(places: HexSet, transfer: Transfer, old: Grid, new: Grid) -> HexSet:
    """The new hexes whose centres lie in `places`. At the edge, a hex is judged from its own side of any wall."""
    if not places or not new.pictured:
        return places
    rest = hexsets.whole(old.columns, old.rows) & ~places
    had, edge = set(hexsets.members(places)), set(hexsets.members(hexsets.grown(places) & hexsets.grown(rest)))
    back, found = transfer.reversed(), []
    for place in hexsets.members(hexsets.whole(new.columns, new.rows)):
        under: Hex | None = map_grid.moved(place, new, old)
        if under in edge and place not in transfer.new.solid:
            under = back.nearest(place)
        if under in had:
            found.append(place)
    return hexsets.of(found)


def _free_near(layout: Layout, start: Hex, taken: set[Hex]) -> Hex | None:
    near = (place for ring in paths.rings(layout, start) for place in hexsets.members(ring))
    return next((place for place in near if place not in taken and layout.on_picture(place)), None)


def _move_figures(fight: Fight, shut: Transfer, as_they_stand: Transfer, floors: dict[int, float]) -> list[Words]:
    """A figure passes an open door only for lack of room. With no room at all, it leaves the map."""
    on_foot = (figure for figure in fight.present if not figure.vehicle)
    wanted: dict[Figure, Hex | None] = {
        figure: shut.nearest(figure.hex, floors.get(figure.number, 0))
        or as_they_stand.nearest(figure.hex, floors.get(figure.number, 0))
        for figure in sorted(on_foot, key=lambda figure: figure.reserve)
        if figure.hex
    }
    taken, given, aftermath = {place for place in wanted.values() if place}, set(), []
    for figure, place in wanted.items():
        if place and place in given:
            place = _free_near(shut.new, place, taken) or _free_near(as_they_stand.new, place, taken)
            aftermath += [words(figure, " is moved aside.")] if place else []
        if place:
            taken.add(place)
            given.add(place)
        else:
            aftermath.append(
                words(figure, " is now off the map: the new hexes leave no room on that side of the wall.")
            )
        for one in (figure, *figure.riders):
            fight.set(one, hex=place)
    return aftermath


def _keep_holds(fight: Fight, shut: Layout) -> None:
    for held in fight.present:
        ground, holder = Ground(fight), held.holder
        if holder and holder.hex and not ground.within_reach(holder, held):
            near = (place for own in fight.hexes_of(holder) for place in shut.neighbours(own))
            beside = (place for place in near if not room.obstacle(fight, held, place))
            if place := min(beside, key=lambda place: ground.metres(place, held.hex or place), default=None):
                fight.set(held, hex=place)


def floors_under(fight: Fight, terrain: Mapping[str, Paint]) -> dict[int, float]:
    """By figure, the height of its floor, for those that stand on one of these."""
    under = {figure.number: terrain.get(figure.hex.name) for figure in fight.present if figure.hex}
    return {number: paint.height_m for number, paint in under.items() if isinstance(paint, Floor)}


class Regrid(Intent):
    """Figures, paint and fog keep their places on the picture. It ends no hold, and no area fire."""

    kind = "regrid"

    grid: Grid
    # The map's solid hexes on the old grid, as `hexsets.to_text` writes them. The map itself has only the new ones.
    solid: str | None = None
    # By figure, the height of the map's floor under it on the old grid.
    floors: dict[int, float] = {}
    # The map stays put away.
    put_away: bool = False

    def _repaint(self, fight: Fight, old: Grid, solid: frozenset[Hex]) -> None:
        encounter = fight.encounter
        for name in ("terrain", "seen_terrain"):
            fight.set(encounter, **{name: map_grid.repainted(getattr(encounter, name), old, self.grid, solid)})

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        encounter, old, new = fight.encounter, grid_of(fight.encounter), self.grid
        fight.set(encounter, columns=old.columns, columns_put_away=0)
        before = _layouts(fight, None if self.solid is None else hexsets.from_text(self.solid))
        floors = self.floors | floors_under(fight, encounter.terrain)
        self._repaint(fight, old, before[0].solid)
        stretch = old.stretch_to(new)
        stretch_drawing(fight, stretch)
        fight.set(encounter, **dict(new))
        shut, as_they_stand = (Transfer(was, now, stretch) for was, now in zip(before, _layouts(fight), strict=True))

        def moved(place: Hex) -> Hex:
            return shut.nearest(place) or map_grid.moved(place, old, new)

        aftermath = _move_figures(fight, shut, as_they_stand, floors)
        aftermath += crowding.part(fight)
        _keep_holds(fight, shut.new)
        for found in loot.dropped(fight):
            if found.place:
                fight.set(found.piece, dropped_at=moved(found.place))
        for name in EncounterState.HEX_SETS:
            places = _same_ground(getattr(encounter, name), shut, old, new)
            fight.set(encounter, **{name: places})
        unnoticed.regrid(fight, old, new, lambda places: _same_ground(places, shut, old, new))
        for covered in zones.all_covered(fight):
            centre = covered.zone.centre
            zones.revise(fight, covered, stood=covered.firer.hex, centre=centre and moved(centre), inside=None)
        for figure in fight.present:
            fight.set(figure, patrol=tuple(map(moved, figure.patrol)))
            if steps := figure.stride.steps:
                steps = max(1, round(steps * stretch.y * float(old.hex_m / new.hex_m)))
                fight.set(figure, stride=changed(figure.stride, steps=steps))
        settling.keep_up(fight)
        if self.put_away:
            fight.set(encounter, columns=0, columns_put_away=new.columns)
        fog.take_over(fight)
        said = f"“{fight.maps[encounter.map_number]}” is now {new.columns} × {new.rows} hexes of {plain(new.hex_m)} m."
        # An edit of the map stays out of the log, unless it did something that the GM must be told.
        self.say(fight, said, kind=EntryKind.CHANGE if aftermath else EntryKind.MAP, secret=True, aftermath=aftermath)
