"""What the players see of the map, and what they remember of it. They share one view."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

from campaign.terms import Residue
from combat.engine.board import cover, light, sightings, unnoticed
from combat.engine.state.answers import per_arrangement, per_roster
from combat.engine.state.battle_map import BattleMap
from combat.engine.state.encounter import Fog, Status
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.site import Site
from combat.engine.state.sources import Lighting, Source
from combat.engine.state.wording import Words, being
from combat.geometry import hexsets, shapes, sight
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet

# What `look` keeps up to date.
MEMORY = ("explored", "seen_terrain", "seen_lines", "seen_doors")
_LOOKS_ON_THE_WAY = 3


class View(NamedTuple):
    # Where a figure who stands is seen.
    clear: HexSet
    # That, and the faces of the solid ground around it.
    lit: HexSet
    # That, and what is remembered.
    known: HexSet


def _is_called_for(fight: Fight) -> bool:
    encounter = fight.encounter
    if encounter.fog != Fog.NONE or encounter.fog_declined or not encounter.columns:
        return False
    return encounter.is_murky or fight.site.map.has_walls


def in_force(fight: Fight) -> Fog:
    """During the set-up the fog follows any walls, night or smoke, unless the GM has chosen otherwise."""
    planned = fight.encounter.status == Status.PLANNED
    return Fog.SIGHT if planned and _is_called_for(fight) else fight.encounter.fog


def follow_walls(fight: Fight) -> None:
    """For the moments when players are first shown a map."""
    if _is_called_for(fight):
        fight.set(fight.encounter, fog=Fog.SIGHT)


def follow_murk(fight: Fight) -> None:
    """For when night falls or smoke rises on a map that the players have seen all of. They go on knowing it."""
    encounter = fight.encounter
    if encounter.running and encounter.is_murky and _is_called_for(fight):
        fight.set(encounter, fog=Fog.SIGHT)
        _remember(fight, hexsets.whole(encounter.columns, encounter.rows))


@per_roster
def is_on(fight: Fight) -> bool:
    return bool(fight.encounter.columns) and in_force(fight) != Fog.NONE


def belongs_to_players(figure: Figure) -> bool:
    """Whether it is one of the players' figures, which no fog hides."""
    return figure.side == "party" or figure.is_players


def _is_players_lookout(figure: Figure) -> bool:
    if not belongs_to_players(figure) or figure.inanimate or figure.sheet.fallen or figure.reserve:
        return False
    # What a hidden figure sees would show where it is. A player who owns the figure needs that view all the same.
    return not figure.hidden or figure.sheet.owner_id is not None


def _lookouts(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.hex and _is_players_lookout(figure)]


def _is_seen(fight: Fight, figure: Figure) -> bool:
    return any(sightings.in_sight(fight, one, one.hex, figure, figure.hex) for one in _lookouts(fight))


def _on_uneven_ground(fight: Fight) -> list[tuple[Figure, float]]:
    """The others on the map, each with how much higher its head is than that of an ordinary person who stands."""
    others = (one for one in fight.present if one.hex and not belongs_to_players(one)) if fight.is_uneven else ()
    return [(one, cover.eye_of(fight, one).height_m - cover.ordinary_head_m(fight)) for one in others]


def _seen_from(fight: Fight, figure: Figure, place: Hex) -> HexSet:
    return sightings.view_from(fight, figure, place, cover.ordinary_head_m(fight))


def _is_in(fight: Fight, figure: Figure, places: HexSet) -> bool:
    """Whether any part of it is."""
    return any(hexsets.has(places, place) for place in fight.hexes_of(figure))


def _showing(fight: Fight, figure: Figure) -> Iterator[Hex]:
    """The hexes in which the players see it."""
    for one in _lookouts(fight) if figure.hex else ():
        for here in shapes.extremes(fight.hexes_of(one)):
            theirs = fight.hexes_of(figure)
            yield from (there for there in theirs if sightings.in_sight(fight, one, here, figure, there, whole=False))


