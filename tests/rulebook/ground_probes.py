"""A small map on which every number about ground makes a difference."""

from decimal import Decimal
from functools import cache

from combat.engine.actions.collision import Collision
from combat.engine.actions.melee import Strike
from combat.engine.board import cover, landings, light, routes
from combat.engine.board.ground import Ground
from combat.engine.edits import lifetime, maps
from combat.engine.play import play
from combat.engine.state import sizes
from combat.engine.state.fight import Fight
from combat.engine.state.sheet import Sheet
from combat.engine.upkeep import residues
from combat.geometry.hexes import Hex
from combat.geometry.plane import centre
from combat.rules.dice import Dice
from combat.rules.terms import Posture
from combat.rules.values import changed
from tests.engine.board.night import FLARE, SMOKE, let_it_be, put
from tests.engine.board.uneven import across, brush, draw
from tests.engine.field import Always, add
from tests.engine.raid import planned

GROUND_NUMBERS = (
    *("step_m", "climb_m", "climb_cost_m", "rough_factor", "higher_m", "reach_height_m", "fall_m", "fall_dpv"),
    *("low_wall_m", "wall_armour", "low_wall_armour", "ground_armour", "join_m", "corner_hexes", "corner_aside"),
    *("part_heights_m", "blast_eye_m", "lob_m", "object_width", "object_height", "object_most_m"),
    *("dim_factor", "smoke_turns", "flare_turns"),
)
# A column each, on row 2.
_RISES = {0: 0.5, 2: 1.5, 4: 2.9, 6: 1}


@cache
def _scene():
    fight = planned()
    maps.lay_out(fight, 12, 8, Decimal(2))
    add(fight, "Thug", "party", (10, 0))
    add(fight, "Guard", "enemies", (10, 6))
    lifetime.start(fight)
    for column, height_m in _RISES.items():
        brush(fight, "height", (column, 2), height_m=height_m)
    brush(fight, "rough", (8, 2))
    across(fight, "low_wall", 4, 0.5)
    x, y = centre(Hex(10, 2), 2)
    draw(fight, "wall", x + 0.9, y - 1, x + 3, y - 1)
    x, y = centre(Hex(8, 6), 2)
    draw(fight, "wall", x - 1, y + 1, x - 0.075, y + 1)
    draw(fight, "wall", x + 0.075, y + 1, x + 1, y + 1)
    return fight


def _at_each_rise(fight, one, other):
    for column in (*_RISES, 8):
        fight.set(one, hex=Hex(column, 1))
        fight.set(other, hex=Hex(column, 2))
        yield Strike(actor=one.number, target=other.number).completed(fight).higher
        yield Ground(fight).within_reach(one, other)
        yield routes.to_hex(fight, one, other.hex).effort, fight.site.layout.can_step(one.hex, 3)
        yield landings.can_be_lobbed(Ground(fight), one.hex, Hex(column, 3))
        fight.set(one, hex=Hex(column, 3))
        yield Collision(actor=one.number, target=other.number, attacker_tackling=True).situation(fight).target.drop_m


def _covers(fight, one, other):
    for start, end in (((10, 0), (10, 2)), ((6, 0), (6, 3)), ((10, 3), (10, 5)), ((8, 5), (8, 7)), ((10, 6), (10, 3))):
        fight.set(one, hex=Hex(*start))
        fight.set(other, hex=Hex(*end))
        for posture in Posture:
            fight.set(other, posture=posture)
            yield cover.cover_against(fight, one, other)
            yield cover.cover_of(fight, cover.blast_at(fight, one.hex), other)


def _night(fight):
    let_it_be(fight, "night")
    put(fight, "light", (4, 6), 4)
    return [light.lighting(fight), *(residues.turns_of(fight, changed(item, turns=None)) for item in (SMOKE, FLARE))]


def _objects(book):
    sheets = [Sheet(book, height_m=Decimal(size_m)) for size_m in (2, 30)]
    return [(sizes.object_width_m(sheet), sizes.object_height_m(sheet)) for sheet in sheets]


def ground(book):
    scene = _scene().copy()
    for figure in scene.figures.values():
        figure.sheet = figure.sheet.varied(book=book)
    fight = Fight(scene.campaign, scene.counters, scene.encounter, book, "", scene.figures.values())
    one, other = fight.present
    found = list(_at_each_rise(fight, one, other))
    fight.set(one, hex=Hex(4, 3))
    fight.set(other, hex=Hex(4, 2))
    tackle = Collision(actor=one.number, target=other.number, attacker_tackling=True, overrule=True)
    found.append([hit.damage for hit in play(fight, tackle, Dice(rng=Always(1))).story.result.hits])
    return [*found, *_covers(fight, one, other), *_night(fight), *_objects(book)]
