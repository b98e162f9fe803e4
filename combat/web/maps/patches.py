"""Painted hexes, drawn as patches: one outline for all ground of a kind, and one label for each stretch of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import dist
from statistics import fmean
from typing import NamedTuple

from campaign.cache import Cache, cached
from combat.engine.state.drawing import Paint, Surface
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.hexsets import HexSet
from combat.web.board import hexmap

# As the Crate tool paints it. A crate of this height needs no label.
CRATE_M = 1
# Anything higher is called a roof.
_LEDGE_M = 1.5


class Look(NamedTuple):
    # Looks are drawn in this order, so that a surface lies over its height.
    layer: int
    # A class in map_layers.css, and the name of a pattern in patterns.html.
    kind: str
    name: str
    height_m: float = 0


class Patch(NamedTuple):
    kind: str
    says: str
    border: str
    label: str
    # Where the label goes, as the arguments of an SVG translation.
    spots: tuple[str, ...]


_TERRAINS = {
    Terrain.WALL: Look(2, "solid", "solid"),
    Terrain.DOOR: Look(2, "door", "door"),
    Terrain.OPEN_DOOR: Look(2, "open_door", "open door"),
}
_SURFACES = {
    Surface.STAIRS: Look(1, "stairs", "stairs"),
    Surface.ROUGH: Look(1, "rough", "rough ground"),
    Surface.NO_FLOOR: Look(1, "no_floor", "no floor"),
}
_BY_LOOK: Cache[tuple[int, dict[Look, HexSet]]] = Cache(lambda found: 250 * found[0] + 9000 * len(found[1]) + 500)


def metres(height_m: float) -> str:
    return f"{height_m:g} m".replace("-", "−")


def _looks(paint: Paint) -> Iterator[Look]:
    if isinstance(paint, Terrain):
        yield _TERRAINS[paint]
        return
    if paint.surface == Surface.CRATE:
        yield Look(0, "crate", "crate", paint.height_m)
    elif paint.height_m > 0:
        yield Look(0, "raised", "roof" if paint.height_m > _LEDGE_M else "raised ground", paint.height_m)
    elif paint.height_m < 0:
        yield Look(0, "sunken", "trench", paint.height_m)
    if paint.surface in _SURFACES:
        yield _SURFACES[paint.surface]


def _by_look(terrain: Mapping[str, Paint]) -> tuple[int, dict[Look, HexSet]]:
    painted: defaultdict[Paint, list[Hex]] = defaultdict(list)
    for name, paint in terrain.items():
        painted[paint].append(Hex.named(name))
    found: defaultdict[Look, HexSet] = defaultdict(int)
    for paint, places in painted.items():
        for look in _looks(paint):
            found[look] |= hexsets.of(places)
    return len(terrain), dict(sorted(found.items()))


def _stretches(places: HexSet) -> Iterator[HexSet]:
    """The connected parts."""
    while places:
        stretch = places & -places
        while (wider := hexsets.grown(stretch) & places) != stretch:
            stretch = wider
        yield stretch
        places &= ~stretch


@cached
def _middle(stretch: HexSet) -> Hex:
    """A hex as far from the edge as any, so that the label of a ring or a bend lies on it."""
    while True:
        inner = stretch
        for direction in hexes.DIRECTIONS:
            inner &= hexsets.stepped(stretch, direction)
        if not inner:
            innermost = hexsets.members(stretch)
            mean = fmean(place.column for place in innermost), fmean(place.row for place in innermost)
            return min(innermost, key=lambda place: dist(place, mean))
        stretch = inner


@cached
def _patch(look: Look, places: HexSet) -> Patch:
    label = metres(look.height_m) if look.layer == 0 else ""
    is_labelled = label and (look.kind, look.height_m) != ("crate", CRATE_M)
    spots = [" ".join(hexmap.centre(_middle(stretch))) for stretch in _stretches(places)] if is_labelled else []
    return Patch(look.kind, f"{look.name}, {label}" if label else look.name, hexmap.border(places), label, tuple(spots))


def patches(terrain: Mapping[str, Paint], within: HexSet) -> list[Patch]:
    # A frozenset keeps its hash, which the cache asks for several times.
    _, by_look = _BY_LOOK.get(frozenset(terrain.items()), lambda: _by_look(terrain))
    return [_patch(look, shown) for look, places in by_look.items() if (shown := places & within)]
