from fractions import Fraction

import pytest

from campaign.terms import Eyesight, RefusedError
from combat.engine.actions import notice
from combat.engine.actions.exploring import StartCount
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.board import watching
from combat.engine.edits import maps
from combat.engine.kinds import offers
from combat.engine.play import assess, play
from combat.engine.state.drawing import Floor
from combat.engine.state.encounter import TimeOfDay
from combat.geometry import hexsets
from combat.geometry.hexes import Hex
from combat.rules.dice import Dice
from combat.rules.terms import Kind, Posture
from tests.engine.field import Always, paint
from tests.engine.gm import told
from tests.engine.sentries.outpost import NORTH, SOUTH, outpost


def move(gm, label, column, row, *faces):
    """Returns the notice rolls."""
    logged = len(gm.fight.entries)
    play(gm.fight, Move(actor=gm[label].number, place=Hex(column, row)), Dice(rng=Always(*faces or [1])))
    return [entry for entry in gm.fight.entries[logged:] if entry.story.result]


def chance(gm, column, row):
    path = Move(actor=gm["Vasquez"].number, place=Hex(column, row)).route(gm.fight).path
    return notice.chance_of_any(list(notice.chances_along(gm.fight, gm["Vasquez"], path).values()))


@pytest.mark.parametrize("facing", range(6))
def test_the_arc_that_is_drawn_is_the_half_circle_that_he_watches(facing):
    gm = outpost((7, 6, facing), (12, 9, facing))
    for guard in watching.sentries(gm.fight):
        post = watching.post_of(gm.fight, guard)
        watched = [Hex(c, r) for c in range(70) for r in range(24) if watching.is_in_front(post, Hex(c, r))]
        assert watching.arc(gm.fight, guard, post) == hexsets.of(watched)
        assert [watching.is_in_front(post, post.place.step(facing - turn)) for turn in range(6)].count(True) == 3
        assert watching.is_in_front(post, post.place.step(facing))


def test_nobody_is_noticed_behind_his_back_and_he_tells_his_side_nothing():
    gm = outpost((5, 10, NORTH))
    assert move(gm, "Vasquez", 5, 11, 10) == []
    assert gm["Guard 1"].facing == NORTH
    assert gm["Vasquez"].last_seen == {}


def test_the_chance_follows_stealth_eyesight_light_posture_and_range():
    gm = outpost((5, 10, SOUTH))
    fight = gm.fight
    assert chance(gm, 5, 19) == Fraction(9, 10)
    fight.set(gm["Vasquez"].sheet, skills={"Stealth": 1})
    assert chance(gm, 5, 19) == Fraction(8, 10)
    fight.set(gm["Guard 1"].sheet, eyesight=Eyesight.POOR)
    assert chance(gm, 5, 19) == Fraction(7, 10)
    for entity, harder in (
        (fight.encounter, {"time_of_day": TimeOfDay.DUSK}),
        (gm["Vasquez"], {"posture": Posture.LYING}),
        (gm["Guard 1"], {"hex": Hex(5, 3)}),
    ):
        before = {name: getattr(entity, name) for name in harder}
        fight.set(entity, **harder)
        assert chance(gm, 5, 19) == Fraction(3, 10)
        fight.set(entity, **before)


def test_a_covered_lower_torso_helps_only_while_he_stays_behind_the_cover():
    gm = outpost((5, 10, SOUTH))
    gm.edit(paint, [Hex(column, 19) for column in (4, 5, 6)], Floor(height_m=1.1))
    assert chance(gm, 5, 21) == Fraction(5, 10)
    assert chance(gm, 12, 20) == Fraction(9, 10)


def test_each_sentry_rolls_and_a_failure_leaves_the_move_as_it_would_have_been():
    gm = outpost((5, 10, SOUTH), (7, 10, SOUTH))
    assert chance(gm, 5, 15) == Fraction(99, 100)
    rolls = move(gm, "Vasquez", 5, 15)
    assert [entry.secret for entry in rolls] == [True, True]
    assert [told(entry) for entry in gm.fight.entries if not entry.secret][-1] == "Vasquez walks 10 m."
    assert gm.fight.encounter.exploring


def test_an_explorer_stops_where_he_is_noticed_and_the_count_starts():
    gm = outpost((12, 15, NORTH))
    (roll,) = move(gm, "Vasquez", 5, 8, 10)
    assert gm["Vasquez"].hex == Hex(5, 14)
    assert not gm["Guard 1"].unaware
    assert [told(entry) for entry in gm.fight.entries if not entry.secret][-2:] == [
        "Vasquez runs 12 m, and stops short at the alarm.",
        "The count starts.",
    ]
    assert (gm.up, gm.fight.encounter.turn) == (("Vasquez", 6), 1)

    gm.correct(roll, {"task": [1]})
    assert gm["Guard 1"].unaware
    gm.replay()
    assert (gm["Vasquez"].hex, gm.fight.encounter.exploring, gm.up, gm.flagged) == (Hex(5, 8), True, None, [])


def test_under_the_count_he_rolls_once_an_action_and_the_move_goes_on():
    gm = outpost((5, 2, SOUTH))
    play(gm.fight, StartCount(held=True))
    assert len(move(gm, "Vasquez", 5, 19)) == 1
    assert move(gm, "Vasquez", 5, 18) == []
    rolls = gm.fight.rolls_made
    gm.next()
    assert gm.fight.rolls_made == rolls
    assert len(move(gm, "Okafor", 9, 8, 10)) == 1
    assert (gm["Okafor"].hex, gm["Guard 1"].unaware, gm.up) == (Hex(9, 8), False, ("Okafor", 5))


def test_standing_up_from_behind_a_wall_is_a_new_risk_and_kneeling_in_view_is_not():
    gm = outpost((5, 10, SOUTH))
    gm.edit(paint, [Hex(5, 19)], Floor(height_m=1))
    gm.rng = Always(1)
    rolls = []
    for posture in ("kneeling", "lying", "standing"):
        gm.do(ChangePosture, "Vasquez", posture=posture)
        rolls.append(gm.fight.rolls_made)
    assert rolls == [0, 0, 1]


def test_an_unaware_figure_takes_no_action():
    gm = outpost((5, 10, SOUTH))
    with pytest.raises(RefusedError, match="Guard 1 is unaware"):
        gm.roll(actor="Guard 1", kind=Kind.FIRE, target="Vasquez")


def test_with_no_map_the_gm_asks_for_the_roll_and_sets_its_facts():
    gm = outpost((5, 10, SOUTH))
    gm.edit(maps.put_away)
    roll = next(offer.intent for offer in offers(gm.fight, gm["Guard 1"]) if offer.label == "Vasquez")
    assert assess(gm.fight, roll.model_copy(update={"dim": True, "far": True})).odds.checks[0].chance == Fraction(1, 10)
    play(gm.fight, roll, Dice(rng=Always(2)))
    assert (gm["Guard 1"].unaware, gm.fight.encounter.exploring) == (False, False)
