"""What a correction does to later passes, tactics and first aid. `test_replay.py` has the general law."""

import pytest

from combat.engine.actions import order
from combat.engine.actions.door import WorkDoor
from combat.engine.actions.first_aid import FirstAid
from combat.engine.actions.place import Place
from combat.engine.board import fog
from combat.engine.edits import maps
from combat.engine.history import corrections, flagged
from combat.engine.history.history import History
from combat.engine.kinds import intent_of
from combat.engine.play import play
from combat.engine.state.encounter import Fog
from combat.engine.tactics import autoplay
from combat.engine.tactics.all_shots import fire_all
from combat.engine.upkeep.log import close
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from tests.engine.field import Always, call
from tests.engine.players import named, usual

MISS = {"attack": [2]}
JAM = {"attack": [1], "fumble": [10]}
LEG = {"attack": [10], "location": [8], "wound": [1]}
HEAD = {"attack": [10], "location": [1], "wound": [1]}


@pytest.fixture
def guard(fight):
    return named(fight, "Guard 1")


def shoot(fight, actor, target, faces):
    return play(fight, usual(fight, actor, target=named(fight, target)), Dice(faces))


def next_up(fight):
    return play(fight, order.pass_whoever_is_up(fight))


def pass_until(fight, figure, index):
    while fight.encounter.up != (figure.number, index):
        next_up(fight)


def correct(fight, entry, faces):
    corrections.correct(History(fight, fight.entries), entry, intent_of(entry), Dice(faces))
    return close(fight)


def replay(fight):
    outcomes = flagged.replay_flagged(History(fight, fight.entries))
    close(fight)
    return outcomes


def states(figure):
    return [action.state for action in figure.actions]


def flags(fight):
    return [entry.remark for entry in fight.entries if entry.flagged and entry.stands]


def test_a_pass_that_a_jam_makes_needless_does_not_take_the_next_action(fight, guard):
    pass_until(fight, guard, 0)
    shot = shoot(fight, guard, "Vasquez", MISS)
    next_up(fight)
    up = fight.encounter.up
    correct(fight, shot, JAM)
    assert (states(guard), fight.encounter.up, flags(fight)) == (["done", "pending"], up, [])


def test_nor_does_it_take_one_of_the_next_turn(fight):
    last = fight.turn().coming()[-1]
    figure = fight.figures[last.figure]
    pass_until(fight, figure, last.index)
    shot = shoot(fight, figure, "Truck", MISS)
    next_up(fight)
    correct(fight, shot, JAM)
    assert (fight.encounter.turn, states(figure)) == (2, ["pending", "pending"])


def test_a_jam_corrected_to_a_miss_does_not_give_back_a_passed_action(fight, guard):
    pass_until(fight, guard, 0)
    shot = shoot(fight, guard, "Vasquez", JAM)
    pass_until(fight, guard, 1)
    next_up(fight)
    up = fight.encounter.up
    correct(fight, shot, MISS)
    assert (states(guard), fight.encounter.up) == (["done", "done"], up)
    assert flags(fight) == ["Guard 1 would have had shots left in turn 1."]


@pytest.mark.parametrize("acted_since", [False, True])
def test_a_turn_is_reopened_for_a_revived_figure_unless_somebody_has_acted_in_the_next(fight, guard, acted_since):
    shot = shoot(fight, fight.up, "Guard 1", HEAD)
    while fight.encounter.turn == 1:
        next_up(fight)
    if acted_since:
        next_up(fight)
    correct(fight, shot, MISS)
    assert states(guard) == ["pending", "pending"]
    if acted_since:
        assert (fight.encounter.turn, flags(fight)) == (2, ["Guard 1 would have had an action left in turn 1."])
        replay(fight)
        assert flags(fight) == ["Guard 1 would have had an action left in turn 1."]
    else:
        assert (fight.encounter.turn, fight.up, flags(fight)) == (1, guard, [])


