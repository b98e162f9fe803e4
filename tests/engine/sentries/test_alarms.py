from decimal import Decimal

import pytest

from campaign.terms import Residue
from combat.engine.actions.exploring import Explore, StartCount
from combat.engine.actions.take_aim import taking_aim
from combat.engine.edits import lifetime, maps
from combat.engine.edits.by_hand import Afflict
from combat.engine.play import assess, play
from combat.engine.state.sides import Side
from combat.engine.upkeep import groups
from combat.geometry.hexes import Hex
from combat.rules.terms import Kind
from tests.engine.field import Always
from tests.engine.gm import MISS, told
from tests.engine.sentries.outpost import NORTH, SOUTH, give, lull, outpost

KILL = {"attack": [10], "location": [1], "wound": [1]}


def alert(gm):
    return [figure.label for figure in gm.fight.present if figure.side == Side.ENEMIES and not figure.unaware]


def stab(gm, dice):
    sword = give(gm, "Vasquez", "Sword")
    return gm.roll(dice, actor="Vasquez", kind=Kind.MELEE, target="Guard 1", weapon=sword)


def test_a_strike_has_surprise_and_a_collision_its_bonus_unless_the_gm_says_otherwise():
    gm = outpost((5, 19, NORTH))
    strike, tackle = ({"actor": "Vasquez", "kind": kind, "target": "Guard 1"} for kind in (Kind.MELEE, Kind.COLLISION))
    (check,) = assess(gm.fight, gm.intent(**strike)).odds.checks
    assert {modifier.key: modifier.value for modifier in check.modifiers}["surprise"] == 5
    assert len(assess(gm.fight, gm.intent(**strike, surprise=False)).odds.checks) == 2

    def bonus(**choices):
        impact = assess(gm.fight, gm.intent(**tackle, attacker_tackling=True, **choices)).odds.impacts[0]
        return sum(modifier.value for modifier in impact.modifiers if modifier.key == "other_unaware")

    assert (bonus(), bonus(target_unaware=False)) == (12, 0)


def test_a_charge_that_is_noticed_loses_its_bonus():
    for face, is_unaware in ((1, True), (10, False)):
        gm = outpost((5, 15, SOUTH))
        gm.rng = Always(face)
        gm.roll({"recovery": [1, 1]}, actor="Vasquez", kind=Kind.COLLISION, target="Guard 1", attacker_tackling=True)
        situations = [entry.story.situation for entry in gm.fight.entries if entry.story.situation]
        assert [situation.kind for situation in situations] == [Kind.NOTICE, Kind.COLLISION]
        assert situations[1].target.unaware == is_unaware


def test_after_a_quiet_kill_the_party_goes_on_exploring_until_it_is_corrected_to_a_miss():
    gm = outpost((5, 19, NORTH), (5, 5, NORTH))
    kill = stab(gm, KILL)
    assert gm["Guard 1"].sheet.fallen
    assert (gm["Guard 2"].unaware, gm.fight.encounter.exploring, gm.fight.encounter.count) == (True, True, None)
    assert groups.shaken(gm.fight) == {}

    assert "Guard 1 is alerted by the attack." in told(gm.correct(kill, {"attack": [2]}, own_attacker_value=-20))
    gm.replay()
    assert (alert(gm), gm.fight.encounter.exploring, gm.up) == (["Guard 1"], False, ("Okafor", 5))


def test_the_attacker_goes_first_and_the_sentry_acts_at_the_points_not_yet_passed():
    gm = outpost((5, 19, NORTH))
    gm.fight.set(gm["Guard 1"].sheet, coolness=8)
    gm.roll({"attack": [2]}, actor="Okafor", kind=Kind.FIRE, target="Guard 1", own_attacker_value=-9)
    assert [(action.point, action.state) for action in gm["Guard 1"].actions] == [(8, "skipped"), (4, "pending")]
    assert gm.up == ("Okafor", 5)


def test_a_witness_keeps_the_point_that_the_count_passed_while_he_was_waking():
    gm = outpost((5, 19, NORTH), (5, 10, SOUTH))
    gm.fight.set(gm["Guard 2"].sheet, coolness=6)
    stab(gm, KILL)
    assert "Guard 2 sees that Guard 1 has fallen, and is alert." in map(told, gm.fight.entries)
    assert gm.up == ("Guard 2", 6)
    lull(gm.fight, gm["Guard 2"])
    assert gm["Guard 2"].unaware
    assert gm.fight.encounter.exploring