def _in_sight(fight: Fight) -> HexSet:
    encounter = fight.encounter
    # A character who wakes or dies after the ending changes nothing.
    if encounter.ended and encounter.final_view is not None:
        return encounter.final_view
    clear = 0
    for figure in _lookouts(fight):
        assert figure.hex is not None
        clear |= _seen_from(fight, figure, figure.hex)
    # These may be seen where an ordinary person would not be.
    tall = (one for one, higher in _on_uneven_ground(fight) if higher > 0)
    showing = (one for one in (*tall, *(one for one in fight.present if one.flash)) if not one.unseen)
    return clear | hexsets.of(
        place for one in showing if not _is_in(fight, one, clear) for place in _showing(fight, one)
    )


def _lying_low(fight: Fight, clear: HexSet) -> list[Figure]:
    """Those in a hex that is seen, who keep their heads behind something."""
    if fight.encounter.ended or in_force(fight) != Fog.SIGHT:
        return []
    low = (one for one, higher in _on_uneven_ground(fight) if higher < 0 and _is_in(fight, one, clear))
    return [one for one in low if not _is_seen(fight, one)]


@per_arrangement
def _clear_and_lit(fight: Fight) -> tuple[HexSet, HexSet]:
    clear = _in_sight(fight) & hexsets.whole(fight.encounter.columns, fight.encounter.rows)
    return clear, sight.with_faces(fight.site.layout, clear)


def view(fight: Fight) -> View:
    encounter = fight.encounter
    whole = hexsets.whole(encounter.columns, encounter.rows)
    if not is_on(fight):
        return View(whole, whole, whole)
    revealed = encounter.revealed & whole
    if encounter.fog == Fog.BRUSH:
        return View(revealed, revealed, revealed)
    explored, (clear, lit) = encounter.explored & whole, _clear_and_lit(fight)
    if encounter.ended:
        clear, lit = clear & explored, lit & explored
    return View(clear, lit, lit | revealed | explored)


@per_arrangement
def out_of_sight(fight: Fight) -> frozenset[int]:
    """The figures that the fog hides. That includes any off the map, which may be about to be put in the fog."""
    if not is_on(fight):
        return frozenset()
    clear = view(fight).clear
    others = (figure for figure in fight.figures.values() if not belongs_to_players(figure))
    beyond = [one for one in others if not (one.present and _is_in(fight, one, clear))]
    return frozenset([one.number for one in (*beyond, *_lying_low(fight, clear))])


def keep_unseen(fight: Fight) -> list[Words]:
    """Before the map goes, hides those whom its fog hides. Returns words for the GM."""
    fogged = fight.among(sorted(out_of_sight(fight))) if fight.encounter.running else []
    figures = [figure for figure in fogged if not figure.hidden]
    for figure in figures:
        fight.set(figure, hidden=True, fogged=True)
    numbers = [figure.number for figure in figures]
    return [being(numbers, "out of sight, and so hidden until you show them.")] if numbers else []


def kept_unseen(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.fogged and figure.hidden and not figure.reserve]


def take_over(fight: Fight) -> None:
    """Once there is a map again, those whom its fog hides need no other hiding."""
    if figures := kept_unseen(fight):
        fogged = out_of_sight(fight)
        for figure in figures:
            if figure.number in fogged:
                fight.set(figure, hidden=False, fogged=False)


def _differing(real: dict[str, Any], seen: dict[str, Any]) -> list[str]:
    return sorted({name for name, _ in real.items() ^ seen.items()})


def _noticed(fight: Fight, lit: HexSet) -> dict[str, dict[str, Any]]:
    """The painted hexes, lines and doors that are in view, and are not as the players remember them."""
    encounter, site = fight.encounter, fight.site
    terrain = {
        name: encounter.terrain.get(name)
        for name in _differing(encounter.terrain, encounter.seen_terrain)
        if hexsets.has(lit, Hex.named(name))
    }
    lines = {
        name: encounter.lines.get(name)
        for name in _differing(encounter.lines, encounter.seen_lines)
        if site.beside(encounter.lines.get(name) or encounter.seen_lines[name]) & lit
    }
    lines |= site.left_standing(encounter.lines, encounter.seen_lines, lines, lit)
    doors = {
        name: encounter.doors.get(name)
        for name in _differing(encounter.doors, encounter.seen_doors)
        if int(name) in site.doors and site.beside(site.doors[int(name)]) & lit
    }
    return {"seen_terrain": terrain, "seen_lines": lines, "seen_doors": doors}


