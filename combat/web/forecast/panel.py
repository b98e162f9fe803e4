"""The forecast's page: what is drawn once, and the parts that change as it runs."""

from fractions import Fraction
from typing import NamedTuple

from combat.engine.forecast import forecast, reinforcements
from combat.engine.state.fight import Fight
from combat.engine.state.sides import FRIENDLY_SIDES
from combat.services.forecasts import WHAT_IF_RUNS, Search, Trial
from combat.web.common.fragments import drawn
from combat.web.forecast import charts, falls
from combat.web.forecast.forms import seal, seal_search

# An answer that misses the wanted chance by more points than this says so.
_FAR = 10


class _Progress(NamedTuple):
    runs: int
    # The runs played so far, including those of "What if".
    played: int
    wanted: int
    # The signed totals for the next request. Empty once the forecast is complete.
    sealed: str


class _Example(NamedTuple):
    outcome: str
    run: int | None


class Count(NamedTuple):
    number: int
    is_present: bool


def counts(fight: Fight, kind: str) -> list[Count]:
    present = len(reinforcements.kinds(fight)[kind])
    return [Count(number, number == present) for number in reinforcements.counts_to_try(fight, kind)]


def own_side(fight: Fight) -> str:
    """The side whose wins and losses the page reports: the party, if it is present."""
    return forecast.camps(fight)[0]


def kinds_to_vary(fight: Fight) -> list[str]:
    return list(reinforcements.kinds(fight)) if own_side(fight) in FRIENDLY_SIDES else []


def parts(fight: Fight, trials: list[Trial]) -> dict[str, str]:
    tally, side = trials[0].tally, own_side(fight)
    sealed = "" if all(trial.done for trial in trials) else seal(fight, trials)
    played, wanted = sum(trial.tally.runs for trial in trials), sum(trial.wanted for trial in trials)
    others = [camp for camp in forecast.camps(fight) if camp != side]
    drawn_parts = {
        "progress": drawn("forecast/progress.html", _Progress(tally.runs, played, wanted, sealed)),
        "typical-win": drawn("forecast/typical.html", _Example("win", tally.typical([side]))),
        "typical-loss": drawn("forecast/typical.html", _Example("loss", tally.typical(others))),
        **charts.charts(fight, tally),
    }
    if fight.encounter.columns:
        drawn_parts["falls"] = falls.marks(fight, tally)
    for trial in trials:
        if len(trials) > 1 and trial.tally.runs:
            drawn_parts[f"what-if-{trial.what_if.number if trial.what_if else 'now'}"] = charts.prospect(
                trial.tally, side
            )
    return drawn_parts


class _Tried(NamedTuple):
    number: int
    runs: int
    prospect: str
    is_present: bool
    is_answer: bool


class _Balance(NamedTuple):
    kind: str
    percent: int
    tried: list[_Tried]
    # The rest are for a finished search.
    answer: _Tried | None
    chance: Fraction
    is_far: bool


def search_parts(fight: Fight, search: Search) -> dict[str, str]:
    side, answer = own_side(fight), search.answer(fight)
    present = len(reinforcements.kinds(fight)[search.kind])
    tried = [
        _Tried(count, trial.tally.runs, charts.prospect(trial.tally, side), count == present, count == answer)
        for count, trial in sorted(search.by_count.items())
    ]
    best = None if answer is None else search.by_count[answer].tally
    chance = Fraction(best.wins(side), best.runs) if best else Fraction(0)
    chosen = next((line for line in tried if line.is_answer), None)
    shown = _Balance(search.kind, search.percent, tried, chosen, chance, abs(100 * chance - search.percent) > _FAR)
    played, wanted = sum(one.tally.runs for one in search.trials), sum(one.wanted for one in search.trials)
    if any(one.is_scouting and not one.done for one in search.trials):
        # Two counts have yet to be played for longer.
        wanted += 2 * WHAT_IF_RUNS
    progress = _Progress(played, played, wanted, "" if search.done else seal_search(fight, search))
    return {"progress": drawn("forecast/progress.html", progress), "tried": drawn("forecast/tried.html", shown)}
