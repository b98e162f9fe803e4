"""The previewed odds are proved by running every combination of dice through `resolve`."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.terms import RefusedError
from combat.rulebook.stock import STOCK
from combat.rules.dice import Dice, DieNeededError
from combat.rules.odds import odds
from combat.rules.resolution import resolve
from combat.rules.situation import validated
from combat.rules.terms import Kind, Outcome, Purpose
from combat.rules.values import changed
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
        hit = result.hits[0]
        return "bystander" if hit.stray else hit.wound if hit.location else Outcome.HIT
    return result.outcome or Outcome.MISS


def previewed(situation, book):
    try:
        return odds(situation, book)
    except RefusedError:
        assume(False)


@pytest.mark.long
@pytest.mark.parametrize("kind", [kind for kind in Kind.known.values() if kind not in (Kind.COLLISION, Kind.BLAST)])
@settings(max_examples=10)
@given(data=st.data(), book=books)
def test_the_odds_are_those_of_every_combination_of_dice(kind, data, book):
    situation = data.draw(situations(kind))
    (bar,) = previewed(situation, book).bars
    counted = Counter()
    for result, chance in every_result(situation, book, {}):
        counted[outcome_of(result)] += chance
    assert bar.chances == counted


def fate_of(result, figure):
    hit = next((hit for hit in result.hits if hit.figure == figure.key), None)
    if hit is None:
        return Outcome.MISS
    if not figure.inanimate:
        return hit.wound
    return {0: "undamaged", figure.structure: "wrecked"}.get(hit.structure, "damaged")


def assert_blast_is_as_previewed(situation, book):
    first, *bars = previewed(situation, book).bars
    throw, fates = Counter(), [Counter() for _ in situation.exposed]
    for result, chance in every_result(situation, book, {}):
        throw[f"fumble_{result.fumble.effect}" if result.fumble else result.outcome] += chance
        for fate, figure in zip(fates, situation.exposed, strict=True):
            fate[fate_of(result, figure)] += chance
    assert first.chances == throw
    assert {bar.exposed: bar.chances for bar in bars if Outcome.MISS not in bar.chances or len(bar.chances) > 1} == {
        place: fate for place, fate in enumerate(fates) if fate != {Outcome.MISS: 1}
    }


@settings(max_examples=5)
@given(situations(Kind.BLAST), books, st.integers(0, 40))
def test_the_odds_of_a_blast_with_no_map_are_those_of_every_combination_of_dice(situation, book, range_m):
    # A DPV of 3 needs no wound roll, which would multiply the combinations by ten.
    weapon = changed(situation.attacker.weapon, dpv=Decimal(3))
    attacker = changed(situation.attacker, weapon=weapon, movement="walking")
    facts = {"attacker": attacker, "target": None, "range_m": Decimal(range_m)}
    assert_blast_is_as_previewed(changed(situation, **facts), book)


def test_the_odds_of_a_blast_on_a_map_include_every_scatter():
    def reached(missed_by, direction):
        return [{}, {"outer": [0]}, {"inner": [2]}, {"inner": [1], "outer": [2]}][(missed_by + direction) % 4]

    misses = [{"missed_by": by, "direction": face, **reached(by, face)} for by in range(1, 9) for face in range(1, 7)]
    cart = {"inanimate": True, "hull": 1, "structure": 4}
    situation = validated(
        {
            "kind": "blast",
            "attacker": {"name": "A", "skill": 1, "weapon": {"type": "heavy", "dpv": 3, "thrown": True}},
            "targets": [{"key": 1, "name": "B", "ring": "inner", "posture": "lying"}],
            "bystanders": [{"key": 2, "name": "Cart", **cart}],
            "nearby": [{"key": 3, "name": "Wagon", **cart, "hull": 3}],
            "range_m": 18,
            "landings": [{"inner": [0]}, {"bystander": 1, "inner": [1]}, *misses],
        }
    )
    assert_blast_is_as_previewed(situation, STOCK)
    assert [bar.name for bar in odds(situation, STOCK).bars] == ["A", "B", "Cart", "Wagon"]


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
