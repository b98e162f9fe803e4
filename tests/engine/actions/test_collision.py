"""Tackles and knock-backs in the sample's raid."""

from decimal import Decimal

import pytest

from combat.engine.edits import (
    maps,
    placing,
)
from combat.engine.play import assess
from combat.geometry.hexes import Terrain
from tests.engine.field import paint
from tests.engine.gm import GM, told

DOWN = {"collision": [99, 0], "recovery": {"Guard 1": 1}}


def test_a_tackle_costs_an_action_and_another_collision_does_not(gm):
    gm.roll({"collision": [99, 99]}, kind="collision")
    assert gm.up == ("Vasquez", 6)
    floored = {"collision": [99, 0], "recovery": {"Guard 2": 2}}
    gm.roll(floored, kind="collision", target="Guard 2", attacker_tackling=True)
    assert (gm.up, gm["Guard 2"].down) == (("Okafor", 5), 2)


def test_face_and_heading_come_from_the_map_and_the_knock_is_straight_back(gm):
    gm.place("Vasquez", 7, 8)
    for label, facing in (("Vasquez", 1), ("Guard 1", 0)):
        gm.do(placing.TurnFigure, label, facing=facing)
    situation = assess(gm.fight, gm.intent(kind="collision", target="Guard 1")).situation
    assert (situation.target.struck_on, situation.attacker.heading) == ("rear", "oblique")
    gm.roll(DOWN, kind="collision", target="Guard 1", target_speed=0, attacker_speed=12)
    assert gm["Guard 1"].hex == (7, 3)


@pytest.mark.parametrize(
    ("mover", "struck", "obstacle"),
    [((7, 1), (7, 0), "the edge of the map"), ((12, 3), (12, 2), "a wall"), ((3, 4), (3, 3), "Okafor")],
)
def test_a_knock_back_stops_at_an_obstacle_and_the_log_says_so(gm, mover, struck, obstacle):
    for label, place in (("Vasquez", mover), ("Guard 1", struck)):
        gm.place(label, *place)
        gm.do(placing.TurnFigure, label, facing=0)
    collision = gm.roll(DOWN, kind="collision", target="Guard 1")
    assert gm["Guard 1"].hex == struck
    assert f"Guard 1 stays in place, stopped by {obstacle}." in told(collision)


def test_on_a_coarse_map_no_token_moves(gm):
    gm.edit(maps.lay_out, 18, 11, Decimal("2.5"))
    gm.roll(DOWN, kind="collision", target="Guard 1")
    assert (gm["Vasquez"].hex, gm["Guard 1"].hex, gm["Guard 1"].down) == ((2, 5), (7, 4), 1)


def test_a_hidden_figure_gives_way_to_a_knock_back_and_to_a_wall(gm):
    charge = {"kind": "collision", "target": "Guard 1", "attacker_speed": 12, "dice": {"collision": [99, 97]}}
    trial = GM(gm.fight.copy())
    trial.roll(**charge)
    behind = trial["Guard 1"].hex
    gm.place("Rooftop sniper", *behind)
    gm.roll(**charge)
    assert gm["Guard 1"].hex == behind != gm["Rooftop sniper"].hex

    lair = gm["Rooftop sniper"].hex
    gm.edit(paint, [lair], Terrain.WALL)
    assert gm.fight.encounter.terrain[lair.name] == "wall"
    assert gm["Rooftop sniper"].hex != lair
