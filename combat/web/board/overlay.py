"""The roll form's line of fire, charge, area or blast, for the map."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from combat.engine.actions.at_spot import AtSpot
from combat.engine.board import cover, landings
from combat.engine.board.ground import Ground
from combat.engine.state.fight import Fight
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.rules.terms import Ring
from combat.web.board import hexmap
from combat.web.common.fragments import fragment

# Every hex, whatever the map's size.
EVERYWHERE: HexSet = -1


class _Spot(NamedTuple):
    x: str
    y: str


class Rings(NamedTuple):
    """The borders of a blast's inner ring, and of both rings together."""

    inner: str
    whole: str


class _Overlay(NamedTuple):
    start: _Spot
    end: _Spot
    swept: str
    rings: tuple[_Spot, ...]
    blocked: bool
    area: str = ""
    blast: Rings | None = None


def _spot(place: Hex) -> _Spot:
    return _Spot(*hexmap.centre(place))


def line_of_fire(start: Hex, end: Hex, marked: Iterable[Hex], zone: int | None, blocked: bool) -> SafeString:
    """The line of fire, with the zone around its end and a ring on each bystander."""
    around: list[Hex] = []
    if zone is not None:
        reach = range(-min(zone, hexes.MAX_SIDE), min(zone, hexes.MAX_SIDE) + 1)
        square = (Hex(end.column + across, end.row + down) for across in reach for down in reach)
        around = [place for place in square if min(place) >= 0 and hexes.distance(end, place) <= zone]
    crossed = sorted(place for step in hexes.line(start, end) for place in step)
    swept, rings = hexmap.outlines(crossed + around), tuple(map(_spot, marked))
    return fragment("map/overlay.html", _Overlay(_spot(start), _spot(end), swept, rings, blocked))


def charge(path: list[Hex], end: Hex) -> SafeString:
    """The hexes that the charger runs through, and a line for the last step into the target."""
    return fragment("map/overlay.html", _Overlay(_spot(path[-1]), _spot(end), hexmap.outlines(path), (), blocked=False))


def rings(fight: Fight, centre: Hex, radius_m: Decimal, known: HexSet) -> Rings:
    reached = landings.rings_around(fight, centre, radius_m)
    inner = hexsets.of(place for place, ring in reached.items() if ring == Ring.INNER)
    return Rings(hexmap.border(inner & known), hexmap.border(hexsets.of(reached) & known))


def at_spot(fight: Fight, intent: AtSpot, marked: Iterable[Hex] = (), known: HexSet = EVERYWHERE) -> SafeString:
    """The line to the aiming point, with the area or the blast's rings, limited to ground that the viewer knows."""
    ground, ends = Ground(fight), intent.ends(fight)
    if ends is None or not ground.inside(ends[1]):
        return mark_safe("")
    start, end = ends
    is_clear = cover.is_clear(
        fight, cover.eye_of(fight, fight.figure(intent.actor), start), cover.standing_at(fight, end)
    )
    shown = _Overlay(_spot(start), _spot(end), "", tuple(map(_spot, marked)), not is_clear)
    if area := hexsets.of(intent.swept(fight)):
        shown = shown._replace(area=hexmap.border(area & known))
    if blast_m := intent.blast_m(fight):
        shown = shown._replace(blast=rings(fight, end, blast_m, known))
    return fragment("map/overlay.html", shown)
