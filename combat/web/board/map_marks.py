"""What is drawn on the ground: areas that are under fire, where the latest blast came down, and dropped equipment."""

from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from combat.engine.actions import loot
from combat.engine.board import fog, zones
from combat.engine.board.ground import Ground
from combat.engine.board.zones import Covered
from combat.engine.state.fight import Fight
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.knowledge.visibility import Audience, EntryView
from combat.rules import blast
from combat.web.board import hexmap, overlay, sentries
from combat.web.board.last_blast import last_blast
from combat.web.common.fragments import fragment, joined
from combat.web.common.memo import once_for


class _Zone(NamedTuple):
    firer: str
    side: str
    border: str
    # An SVG path from the firer to the zone's label.
    line: str
    x: str
    y: str
    # True if the GM sees the zone and the players do not.
    secret: bool


class _Landing(NamedTuple):
    rings: overlay.Rings
    # Each is empty where the viewer does not know it.
    at: str
    aimed_at: str
    scatter: str
    secret: bool


class _Pile(NamedTuple):
    at: str
    hex: str
    names: str
    secret: bool


class _Marks(NamedTuple):
    zones: tuple[_Zone, ...]
    landing: _Landing | None
    piles: tuple[_Pile, ...]


def _zone(fight: Fight, covered: Covered, known: HexSet, audience: Audience) -> _Zone | None:
    firer, _, zone = covered
    if not audience.is_gm and (zone.secret or firer.number in audience.hidden):
        return None
    places = [place for place in zones.hexes_of(fight, firer, zone) if hexsets.has(known, place)]
    centre = zone.centre
    if not (places and centre and zone.stood):
        return None
    # Prefer an empty hex, since a token would cover the label.
    tokens = {place for place, figure in fight.placed.items() if figure.number not in audience.hidden}
    named_at = min(places, key=lambda place: (place in tokens, hexes.distance(centre, place), place.row))
    line = hexmap.line([zone.stood, centre if centre in places else named_at])
    secret = audience.is_gm and (zone.secret or firer.unseen or firer.number in fog.out_of_sight(fight))
    border = hexmap.border(hexsets.of(places))
    return _Zone(firer.label, firer.side, border, line, *hexmap.centre(named_at), secret)


def _landing(fight: Fight, view: EntryView, known: HexSet) -> _Landing | None:
    situation, result = view.entry.story.situation, view.entry.story.result
    assert situation is not None
    place = result.landing.place if result and result.landing else None
    weapon, aim = situation.attacker.weapon, blast.on_target(situation).place
    if not (place and weapon and weapon.blast_m and Ground(fight).inside(place)):
        return None
    # Smoke and light show for themselves.
    if weapon.touches_nobody:
        return None
    rings = overlay.rings(fight, place, weapon.blast_m, known)
    if not rings.whole:
        return None
    at = " ".join(hexmap.centre(place)) if hexsets.has(known, place) else ""
    aimed_at = scatter = ""
    if at and aim and aim != place and hexsets.has(known, aim) and view.sees(situation.attacker.key):
        aimed_at, scatter = " ".join(hexmap.centre(aim)), hexmap.line([aim, place])
    return _Landing(rings, at, aimed_at, scatter, secret=view.entry.secret)


def _piles(fight: Fight, finds: list[loot.Find], known: HexSet, audience: Audience) -> tuple[_Pile, ...]:
    by_hex: dict[Hex, list[loot.Find]] = {}
    for found in finds:
        place = found.place
        if (
            place
            and hexsets.has(known, place)
            and Ground(fight).inside(place)
            and found.owner.number not in audience.hidden
        ):
            by_hex.setdefault(place, []).append(found)
    piles = []
    for place, here in sorted(by_hex.items()):
        names = ", ".join(found.piece.item.name for found in here)
        secret = audience.is_gm and all(found.owner.unseen for found in here)
        piles.append(_Pile(" ".join(hexmap.centre(place)), place.name, names, secret))
    return tuple(piles)


def _marks(fight: Fight, audience: Audience) -> SafeString:
    if not (fight.encounter.columns and fight.encounter.running):
        return mark_safe("")
    covered, finds = once_for(fight, "on the ground", lambda: (zones.all_covered(fight), loot.dropped(fight)))
    view = last_blast(fight, audience)
    if not (covered or view or finds):
        return mark_safe("")
    known = overlay.EVERYWHERE if audience.is_gm else fog.view(fight).known
    seen = tuple(filter(None, (_zone(fight, each, known, audience) for each in covered)))
    landing = _landing(fight, view, known) if view else None
    shown = _Marks(seen, landing, _piles(fight, finds, known, audience))
    # Even an empty layer would tell a player that something is hidden.
    return fragment("map/marks.html", shown) if any(shown) else mark_safe("")


def marks(fight: Fight, audience: Audience) -> SafeString:
    return joined([sentries.layer(fight, audience), _marks(fight, audience)])
