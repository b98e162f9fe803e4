"""What the map shows of a move before it is made."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from campaign.terms import RefusedError, plain, sentence
from combat.engine.actions import drive
from combat.engine.actions.collision import Collision
from combat.engine.actions.move import Move
from combat.engine.actions.ride import GetOff
from combat.engine.board import pace, room, routes, zones
from combat.engine.board.ground import Ground
from combat.engine.board.routes import Route
from combat.engine.edits import boarding, placing
from combat.engine.edits.boarding import GoAndGetOn
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.geometry import hexes, paths
from combat.geometry.hexes import Hex, Terrain
from combat.web.board import ahead, hexmap, sentries
from combat.web.board.hexmap import line as line


def _door_beside(fight: Fight, place: Hex) -> dict[str, Any] | None:
    """The command that opens or closes an adjacent door, since the figure's token may cover the door itself."""
    neighbours = [place.step(side) for side in hexes.DIRECTIONS]
    # On a large map a token is drawn wider than its hex, and covers a door one step away too.
    if thin := next(filter(None, map(fight.site.door_beside, [place, *neighbours])), None):
        return {"open": thin.open, "command": "thin_door", "values": {"door": thin.id}}
    for neighbour in neighbours:
        terrain = fight.site.painted(neighbour)
        if terrain in (Terrain.DOOR, Terrain.OPEN_DOOR):
            return {"open": terrain == Terrain.OPEN_DOOR, "command": "door", "values": {"place": neighbour.name}}
    return None


def reach(fight: Fight, figure: Figure) -> list[dict[str, str]]:
    return [{"gait": gait, "border": hexmap.border(places)} for gait, places in routes.reach(fight, figure).items()]


def standing(fight: Fight, figure: Figure) -> dict[str, Any]:
    """The figure's posture, remaining reach and adjacent door."""
    door = None
    if not figure.riding_in:
        door = next(filter(None, (_door_beside(fight, place) for place in fight.hexes_of(figure))), None)
    return {
        "posture": "" if figure.inanimate else figure.effective_posture,
        "reach": reach(fight, figure),
        "door": door,
    }


def _would_cross(mover: Figure, crossings: Iterable[zones.Crossed]) -> str:
    firers = dict.fromkeys(crossed.covered.firer.label for crossed in crossings)
    whose = " and ".join(f"{firer}'s" for firer in firers)
    return f"{mover.label} would cross {whose} fire." if firers else ""


def fire_warning(fight: Fight, mover: Figure, path: Sequence[Hex]) -> str:
    """Names each firer whose area the path enters or leaves, and warns if it ends the mover's own covering fire."""
    warnings = [_would_cross(mover, zones.crossed_by(fight, mover, path))]
    if len(path) > 1 and zones.has_just_opened(fight, mover):
        warnings.append(f"Moving ends {mover.label}'s covering fire.")
    return " ".join(filter(None, warnings))


def charge_warning(fight: Fight, mover: Figure, route: Route) -> str:
    """A figure who is not up is only repositioned, which draws no fire."""
    if mover.inanimate:
        return _would_cross(mover, drive.fire_met(fight, mover, route.path))
    if not pace.is_up(fight, mover):
        return ""
    return _warning((), fire_warning(fight, mover, route.path), sentries.risk(fight, mover, route.path))


def _warning(objections: Sequence[Objection], *more: str) -> str:
    return " ".join(filter(None, [*(objection.why for objection in objections), *more]))


def _unrolled_fire(fight: Fight, figures: Sequence[Figure], start: Hex, end: Hex) -> str:
    """Warns of fire on a move that the map does not track, where nothing is rolled automatically."""
    path = routes.straight(Ground(fight), start, end)
    warning = next(filter(None, (fire_warning(fight, figure, path) for figure in figures)), "")
    return warning and f"{warning} This move does not roll it: use Cross."


def _fire_on_arrival(fight: Fight, places: Iterable[tuple[Figure, Hex]]) -> dict[str, Any]:
    """Warns if figures that are placed directly, without a path, would come under area fire. Otherwise empty."""
    for figure, place in places:
        for one in (figure, *figure.riders):
            if firers := dict.fromkeys(covered.firer.label for covered in zones.met_at(fight, one, place)):
                whose = " and ".join(f"{firer}'s" for firer in firers)
                return {"warning": f"{one.label} would come under {whose} fire.", "rolls": True}
    return {}


def _door_hint(fight: Fight, route: Route) -> str:
    """Tells the GM when only a closed door blocks the way, since it can be mistaken for a wall."""
    start, end, site = route.path[0], route.path[-1], fight.site
    if not route.objections or paths.shortest(site.layout, start, end):
        return ""
    return "Opening a door would give a way." if paths.shortest(site.layout_with_doors_open, start, end) else ""


def _move(fight: Fight, figure: Figure, place: Hex) -> dict[str, Any]:
    route = Move(actor=figure.number, place=place).route(fight)
    in_all = f" ({plain(route.total_m)} m in all)" if route.total_m != route.metres else ""
    detail = " ".join(filter(None, [ahead.effort(route), ahead.exposed_at(fight, figure, place)]))
    label = f"{route.gait.label.capitalize()} {plain(route.metres)} m{in_all}"
    risk = sentries.risk(fight, figure, route.path)
    warning = _warning(route.objections, _door_hint(fight, route), fire_warning(fight, figure, route.path), risk)
    rolls = bool(risk or zones.crossed_by(fight, figure, route.path))
    shown = {"line": line(route.path), "kind": route.gait, "label": label, "detail": detail}
    return shown | {"warning": warning, "rolls": rolls}


