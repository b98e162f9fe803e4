"""Equal figures of several sides take turns at a tied point.

Going first is worth so much that A B A B A B still wins four fights in five for A. So the lead changes hands with each
pair, as the serve does in a tie-break: A B B A A B. It also changes with each action and each turn.
"""

from collections.abc import Collection, Mapping

from combat.engine.state.activity import Action
from combat.engine.state.figure import Figure
from combat.engine.state.sides import Side

_SIDES = len(Side)
_PLACE_OF = {side: place for place, side in enumerate(Side)}


def ranked(
    dealt: Mapping[int, tuple[Action, ...]], figures: Mapping[int, Figure], unseen: Collection[int], lead: int
) -> dict[int, tuple[Action, ...]]:
    """The actions that were just `dealt`, with their ranks. Whether `lead` is odd says which side begins.

    The `unseen` take up no place, since a gap in the order would give them away.
    """
    ahead: dict[tuple[int, int, Side], int] = {}
    found = {}
    for number, figure in figures.items():
        if figure.tie:
            continue
        counts = not (number in unseen or figure.sheet.fallen)
        actions: list[Action] = []
        for action in dealt.get(number, figure.actions):
            tie = action.point, figure.sheet.dexterity, figure.side
            pair, place = ahead.get(tie, 0), _PLACE_OF[figure.side]
            ahead[tie] = pair + counts
            rank = pair * _SIDES + (1 + place if (lead + pair + action.index) % 2 else _SIDES - place)
            # A second action at the point of the first must not overtake it.
            if actions and actions[-1].point == action.point:
                rank = actions[-1].rank
            actions.append(Action(number, action.index, action.point, rank=rank))
        if number in dealt:
            found[number] = tuple(actions)
    return {**dealt, **found}
