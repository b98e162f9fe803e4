"""The drawing tools, which the map editor and a fight share. static/js/drawing/ reads them from maps/palette.html."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from campaign.terms import Residue
from combat.engine.state.drawing import LineKind
from combat.engine.state.strokes import BrushKind
from combat.web.common.fragments import fragment
from combat.web.maps.patches import CRATE_M


class _LineTool(NamedTuple):
    kind: LineKind
    key: str
    # What its Height box says while it is empty. A line without one takes no armour either.
    usual_height: str = ""


class _GroundTool(NamedTuple):
    name: str
    key: str
    brush: BrushKind
    # As `patches.Look.kind`.
    look: str
    hint: str
    height_m: int | None = None
    # Whether a drag spans a rectangle, until the GM chooses the brush.
    spans: bool = False


class _SourceTool(NamedTuple):
    kind: Residue
    key: str
    radius_m: int
    hint: str


class _Palette(NamedTuple):
    lines: tuple[_LineTool, ...]
    ground: tuple[_GroundTool, ...]
    sources: tuple[_SourceTool, ...]


_PALETTE = _Palette(
    lines=(
        _LineTool(LineKind.WALL, "w", "no limit"),
        _LineTool(LineKind.LOW_WALL, "l", "usual"),
        _LineTool(LineKind.WINDOW, "i", "usual"),
        _LineTool(LineKind.BARS, "b"),
        _LineTool(LineKind.DOOR, "d"),
        _LineTool(LineKind.LOCKED_DOOR, "o"),
        _LineTool(LineKind.SECRET_DOOR, "x"),
    ),
    ground=(
        _GroundTool("Solid", "s", BrushKind.SOLID, "solid", "Nobody enters it or sees through it."),
        _GroundTool("Crate", "c", BrushKind.CRATE, "crate", "Cover that can be climbed.", CRATE_M),
        _GroundTool("Roof", "r", BrushKind.HEIGHT, "raised", "Raised ground of any height.", 3, spans=True),
        _GroundTool("Trench", "t", BrushKind.HEIGHT, "sunken", "Sunken ground of any depth.", -1),
        _GroundTool("Stairs", "a", BrushKind.STAIRS, "stairs", "They join any two heights."),
        _GroundTool("Rough", "g", BrushKind.ROUGH, "rough", "It is slow to cross."),
        _GroundTool("No floor", "n", BrushKind.NO_FLOOR, "no_floor", "Deep water or a chasm.", spans=True),
    ),
    sources=(_SourceTool(Residue.LIGHT, "h", 6, "After dark it is bright to its radius, and dim beyond."),),
)
_SMOKE = _SourceTool(Residue.SMOKE, "z", 5, "Nobody sees into or through it, until it is erased.")


def palette(in_a_fight: bool = False) -> SafeString:
    """Smoke is no part of a campaign's map."""
    sources = (*_PALETTE.sources, _SMOKE) if in_a_fight else _PALETTE.sources
    return fragment("maps/palette.html", _PALETTE._replace(sources=sources))
