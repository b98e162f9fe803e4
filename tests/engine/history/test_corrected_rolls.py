"""A corrected roll, and the wounds, falls, rounds and hexes that came after it."""

from decimal import Decimal

import pytest

from campaign.terms import RefusedError
from combat.engine.actions import order
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.reload import Reload
from combat.engine.actions.wait import Wait
from combat.engine.edits import (
    by_hand,
    figure_edits,
    maps,
    vehicles,
)
from combat.engine.history import corrections
from combat.engine.kinds import intent_of
from combat.engine.play import assess
from combat.engine.state.encounter import Fog
from combat.engine.upkeep import groups, reserves
from combat.geometry.hexes import Hex, Terrain
from combat.rules.dice import DieNeededError
from tests.engine.field import paint
from tests.engine.gm import GM, JAM, KILL, LEG, MISS, told

KNOCKED_BACK = {"collision": [99, 97]}
FLOORED = {"collision": [99, 0], "recovery": {"Guard 1": 2}}


def test_a_mistake_three_rolls_back_is_corrected_and_the_later_rolls_stand(gm):
    mistake = gm.roll(LEG, target="Guard 1")
    later = [
        gm.roll(LEG, target="Guard 2"),
        gm.roll(MISS, actor="Okafor", target="Guard 2"),
        gm.roll(MISS, actor="Guard 1", target="Lindqvist"),
    ]
    up = gm.up
    gm.correct(mistake, own_attacker_value=-7)
    assert (gm.wounds("Guard 1"), gm.wounds("Guard 2")) == ([], ["light wound to the leg"])
    assert (gm["Vasquez"].in_hand.loaded, gm.up) == (58, up)
    assert [entry.struck for entry in (mistake, *later)] == [True, False, False, False]
    assert gm.flagged == [], "their dice give the same results"


def test_a_correction_can_itself_be_corrected(gm):
    correction = gm.correct(gm.roll(LEG, target="Guard 1"), target="Guard 2")
    gm.correct(correction, {"location": [10]}, target="Okafor")
    assert [gm.wounds(label) for label in ("Guard 1", "Guard 2", "Okafor")] == [[], [], ["light wound to the foot"]]
    assert gm["Vasquez"].in_hand.loaded == 59


def lacking(gm, entry, dice):
    """The die that a correction asks for next."""
    with pytest.raises(DieNeededError) as needed:
        gm.correct(entry, dice)
    return needed.value.die.label


def test_in_corrected_area_fire_each_figure_keeps_his_own_dice(gm):
    dice = {"attack": {"Guard 1": 2, "Guard 2": 9}, "location": {"Guard 2": 8}}
    burst, hit = gm.roll(dice, kind="area_fire", targets=["Guard 1", "Guard 2"], bursts=3), {"attack": {"Guard 1": 9}}
    assert lacking(gm, burst, hit) == "Hit location on Guard 1"
    gm.correct(burst, hit | {"location": {"Guard 1": 10}})
    assert gm.wounds("Guard 1") + gm.wounds("Guard 2") == ["light wound to the foot", "light wound to the leg"]


def test_a_collisions_phases_stay_with_their_figure(gm):
    collision = gm.roll(FLOORED, kind="collision", target="Guard 1")
    assert lacking(gm, collision, {"collision": [0]}).startswith("Phases for Vasquez")
    gm.correct(collision, {"collision": [0], "recovery": {"Vasquez": 1}})
    assert (gm["Vasquez"].down, gm["Guard 1"].down) == (1, 2)


def test_a_flagged_roll_is_replayed_with_its_own_dice(gm):
    first = gm.roll({"attack": [9], "location": [7], "wound": [1]}, target="Guard 1", range_m=300)
    # It hits only because he has been knocked down, and lies still.
    second = gm.roll({"attack": [5], "location": [1], "wound": [1]}, target="Guard 1", range_m=300)
    gm.correct(first, MISS)
    assert (gm.wounds("Guard 1"), gm.flagged) == (["killing wound to the head"], [second])
    (replayed,) = gm.replay()
    assert [die.face for die in replayed.replacement.story.result.dice] == [5]
    assert (gm.wounds("Guard 1"), gm.flagged, gm["Vasquez"].in_hand.loaded) == ([], [], 58)
    with pytest.raises(RefusedError, match="no entry is flagged"):
        gm.replay()


