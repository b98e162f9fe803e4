"""What a move will cost besides its length, and how exposed it leaves the mover, in words."""

from collections import defaultdict

from campaign.terms import plain
from combat.engine.board.exposure import Exposure, exposure
from combat.engine.board.routes import Route
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes, hexsets
from combat.geometry.hexes import Hex
from combat.geometry.hexsets import HexSet
from combat.web.board.overlay import EVERYWHERE
from combat.web.common.tags import percent

_NAMED = 3


def effort(route: Route) -> str:
    """Such as "A climb +5 m, rough ground +4 m: 17 m in all."."""
    climbs, climb_m, rough_m = route.effort
    costs = []
    if climbs:
        costs.append(f"{'a climb' if climbs == 1 else f'{climbs} climbs'} +{plain(climb_m)} m")
    if rough_m:
        costs.append(f"rough ground +{plain(rough_m)} m")
    return f"{', '.join(costs).capitalize()}: {plain(route.total_m)} m in all." if costs else ""


def _how(exposed: Exposure, place: Hex, known: HexSet) -> tuple[float, str]:
    """A rank, the most exposed first, and words that lead up to the enemies' names."""
    if not all(any(hexsets.has(known, at) for at in step) for step in hexes.between(exposed.place, place)):
        # The answer would tell a player what lies on that ground.
        return 2, "Unexplored ground lies toward"
    if exposed.covered is None:
        return 3, "Hidden from"
    return float(exposed.covered), f"{percent(exposed.covered)} covered from" if exposed.covered else "In the open to"


def _listed(names: list[str]) -> str:
    return (
        ", ".join(names)
        if len(names) <= _NAMED
        else f"{', '.join(names[: _NAMED - 1])} and {len(names) - _NAMED + 1} more"
    )


def exposed_at(fight: Fight, figure: Figure, place: Hex, known: HexSet = EVERYWHERE) -> str:
    """Such as "In the open to Guard 1. 40% covered from Guard 2."."""
    alike: defaultdict[tuple[float, str], list[str]] = defaultdict(list)
    for exposed in exposure(fight, figure, place):
        alike[_how(exposed, place, known)].append(exposed.enemy.label)
    return " ".join(f"{words} {_listed(names)}." for (_, words), names in sorted(alike.items()))
