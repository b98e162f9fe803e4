"""Why a simulated fight ended with no winner."""

from collections.abc import Sequence

from campaign.terms import Tactic, Term
from combat.engine.board.sightings import can_fight
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import tactics
from combat.engine.tactics.prospects import targets_of

# A fight with an attack in this many of its last turns was still going on.
_LATELY = 3


class Cause(Term):
    ALL_DOWN = "all_down"
    SLOW = "slow"
    HARMLESS = "harmless"
    NO_ROUNDS = "no_rounds"
    HOLDING = "holding"
    ROOTED = "rooted"
    STAND_OFF = "stand_off"
    NEVER_MET = "never_met"
    LOST_TOUCH = "lost_touch"


# Each follows a lead such as "In 80% of those,".
WHY: dict[str, str] = {
    Cause.ALL_DOWN: "the last fighters of both sides go down together.",
    Cause.SLOW: "the sides are still fighting when time is up, since few attacks do real harm.",
    Cause.HARMLESS: "the sides attack to the end, but wound nobody.",
    Cause.NO_ROUNDS: "those who are left have run out of ammunition.",
    Cause.HOLDING: "everyone who is left holds his ground, and none has an attack from there.",
    Cause.ROOTED: "nobody has an attack from where he stands, and movement does not follow the map.",
    Cause.STAND_OFF: "the sides see each other, but nobody attacks: look at armour, range and the ground between.",
    Cause.NEVER_MET: "the sides never come to blows: look for a locked door, a wall or a long way between them.",
    Cause.LOST_TOUCH: "the survivors lose sight of each other, and do not meet again in time.",
}


def _is_spent(figure: Figure) -> bool:
    guns = [weapon for weapon in figure.weapons if weapon.item.fires]
    return bool(guns) and all(gun.trouble == "empty" and not gun.short for gun in guns)


def cause_of(fight: Fight, figures: Sequence[Figure], quiet_turns: int | None, any_wound: bool) -> Cause:
    """`quiet_turns` have passed since the last attack. It is None if there never was one."""
    left = list(filter(can_fight, figures))
    if not left:
        return Cause.ALL_DOWN
    if quiet_turns is not None and quiet_turns < _LATELY:
        return Cause.SLOW if any_wound else Cause.HARMLESS
    if all(map(_is_spent, left)):
        return Cause.NO_ROUNDS
    if all(tactics.tactic_of(figure) == Tactic.HOLD for figure in left):
        return Cause.HOLDING
    if fight.encounter.columns and not fight.encounter.movement_follows_map:
        return Cause.ROOTED
    if any(targets_of(fight, figure) for figure in left):
        return Cause.STAND_OFF
    return Cause.NEVER_MET if quiet_turns is None else Cause.LOST_TOUCH
