"""The previewed odds are proved by running every combination of dice through `resolve`."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.terms import RefusedError
from combat.rules.dice import Dice, DieNeededError
from combat.rules.odds import odds
from combat.rules.resolution import resolve
from combat.rules.terms import Kind, Outcome, Purpose
from tests.rules.strategies import books, situations


def every_result(situation, book, given, chance=Fraction(1)):
    try:
        yield resolve(situation, book, Dice(given)), chance
    except DieNeededError as needed:
        die = needed.die
        faces = range(die.low, die.high + 1)
        for face in faces:
            more = {**given, die.purpose: [*given.get(die.purpose, []), face]}
            yield from every_result(situation, book, more, chance / len(faces))


def outcome_of(result):
    if result.fumble:
        return f"fumble_{result.fumble.effect}"
    if result.hits:
        return "bystander" if result.hits[0].stray else result.hits[0].wound
    return result.outcome or Outcome.MISS


def previewed(situation, book):
    try:
        return odds(situation, book)
    except RefusedError:
        assume(False)


@pytest.mark.parametrize("kind", [Kind.FIRE, Kind.AREA_FIRE, Kind.MELEE, Kind.UNJAM, Kind.TASK])
@settings(max_examples=10)
@given(data=st.data(), book=books)
def test_the_odds_are_those_of_every_combination_of_dice(kind, data, book):
    situation = data.draw(situations(kind))
    (bar,) = previewed(situation, book).bars
    counted = Counter()
    for result, chance in every_result(situation, book, {}):
        counted[outcome_of(result)] += chance
    assert bar.chances == counted


@settings(max_examples=25)
@given(situations(Kind.COLLISION), books)
def test_the_odds_of_a_collision_are_those_of_every_percentile(situation, book):
    bars = previewed(situation, book).bars
    results = [
        resolve(situation, book, Dice({Purpose.COLLISION: [n, n], Purpose.RECOVERY: [1, 1]})) for n in range(100)
    ]
    for side, bar in enumerate(bars):
        counted = Counter(result.impacts[side].knock for result in results)
        assert bar.chances == {knock: Fraction(count, 100) for knock, count in counted.items()}
