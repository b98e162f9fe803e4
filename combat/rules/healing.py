"""What rest does to wounds. All of it is house."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import ROUND_UP, Decimal

from campaign.terms import WoundLevel
from combat.rules.tables import Rulebook

# Days are stored to three places. Rounding them up means that the days which were promised are always enough.
_PLACES = Decimal("0.001")


@dataclass(frozen=True)
class Injury:
    """A wound, as healing sees it. One with no shock is stun, which any rest clears."""

    level: WoundLevel
    shock: int
    treated: bool = False
    # Days toward its next point. A treated wound earns them faster.
    rested: Decimal = Decimal(0)


def _pace(injury: Injury, book: Rulebook) -> Decimal:
    return book.number("treated_healing") if injury.treated else Decimal(1)


def after_rest(injury: Injury, days: Decimal, book: Rulebook) -> Injury | None:
    """For a living character. None once it has healed."""
    earned = (injury.rested + days * _pace(injury, book)).quantize(_PLACES, ROUND_UP)
    points, rested = divmod(earned, book.whole("healing_days"))
    shock = injury.shock - int(points)
    if shock <= 0:
        return None
    eased = injury.level == WoundLevel.SERIOUS and shock == 1 and points > 0
    return replace(injury, level=WoundLevel.LIGHT if eased else injury.level, shock=shock, rested=rested)


def _days_for(points: int, injury: Injury, book: Rulebook) -> Decimal:
    days = (points * book.whole("healing_days") - injury.rested) / _pace(injury, book)
    return max(Decimal(0), days.quantize(_PLACES, ROUND_UP))


def days_to_heal(injury: Injury, book: Rulebook) -> Decimal:
    """0 means that any rest will do."""
    return _days_for(injury.shock, injury, book)


def days_to_recover(injuries: Iterable[Injury], book: Rulebook) -> Decimal:
    """Wounds heal side by side."""
    return max((days_to_heal(injury, book) for injury in injuries), default=Decimal(0))


def days_to_wake(injuries: Iterable[Injury], consciousness: int, book: Rulebook) -> Decimal:
    """Until the shock is below the Consciousness level."""
    points = sorted(_days_for(point + 1, injury, book) for injury in injuries for point in range(injury.shock))
    return points[-consciousness] if len(points) >= consciousness else Decimal(0)
