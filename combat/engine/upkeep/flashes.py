"""A gun that is fired at night shows its firer until his next action begins."""

from combat.engine.state.answers import per_roster
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure


def _latest_action(fight: Fight, figure: Figure) -> tuple[int, int]:
    """The last that it has begun, as its turn and index. With none in this turn, the index is -1."""
    begun = (action.index for action in figure.actions if action.state == "done" or action.shots)
    return fight.encounter.turn, max(begun, default=-1)


def fire(fight: Fight, firer: Figure, weapon: Carried | None) -> None:
    if weapon and weapon.item.is_a_gun and not weapon.item.quiet:
        fight.set(firer, flash=_latest_action(fight, firer))


@per_roster
def _flashing(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if figure.flash]


def _has_faded(fight: Fight, figure: Figure) -> bool:
    assert figure.flash is not None
    encounter, (turn, index) = fight.encounter, _latest_action(fight, figure)
    if encounter.up and encounter.up[0] == figure.number:
        return (turn, encounter.up[1]) > figure.flash
    has_next_action = figure.able and encounter.count is not None
    return (turn, index) > figure.flash and (index >= 0 or not has_next_action)


def fade(fight: Fight) -> None:
    for figure in _flashing(fight):
        if _has_faded(fight, figure):
            fight.set(figure, flash=None)
