import random

import pytest

from campaign.terms import RefusedError
from combat.rules.notation import throw


class Counting(random.Random):
    """Rolls 1, then 2, and so on."""

    last = 0

    def randint(self, low, high):
        self.last = self.last % high + low
        return self.last


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2d6+3", (6, "2d6 (1, 2) + 3", "")),
        (" D10 − 4 ", (-3, "1d10 (1) − 4", "")),
        ("3 + d8 - 2d4 to climb 3 walls", (-1, "3 + 1d8 (1) − 2d4 (2, 3)", "to climb 3 walls")),
        ("4d6kh3 dexterity", (9, "highest 3 of 4d6 (1, 2, 3, 4)", "dexterity")),
        ("2d20kl1 - at night", (1, "lowest 1 of 2d20 (1, 2)", "- at night")),
    ],
)
def test_dice_are_added_up_and_shown(typed, expected):
    assert throw(typed, Counting()) == expected


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        *((typed, "1 to 100 dice") for typed in ("99999d99999", "0d6", "d1", "60d6+41d6", f"{'9' * 1900}d6")),
        *((typed, "is not a roll") for typed in ("7", "2d", "2d6+", "2d6*2", "2d6 x2", "2d6 3", "2d6 1d4", "2d6!")),
        *((typed, "is not a roll") for typed in ("2d6+3x", "2d6-3x", "2d6 + luck", "(2d6)", "٢d6", "2d6+1.5")),
        ("", "say which dice"),
        ("2d6kh3", "cannot keep more"),
        ("d6+1000001", "no number above"),
        ("d6" + "+1" * 20, "up to 20 things"),
    ],
)
def test_what_is_not_understood_whole_is_refused(typed, why):
    with pytest.raises(RefusedError, match=why):
        throw(typed, Counting())
