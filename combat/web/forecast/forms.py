"""Signs a forecast's running totals, which the page holds between requests so that the server need not."""

from collections import Counter
from typing import Any

from django.core import signing

from campaign.terms import Tactic
from combat.engine.forecast import reinforcements
from combat.engine.forecast.batches import WhatIf
from combat.engine.forecast.endings import Ending, Tally
from combat.engine.state.fight import Fight
from combat.services.forecasts import Search, Trial

_COUNTERS = ("wounded", "out", "killed", "rounds", "causes")


def _salt(fight: Fight) -> str:
    """Includes the campaign's cache version, so that any write invalidates the totals."""
    return f"forecast {fight.campaign.stamp} {fight.encounter.number}"


def fresh_trials(fight: Fight, kind: str | None, party: Tactic) -> list[Trial]:
    """The fight as it stands, then with other counts of one kind of enemy."""
    trials = [Trial(None, Tally(), party)]
    if kind:
        present = len(reinforcements.kinds(fight)[kind])
        counts = reinforcements.counts_to_try(fight, kind)
        trials += [Trial(WhatIf(kind, count), Tally(), party) for count in counts if count != present]
    return trials


def _stored(trial: Trial) -> dict[str, Any]:
    tally = trial.tally
    endings = [[*ending, count, tally.examples[ending]] for ending, count in tally.endings.items()]
    stored: dict[str, Any] = {"what_if": trial.what_if, "endings": endings, "mourned": tally.mourned}
    stored |= {"party": trial.party, "is_scouting": trial.is_scouting}
    if not trial.what_if:
        stored["falls"] = sorted([*where, count] for where, count in tally.falls.items())
        stored |= {name: list(getattr(tally, name).items()) for name in _COUNTERS}
    return stored


def _read(stored: dict[str, Any]) -> Trial:
    tally = Tally(mourned=stored["mourned"])
    for winner, turns, count, example in stored["endings"]:
        ending = Ending(winner, turns)
        tally.endings[ending], tally.examples[ending] = count, example
    for name in _COUNTERS:
        setattr(tally, name, Counter(dict(stored.get(name, ()))))
    tally.falls = Counter({(side, column, row): count for side, column, row, count in stored.get("falls", ())})
    what_if = WhatIf(*stored["what_if"]) if stored["what_if"] else None
    return Trial(what_if, tally, Tactic(stored["party"]), stored["is_scouting"])


def seal(fight: Fight, trials: list[Trial]) -> str:
    return signing.dumps([_stored(trial) for trial in trials], salt=_salt(fight), compress=True)


def unseal(fight: Fight, sealed: str) -> list[Trial] | None:
    """None if the signature is wrong or the campaign has changed."""
    try:
        return [_read(stored) for stored in signing.loads(sealed, salt=_salt(fight))]
    except signing.BadSignature:
        return None


def seal_search(fight: Fight, search: Search) -> str:
    stored = [search.kind, search.percent, [_stored(trial) for trial in search.trials]]
    return signing.dumps(stored, salt=f"search {_salt(fight)}", compress=True)


def unseal_search(fight: Fight, sealed: str) -> Search | None:
    """As `unseal`."""
    try:
        kind, percent, trials = signing.loads(sealed, salt=f"search {_salt(fight)}")
    except signing.BadSignature:
        return None
    return Search(kind, percent, [_read(stored) for stored in trials])