def test_correcting_only_a_wounds_location_keeps_its_first_aid(fight, guard):
    shot = shoot(fight, fight.up, "Guard 1", LEG)
    aid = FirstAid(actor=guard.number, target=guard.number, wound=guard.sheet.wounds[0].number, overrule=True)
    play(fight, aid, Dice({"task": [10]}))
    correct(fight, shot, LEG | {"location": [10]})
    assert flags(fight) == ["The wound has changed. The result stays."]
    replay(fight)
    assert [(str(wound), wound.treated) for wound in guard.sheet.wounds] == [("light wound to the foot", True)]
    treated = [entry.story.situation for entry in fight.entries if entry.stands and entry.story.situation][-1]
    assert treated.label == "light wound to the foot"


def attacks_by(fight, figure):
    played = History(fight, fight.entries).played
    rolls = (entry.story.situation for entry in played if entry.story.situation)
    return [situation.aimed_at[0].name for situation in rolls if situation.attacker.key == figure.number]


@pytest.mark.parametrize("by_tactic", [False, True])
def test_later_shots_at_a_target_who_now_falls_sooner_are_chosen_again(fight, guard, by_tactic):
    fight.set(guard, tactic="advance")
    call(fight, guard)
    first = len(fight.entries)
    if by_tactic:
        autoplay.play_npcs(fight, Always(2), one_action=True)
    else:
        fire_all(fight, usual(fight, guard), Always(2))
    victim, *others = attacks_by(fight, guard)
    assert set(others) == {victim}
    summary = fight.entries[-1]

    correct(fight, fight.entries[first], HEAD)
    assert len(flags(fight)) == len(others)
    replay(fight)
    now = attacks_by(fight, guard)
    assert (now.count(victim), len(now), flags(fight)) == (1, 1 + len(others), [])
    assert f"{victim} is {named(fight, victim).sheet.fallen}." in summary.remark
    shots = [entry.story.result for entry in History(fight, fight.entries).played if entry.story.result][1:]
    assert {shot.dice[0].face for shot in shots} == {2}, "each shot keeps its die"


def test_a_summary_stops_saying_that_a_revived_figure_is_dead(fight, guard):
    fight.set(guard, tactic="advance")
    call(fight, guard)
    first = len(fight.entries)
    autoplay.play_npcs(fight, Always(10, 1, 1, 2, 2, 2), one_action=True)
    shot, summary = fight.entries[first], fight.entries[-1]
    victim = fight.figures[shot.story.situation.target.key]
    assert (victim.number, f" is {victim.sheet.fallen}.") in summary.story.aftermath
    correct(fight, shot, MISS)
    assert summary.remark.startswith("Guard 1 acts: ")
    assert victim.label not in summary.remark


def test_a_door_that_a_correction_has_shut_again_is_shut_for_the_next_one(fight, guard):
    shot = shoot(fight, fight.up, "Guard 1", MISS)
    play(fight, WorkDoor(actor=guard.number, door=1, overrule=True))
    fatal = correct(fight, shot, HEAD)
    assert fight.encounter.doors == History(fight, fight.entries).before(fatal).encounter.doors == {}
    correct(fight, fatal, MISS)
    assert fight.encounter.doors == {"1": True}


def test_correcting_back_takes_the_flags_off(fight, guard):
    shot = shoot(fight, fight.up, "Guard 1", MISS)
    shoot(fight, guard, "Okafor", MISS)
    fatal = correct(fight, shot, HEAD)
    assert flags(fight) == ["Guard 1 is dead."]
    correct(fight, fatal, MISS)
    assert flags(fight) == []


def test_players_hear_of_a_replayed_step_that_they_saw_though_its_figure_is_now_out_of_sight(fight, guard):
    fight.set(fight.encounter, movement_follows_map=True)
    fight.set(guard, tactic="charge")
    maps.set_fog(fight, Fog.SIGHT)
    close(fight)
    shot = shoot(fight, named(fight, "Guard 2"), "Okafor", {"attack": [1], "fumble": [1]})
    call(fight, guard)
    autoplay.play_npcs(fight, Always(2), one_action=True)
    assert attacks_by(fight, guard) == ["Okafor"]
    play(fight, Place(actor=guard.number, place=Hex(13, 6)))
    assert guard.number in fog.out_of_sight(fight)
    first = correct(fight, shot, HEAD).number
    replay(fight)
    told = [entry.story for entry in fight.entries if entry.number > first and not entry.secret]
    assert [story.unseen for story in told if story.intent.get("kind") == "move"] == [()]
