"""The GM gives a figure or a side a tactic or a boldness."""

from collections.abc import Sequence

from campaign.terms import Boldness, RefusedError, Tactic
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side
from combat.engine.state.wording import being


def npcs_of(fight: Fight, side: str) -> list[Figure]:
    fighters = (figure for figure in fight.present if figure.acts and figure.side == side)
    return [figure for figure in fighters if not figure.is_players]


def set_tactic(fight: Fight, figure: Figure, tactic: Tactic) -> None:
    if not figure.acts:
        raise RefusedError(f"{figure.label} takes no actions")
    fight.set(figure, tactic=tactic)
    fight.say(figure, f"'s tactic is {tactic.label}.", secret=True)


def boldness_of(figure: Figure) -> Boldness:
    return figure.boldness or figure.sheet.boldness


def shared_boldness(figures: Sequence[Figure]) -> Boldness | None:
    held = set(map(boldness_of, figures))
    return held.pop() if len(held) == 1 else None


def set_boldness(fight: Fight, figures: Sequence[Figure], boldness: Boldness) -> None:
    fighters = [figure for figure in figures if figure.acts]
    if not fighters:
        raise RefusedError("choose at least one figure who fights")
    for figure in fighters:
        fight.set(figure, boldness=boldness)
    fight.say(*being([figure.number for figure in fighters], f"now {boldness}."), secret=True)


def set_ambush(fight: Fight, figures: Sequence[Figure], attack: bool) -> None:
    """Tells hidden figures to attack from hiding under Play NPCs, or to hold their fire again."""
    hidden = [figure for figure in figures if figure.unseen and figure.acts]
    if not hidden:
        raise RefusedError("only a hidden figure holds fire")
    for figure in hidden:
        fight.set(figure, sprung=attack)
    order = "told to attack." if attack else "told to hold fire."
    fight.say(*being([figure.number for figure in hidden], order), secret=True)


def set_side_tactic(fight: Fight, side: Side, tactic: Tactic) -> None:
    figures = npcs_of(fight, side)
    if not figures:
        raise RefusedError("that side has no NPCs")
    for figure in figures:
        fight.set(figure, tactic=tactic)
    fight.say(f"{side.heading}: every NPC's tactic is {tactic.label}.", secret=True)
