"""A change of scale or grid leaves everyone and everything on its own side of every wall."""

import random
from decimal import Decimal

import pytest

from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.move import Move
from combat.engine.board import fog
from combat.engine.edits import by_hand, maps, placing
from combat.engine.edits.regrid import Regrid
from combat.engine.history import corrections
from combat.engine.history.history import History
from combat.engine.kinds import intent_of
from combat.engine.play import play
from combat.engine.state.drawing import Line
from combat.engine.state.encounter import Fog
from combat.engine.state.fight import Fight
from combat.engine.state.map_grid import Grid, laid
from combat.engine.upkeep import log
from combat.geometry import hexsets, paths, plane
from combat.geometry.hexes import Hex, Terrain
from combat.geometry.plane import Segment
from combat.rules.dice import Dice
from combat.rules.values import changed
from tests.engine.field import Always, call, killing
from tests.engine.gm import GM, LEG, MISS
from tests.engine.players import named, usual

SIZES = ("0.5", "0.9", "1.3", "1.5", "1.8", "2", "2.5", "3")


def on(fight, map):
    """The same fight, with this map in the campaign."""
    figures = fight.figures.values()
    other = Fight(fight.campaign, fight.counters, fight.encounter, fight.book, fight.book_digest, figures, {1: map})
    other.entries, other.before = fight.entries, fight.before
    return other


def regridded(fight, hex_m, scale=1):
    """As saving the map does it."""
    before = fight.maps[1]
    map = laid(before, Grid.over(before.width_m * scale, before.height_m * scale, Decimal(hex_m)))
    fight = on(fight, map)
    play(fight, Regrid(grid=Grid.of(map), solid=hexsets.to_text(hexsets.of(before.solid))))
    return fight


def divided(fight, rng, solid):
    """A wall runs from the top of the picture to the bottom. The party stands along it, facing the rest across it."""
    map = changed(fight.map, lines=[], terrain={})
    map = laid(map, Grid.over(map.width_m, map.height_m, Decimal(rng.choice(SIZES))))
    if solid:
        map.terrain = {Hex(map.columns // 2, row).name: Terrain.WALL for row in range(map.rows)}
    else:
        # Some run exactly through the centres of hexes.
        upright = plane.centre(Hex(map.columns // 2, 0), map.hex_m).x
        top, bottom = rng.choice([(upright, upright), (rng.uniform(10, 20), rng.uniform(10, 20))])
        map.lines = [Line(Segment(top, 0, bottom, float(map.height_m)))]
    fight = on(fight.copy(), map)
    fight.set(fight.encounter, **dict(Grid.of(map)), fog=Fog.SIGHT, explored=0, terrain={})
    layout = fight.site.layout
    west, east = (sum(paths.rings(layout, Hex(column, 1))) for column in (0, map.columns - 2))
    beside = {
        True: hexsets.members(west & hexsets.grown(hexsets.grown(east))),
        False: hexsets.members(east & hexsets.grown(hexsets.grown(west))),
    }
    for figure in fight.present:
        fight.set(figure, hex=None)
        free = [place for place in beside[fog.belongs_to_players(figure)] if layout.on_picture(place)]
        fight.set(figure, hex=rng.choice([place for place in free if place not in fight.placed]))
    log.look(fight)
    return fight


@pytest.mark.parametrize("solid", [False, True])
def test_nobody_changes_sides_and_no_fog_lifts(fight, solid):
    for seed in range(8):
        rng = random.Random(seed)
        after = regridded(divided(fight, rng, solid), rng.choice(SIZES), rng.choice([1, 1, Decimal("1.4")]))
        layout = after.site.layout
        west = sum(paths.rings(layout, Hex(0, 1)))
        for figure in after.present:
            assert figure.hex, f"seed {seed}"
            assert hexsets.has(west, figure.hex) == fog.belongs_to_players(figure), f"seed {seed}"
        assert not fog.view(after).known & sum(paths.rings(layout, Hex(layout.columns - 2, 1))), f"seed {seed}"


def test_with_no_room_on_his_side_a_figure_leaves_the_map(fight):
    map, vasquez = changed(fight.map), named(fight, "Vasquez")
    x, y = plane.centre(vasquez.hex, map.hex_m)
    corners = [(x - 0.1, y - 0.1), (x + 0.1, y - 0.1), (x + 0.1, y + 0.1), (x - 0.1, y + 0.1)]
    map.lines = [Line(Segment(*corner, *corners[index - 1])) for index, corner in enumerate(corners)]
    after = regridded(on(fight, map), "2.7")
    assert vasquez.hex is None
    assert "no room on that side" in after.entries[-1].story.aftermath[0][1]


def test_it_keeps_the_metres_moved_and_draws_no_fire(fight):
    play(fight, placing.FollowMap(on=True))
    firer, vasquez = named(fight, "Lindqvist"), named(fight, "Vasquez")
    call(fight, firer)
    play(
        fight,
        AreaFire(actor=firer.number, weapon=firer.weapon, place=Hex(4, 2), overrule=True),
        Dice(rng=Always(2)),
    )
    call(fight, vasquez)
    play(fight, Move(actor=vasquez.number, place=vasquez.hex.step(0).step(0)), Dice(rng=Always(1)))
    rolls = fight.rolls_made
    after = regridded(fight, "0.5")
    assert (rolls, after.rolls_made, vasquez.stride.steps, len(firer.zones)) == (fight.rolls_made, 0, 8, 1)


def test_a_correction_from_before_it_puts_figures_on_the_new_grid(fight):
    play(fight, placing.FollowMap(on=True))
    guard, vasquez = named(fight, "Guard 1"), named(fight, "Vasquez")
    play(fight, by_hand.SetMovement(actor=guard.number, movement="walking"))
    start = plane.centre(guard.hex, 2)
    call(fight, vasquez)
    shot = play(fight, usual(fight, vasquez, target=guard), Dice(rng=Always(2)))
    call(fight, guard)
    play(fight, Move(actor=guard.number, place=Hex(4, 0)))
    after = regridded(fight, "0.5")
    corrections.correct(History(after, after.entries), shot, intent_of(shot), Dice(rng=killing()))
    assert guard.sheet.fallen == "dead"
    assert plane.centre(guard.hex, Decimal("0.5")) == pytest.approx(start, abs=0.5)


def test_a_shot_from_before_it_is_corrected_at_its_old_range_and_moves_neither_figures_nor_fog(gm):
    def scene(fight):
        return fight.encounter.hex_m, fight.encounter.explored, [figure.hex for figure in fight.present]

    gm.edit(maps.set_fog, Fog.SIGHT)
    shot = gm.roll(MISS, target="Guard 1")
    gm = GM(regridded(gm.fight, "1"))
    before = scene(gm.fight)
    assert gm.correct(shot, LEG).story.situation.range_m == 10
    assert (gm.wounds("Guard 1"), scene(gm.fight)) == (["light wound to the leg"], before)
