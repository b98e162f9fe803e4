"""The smoke or light that a blast leaves, and its end."""

from campaign.terms import Residue
from combat.engine.board import fog, light
from combat.engine.state.belongings import WeaponItem
from combat.engine.state.fight import Fight
from combat.engine.state.sources import MAX_SOURCES, Source
from combat.geometry import hexsets, plane
from combat.geometry.hexes import Hex
from combat.rules.values import changed

_USUAL_TURNS = {Residue.SMOKE: "smoke_turns", Residue.LIGHT: "flare_turns"}
_ENDS = {Residue.SMOKE: "The smoke clears.", Residue.LIGHT: "The flare burns out."}


def turns_of(fight: Fight, item: WeaponItem) -> int:
    assert item.leaves
    return item.turns or fight.book.whole(_USUAL_TURNS[item.leaves])


def leave(fight: Fight, item: WeaponItem, place: Hex) -> None:
    """A second in the same hex makes the first as wide and as lasting as the greater of the two."""
    assert item.leaves
    encounter, until = fight.encounter, fight.encounter.now.after(turns_of(fight, item))
    x, y = plane.centre(place, encounter.hex_m)
    # Just beside the centre, where a lamp of the GM's may stand and must outlast it.
    source = Source(item.leaves, round(x + 0.02, 3), round(y, 3), float(item.blast_m or 0), until)
    if (there := encounter.sources.get(source.key)) and there.until:
        until = there.until if there.until.has_reached(until) else until
        source = changed(source, radius_m=max(source.radius_m, there.radius_m), until=until)
    if len(encounter.sources) < MAX_SOURCES:
        fight.set_keys(encounter, "sources", {source.key: source})
        fog.follow_murk(fight)


def _is_in_view(fight: Fight, source: Source) -> bool:
    if not fight.encounter.columns:
        return False
    if source.kind == Residue.SMOKE:
        return source.key in fog.smoke_in_view(fight)
    return hexsets.has(fog.view(fight).lit, light.hex_of(fight.site.layout, source.at))


def end_due(fight: Fight) -> None:
    encounter = fight.encounter
    due = [source for source in encounter.sources.values() if source.until and encounter.now.has_reached(source.until)]
    for source in due if fight.keeps_log else ():
        fight.note_lapse(_ENDS[source.kind], secret=not _is_in_view(fight, source))
    if due:
        fight.set_keys(encounter, "sources", {source.key: None for source in due})
