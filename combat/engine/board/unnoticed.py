"""Edits of the campaign's map that the players have not seen. Ground out of sight keeps the look that it had."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from combat.engine.state.battle_map import BattleMap
from combat.engine.state.drawing import Line, LineKind, Paint
from combat.engine.state.encounter import EncounterState, UnnoticedEdit
from combat.engine.state.fight import Fight
from combat.engine.state.map_grid import Grid, lines_stretched, repainted
from combat.engine.state.site import grid_of
from combat.geometry import hexsets, plane
from combat.geometry.clipping import clipped
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.rules.values import changed


def _site_of(encounter: EncounterState, grid: Grid | None = None) -> str:
    grid = grid or grid_of(encounter)
    return f"{encounter.map_number} {grid.columns} {grid.rows} {grid.hex_m:.3f} {grid.width_m:.3f}"


def note(fight: Fight, before: BattleMap, after: BattleMap, known: HexSet, lit: HexSet) -> None:
    """Records an edit that leaves the grid alone. Walls are drawn one hex beyond the ground that they border."""
    encounter = fight.encounter
    remembered = hexsets.grown(known, after.columns, after.rows) & ~hexsets.grown(lit)
    edit = UnnoticedEdit(
        site=_site_of(encounter),
        where=hexsets.to_text(remembered),
        lines=tuple(sorted(set(before.lines) ^ set(after.lines), key=lambda line: line.order)),
        terrain=tuple(sorted(before.terrain.items() ^ after.terrain.items(), key=repr)),
    )
    if remembered and (edit.lines or edit.terrain):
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


def _repainted(edit: UnnoticedEdit, old: Grid, new: Grid) -> tuple[tuple[str, Paint], ...]:
    """A hex that was painted over is listed twice, so each paint is carried on its own."""
    names: defaultdict[Paint, list[str]] = defaultdict(list)
    for name, paint in edit.terrain:
        names[paint].append(name)
    return tuple(item for paint in names for item in repainted(dict.fromkeys(names[paint], paint), old, new).items())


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
            lines=tuple(lines_stretched(edit.lines, stretch)),
            terrain=_repainted(edit, old, new),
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


def as_remembered(fight: Fight, lit: HexSet) -> BattleMap:
    """The campaign's map without the edits. Each toggles what it touched, so an edit and its undoing cancel out."""
    plan = fight.site.plan
    # By line: the hexes where the players are wrong about whether it is there.
    wrong: defaultdict[Line, HexSet] = defaultdict(int)
    terrain = set(plan.terrain.items())
    for edit, where in _edits(fight.encounter, lit):
        for line in edit.lines:
            wrong[line] ^= where
        terrain ^= {(name, paint) for name, paint in edit.terrain if hexsets.has(where, Hex.named(name))}

    real, whole = set(plan.lines), hexsets.whole(plan.columns, plan.rows)
    believed = [line for line in plan.lines if line not in wrong]
    for line, where in wrong.items():
        believed_at = whole & ~where if line in real else where
        # A secret door passes for a stretch of wall, so it too may be remembered in part.
        is_secret = line.kind == LineKind.SECRET_DOOR and str(line.id) not in fight.encounter.doors
        if not where or (line.is_door and not is_secret):
            is_mistaken = hexsets.has(where, plane.hex_at(*line.ends.at(0.5), plan.hex_m))
            believed += [line] if (line in real) != is_mistaken else []
        else:
            parts = clipped(fight.site.layout, (line.ends,), believed_at)
            believed += [changed(line, ends=part.segment) for part in parts]
    return changed(plan, lines=believed, terrain=dict(sorted(terrain, key=repr)))
