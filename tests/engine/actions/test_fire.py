"""Shots in the sample's raid: their targets, their modifiers and their wounds."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import consequences
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.reload import Reload
from combat.engine.edits import (
    by_hand,
    figure_edits,
    maps,
)
from combat.geometry.hexes import Hex
from tests.engine.gm import JAM, MISS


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


def test_a_jam_ends_the_action_and_unjamming_comes_next(gm):
    guard = gm["Guard 1"]
    gm.roll(JAM, actor="Guard 1", target="Vasquez")
    assert (guard.in_hand.trouble, [action.state for action in guard.actions]) == ("jammed", ["done", "pending"])
    assert gm.intent(actor="Guard 1").kind == "unjam"
    gm.roll({"unjam": [5]}, actor="Guard 1")
    assert guard.in_hand.trouble == ""


@pytest.mark.parametrize(
    ("rounds", "dam", "remedy", "up"), [(0, 0, Reload, ("Okafor", 5)), (5, 5, by_hand.Repair, ("Vasquez", 6))]
)
def test_an_empty_or_broken_weapon_does_not_fire_and_only_reloading_takes_an_action(gm, rounds, dam, remedy, up):
    rifle = gm["Vasquez"].in_hand
    gm.edit(figure_edits.service, gm["Vasquez"], rifle.number, rounds, mq=5, dam=dam, jammed=False)
    with pytest.raises(RefusedError, match=r"empty|broken"):
        gm.roll(kind="fire")
    gm.do(remedy, "Vasquez", weapon=rifle.number)
    assert (rifle.trouble, gm.up) == ("", up)


def test_nothing_between_shots_takes_the_next_action_unasked(gm):
    vasquez = gm["Vasquez"]
    gm.roll(MISS)
    gm.do(by_hand.KnockDown, "Vasquez")
    for kind, values in ((Reload, {"weapon": vasquez.weapon}), (GetUp, {})):
        with pytest.raises(RefusedError, match="has already fired in this action"):
            gm.do(kind, "Vasquez", **values)
    assert [action.state for action in vasquez.actions] == ["pending", "pending"]


def test_with_no_map_a_crowd_is_the_encounters_bystanders_until_others_are_chosen(gm):
    def hit(**choices):
        shot = gm.roll(MISS | {"crowd": [0], "location": [8]}, target="Guard 1", crowd=True, **choices)
        return [hit.name for hit in shot.story.result.hits]

    gm.edit(maps.put_away)
    assert [hit(), hit(bystanders=["Guard 2"]), hit()] == [["Dock worker"], ["Guard 2"], ["Guard 2"]]


def test_an_object_is_hit_but_not_wounded(gm):
    shot = gm.roll({"attack": [5]}, target="Truck")
    assert (gm["Truck"].structure, gm.wounds("Truck"), len(shot.story.result.hits)) == (Decimal("9.1"), [], 1)


def test_area_fire_rolls_for_each_figure_and_uses_whole_bursts(gm):
    dice = {"attack": {"Guard 1": 7, "Guard 2": 6}, "location": {"Guard 1": 8}}
    gm.roll(dice, kind="area_fire", targets=["Guard 1", "Guard 2"], bursts=2)
    assert (gm.wounds("Guard 1"), gm.wounds("Guard 2")) == (["light wound to the leg"], [])
    assert (gm["Vasquez"].in_hand.loaded, gm.up) == (40, ("Okafor", 5))


def test_bursts_are_limited_by_the_rounds_left(gm):
    gm.fight.set(gm["Vasquez"].in_hand, rounds=15)
    with pytest.raises(RefusedError, match="a burst takes 10 rounds, and 15 are left"):
        gm.roll(kind="area_fire", bursts=2)


def test_the_usual_target_is_one_in_view(gm):
    gm.roll(MISS, target="Guard 1")
    gm.place("Guard 1", 13, 4)
    assert gm.intent().target == gm["Guard 2"].number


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
