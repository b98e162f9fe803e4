"""An encounter's map: choosing it, putting it away, and its fog."""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal

from campaign.terms import RefusedError, plain
from combat.engine.actions import consequences, loot
from combat.engine.board import fog, zones
from combat.engine.board.fog import in_force
from combat.engine.board.ground import Ground
from combat.engine.edits.regrid import Regrid, floors_under, stretch_drawing
from combat.engine.state.encounter import EncounterState, Fog
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.map_grid import Grid
from combat.engine.state.site import grid_of
from combat.engine.state.wording import Words, words
from combat.engine.upkeep import crowding, labels, settling
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.geometry.plane import Point
from combat.rules.dice import Dice
from combat.rules.terms import counted

_FOGS = {
    Fog.NONE: "There is no fog",
    Fog.BRUSH: "The players see what the brush reveals",
    Fog.SIGHT: "The players see what their figures see",
}


def say_edited(fight: Fight, what: str, aftermath: Sequence[Words] = ()) -> None:
    """An edit of the map stays out of the log, unless it did something to a figure that the GM must be told."""
    kind = EntryKind.CHANGE if labels.number_the_seen(fight) or aftermath else EntryKind.MAP
    fight.say(what, kind=kind, secret=True, aftermath=aftermath)


def _leave_map(fight: Fight) -> None:
    """Drops what means nothing on another map."""
    fight.set(fight.encounter, **{field: {} for field in EncounterState.BY_KEY})
    fight.set(fight.encounter, explored=0, revealed=0, fog_declined=False)
    for figure in fight.present:
        fight.set(figure, patrol=())


def _part_figures(fight: Fight, yielding: Collection[Figure] = ()) -> list[Words]:
    encounter, aftermath = fight.encounter, []
    if not encounter.columns:
        return []
    ground, taken = Ground(fight), set()
    for figure in sorted(fight.present, key=lambda figure: figure in yielding):
        if (place := figure.hex) is None or figure.vehicle or figure.reserve:
            continue
        if place in taken or not ground.has_footing(place):
            near = Hex(min(place.column, encounter.columns - 1), min(place.row, encounter.rows - 1))
            aftermath.append(consequences.step_aside(fight, figure, near))
        taken.add(place)
    return aftermath


def make_room(fight: Fight, yielding: Collection[Figure] = ()) -> list[Words]:
    """Moves any figure that has no footing, or is in another's hex. In a shared hex, `yielding` move."""
    aftermath = [*_part_figures(fight, yielding), *crowding.part(fight)]
    # Not every caller settles the fight, and a vehicle must not leave its riders behind.
    if aftermath or any(figure.reserve for figure in fight.present):
        settling.keep_up(fight)
    return aftermath


def lay_out(fight: Fight, columns: int, rows: int, hex_m: Decimal) -> None:
    """Terrain beyond a shrunken edge is kept for when the map grows again; figures there leave the map."""
    encounter, grid = fight.encounter, grid_of(fight.encounter)
    same = (columns, rows, hex_m) == (grid.columns, grid.rows, grid.hex_m)
    if encounter.map_number and (not same or fight.maps[encounter.map_number].removed):
        fog.keep_unseen(fight)
        _leave_map(fight)
        fight.set(encounter, map_number=0, width_m=Decimal(0), height_m=Decimal(0))
    # Lines and lights stay on their hexes.
    stretch_drawing(fight, Point(*2 * [float(hex_m / grid.hex_m)]))
    fight.set(encounter, columns=columns, rows=rows, hex_m=hex_m, columns_put_away=0)
    zones.redraw(fight)
    ground = Ground(fight)
    outside = [figure for figure in fight.present if figure.hex and not ground.inside(figure.hex)]
    for figure in outside:
        fight.set(figure, hex=None)
    if encounter.running and encounter.is_murky:
        fog.follow_walls(fight)
    fog.take_over(fight)
    aftermath = [*(words(figure, " is now off the map.") for figure in outside), *crowding.part(fight)]
    say_edited(fight, f"The map is {columns} × {rows} hexes of {plain(hex_m)} m.", aftermath)


def use(fight: Fight, number: int) -> None:
    """Lays out a campaign's map. If it is the encounter's already, everything on it follows to its present grid."""
    encounter, map = fight.encounter, fight.maps[number]
    grid = Grid.of(map)
    is_another = number != encounter.map_number
    if is_another:
        _leave_map(fight)
        # On another map their old hexes are arbitrary, and would show the players whatever is there.
        for figure in fight.present:
            fight.set(figure, hex=None)
        for found in loot.dropped(fight):
            fight.set(found.piece, dropped_at=None)
    elif grid != grid_of(encounter):
        Regrid(grid=grid, floors=floors_under(fight, fight.site.plan.terrain)).carry_out(fight, Dice())
        return
    elif encounter.columns:
        return
    fight.set(encounter, map_number=number, columns_put_away=0, **dict(grid))
    say_edited(fight, f"The map is “{map}”.", make_room(fight))
    if is_another or encounter.is_murky:
        fog.follow_walls(fight)
    fog.take_over(fight)


def put_away(fight: Fight) -> list[Words]:
    """Returns lines on what happened to the figures."""
    if not fight.encounter.columns:
        return []
    aftermath = fog.keep_unseen(fight)
    fight.set(fight.encounter, columns=0, columns_put_away=fight.encounter.columns)
    say_edited(fight, "The map is put away.", aftermath)
    return aftermath


def bring_back(fight: Fight) -> None:
    encounter = fight.encounter
    if not encounter.columns_put_away:
        raise RefusedError("no map has been put away")
    if not encounter.map_number:
        lay_out(fight, encounter.columns_put_away, encounter.rows, encounter.hex_m)
    elif fight.maps[encounter.map_number].removed:
        raise RefusedError("that map is deleted: restore it from the Deleted tab first")
    else:
        use(fight, encounter.map_number)


def set_fog(fight: Fight, fog: Fog, sight_m: Decimal | None = None) -> None:
    before = in_force(fight)
    if (fog, sight_m) != (before, fight.encounter.sight_m):
        if fog != before:
            fight.set(fight.encounter, fog_declined=fog == Fog.NONE)
        fight.set(fight.encounter, fog=fog, sight_m=sight_m)
        reach = "unlimited" if sight_m is None else f"{plain(sight_m)} m"
        say_edited(fight, f"{_FOGS[fog]}, and the sight range is {reach}.")


def brush(fight: Fight, places: Iterable[Hex], reveal: bool) -> None:
    """Under fog by sight, what is revealed counts as explored, and what is hidden is forgotten."""
    encounter = fight.encounter
    if not fog.is_on(fight):
        raise RefusedError("there is no fog: choose one under Scene")
    view = fog.view(fight)
    stroke = hexsets.of(places) & hexsets.whole(encounter.columns, encounter.rows)
    revealed, explored = encounter.revealed, encounter.explored
    if reveal:
        changed = stroke & ~view.known
        fight.set(encounter, revealed=revealed | changed)
    else:
        changed = stroke & view.known
        if in_force(fight) == Fog.SIGHT:
            changed &= ~view.lit
        fight.set(encounter, revealed=revealed & ~changed)
        fight.set(encounter, explored=explored & ~changed)
    if changed:
        say_edited(fight, f"{counted(changed.bit_count(), 'hex', 'hexes')} {'revealed' if reveal else 'hidden'}.")
