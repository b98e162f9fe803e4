"""What an ended encounter leaves to the party."""

from combat.engine.actions.loot import Find, carried_by, dropped, ever_present
from combat.engine.edits.scoreboard import score_in
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import FRIENDLY_SIDES
from combat.engine.state.story import Story


def _is_plundered(figure: Figure, end: Story) -> bool:
    """Whether the party may take the figure's equipment. A friend's is taken only if the friend is dead."""
    fate = score_in(end, figure).fate
    if figure.sheet.removed:
        return False
    if figure.inanimate:
        return figure.wrecked
    if figure.side in FRIENDLY_SIDES:
        return fate == "dead"
    return fate in ("dead", "unconscious", "surrendered")


def spoils(fight: Fight, end: Story) -> list[Find]:
    fallen = (figure for figure in ever_present(fight) if _is_plundered(figure, end))
    return [*(find for figure in fallen for find in carried_by(figure)), *dropped(fight)]
