"""A skirmisher who waits takes its action as soon as it has a shot, even between an enemy's move and attack."""

from campaign.terms import Tactic
from combat.engine.actions.wait import StepIn
from combat.engine.board import sightings
from combat.engine.state.answers import per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import tactics
from combat.engine.tactics.approach import Decision
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.skirmish import Skirmisher


@per_roster
def _skirmishers(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.acts and tactics.tactic_of(figure) == Tactic.SKIRMISH]


def _side_sees_an_enemy(fight: Fight, figure: Figure) -> bool:
    unseen = sightings.unseen_by(fight, figure)
    return any(other.number not in unseen and other.threatens(figure) for other in fight.present)


def _target_within_reach(fight: Fight, figure: Figure) -> Figure | None:
    """Whom the figure would attack if it stepped in, after a move if need be."""
    return Skirmisher(Outlook(fight, figure, is_skirmisher=True), tactics.may_move(figure, Tactic.SKIRMISH)).target()


def interruption(fight: Fight, at_the_table: bool = False) -> Decision | None:
    """At the table, players' characters decide for themselves, and only the GM springs an ambush."""
    skirmishers = _skirmishers(fight)
    up = fight.up if skirmishers else None
    if up is None or up.shift == "waited" or up.shots_fired:
        return None
    waiting = [figure for figure in skirmishers if figure is not up and figure.waiting]
    # Those who lie in wait for the figure who is up come before its friends, whichever side was added first.
    for figure in sorted(waiting, key=up.opposes, reverse=True):
        if not _side_sees_an_enemy(fight, figure):
            continue
        if at_the_table and (not tactics.is_on_tactics(figure) or tactics.lies_in_wait(figure)):
            continue
        if target := _target_within_reach(fight, figure):
            return Decision(
                StepIn(actor=figure.number), f"he was waiting for a shot, and can get one at {target.label}"
            )
    return None


def next_decision(fight: Fight) -> Decision:
    """With everyone on tactics, as in a forecast."""
    up = fight.up
    assert up is not None
    return interruption(fight) or tactics.choose(fight, up)
