"""Whether a figure whom a condition stops will act again."""

from combat.engine.state.duration import Moment
from combat.engine.state.figure import Figure


def will_recover(figure: Figure) -> bool:
    """Nothing keeps it from acting but conditions that end by themselves."""
    is_here = figure.present and not (figure.reserve or figure.sheet.fallen)
    return is_here and all(condition.is_timed for condition in figure.conditions if condition.skips)


def is_able_at(figure: Figure, moment: Moment) -> bool:
    """As `Figure.able`, once the conditions that end by then have ended."""
    return will_recover(figure) and all(condition.is_over(moment) for condition in figure.conditions if condition.skips)
