"""How well lit a hex or a figure is to one pair of eyes, and what darkness and smoke hide from them."""

from collections.abc import Iterable
from decimal import Decimal
from math import dist

from campaign.cache import Cache, cached
from campaign.terms import Light, Residue
from combat.engine.board import cover
from combat.engine.state.answers import per_arrangement, per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sources import Lighting, Source, replaced
from combat.geometry import hexes, hexsets, plane, sight
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.geometry.plane import Point
from combat.geometry.sight import Eye
from combat.geometry.walls import Layout

_BY_NIGHT_SIGHT = {Light.BRIGHT: Light.BRIGHT, Light.DIM: Light.BRIGHT, Light.DARK: Light.DIM}
# Smoke rolls over anything of limited height, as if it were seen from this high up.
_OVER_ALL_M = 1000.0

_fixed_lightings: Cache[Lighting] = Cache(lambda found: sum(places.bit_length() for places in found) // 7 + 5000)


def hex_of(layout: Layout, point: Point) -> Hex:
    """The nearest on the point's own side of any wall, since a lamp often hangs on one."""
    under = plane.hex_at(*point, layout.hex_m)
    near = sorted((under, *hexes.neighbours(under)), key=lambda place: dist(plane.centre(place, layout.hex_m), point))
    usable = (place for place in near if layout.on_picture(place) and place not in layout.solid)
    return next((place for place in usable if not layout.parts(place, point)), under)


@per_roster
def sources(fight: Fight) -> list[Source]:
    """The map's lamps, with the encounter's own lights and smoke."""
    return replaced(fight.site.plan.lights, fight.encounter.sources.values()) if fight.encounter.columns else []


def cloud(fight: Fight, source: Source) -> HexSet:
    layout = fight.site.layout
    return sight.seen(layout, Eye(hex_of(layout, source.at), _OVER_ALL_M), _OVER_ALL_M, source.radius_m)


def _pool(fight: Fight, place: Hex, radius_m: float | Decimal) -> Lighting:
    """A light is at the height of a head, and falls on the hexes where it would be seen."""
    lamp, layout = cover.standing_at(fight, place), fight.site.layout
    dim_m = Decimal(str(radius_m)) * fight.book.number("dim_factor")
    return Lighting(*(sight.seen(layout, lamp, lamp.height_m, metres) for metres in (radius_m, dim_m)))


def _united(parts: Iterable[Lighting]) -> Lighting:
    bright = dim = smoke = 0
    for part in parts:
        bright, dim, smoke = bright | part.bright, dim | part.dim, smoke | part.smoke
    return Lighting(bright, dim, smoke)


@per_roster
def _fixed(fight: Fight) -> Lighting:
    layout, is_day = fight.site.layout, fight.encounter.time_of_day == "day"
    counted = tuple(source for source in sources(fight) if source.kind == Residue.SMOKE or not is_day)

    def spread(source: Source) -> Lighting:
        if source.kind == Residue.SMOKE:
            return Lighting(smoke=cloud(fight, source))
        return _pool(fight, hex_of(layout, source.at), source.radius_m)

    return _fixed_lightings.get(
        (layout.survey.token, cover.ordinary_head_m(fight), fight.book.number("dim_factor"), counted),
        lambda: _united(map(spread, counted)),
    )


def _shines_m(figure: Figure) -> Decimal | None:
    """The radius of its light. One that the GM hides gives none, since the pool would show where it is."""
    if not figure.lit or figure.reserve or (figure.unseen and not figure.is_players):
        return None
    torch = figure.torch
    return torch.item.light_m if torch else None


def carried_by(fight: Fight, figure: Figure, place: Hex | None) -> Lighting:
    radius_m = _shines_m(figure)
    return _pool(fight, place, radius_m) if radius_m and place else Lighting()


@per_arrangement
def lighting(fight: Fight) -> Lighting:
    if fight.seen_lighting is not None:
        return fight.seen_lighting
    if not fight.encounter.columns:
        return Lighting()
    bearers = () if fight.encounter.time_of_day == "day" else (figure for figure in fight.present if figure.lit)
    return _united((_fixed(fight), *(carried_by(fight, figure, figure.hex) for figure in bearers)))


def has_night_sight(figure: Figure) -> bool:
    weapon = figure.in_hand
    return figure.sheet.sees_at_night or (weapon is not None and weapon.item.remote_sight)


def _to_the_naked_eye(fight: Fight, figure: Figure | None, place: Hex | None) -> Light:
    encounter = fight.encounter
    if encounter.time_of_day == "day" or (figure and _shines_m(figure)):
        return Light.BRIGHT
    # With no map to say where the lights are, darkness hides nobody.
    if place is None or not encounter.columns:
        return Light.DIM
    bright, dim, _ = lighting(fight)
    if hexsets.has(bright, place):
        return Light.BRIGHT
    is_dim = encounter.time_of_day == "dusk" or hexsets.has(dim, place) or (figure and figure.flash)
    return Light.DIM if is_dim else Light.DARK


def on(fight: Fight, viewer: Figure, figure: Figure | None, place: Hex | None) -> Light:
    """The light on a figure in that place, or on the hex itself, as the viewer has it."""
    light = _to_the_naked_eye(fight, figure, place)
    return _BY_NIGHT_SIGHT[light] if light != Light.BRIGHT and has_night_sight(viewer) else light


def is_dim_to(fight: Fight, firer: Figure, target: Figure) -> bool:
    """Whether a shot takes the modifier. One into the dark, as from the next hex, takes it too."""
    if fight.encounter.time_of_day == "day":
        return False
    return all(on(fight, firer, target, place) != Light.BRIGHT for place in fight.hexes_of(target) or (None,))


@cached
def _as_solid(columns: int, rows: int, smoke: HexSet) -> Layout:
    """Smoke stops sight exactly as solid ground does."""
    return Layout(columns, rows, 1, solid=frozenset(hexsets.members(smoke)))


def _smoke_between(fight: Fight, start: Hex, end: Hex) -> bool:
    smoke, encounter = lighting(fight).smoke, fight.encounter
    if not smoke:
        return False
    is_inside = hexsets.has(smoke, start) or hexsets.has(smoke, end)
    return is_inside or _as_solid(encounter.columns, encounter.rows, smoke).blocked(start, end)


def hidden_by(fight: Fight, viewer: Figure, start: Hex, figure: Figure | None, end: Hex) -> str:
    """Gives "smoke", "darkness" or "", for a figure or with None for the hex itself."""
    if hexes.distance(start, end) <= 1:
        return ""
    if _smoke_between(fight, start, end):
        return "smoke"
    return "darkness" if on(fight, viewer, figure, end) == Light.DARK else ""


def made_out(fight: Fight, viewer: Figure, place: Hex, in_line: HexSet, middle: Hex | None = None) -> HexSet:
    """Of the hexes to which the viewer would have a line from that place, those that `hidden_by` leaves.

    A large viewer's own light shines from its `middle`.
    """
    encounter, (_, dim, smoke) = fight.encounter, lighting(fight)
    far = in_line
    if encounter.time_of_day == "night" and not has_night_sight(viewer):
        far &= dim | carried_by(fight, viewer, middle or place).dim
    if hexsets.has(smoke, place):
        far = 0
    elif smoke and far:
        far &= ~smoke & sight.seen(_as_solid(encounter.columns, encounter.rows, smoke), Eye(place, 0), 0)
    return far | in_line & hexsets.grown(hexsets.of([place]))
