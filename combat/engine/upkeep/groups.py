"""Figures who were added together, and who lose heart together."""

from collections.abc import Sequence

from campaign.terms import RefusedError
from combat.engine.state.answers import per_cast, per_roster
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.wording import being
from combat.engine.upkeep import labels


@per_roster
def groups(fight: Fight) -> dict[int, list[Figure]]:
    found: dict[int, list[Figure]] = {}
    for figure in fight.present:
        if figure.group and figure.acts:
            found.setdefault(figure.group, []).append(figure)
    return found


def name(members: Sequence[Figure]) -> str:
    """Their shared name and their count, or else it is called after the first."""
    stems = {labels.stem(figure) for figure in members}
    return f"{stems.pop()} × {len(members)}" if len(stems) == 1 else f"{members[0].label}'s group"


def next_number(fight: Fight) -> int:
    return 1 + max((figure.group for figure in fight.figures.values()), default=0)


def regroup(fight: Fight, figures: Sequence[Figure], group: int | None = None) -> None:
    """Into a group that there is, or a new one. 0 is none."""
    fighters = [figure for figure in figures if figure.acts]
    if not fighters:
        raise RefusedError("choose at least one figure who fights")
    if group and group not in groups(fight):
        raise RefusedError("there is no such group in this encounter", "group")
    number = next_number(fight) if group is None else group
    for figure in fighters:
        fight.set(figure, group=number)
    where = f"in {name(groups(fight)[number])}" if number else "in no group"
    fight.say(*being([figure.number for figure in fighters], f"now {where}."), secret=True)


def wavering(fight: Fight, members: Sequence[Figure]) -> list[Figure]:
    """Those of a group who owe a morale roll now."""
    fighting = [figure for figure in members if not figure.reserve]
    fallen = len([figure for figure in fighting if figure.sheet.fallen])
    if not fallen or fallen < len(fighting) * fight.book.number("morale_share"):
        return []
    return [
        figure
        for figure in fighting
        if not (figure.sheet.fallen or figure.gave_up or figure.is_players or figure.morale_checked or figure.unaware)
    ]


@per_cast
def shaken(fight: Fight) -> dict[int, list[Figure]]:
    """By group, those who owe a morale roll."""
    if not fight.encounter.running:
        return {}
    return {group: due for group, members in groups(fight).items() if (due := wavering(fight, members))}
