from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.terms import WoundLevel
from combat.rulebook.stock import STOCK
from combat.rules.healing import Injury, after_rest, days_to_heal, days_to_recover, days_to_wake
from tests.rulebook.editor import with_row

SERIOUS, LIGHT = Injury(WoundLevel.SERIOUS, 3), Injury(WoundLevel.LIGHT, 1)
TREATED = Injury(WoundLevel.SERIOUS, 3, treated=True)
STUN = Injury(WoundLevel.SERIOUS, 0)


@pytest.mark.parametrize(
    ("injury", "days", "left"),
    [
        (SERIOUS, "5.5", ("serious", 3, Decimal("5.5"))),
        (SERIOUS, "6", ("serious", 2, 0)),
        (SERIOUS, "13", ("light", 1, 1)),
        (SERIOUS, "18", None),
        (TREATED, "6.5", ("light", 1, 1)),
        (TREATED, "9", None),
        (LIGHT, "6", None),
        (STUN, "0.001", None),
    ],
)
def test_what_a_rest_leaves(injury, days, left):
    now = after_rest(injury, Decimal(days), STOCK)
    assert (now and (now.level, now.shock, now.rested)) == left


def test_wounds_heal_side_by_side():
    assert days_to_recover([SERIOUS, LIGHT, TREATED, STUN], STOCK) == 18
    assert [days_to_wake([SERIOUS, LIGHT, TREATED], level, STOCK) for level in (8, 7, 4, 3)] == [0, 3, 6, 9]


@given(st.decimals("0.001", 8, places=3), st.decimals("0.001", 8, places=3))
def test_part_days_carry_over(first, second):
    twice = after_rest(after_rest(SERIOUS, first, STOCK), second, STOCK)
    assert twice == after_rest(SERIOUS, first + second, STOCK)


@given(st.decimals(1, 20, places=2), st.decimals(0, "5.999", places=3))
def test_the_days_promised_are_enough(pace, rested):
    book = with_row(STOCK, "numbers", "treated_healing", value=pace)
    injury = Injury(WoundLevel.SERIOUS, 3, True, rested)
    days = days_to_heal(injury, book)
    assert after_rest(injury, days, book) is None
    assert after_rest(injury, days - Decimal("0.01"), book) is not None
