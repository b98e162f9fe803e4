from fractions import Fraction

import pytest

from combat.web.common.tags import exact_percent, percent


@pytest.mark.parametrize(
    ("chance", "shown", "exact"),
    [
        ("0", "0%", "0%"),
        ("0.00004", "<0.1%", "0.004%"),
        ("0.004", "0.4%", "0.4%"),
        ("0.0096", "1%", "0.96%"),
        ("0.125", "13%", "12.5%"),
        ("1/3", "33%", "≈33.3333%"),
        ("0.99", "99%", "99%"),
        ("0.996", "99.6%", "99.6%"),
        ("0.9996", ">99.9%", "99.96%"),
        ("1", "100%", "100%"),
    ],
)
def test_a_percentage_is_whole_and_never_rounds_to_impossible_or_certain(chance, shown, exact):
    assert percent(Fraction(chance)) == shown
    assert exact_percent(Fraction(chance)) == exact