def test_a_replay_strikes_out_what_the_dead_did_and_leaves_a_roll_that_needs_another_die(gm):
    first = gm.roll(MISS, target="Guard 1")
    near_miss = gm.roll({"attack": [6]}, target="Guard 1", range_m=300)
    reply = gm.roll(LEG | {"wound": [1]}, actor="Guard 1", target="Okafor")
    gm.correct(first, KILL)
    gm.replay()
    assert (reply.struck, gm.wounds("Okafor"), gm["Guard 1"].in_hand.loaded) == (True, [], 15)
    assert gm.flagged == [near_miss]
    assert near_miss.remark.startswith("It needs another die: Hit location on Guard 1.")
    gm.edit(corrections.accept, near_miss)
    assert gm.flagged == []


def test_the_scene_before_a_roll_is_as_it_was_but_with_earlier_corrections(gm):
    def modifiers_of(entry):
        check = assess(gm.history.before(entry), intent_of(entry), paid=True).odds.checks[0]
        return {modifier.label: modifier.value for modifier in check.modifiers}

    first = gm.roll(LEG, target="Guard 1")
    second = gm.roll(MISS, actor="Guard 1", target="Vasquez")
    gm.do(by_hand.SetPosture, "Vasquez", posture="lying")
    assert "Target lying" not in modifiers_of(second)
    assert modifiers_of(second)["Wounded"] == -1
    gm.correct(first, target="Guard 2")
    assert "Wounded" not in modifiers_of(second)


@pytest.mark.parametrize(("fired", "corrected"), [(1, 3), (3, 1)])
def test_a_reload_still_fills_the_magazine_after_the_burst_before_it_is_corrected(gm, fired, corrected):
    burst = gm.roll({"attack": {"Truck": 5}}, kind="area_fire", targets=["Truck"], bursts=fired)
    gm.do(Reload, "Vasquez", weapon=gm["Vasquez"].weapon)
    gm.correct(burst, bursts=corrected)
    assert gm["Vasquez"].in_hand.rounds == 60


def test_a_fall_that_a_later_collision_also_caused_keeps_the_collisions_phases(gm):
    shot = gm.roll({"attack": [9], "location": [7], "wound": [1]}, target="Guard 1", range_m=300)
    gm.roll(FLOORED, actor="Okafor", kind="collision", target="Guard 1")
    gm.correct(shot, MISS)
    assert (gm.wounds("Guard 1"), gm["Guard 1"].posture, gm["Guard 1"].down) == ([], "lying", 2)


@pytest.mark.parametrize("taken_by", ["figure", "wall"])
def test_a_corrected_knock_back_does_not_land_in_a_hex_taken_since(gm, taken_by):
    charge, trial = {"kind": "collision", "target": "Guard 1", "attacker_speed": 12}, GM(gm.fight.copy())
    trial.roll(KNOCKED_BACK, **charge)
    start, behind = gm["Guard 1"].hex, trial["Guard 1"].hex
    assert behind != start

    collision = gm.roll({"collision": [99, 99]}, **charge, own_attacker_value=-20)
    if taken_by == "figure":
        gm.place("Guard 2", *behind)
    else:
        gm.edit(paint, [behind], Terrain.WALL)
    gm.correct(collision, KNOCKED_BACK, own_attacker_value=0)
    assert gm["Guard 1"].hex == start
    assert (gm["Guard 2"].hex == behind) == (taken_by == "figure")
    assert [entry.remark for entry in gm.flagged] == ["Guard 1 would have been in that hex, and gives way."]


def test_a_jam_corrected_away_gives_the_rest_of_the_action_back(gm):
    gm.do(order.Call, "Guard 1")
    jam = gm.roll(JAM, target="Vasquez")
    assert gm.up == ("Vasquez", 6)
    gm.correct(jam, MISS)
    assert (gm.up, gm["Guard 1"].in_hand.trouble) == (("Guard 1", 4), "")


def test_a_correction_does_not_bring_back_a_cleared_jam_or_a_healed_wound(gm):
    jam = gm.roll(JAM, actor="Guard 1", target="Vasquez")
    gm.roll({"unjam": [10]}, actor="Guard 1")
    hit = gm.roll(LEG, target="Guard 2")
    gm.edit(figure_edits.heal, gm["Guard 2"], gm["Guard 2"].sheet.wounds[0].number)
    for entry in (jam, hit):
        gm.correct(entry, range_m=11)
    assert (gm["Guard 1"].in_hand.trouble, gm.wounds("Guard 2")) == ("", [])


