"""A weapon in each hand: an action allows the attacks of both."""

from combat.engine.state.belongings import Carried
from combat.engine.state.figure import Figure


def _fits_one_hand(weapon: Carried) -> bool:
    return not (weapon.item.two_handed or weapon.item.mounted)


def candidates(figure: Figure, first: Carried) -> list[Carried]:
    """The weapons for the other hand: the chosen one, then those like the first. Grenades come last."""
    if not (_fits_one_hand(first) and first in figure.sheet.weapons):
        return []

    def unlikeliness(weapon: Carried) -> tuple[bool, ...]:
        return weapon.number != figure.second_weapon, weapon.item.thrown, weapon.item.fires != first.item.fires

    others = [weapon for weapon in figure.sheet.weapons if weapon is not first and _fits_one_hand(weapon)]
    return sorted(others, key=unlikeliness) if len(others) > 1 else others


def _with_second(figure: Figure, first: Carried | None) -> tuple[Carried, ...]:
    others = candidates(figure, first) if first else []
    return (first, others[0]) if first and others else ()


def pair(figure: Figure, using: Carried | None = None) -> tuple[Carried, ...]:
    """The two weapons in hand once `using` is drawn. Empty if the figure has no such pair."""
    held = _with_second(figure, figure.in_hand)
    if using is None or using in held:
        return held
    return _with_second(figure, using)


def attacks_with(weapon: Carried) -> int:
    return weapon.item.rate_of_fire if weapon.item.fires else 1


def attacks_left(figure: Figure, weapon: Carried) -> int:
    """In the action that is under way, or else in a fresh one."""
    used = figure.habit.used.count(weapon.number) if figure.shots_fired else 0
    return 0 if weapon.trouble else max(0, attacks_with(weapon) - used)


def next_weapon(figure: Figure) -> Carried | None:
    """The one in hand, or the other once that one has had its attacks."""
    held = pair(figure) if figure.two_weapons and figure.shots_fired else ()
    return next((weapon for weapon in held if attacks_left(figure, weapon)), figure.in_hand)