def _updated(seen: dict[str, Any], noticed: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in (seen | noticed).items() if value is not None}


def note_edit(fight: Fight, before: BattleMap, after: BattleMap) -> None:
    """After an edit of the campaign's map, which may be put away just now."""
    encounter = fight.encounter
    if encounter.running and encounter.fog == Fog.SIGHT:
        known = encounter.explored | encounter.revealed
        unnoticed.note(fight, before, after, known, view(fight).lit if encounter.columns else 0)


def remembered_plan(fight: Fight) -> BattleMap | None:
    """The campaign's map as the players believe it to be drawn, if they have missed any edit of it."""
    encounter = fight.encounter
    if encounter.unnoticed and encounter.shown_map and encounter.fog == Fog.SIGHT:
        return unnoticed.as_remembered(fight, view(fight).lit)
    return None


def as_last_seen(fight: Fight) -> BattleMap:
    """The whole map, with each wall, door and painted hex as the players believe it to be."""
    encounter, plan = fight.encounter, remembered_plan(fight)
    site = Site(encounter, plan, fight.book) if plan else fight.site
    noticed = _noticed(fight, view(fight).lit)
    return site.with_changes(*(_updated(getattr(encounter, field), news) for field, news in noticed.items()))


def _remember(fight: Fight, lit: HexSet) -> None:
    encounter = fight.encounter
    explored = encounter.explored
    if encounter.fog == Fog.SIGHT and lit & ~explored:
        fight.set(encounter, explored=explored | lit)
    unnoticed.notice(fight, lit)
    for field, news in _noticed(fight, lit).items():
        fight.set_keys(encounter, field, news)


def look(fight: Fight) -> None:
    """The players take in what is now in view. Nothing is explored while the GM sets up."""
    if is_on(fight) and fight.encounter.running:
        _remember(fight, view(fight).lit)


def look_last(fight: Fight) -> None:
    """Before the ending: the players keep this view."""
    if is_on(fight):
        look(fight)
        # That view is only a set of hexes, and would show them.
        for figure in _lying_low(fight, view(fight).clear):
            fight.set(figure, hidden=True, fogged=figure.fogged or not figure.hidden)
        fight.set(fight.encounter, final_view=view(fight).clear)


def look_along(fight: Fight, figure: Figure, path: Iterable[Hex]) -> None:
    """The players take in what one of their figures sees along a path.

    A view from every hex would be slow, so the figure looks a few times, and wherever the path is still unseen.
    """
    encounter = fight.encounter
    if not (is_on(fight) and encounter.running and encounter.fog == Fog.SIGHT and _is_players_lookout(figure)):
        return
    layout, places, clear = fight.site.layout, list(path), 0
    # A figure that the GM put through a wall has not really come this way.
    if not all(onward in layout.neighbours(place) for place, onward in pairwise(places)):
        return
    apart = max(_LOOKS_ON_THE_WAY, ceil(len(places) / _LOOKS_ON_THE_WAY))
    if encounter.is_murky:
        # However little else it sees, it sees the hexes beside its path.
        clear = hexsets.of(places) | layout.survey.beside(hexsets.of(places)) & ~layout.survey.solid
    for count, place in enumerate(reversed(places)):
        if count % apart == 0 or not hexsets.has(clear, place):
            clear |= _seen_from(fight, figure, place)
    _remember(fight, sight.with_faces(layout, clear))


@per_arrangement
def smoke_in_view(fight: Fight) -> dict[str, Source]:
    """The clouds of which the players see any edge, by key."""
    near = hexsets.grown(view(fight).clear)
    clouds = ((key, source) for key, source in fight.encounter.sources.items() if source.kind == Residue.SMOKE)
    return {key: source for key, source in clouds if fight.encounter.columns and light.cloud(fight, source) & near}


@per_arrangement
def seen_lighting(fight: Fight) -> Lighting:
    """The light on the ground that is in the players' view, and the smoke that they see over ground that they know."""
    (bright, dim, _), seen, smoke = light.lighting(fight), view(fight), 0
    for source in smoke_in_view(fight).values():
        smoke |= light.cloud(fight, source)
    return Lighting(bright & seen.lit, dim & seen.lit, smoke & hexsets.grown(seen.known))
