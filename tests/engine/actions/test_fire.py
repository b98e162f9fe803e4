"""Shots in the sample's raid: their targets, their modifiers and their wounds."""

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.get_up import GetUp
from combat.engine.edits import (
    figure_edits,
)
from combat.geometry.hexes import Hex
from tests.engine.gm import MISS


def enemies(gm):
    return [figure for figure in gm.fight.present if figure.acts and figure.side == "enemies"]


def test_a_serious_wound_knocks_down_and_getting_up_takes_an_action(gm):
    gm.roll({"attack": [9], "location": [7]}, target="Okafor")
    assert (gm["Okafor"].posture, gm["Okafor"].down) == ("lying", 1)
    gm.next()
    gm.do(GetUp, "Okafor")
    assert (gm["Okafor"].posture, gm.up) == ("standing", ("Guard 1", 4))


def test_wounds_turn_into_modifiers_unasked(gm):
    gm.wound("Vasquez", "light", "hand")
    assert gm.modifiers().items() >= {("Wounded", -1), ("Weapon arm wounded", -1)}


def test_conditions_and_scene_modifiers_stay_until_cleared(gm):
    gm.edit(figure_edits.add_condition, name="Darkness", modifier=-2, applies="fire")
    gm.edit(figure_edits.add_condition, gm["Guard 1"], name="Lit up", modifier=1, applies="against")
    gm.roll(MISS)
    assert gm.check(target="Guard 1").needed == 4
    assert "Darkness" not in gm.modifiers(kind="melee")
    gm.edit(figure_edits.clear_condition, "Darkness")
    assert gm.check(target="Guard 1").needed == 2


def test_bursts_are_limited_by_the_rounds_left(gm):
    gm.fight.set(gm["Vasquez"].in_hand, rounds=15)
    with pytest.raises(RefusedError, match="a burst takes 10 rounds, and 15 are left"):
        gm.roll(kind="area_fire", bursts=2)


def test_the_partys_usual_target_is_not_a_hidden_enemy(gm):
    seen = [figure for figure in enemies(gm) if not figure.hidden]
    for figure in seen:
        gm.wound(figure.label, "kill", "head")
    assert gm.intent().target in [figure.number for figure in seen]
    gm.edit(figure_edits.set_hidden, gm["Rooftop sniper"], False)
    assert gm.intent().target == gm["Rooftop sniper"].number


def test_with_no_enemy_left_the_usual_target_is_not_a_friend(gm):
    for figure in enemies(gm):
        gm.wound(figure.label, "kill", "head")
    assert gm.fight.figure(gm.intent().target).side == "enemies"


def test_the_usual_target_is_not_one_who_has_fled_the_map(gm):
    for label in ("Guard 1", "Guard 2"):
        gm.wound(label, "kill", "head")
    gm.edit(consequences.give_up, gm["Guard 3"], "fled")
    gm.fight.set(gm["Guard 3"], hex=None)
    # Behind the warehouse, from where no body is in view.
    gm.fight.set(gm["Vasquez"], hex=Hex(14, 1))
    assert gm.fight.figure(gm.intent().target).label in ("Guard 1", "Guard 2")
