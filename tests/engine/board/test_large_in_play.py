"""Through random play and tactics, no two figures overlap, and none lies across a wall."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.board import room
from combat.engine.board.ground import Ground
from combat.engine.edits import maps, placing
from combat.engine.play import close_edit, play
from combat.engine.state import map_grid
from combat.engine.state.map_grid import Grid
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from tests.engine.players import named
from tests.engine.test_invariants import any_intent, check_undoes_to


def with_beasts(fight, hex_m):
    """The raid on another grid, with a beast on each side and a truck that can be driven."""
    map = fight.maps[1]
    fight.maps = {1: map_grid.laid(map, Grid.over(map.width_m, map.height_m, Decimal(hex_m)))}
    fight.set(fight.encounter, movement_follows_map=True)
    maps.use(fight, 1)
    for label, hexes_wide in (("Lindqvist", "2"), ("Guard 1", "2.5"), ("Rooftop sniper", "2")):
        fight.set(named(fight, label).sheet, width_m=Decimal(hexes_wide) * Decimal(hex_m))
    fight.set(named(fight, "Truck"), speed_m=Decimal(20))
    fight.say("They grow.")
    close_edit(fight)
    fight.entries.clear()
    return fight


def check(fight):
    ground, taken = Ground(fight), {}
    for figure in fight.present:
        if figure.hex and not (figure.vehicle or figure.reserve):
            places = list(filter(ground.inside, room.hexes_at(fight, figure, figure.hex)))
            assert not any(map(ground.blocks, places)), figure.label
            assert room.line_through(ground, places) is None, figure.label
            for place in places:
                assert taken.setdefault(place, figure.label) == figure.label


@pytest.mark.parametrize(("hex_m", "seeds"), [("1", 3), ("2", 2), pytest.param("0.5", 12, marks=pytest.mark.long)])
def test_nobody_overlaps_another_or_lies_across_a_wall(armed, hex_m, seeds):
    start = with_beasts(armed, hex_m)
    for seed in range(seeds):
        rng, fight = random.Random(seed), start.copy()
        truck = named(fight, "Truck")
        for _ in range(60):
            anywhere = Hex(rng.randrange(fight.encounter.columns), rng.randrange(fight.encounter.rows))
            drives = rng.random() < 0.1 and truck.present
            intent = placing.dragged(fight, truck, anywhere) if drives else any_intent(fight, rng)
            with suppress(RefusedError):
                play(fight, intent, Dice(rng=rng))
            check(fight)
        check_undoes_to(fight, start, seed)
