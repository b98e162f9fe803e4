"""Drawing on the map during an encounter. It changes this encounter alone, and the campaign's map stays as it is."""

from collections.abc import Mapping
from itertools import count

from campaign.terms import RefusedError
from combat.engine.actions.door import holds_parted
from combat.engine.board import zones
from combat.engine.board.ground import Ground
from combat.engine.edits.lighting import put_sources
from combat.engine.edits.maps import make_room, say_edited
from combat.engine.state.drawing import LEVEL, MAX_MAP_DOOR, Floor, Line, LineKind, Paint, Surface
from combat.engine.state.fight import Fight
from combat.engine.state.site import key_of
from combat.engine.state.strokes import LineIndex, Stroke, redrawn
from combat.geometry.hexes import Hex
from combat.rules.terms import counted


def _put_paint(fight: Fight, painted: Mapping[str, Paint]) -> int:
    """A visible figure's hex keeps its footing. A hidden one's does not, since the gap would give it away."""
    ground, site, changes = Ground(fight), fight.site, {}
    seen = {place for figure in fight.present if not figure.unseen for place in fight.hexes_of(figure)}
    for name, paint in painted.items():
        place = Hex.named(name)
        has_footing = isinstance(paint, Floor) and paint.surface != Surface.NO_FLOOR
        if ground.inside(place) and (has_footing or place not in seen) and paint != (site.painted(place) or LEVEL):
            changes[place.name] = None if paint == site.plan.terrain.get(place.name, LEVEL) else paint
    fight.set_keys(fight.encounter, "terrain", changes)
    return len(changes)


def _put_lines(fight: Fight, stroke: Stroke) -> bool:
    """Returns whether anything changed."""
    encounter, site = fight.encounter, fight.site
    known = (*encounter.lines.values(), *encounter.seen_lines.values())
    ids = count(max(MAX_MAP_DOOR, *(line.id for line in known), *map(int, encounter.doors), 0) + 1)
    before, planned = site.map.lines, LineIndex(site.plan.lines)
    after = redrawn(before, stroke, ids.__next__)
    came, went = set(after) - set(before), set(before) - set(after)
    changes: dict[str, Line | None] = {}
    for line in went:
        changes[key_of(line)] = Line(line.ends, LineKind.ERASED) if planned.at(line.ends) else None
    changes |= {key_of(line): line for line in came}
    fight.set_keys(encounter, "lines", dict(sorted(changes.items())))
    # A door that keeps its id stands as it is now drawn.
    fight.set_keys(encounter, "doors", {str(line.id): None for line in came if line.is_door})
    return bool(came or went)


def _lines_in_words(stroke: Stroke) -> str:
    if len(stroke.draw) == 1:
        kind = stroke.draw[0].kind
        return "Bars are drawn." if kind == LineKind.BARS else f"A {kind.label} is drawn."
    done = "drawn" if stroke.draw else "erased"
    return f"{counted(len(stroke.draw or stroke.erase), 'line is', 'lines are')} {done}."


def paint(fight: Fight, painted: Mapping[str, Paint]) -> None:
    if hexes := _put_paint(fight, painted):
        _say(fight, f"{counted(hexes, 'hex is', 'hexes are')} painted.")


def draw(fight: Fight, stroke: Stroke) -> None:
    if not fight.encounter.columns:
        raise RefusedError("there is no map to draw on")
    if _put_lines(fight, stroke):
        _say(fight, _lines_in_words(stroke))
    if stroke.sources and (said := put_sources(fight, stroke.sources)):
        _say(fight, said)
    if stroke.brush:
        paint(fight, stroke.brush.painted(fight.site.map.terrain))


def _say(fight: Fight, what: str) -> None:
    aftermath = [*make_room(fight), *holds_parted(fight)]
    if zones.owed(fight):
        # Only an ordinary entry draws the fire at those who have lost their cover.
        fight.say(what, secret=True, aftermath=aftermath)
    else:
        say_edited(fight, what, aftermath)