def test_correcting_a_knock_down_stands_up_a_figure_who_had_half_risen(gm):
    collision = gm.roll(FLOORED, kind="collision", target="Guard 1")
    gm.do(GetUp, "Guard 1")
    gm.correct(collision, {"collision": [99, 99]})
    guard = gm["Guard 1"]
    assert (guard.effective_posture, guard.down, guard.effective_movement) == ("standing", 0, "walking")


def test_a_correction_withdraws_a_morale_check_and_leaves_a_wait_and_an_arrival_alone(gm):
    gm.wound("Guard 1", "kill", "head")
    gm.add("Thug", 2, hidden=True)
    thugs = [gm["Thug A"], gm["Thug B"]]
    gm.edit(reserves.hold_back, thugs)
    shot = gm.roll(KILL, target="Guard 2")
    assert list(groups.shaken(gm.fight)) == [gm["Guard 3"].group]
    gm.next()
    gm.do(Wait, "Okafor")
    gm.edit(reserves.bring_in, thugs)
    gm.correct(shot, MISS)
    assert not groups.shaken(gm.fight)
    assert gm["Okafor"].waiting
    assert [(thug.label, thug.reserve, bool(thug.actions)) for thug in thugs] == [
        ("Thug 1", False, True),
        ("Thug 2", False, True),
    ]


def test_a_correction_says_whom_it_fells_now(gm):
    shot = gm.roll(LEG, target="Guard 1")
    gm.wound("Guard 2", "serious", "leg")
    assert "Guard 2 is unconscious." in told(gm.correct(shot, target="Guard 2"))


def test_a_correction_that_wrecks_a_vehicle_stops_it_despite_a_later_speed(gm):
    truck, state = gm["Truck"], {"hull": None, "structure": Decimal("0.5"), "damage": None}
    gm.edit(vehicles.set_state, truck, Decimal(0), **state)
    shot = gm.roll({"attack": [1], "fumble": [1]}, target="Truck", bystanders=[])
    gm.edit(vehicles.set_state, truck, Decimal(20), **state)
    gm.correct(shot, {"attack": [10]})
    assert (truck.wrecked, truck.speed_m) == (True, 0)


def test_a_roll_is_not_reissued_for_only_the_arithmetic_of_an_edited_sheet(gm):
    task = gm.roll({"task": [5]}, actor="Guard 2", kind="task")
    shot = gm.roll(MISS, actor="Guard 2", kind="fire", target="Vasquez", range_m=40)
    sheet = gm["Guard 2"].sheet
    sheet.skills = {name: level + 1 for name, level in sheet.skills.items()}
    sheet.update()
    gm.correct(task, {"task": [6]})
    assert (shot.struck, shot.flagged) == (False, False)


def test_a_replay_still_follows_a_mended_sheet_to_another_outcome(gm):
    task = gm.roll({"task": [5]}, actor="Guard 2", kind="task")
    shot = gm.roll(LEG | {"wound": [10]}, actor="Guard 2", kind="fire", target="Vasquez", range_m=40)
    assert shot.story.result.hits
    sheet = gm["Guard 2"].sheet
    sheet.skills = {}
    sheet.update()
    gm.correct(task, {"task": [6]})
    gm.replay()
    assert shot.struck


def test_a_correction_explores_as_if_the_roll_had_been_right(gm):
    gm.place("Vasquez", 7, 5)
    gm.edit(maps.set_fog, Fog.SIGHT, Decimal(4))
    encounter, before = gm.fight.encounter, gm.fight.encounter.explored
    thrown = {"collision": [99, 0], "recovery": {"Vasquez": 1, "Guard 2": 1}}
    collision = gm.roll(thrown, actor="Guard 1", kind="collision", target="Vasquez")
    assert gm["Vasquez"].hex == (7, 6)
    assert encounter.explored != before
    gm.edit(paint, [Hex(0, 0)], Terrain.WALL)
    gm.correct(collision, thrown, target="Guard 2")
    assert (gm["Vasquez"].hex, encounter.explored) == ((7, 5), before)
