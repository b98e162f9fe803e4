import random
from decimal import Decimal

from hypothesis import assume, given
from hypothesis import strategies as st

from campaign.locations import HUMAN_LOCATIONS
from campaign.terms import RefusedError, WoundLevel
from combat.rulebook.stock import STOCK
from combat.rules import collision, wounds
from combat.rules.dice import Dice
from combat.rules.resolution import resolve
from combat.rules.situation import Extra
from combat.rules.terms import Kind, Outcome, Purpose
from combat.rules.values import changed
from tests.rules.strategies import books, situations, through_json

anything = st.sampled_from(list(Kind.known.values())).flatmap(situations)
attacks = st.sampled_from([Kind.FIRE, Kind.MELEE]).flatmap(situations)


def resolved(situation, book=STOCK, seed=0, **given):
    try:
        return resolve(situation, book, Dice(given, random.Random(seed)))
    except RefusedError:
        assume(False)


@given(anything, books, st.integers())
def test_a_stored_roll_replays_to_the_same_result(situation, book, seed):
    result = resolved(situation, book, seed)
    faces = {purpose: [die.face for die in result.dice if die.purpose == purpose] for purpose in Purpose}
    again = resolve(through_json(situation), book, Dice(faces))
    assert through_json(result) == result
    assert (again.checks, again.impacts, again.hits) == (result.checks, result.impacts, result.hits)


@given(attacks)
def test_a_natural_1_fumbles_whatever_the_bonus(situation):
    blessed = changed(situation.attacker, extras=(Extra(label="Luck", value=99),))
    assert resolved(changed(situation, attacker=blessed), attack=[1]).outcome == Outcome.FUMBLE


@given(attacks, st.integers())
def test_a_wound_costs_shock_or_stun_and_never_both(situation, seed):
    for hit in resolved(situation, seed=seed, attack=[10]).hits:
        assert not (hit.shock and hit.stun)
        assert bool(hit.shock or hit.stun) == (hit.wound != WoundLevel.NONE)


@given(situations(Kind.COLLISION), books)
def test_a_collision_is_the_same_from_either_side(situation, book):
    swapped = changed(situation, attacker=situation.target, target=situation.attacker)
    one = resolved(situation, book, collision=[10, 60], recovery=[1, 1])
    assert resolved(swapped, book, collision=[60, 10], recovery=[1, 1]).impacts == one.impacts[::-1]


@given(st.integers(-5, 40), books)
def test_a_higher_collision_rating_is_never_safer_to_meet(rating, book):
    (down, back, _), (next_down, next_back, _) = collision.look_up(rating, book), collision.look_up(rating + 1, book)
    assert down <= back <= next_back
    assert down <= next_down


@given(st.integers(1, 10), st.sampled_from(HUMAN_LOCATIONS), st.integers(0, 9))
def test_a_called_shot_moves_toward_its_location_and_never_past(face, called, shift):
    moved = wounds.shifted(face, wounds.Blow(Decimal(1), False, "", called, shift), STOCK.body("human"))
    passed = range(face, moved, 1 if moved > face else -1)
    assert abs(moved - face) == shift or STOCK.body("human").by_face[moved].location == called
    assert abs(moved - face) <= shift
    assert called not in [STOCK.body("human").by_face[step].location for step in passed]
