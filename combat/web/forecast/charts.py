"""A forecast's tallies, as charts and as JSON."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from combat.engine.forecast import draws, forecast
from combat.engine.forecast.endings import DRAW, Tally, interval
from combat.engine.state.fight import Fight
from combat.engine.state.sides import Side
from combat.web.common.fragments import drawn

# With fewer columns, each would be too wide.
_FEWEST_COLUMNS = 6
# With fewer runs, chance alone often makes more enemies look easier.
_FEWEST_TO_COMPARE = 20
_MANY_DRAWS = Fraction(1, 10)


class Share(NamedTuple):
    """How often something happened, with its 95% confidence interval."""

    chance: Fraction
    low: Fraction
    high: Fraction

    @classmethod
    def of(cls, count: int, runs: int) -> "Share":
        bounds = interval(count, runs)
        return cls(Fraction(count, runs), Fraction(bounds.low), Fraction(bounds.high))


class _Outcome(NamedTuple):
    side: str
    label: str
    share: Share


class _Fate(NamedTuple):
    label: str
    side: str
    wounded: Fraction
    out: Fraction
    killed: Fraction
    rounds: float
    # As a fraction of the most that any figure fires.
    rounds_share: Fraction


class _Column(NamedTuple):
    turns: int
    chance: Fraction
    # As a fraction of the tallest column.
    height: Fraction


class _Lengths(NamedTuple):
    mean: float
    columns: list[_Column]


class _WhatIfLine(NamedTuple):
    side: str
    share: Share
    draw: Fraction
    mourned: Fraction


def _label(fight: Fight, camp: str) -> str:
    if camp == Side.PARTY and any(figure.side == Side.ALLIES for figure in forecast.contenders(fight)):
        return "Party and allies"
    return Side(camp).heading


def _outcomes(fight: Fight, tally: Tally) -> list[_Outcome]:
    labels = {camp: _label(fight, camp) for camp in forecast.camps(fight)} | {DRAW: "Draw"}
    return [_Outcome(side, label, Share.of(tally.wins(side), tally.runs)) for side, label in labels.items()]


def _fates(fight: Fight, tally: Tally) -> list[_Fate]:
    runs, most_rounds = tally.runs, max([1, *tally.rounds.values()])
    figures = sorted(forecast.contenders(fight), key=lambda figure: list(Side).index(figure.side))
    return [
        _Fate(
            label=figure.label,
            side=figure.side,
            wounded=Fraction(tally.wounded[figure.number], runs),
            out=Fraction(tally.out[figure.number], runs),
            killed=Fraction(tally.killed[figure.number], runs),
            rounds=tally.rounds[figure.number] / runs,
            rounds_share=Fraction(tally.rounds[figure.number], most_rounds),
        )
        for figure in figures
    ]


def _lengths(tally: Tally) -> _Lengths:
    lengths = tally.lengths
    counts = {turns: lengths.get(turns, 0) for turns in range(1, max(_FEWEST_COLUMNS, *lengths) + 1)}
    tallest = max(counts.values())
    columns = [_Column(turns, Fraction(count, tally.runs), Fraction(count, tallest)) for turns, count in counts.items()]
    return _Lengths(float(tally.mean_turns), columns)


class _Draws(NamedTuple):
    chance: Fraction
    # The share of the draws that the commonest cause explains.
    explained: Fraction
    why: str


def _why_draws(tally: Tally) -> str:
    drawn_runs = tally.wins(DRAW)
    if tally.runs < _FEWEST_TO_COMPARE or drawn_runs < _MANY_DRAWS * tally.runs:
        return ""
    cause, count = max(sorted(tally.causes.items()), key=lambda pair: pair[1])
    told = _Draws(Fraction(drawn_runs, tally.runs), Fraction(count, drawn_runs), draws.WHY[cause])
    return drawn("forecast/draws.html", told)


def charts(fight: Fight, tally: Tally) -> dict[str, str]:
    """The page's parts, or none before the first run."""
    if not tally.runs:
        return {}
    fates = _fates(fight, tally)
    return {
        "wins": drawn("forecast/wins.html", _outcomes(fight, tally)),
        "draws": _why_draws(tally),
        "fates": drawn("forecast/fates.html", fates),
        "lengths": drawn("forecast/lengths.html", _lengths(tally)),
        "rounds": drawn("forecast/rounds.html", [fate for fate in fates if fate.rounds]),
    }


def prospect(tally: Tally, side: str) -> str:
    """One line of the "What if" table."""
    if tally.runs < _FEWEST_TO_COMPARE:
        return drawn("forecast/too_few.html", tally.runs)
    share = Share.of(tally.wins(side), tally.runs)
    draw, mourned = Fraction(tally.wins(DRAW), tally.runs), Fraction(tally.mourned, tally.runs)
    return drawn("forecast/prospect.html", _WhatIfLine(side, share, draw, mourned))


def _rounded(numbers: Sequence[float]) -> list[float]:
    return [round(number, 4) for number in numbers]


def as_json(fight: Fight, tally: Tally, seed: int) -> dict[str, Any]:
    runs, camps = tally.runs, forecast.camps(fight)
    return {
        "runs": runs,
        "seed": seed,
        "wins": {camp: tally.wins(camp) for camp in camps},
        "draws": tally.wins(DRAW),
        "intervals": {side: _rounded(interval(tally.wins(side), runs)) for side in (*camps, DRAW)},
        "turns": {"mean": round(float(tally.mean_turns), 2), "runs": tally.lengths},
        "figures": [
            {
                "number": figure.number,
                "name": figure.label,
                "side": figure.side,
                "wounded": tally.wounded[figure.number],
                "out": tally.out[figure.number],
                "killed": tally.killed[figure.number],
                "mean_rounds": round(tally.rounds[figure.number] / runs, 2),
            }
            for figure in forecast.contenders(fight)
        ],
    }
