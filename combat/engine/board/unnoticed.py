"""Edits of the campaign's map that the players have not seen. Ground out of sight keeps the look that it had."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal

from combat.engine.state.battle_map import BattleMap
from combat.engine.state.encounter import EncounterState, UnnoticedEdit
from combat.engine.state.fight import Fight
from combat.engine.state.map_grid import Grid, repainted, stretched
from combat.engine.state.site import grid_of
from combat.geometry import hexsets, walls
from combat.geometry.clipping import clipped
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.walls import Segment
from combat.rules.values import changed


def _site_of(encounter: EncounterState, grid: Grid | None = None) -> str:
    grid = grid or grid_of(encounter)
    return f"{encounter.map_number} {grid.columns} {grid.rows} {grid.hex_m:.3f} {grid.width_m:.3f}"


def _doors(map: BattleMap) -> set[tuple[int, bool, Segment]]:
    return {(door["id"], door["open"], Segment(*door["ends"])) for door in map.doors}


def note(fight: Fight, before: BattleMap, after: BattleMap, known: HexSet, lit: HexSet) -> None:
    """Records an edit that leaves the grid alone. Walls are drawn one hex beyond the ground that they border."""
    encounter = fight.encounter
    remembered = hexsets.grown(known, after.columns, after.rows) & ~hexsets.grown(lit)
    edit = UnnoticedEdit(
        site=_site_of(encounter),
        where=hexsets.to_text(remembered),
        walls=tuple(sorted({Segment(*wall) for wall in before.walls} ^ {Segment(*wall) for wall in after.walls})),
        doors=tuple(sorted(_doors(before) ^ _doors(after))),
        terrain=tuple(sorted(before.terrain.items() ^ after.terrain.items())),
    )
    if remembered and (edit.walls or edit.doors or edit.terrain):
        fight.set(encounter, unnoticed=(*encounter.unnoticed, edit))


def notice(fight: Fight, lit: HexSet) -> None:
    encounter = fight.encounter
    if not encounter.unnoticed:
        return
    site, in_view, left = _site_of(encounter), hexsets.grown(lit), []
    for edit in encounter.unnoticed:
        if edit.site != site:
            left.append(edit)
        elif where := hexsets.from_text(edit.where) & ~in_view:
            left.append(edit.model_copy(update={"where": hexsets.to_text(where)}))
    fight.set(encounter, unnoticed=tuple(left))


def regrid(fight: Fight, old: Grid, new: Grid, same_ground: Callable[[HexSet], HexSet]) -> None:
    """Copies the edits to another grid. Those of the old one stay, since Undo may go back to it."""
    encounter, stretch = fight.encounter, old.stretch_to(new)
    old_site, new_site = _site_of(encounter, old), _site_of(encounter, new)
    if old_site == new_site:
        return
    known = encounter.explored | encounter.revealed

    def moved(where: str) -> str:
        places = same_ground(hexsets.from_text(where))
        # The margin beyond known ground falls on other hexes.
        return hexsets.to_text(places | hexsets.grown(places, new.columns, new.rows) & ~known)

    kept = [edit for edit in encounter.unnoticed if edit.site != new_site]
    copies = [
        UnnoticedEdit(
            site=new_site,
            where=moved(edit.where),
            walls=tuple(Segment(*stretched(ends, stretch)) for ends in edit.walls),
            doors=tuple((number, is_open, Segment(*stretched(ends, stretch))) for number, is_open, ends in edit.doors),
            terrain=tuple(repainted(dict(edit.terrain), old, new).items()),
        )
        for edit in kept
        if edit.site == old_site
    ]
    fight.set(encounter, unnoticed=(*kept, *copies))


def _edits(encounter: EncounterState, lit: HexSet) -> Iterator[tuple[UnnoticedEdit, HexSet]]:
    site, in_view = _site_of(encounter), hexsets.grown(lit)
    for edit in encounter.unnoticed:
        if edit.site == site:
            yield edit, hexsets.from_text(edit.where) & ~in_view


def _middle(line: Segment, hex_m: Decimal) -> Hex:
    return walls.hex_at((line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2, hex_m)


def as_remembered(fight: Fight, lit: HexSet) -> BattleMap:
    """The campaign's map without the edits. Each toggles what it touched, so an edit and its undoing cancel out."""
    plan = fight.site.plan
    # By wall: the hexes where the players are wrong about whether it is there.
    wrong: defaultdict[Segment, HexSet] = defaultdict(int)
    doors, terrain = _doors(plan), set(plan.terrain.items())
    for edit, where in _edits(fight.encounter, lit):
        for wall in edit.walls:
            wrong[wall] ^= where
        doors ^= {door for door in edit.doors if hexsets.has(where, _middle(door[2], plan.hex_m))}
        terrain ^= {(name, kind) for name, kind in edit.terrain if hexsets.has(where, Hex.named(name))}

    layout, whole = fight.site.layout, hexsets.whole(plan.columns, plan.rows)
    real = set(layout.walls)
    drawn = [list(wall) for wall in layout.walls if not wrong.get(wall)]
    for wall, where in wrong.items():
        if where:
            parts = clipped(layout, (wall,), whole & ~where if wall in real else where)
            drawn += [list(part.segment) for part in parts]
    believed = [{"id": number, "ends": list(ends), "open": is_open} for number, is_open, ends in sorted(doors)]
    return changed(plan, walls=drawn, doors=believed, terrain=dict(sorted(terrain)))
