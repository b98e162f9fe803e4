"""Figures who are not in the fight yet: unseen, and with no actions."""

from collections.abc import Sequence

from campaign.terms import RefusedError
from combat.engine.state.answers import per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import Words, being, joining
from combat.engine.upkeep import labels


@per_roster
def in_reserve(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.reserve]


def arriving(figures: Sequence[Figure]) -> Words:
    return joining([figure.number for figure in figures], "arrive")


def _with_company(figures: Sequence[Figure], coming_in: bool) -> list[Figure]:
    """Riders come and go with their vehicle, and nobody arrives in one that has not."""
    company = dict.fromkeys(figures)
    for figure in figures:
        vehicle = figure.riding_in if coming_in and figure.riding_in and figure.riding_in.reserve else figure
        company |= dict.fromkeys([vehicle, *vehicle.riders])
    return [figure for figure in company if figure.reserve or not coming_in]


def _admit(fight: Fight, figure: Figure) -> None:
    fight.set(figure, reserve=False, arrives=None, hidden=False)
    labels.reveal(fight, figure)


def on_their_way(fight: Fight) -> list[Figure]:
    """Those who will arrive by themselves. The rest come only if the GM brings them in."""
    return _with_company([figure for figure in in_reserve(fight) if figure.arrives], coming_in=True)


def admit_due(fight: Fight, turn: int) -> list[Figure]:
    """As a turn starts, before its actions are dealt."""
    due = [figure for figure in in_reserve(fight) if figure.arrives and figure.arrives <= turn]
    due = _with_company(due, coming_in=True)
    for figure in due:
        _admit(fight, figure)
    return due


def bring_in(fight: Fight, figures: Sequence[Figure]) -> None:
    waiting = _with_company(figures, coming_in=True)
    if not waiting:
        raise RefusedError("nobody there is in reserve")
    for figure in waiting:
        _admit(fight, figure)
    fight.say(*arriving(waiting))


def hold_back(fight: Fight, figures: Sequence[Figure], arrives: int | None = None, just_added: bool = False) -> None:
    """With no turn of arrival, they wait for the GM."""
    if not figures:
        raise RefusedError("choose at least one figure")
    if arrives is not None and arrives <= fight.encounter.turn:
        raise RefusedError(f"turn {arrives} has already begun: give a later one, or none", "arrives")
    figures = _with_company(figures, coming_in=False)
    for figure in figures:
        was_hidden = figure.hidden
        fight.set(figure, reserve=True, arrives=arrives, hidden=True)
        if not was_hidden:
            labels.conceal(fight, figure)
    until = f" until turn {arrives}" if arrives else ""
    added = "added " if just_added else ""
    fight.say(*being([figure.number for figure in figures], f"{added}in reserve{until}."), secret=True)
