"""Looks for the number of one kind of enemy that comes nearest to a chance of winning.

It doubles or halves the number until the chance is passed, closes in from both ends, and plays the last two for longer.
"""

from collections.abc import Mapping
from fractions import Fraction

from combat.engine.forecast import reinforcements
from combat.engine.state.fight import Fight

# Against an enemy who can do no harm, the search would otherwise go on into crowds that take an hour to play.
_MOST = 40
_MOST_TIMES = 3


def counts_allowed(fight: Fight, kind: str) -> range:
    possible, present = reinforcements.possible_counts(fight, kind), len(reinforcements.kinds(fight)[kind])
    return range(possible.start, min(possible.stop, max(_MOST, _MOST_TIMES * present) + 1))


def candidates(chances: Mapping[int, Fraction], wanted: Fraction, allowed: range) -> list[int]:
    """The next count to try. Once there is none, the one or two among `chances` that the answer must be."""
    hard = min((count for count, chance in chances.items() if chance < wanted), default=None)
    if hard is None:
        return [min(allowed[-1], max(1, 2 * max(chances)))]
    easy = max((count for count in chances if count < hard), default=None)
    if easy is None:
        return [max(allowed[0], hard // 2)]
    return [easy, hard] if hard - easy == 1 else [(easy + hard) // 2]


def nearest(chances: Mapping[int, Fraction], wanted: Fraction, allowed: range) -> int:
    """Of a finished search. Between two that are as near, the party gets the benefit."""
    return min(candidates(chances, wanted, allowed), key=lambda count: abs(chances[count] - wanted))
