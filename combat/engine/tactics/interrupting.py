"""A skirmisher who waits takes its action as soon as it has a shot, even between an enemy's move and attack."""

from campaign.terms import Tactic
from combat.engine.actions.wait import StepIn
from combat.engine.state.fight import Fight, per_cast
from combat.engine.state.figure import Figure
from combat.engine.tactics import tactics
from combat.engine.tactics.approach import Decision
from combat.engine.tactics.prospects import Outlook, targets_of


@per_cast
def _skirmishers(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.acts and tactics.tactic_of(figure) == Tactic.SKIRMISH]


def interruption(fight: Fight, at_the_table: bool = False) -> Decision | None:
    """At the table, players' characters decide for themselves, and only the GM springs an ambush."""
    up = fight.up
    if up is None or up.shift == "waited" or up.shots_fired:
        return None
    for figure in _skirmishers(fight):
        if figure is up or not figure.waiting or not targets_of(fight, figure):
            continue
        if at_the_table and (not tactics.is_on_tactics(figure) or tactics.lies_in_wait(figure)):
            continue
        outlook = Outlook(fight, figure)
        if best := outlook.best(outlook.attacks(targets_of(fight, figure))):
            return Decision(StepIn(actor=figure.number), f"{best[0].target.label} has come into his sights")
    return None


def next_decision(fight: Fight) -> Decision:
    """With everyone on tactics, as in a forecast."""
    assert fight.up is not None
    return interruption(fight) or tactics.choose(fight, fight.up)
