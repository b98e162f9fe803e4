"""Who acts when, in the sample's raid."""

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.take_aim import taking_aim
from combat.engine.edits import (
    by_hand,
    figure_edits,
    roster,
)
from combat.engine.play import play
from combat.engine.state.ledger import inverse
from tests.engine.gm import MISS


def coming(gm):
    turn = gm.fight.turn()
    return [(turn.figures[action.figure].label, action.point) for action in turn.coming()]


def points_of(gm, label):
    return [point for name, point in coming(gm) if name == label]


def advance_to(gm, *up):
    for _ in range(30):
        if gm.up == up:
            return
        gm.next()
    raise AssertionError(f"{up} never came up")


def take_aim(gm):
    play(gm.fight, taking_aim(gm.intent(careful_aim=True)))


def test_everyone_acts_at_full_initiative_and_at_half_with_ties_to_dexterity(gm):
    assert coming(gm)[:9] == [
        *[("Vasquez", 6), ("Okafor", 5), ("Guard 1", 4), ("Guard 2", 4), ("Guard 3", 4)],
        *[("Vasquez", 3), ("Rooftop sniper", 3), ("Lindqvist", 3), ("Okafor", 2)],
    ]


def test_an_action_allows_as_many_shots_as_the_rate_of_fire(gm):
    for _ in range(2):
        gm.roll(MISS)
    assert gm.up == ("Vasquez", 6)
    gm.roll(MISS)
    assert gm.up == ("Okafor", 5)


def test_careful_aim_moves_the_action_and_the_aimer_is_stationary_until_the_shot(gm):
    take_aim(gm)
    assert coming(gm)[:2] == [("Okafor", 5), ("Vasquez", 5)]
    assert gm.modifiers(target="Vasquez")["Target stationary"] == 4
    gm.next()
    assert gm.modifiers()["Careful aim"] == 2
    gm.roll(MISS)
    assert gm.modifiers()["Careful aim"] == 2
    assert gm["Vasquez"].effective_movement == "walking"
    gm.next()
    assert "Careful aim" not in gm.modifiers(actor="Vasquez")


@pytest.mark.parametrize("option", ["hasty", "careful_aim"])
def test_an_action_cannot_be_moved_after_its_first_shot(gm, option):
    gm.roll(MISS)
    with pytest.raises(RefusedError, match="already fired in this action"):
        gm.roll(**{option: True})


@pytest.mark.parametrize(
    "spoil",
    [
        lambda gm: gm.wound("Vasquez", "graze", "leg"),
        lambda gm: gm.do(by_hand.SetMovement, "Vasquez", movement="running"),
        lambda gm: gm.place("Vasquez", 2, 4),
    ],
    ids=["a wound", "running", "another hex"],
)
def test_a_wound_or_moving_spoils_the_aim(gm, spoil):
    take_aim(gm)
    spoil(gm)
    assert not gm["Vasquez"].aiming
    assert ("Vasquez", 5) in coming(gm)
    assert gm.fight.apply(inverse(gm.last.effects)) == []
    assert gm["Vasquez"].aiming


def test_a_hasty_attack_comes_a_point_sooner_while_nobody_has_acted_below_it(gm):
    gm.do(order.Hasten, "Okafor", index=0)
    assert gm.up == ("Okafor", 6)
    assert gm.modifiers()["Hasty"] == -4
    advance_to(gm, "Guard 2", 4)
    with pytest.raises(RefusedError, match="too late to be hasty"):
        gm.do(order.Hasten, "Guard 3", index=0)
    with pytest.raises(RefusedError, match="too late to be hasty"):
        gm.roll(hasty=True)


@pytest.mark.parametrize(
    "choices",
    [{"kind": "collision", "attacker_tackling": True}, {"kind": "task"}, {"kind": "fire", "hasty": False}],
)
def test_a_hastened_action_can_only_be_a_hasty_attack(gm, choices):
    gm.do(order.Hasten, "Okafor", index=0)
    with pytest.raises(RefusedError, match="can only be a hasty attack or a pass"):
        gm.roll(actor="Okafor", **choices)
    assert gm.modifiers(actor="Okafor", kind="melee")["Hasty"] == -4


def test_a_wound_changes_initiative_only_from_the_next_turn(gm):
    gm.wound("Okafor", "light", "leg")
    assert ("Okafor", 5) in coming(gm)
    advance_to(gm, "Okafor", 4)
    assert gm.fight.encounter.turn == 2


def test_a_newcomer_gets_only_the_points_not_yet_passed(gm):
    advance_to(gm, "Guard 2", 4)
    gm.add("Commando")
    assert (points_of(gm, "Commando 1"), gm.up) == ([4], ("Guard 2", 4))


def test_the_marker_moves_on_when_whoever_is_up_dies_or_leaves(gm):
    gm.wound("Vasquez", "kill", "head")
    assert gm.up == ("Okafor", 5)
    gm.do(by_hand.Withdraw, "Okafor")
    assert gm.up == ("Guard 1", 4)


def test_leaving_and_rejoining_does_not_give_an_action_back(gm):
    gm.next()
    gm.do(by_hand.Withdraw, "Vasquez")
    gm.edit(roster.add_characters, [gm["Vasquez"].sheet])
    assert points_of(gm, "Vasquez") == [3]


def test_a_condition_can_skip_actions_until_it_is_cleared(gm):
    gm.edit(figure_edits.add_condition, gm["Okafor"], name="held", skips=True)
    gm.next()
    assert gm.up == ("Guard 1", 4)
    gm.edit(figure_edits.clear_condition, "held", gm["Okafor"])
    assert points_of(gm, "Okafor") == [2]


def test_the_gm_can_reorder_a_tie_and_it_lasts(gm):
    gm.do(order.WinTie, "Guard 2")
    assert [name for name, _ in coming(gm) if "Guard" in name] == ["Guard 2", "Guard 1", "Guard 3"] * 2


def test_acting_out_of_turn_uses_that_figures_action_and_returns_the_marker(gm):
    gm.do(order.Call, "Lindqvist")
    assert gm.up == ("Lindqvist", 3)
    gm.next()
    assert (gm.up, points_of(gm, "Lindqvist")) == (("Vasquez", 6), [1])
