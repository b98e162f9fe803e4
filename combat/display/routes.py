"""What the map shows of a move before it is made."""

from collections.abc import Sequence
from typing import Any

from campaign.forms.base import sentence
from campaign.terms import RefusedError, plain
from combat.display import hexmap
from combat.engine import pace, placing, routes
from combat.engine.actions.collision import Collision
from combat.engine.actions.move import Move
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.routes import Route
from combat.rules import hexes, paths
from combat.rules.hexes import Hex, Terrain


def line(path: Sequence[Hex]) -> str:
    return "M" + " ".join(" ".join(hexmap.centre(place)) for place in path)


def _door_beside(fight: Fight, place: Hex) -> dict[str, Any] | None:
    """The command that swings it. A token may cover the door that it stands at, so that it cannot be clicked."""
    neighbours = [place.step(side) for side in hexes.DIRECTIONS]
    # On a large map a token is drawn wider than its hex, and covers a door one step away too.
    if thin := next(filter(None, map(fight.site.door_beside, [place, *neighbours])), None):
        return {"open": thin["open"], "command": "thin_door", "values": {"door": thin["id"]}}
    for neighbour in neighbours:
        terrain = fight.site.painted(neighbour)
        if terrain in (Terrain.DOOR, Terrain.OPEN_DOOR):
            return {"open": terrain == Terrain.OPEN_DOOR, "command": "door", "values": {"place": neighbour.name}}
    return None


def reach(fight: Fight, figure: Figure) -> list[dict[str, str]]:
    return [{"gait": gait, "border": hexmap.border(places)} for gait, places in routes.reach(fight, figure).items()]


def standing(fight: Fight, figure: Figure) -> dict[str, Any]:
    """His posture, how far he may still go, and the door that he can reach."""
    door = _door_beside(fight, figure.hex) if figure.hex else None
    return {"posture": "" if figure.inanimate else figure.posture, "reach": reach(fight, figure), "door": door}


def _warning(route: Route) -> str:
    return " ".join(objection.why for objection in route.objections)


def _door_hint(fight: Fight, route: Route) -> str:
    """For the GM, who may take a closed door for a wall."""
    start, end, site = route.path[0], route.path[-1], fight.site
    if not route.objections or paths.shortest(site.layout, start, end):
        return ""
    return " Opening a door would give a way." if paths.shortest(site.layout_with_doors_open, start, end) else ""


def _move(fight: Fight, figure: Figure, place: Hex) -> dict[str, Any]:
    route = Move(actor=figure.number, place=place).route(fight)
    in_all = f" ({plain(route.total_m)} m in all)" if route.total_m != route.metres else ""
    label = f"{route.gait.label.capitalize()} {plain(route.metres)} m{in_all}"
    warning = _warning(route) + _door_hint(fight, route)
    return {"line": line(route.path), "kind": route.gait, "label": label, "warning": warning}


def _collision(fight: Fight, figure: Figure, other: Figure, ends: tuple[Hex, Hex]) -> dict[str, Any]:
    route = Collision(actor=figure.number, target=other.number).route(fight)
    shown = {"line": line(ends), "kind": "collision", "label": f"Collide with {other.label}"}
    if route:
        shown["warning"] = _warning(route)
    if route and route.steps:
        shown |= {"line": line([*route.path, ends[1]]), "label": f"Charge {other.label}, {plain(route.metres)} m"}
    return shown


def _dropped(fight: Fight, figures: Sequence[Figure], place: Hex) -> dict[str, Any]:
    ground, leader = Ground(fight), figures[0]
    other = ground.figures.get(place)
    if len(figures) == 1 and fight.encounter.running and other and (ends := ground.ends(leader, other)):
        return _collision(fight, leader, other, ends)
    places = placing.formation(fight, figures, place)
    shown: dict[str, Any] = {"kind": "placing", "spots": hexmap.outlines(places.values())}
    if leader.hex and leader.hex != place:
        verb = "Reposition" if fight.encounter.running and pace.follows_map(fight, leader) else "Move"
        shown |= {"line": line([leader.hex, place]), "label": f"{verb} {plain(ground.metres(leader.hex, place))} m"}
    if mover := placing.whose_move(fight, [figure for figure in figures if figure.hex != places[figure.number]]):
        shown |= _move(fight, mover, places[mover.number])
    return shown


def dropped(fight: Fight, figures: Sequence[Figure], place: Hex) -> dict[str, Any]:
    """What letting go of these figures would do, with the first of them over `place`."""
    try:
        return _dropped(fight, figures, place)
    except RefusedError as refusal:
        return {"kind": "refused", "label": "No room here", "warning": sentence(refusal)}