def test_a_shot_wakes_those_within_earshot_and_they_know_where_it_came_from():
    gm = outpost((5, 2, NORTH), (55, 20, 1), (56, 20, 1))
    shot = gm.roll(MISS, actor="Vasquez", kind=Kind.FIRE, target="Guard 1", own_attacker_value=-9)
    assert told(shot) == "Guard 1 is alerted by the attack. Guard 2 is alerted by the shot."
    assert gm["Guard 3"].unaware
    assert gm["Vasquez"].last_seen == {Side.ENEMIES: Hex(5, 20)}


@pytest.mark.parametrize(
    ("name", "changes", "is_heard"),
    [
        ("Service pistol", {"quiet": True}, False),
        ("Bow", {}, False),
        ("Grenade", {"blast_m": None}, False),
        ("Grenade", {"dpv": Decimal(0), "leaves": Residue.SMOKE}, False),
        ("Grenade", {"dpv": Decimal(0)}, True),
        ("Grenade", {}, True),
    ],
)
def test_what_is_heard(name, changes, is_heard):
    gm = outpost((5, 14, NORTH), (30, 2, NORTH))
    weapon = give(gm, "Vasquez", name, **changes)
    kind = Kind.BLAST if gm["Vasquez"].carrying(weapon).item.blast_m else Kind.FIRE
    gm.roll({"attack": [10]}, actor="Vasquez", kind=kind, target="Guard 1", weapon=weapon)
    assert gm["Guard 2"].unaware != is_heard


def test_with_no_map_a_shot_is_heard_if_its_range_is_within_earshot():
    for range_m, woken in ((100, ["Guard 1", "Guard 2"]), (101, ["Guard 1"])):
        gm = outpost((5, 2, NORTH), (7, 2, NORTH))
        gm.edit(maps.put_away)
        gm.roll(MISS, actor="Vasquez", kind=Kind.FIRE, target="Guard 1", range_m=range_m, own_attacker_value=-9)
        assert alert(gm) == woken


def test_his_first_action_alerts_his_group_unless_he_falls_before_it():
    gm = outpost((5, 19, NORTH), (40, 2, NORTH))
    blow = stab(gm, {"attack": [1], "fumble": [1]})
    silenced = type(gm)(gm.fight.copy())
    while gm.up[0] != "Guard 1":
        gm.next()
    assert alert(gm) == ["Guard 1"]
    gm.next()
    assert "Guard 1 alerts his group: Guard 2. He tells them where to look for Vasquez and Okafor." in map(
        told, gm.fight.entries
    )
    assert gm.up[0] == "Guard 2"

    gm.correct(blow, KILL)
    gm.replay()
    assert gm["Guard 2"].unaware

    silenced.wound("Guard 1", "kill", "head")
    assert silenced["Guard 2"].unaware
    assert silenced.fight.encounter.exploring


def test_the_gm_can_alert_anyone_and_hold_the_count():
    gm = outpost((5, 2, NORTH))
    fight = gm.fight
    lull(fight, gm["Guard 1"], unaware=False)
    assert (gm.up, len(gm["Guard 1"].actions)) == (("Vasquez", 6), 2)
    lull(fight, gm["Guard 1"])
    assert gm.up is None
    play(fight, StartCount(held=True))
    for _ in range(4):
        gm.next()
    assert (gm.up, fight.encounter.turn, gm["Guard 1"].actions) == (("Vasquez", 6), 2, ())
    play(fight, Explore())
    assert (fight.encounter.exploring, fight.encounter.count_held) == (True, False)


def test_careful_aim_starts_the_count_and_keeps_it_until_the_shot():
    gm = outpost((5, 2, NORTH))
    play(gm.fight, taking_aim(gm.intent(actor="Okafor", kind=Kind.FIRE, target="Guard 1", careful_aim=True)))
    assert gm["Okafor"].aiming
    assert not gm.fight.encounter.exploring


def test_one_alert_enemy_means_an_ordinary_start():
    gm = outpost((5, 2, NORTH), (7, 2, NORTH), start=False)
    lull(gm.fight, gm["Guard 2"], unaware=False)
    gm.edit(lifetime.start)
    assert (gm.up, gm["Guard 1"].actions) == (("Vasquez", 6), ())


def test_turns_pass_for_a_stunned_party_only_under_the_count():
    gm = outpost((5, 2, NORTH))
    for label in ("Vasquez", "Okafor"):
        gm.do(Afflict, label, name="stunned", turns=2)
    assert (gm.fight.encounter.turn, gm.up) == (1, None)
    play(gm.fight, StartCount(held=True))
    assert (gm.fight.encounter.turn, gm.up) == (3, ("Vasquez", 6))
