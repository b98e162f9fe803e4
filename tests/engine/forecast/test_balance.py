"""The search for a number of enemies, where newcomers stand, and what a forecast notes besides the winner."""

from fractions import Fraction

import pytest

from campaign.terms import Tactic
from combat.engine.forecast import balance, forecast, reinforcements
from combat.engine.forecast.draws import WHY, Cause
from combat.engine.tactics import tactics
from combat.geometry import hexes
from tests.engine.field import add
from tests.engine.forecast.test_forecast import duel


@pytest.mark.parametrize("present", [1, 3, 40])
@pytest.mark.parametrize("percent", [1, 10, 34, 50, 99])
def test_the_search_finds_the_nearest_count_in_a_few_tries(present, percent):
    def chance(count):
        return Fraction(4, 4 + count)

    wanted, allowed, chances = Fraction(percent, 100), range(1, 41), {present: chance(present)}
    while new := [count for count in balance.candidates(chances, wanted, allowed) if count not in chances]:
        chances |= {count: chance(count) for count in new}
    assert balance.nearest(chances, wanted, allowed) == min(allowed, key=lambda count: abs(chance(count) - wanted))
    assert len(chances) <= 11


def test_newcomers_stand_close_by_and_no_nearer_to_the_party(field):
    soldier, guard = add(field, "Soldier", "party", (20, 1)), add(field, "Guard", "enemies", (20, 6))
    reinforcements.set_count(field, "Guard", 8)
    places = {figure.hex for figure in reinforcements.kinds(field)["Guard"]}
    assert len(places) == 8
    assert all(hexes.distance(place, guard.hex) <= 2 and hexes.distance(place, soldier.hex) >= 5 for place in places)


def test_falls_are_noted_where_they_happen(field):
    soldier, guard = add(field, "Soldier", "party", (20, 4), "hold"), add(field, "Guard", "enemies", (20, 6), "hold")
    tally = forecast.play_runs(forecast.opening(field), 1, range(30))
    assert tally.falls == {("party", 20, 4): tally.out[soldier.number], ("enemies", 20, 6): tally.out[guard.number]}


def test_a_draw_has_a_cause(fight):
    start = duel(fight, (6, 0), (5, 0), range_m=5000)
    assert forecast.play_runs(start, 1, range(1)).causes == {Cause.STAND_OFF: 1}
    for figure in start.present:
        start.set(figure, tactic=Tactic.HOLD)
    assert forecast.play_runs(start, 1, range(1)).causes == {Cause.HOLDING: 1}
    assert WHY.keys() == set(Cause)


def test_the_partys_tactic_is_only_for_those_played_by_hand(field):
    figures = add(field, "Soldier", "party", None, "by_hand"), add(field, "Soldier", "party", None, "hold")
    forecast.give_party_tactic(field, Tactic.SKIRMISH)
    assert [tactics.tactic_of(figure) for figure in figures] == [Tactic.SKIRMISH, Tactic.HOLD]