def _drive(fight: Fight, vehicle: Figure, place: Hex) -> dict[str, Any]:
    route = routes.to_hex(fight, vehicle, place)
    met = drive.fire_met(fight, vehicle, route.path)
    label = f"Drive {plain(route.metres)} m"
    warning = _warning(route.objections, _door_hint(fight, route), _would_cross(vehicle, met))
    shown = {"line": line(route.path), "kind": "walk", "label": label, "detail": ahead.effort(route)}
    return shown | {"warning": warning, "rolls": bool(met)}


def _collision(fight: Fight, figure: Figure, other: Figure, ends: tuple[Hex, Hex]) -> dict[str, Any]:
    route = Collision(actor=figure.number, target=other.number).route(fight)
    shown = {"line": line(ends), "kind": "collision", "label": f"Collide with {other.label}"}
    if route:
        shown["warning"] = _warning(route.objections, charge_warning(fight, figure, route))
    if route and route.steps:
        verb = "Ram" if figure.inanimate else "Charge"
        shown |= {"line": line([*route.path, ends[1]]), "label": f"{verb} {other.label}, {plain(route.metres)} m"}
    return shown


def _boarding(fight: Fight, figures: Sequence[Figure], vehicle: Figure, place: Hex) -> dict[str, Any]:
    leader = figures[0]
    if all(figure.riding_in is vehicle for figure in figures):
        return {}
    shown = {"kind": "placing", "label": f"Put aboard {vehicle.label}", "spots": hexmap.outlines([place])}
    if leader.hex:
        shown["line"] = line([leader.hex, place])
    intent = boarding.onto(fight, leader, vehicle)
    fire = _fire_on_arrival(fight, [(figure, place) for figure in figures])
    if len(figures) > 1 or not isinstance(intent, GoAndGetOn):
        return shown | (fire if len(figures) == 1 else {})
    shown |= {"kind": "walk", "label": f"Get on {vehicle.label}", "warning": _warning(intent.objections(fight))}
    if (route := intent.route(fight)) and route.steps:
        shown |= _move(fight, leader, route.path[-1])
        shown |= {"line": line([*route.path, place]), "label": f"{shown['label']} and get on {vehicle.label}"}
    return shown if shown["warning"] else shown | fire


def _alighting(fight: Fight, rider: Figure, vehicle: Figure, place: Hex) -> dict[str, Any]:
    intent = boarding.off(fight, rider, place)
    intent.require_possible(fight)
    shown = {"kind": "placing", "label": "Set down", "spots": hexmap.outlines([place])}
    if rider.hex:
        shown["line"] = line([rider.hex, place])
    if isinstance(intent, GetOff):
        shown |= {"kind": "walk", "label": f"Get off {vehicle.label}"}
    fire = _fire_on_arrival(fight, [(rider, place)])
    return shown | fire | {"warning": _warning(intent.objections(fight), fire.get("warning", ""))}


def _filled(fight: Fight, places: dict[int, Hex], driven: Figure | None) -> Iterator[Hex]:
    figures = fight.among(places)
    for figure in figures:
        place = places[figure.number]
        if figure is driven:
            yield from room.hexes_after(fight, figure, routes.to_hex(fight, figure, place).path)
        else:
            yield from room.hexes_at(fight, figure, place, room.facing_at(fight, figure, place, figures))


def _dropped(fight: Fight, figures: Sequence[Figure], place: Hex) -> dict[str, Any]:
    ground, leader = Ground(fight), figures[0]
    if vehicle := boarding.vehicle_at(fight, figures, place):
        return _boarding(fight, figures, vehicle, place)
    if len(figures) == 1 and leader.riding_in:
        return _alighting(fight, leader, leader.riding_in, place)
    other = ground.figures.get(place)
    collides = len(figures) == 1 and fight.encounter.running and not leader.reserve
    if collides and other and not other.sheet.fallen and (ends := ground.ends(leader, other)):
        return _collision(fight, leader, other, ends)
    driven = placing.driven_with(fight, figures)
    if driven:
        drive.Drive(actor=driven.number, place=place).require_possible(fight)
    places = {driven.number: place} if driven else placing.formation(fight, figures, place)
    shown: dict[str, Any] = {"kind": "placing", "spots": hexmap.outlines(_filled(fight, places, driven))}
    if leader.hex and leader.hex != place:
        repositions = fight.encounter.running and pace.follows_map(fight, leader)
        verb = "Reposition" if repositions else "Move"
        shown |= {"line": line([leader.hex, place]), "label": f"{verb} {plain(ground.metres(leader.hex, place))} m"}
        if driven:
            shown |= _drive(fight, driven, place)
        elif not repositions:
            shown["warning"] = _unrolled_fire(fight, [*leader.riders, leader], leader.hex, place)
    moved = [figure for figure in fight.among(places) if figure.hex != places[figure.number]]
    if mover := placing.whose_move(fight, moved):
        shown |= _move(fight, mover, places[mover.number])
    put = [(figure, places[figure.number]) for figure in moved if figure is not mover]
    if not shown.get("rolls") and (fire := _fire_on_arrival(fight, put)):
        # This replaces the warning from _unrolled_fire.
        own = shown.get("warning", "") if shown["kind"] != "placing" else ""
        shown |= fire | {"warning": _warning([], own, fire["warning"])}
    return shown


def dropped(fight: Fight, figures: Sequence[Figure], place: Hex) -> dict[str, Any]:
    """What dropping these figures would do, with the first of them on `place`."""
    try:
        return _dropped(fight, figures, place)
    except RefusedError as refusal:
        return {"kind": "refused", "label": "No room here", "warning": sentence(refusal)}
