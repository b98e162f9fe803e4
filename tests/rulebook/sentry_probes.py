"""Shows the sentries' numbers at work, under any rulebook."""

from decimal import Decimal
from functools import cache

from combat.engine.actions import notice
from combat.engine.board import patrols
from combat.engine.state.encounter import TimeOfDay
from combat.engine.state.fight import Fight
from combat.geometry.hexes import Hex
from combat.rules.terms import Kind, Posture
from tests.engine.gm import GM, MISS
from tests.engine.sentries.outpost import SOUTH, outpost, patrol

SENTRY_NUMBERS = {*(f"notice_{name}_levels" for name in ("dim", "low", "far")), "notice_far_m", "earshot_m", "patrol_m"}


@cache
def _scene():
    """One guard is 30 m from Vasquez, and the other 100 m."""
    gm = outpost((5, 5, SOUTH), (55, 20, SOUTH))
    patrol(gm.fight, [gm["Guard 1"]], (5, 5), (5, 15))
    return gm.fight


def sentries(book):
    scene = _scene().copy()
    gm = GM(Fight(scene.campaign, scene.counters, scene.encounter, book, "", scene.figures.values()))
    fight, prowler = gm.fight, gm["Vasquez"]
    found = [patrols.ahead(fight, gm["Guard 1"])]
    for light, posture in (
        (TimeOfDay.DAY, Posture.STANDING),
        (TimeOfDay.DUSK, Posture.STANDING),
        (TimeOfDay.DAY, Posture.LYING),
    ):
        fight.set(fight.encounter, time_of_day=light)
        fight.set(prowler, posture=posture)
        found.append(list(notice.chances_along(fight, prowler, [prowler.hex, Hex(5, 21)]).values()))
    gm.roll(MISS, actor="Vasquez", kind=Kind.FIRE, target="Guard 1", range_m=Decimal(30), own_attacker_value=-9)
    return [*found, gm["Guard 2"].unaware]
