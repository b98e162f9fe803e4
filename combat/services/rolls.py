"""A roll in a running encounter: what it needs, what it costs, and its entry."""

from dataclasses import dataclass, field

from campaign.terms import RefusedError
from combat.models import Entry
from combat.models.encounter import GRIPS, Habit
from combat.rules.dice import Dice
from combat.rules.initiative import Turn
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.terms import Kind, Movement, Option, Posture
from combat.scene.fighter import Fighter
from combat.scene.sheet import Arm
from combat.services import by_hand, consequences, turns
from combat.services.fight import Fight

ATTACKS = (Kind.FIRE, Kind.AREA_FIRE, Kind.MELEE)


@dataclass(frozen=True)
class Deed:
    """What a figure sets out to do."""

    situation: Situation
    actor: Fighter
    arm: Arm | None
    target: Fighter | None = None
    costs_action: bool = True
    secret: bool = False
    # State that the GM changed on the form, and that should stay changed.
    movements: dict[Fighter, Movement] = field(default_factory=dict)
    postures: dict[Fighter, Posture] = field(default_factory=dict)
    inputs: dict[str, list[str]] = field(default_factory=dict)


def require_possible(deed: Deed) -> None:
    """The refusals that depend on the fight, which the rules alone cannot know."""
    situation, arm = deed.situation, deed.arm
    turns.require_able(deed.actor)
    if arm and situation.kind in (Kind.FIRE, Kind.AREA_FIRE) and arm.trouble == "empty":
        raise RefusedError(f"the {arm.name} is empty", "weapon")
    if arm and situation.kind == Kind.AREA_FIRE and situation.bursts > arm.most_bursts:
        weapon = arm.row.weapon
        if situation.bursts > weapon.rate_of_fire:
            raise RefusedError(f"the rate of fire allows at most {weapon.rate_of_fire}", "bursts")
        raise RefusedError(f"a burst takes {weapon.rounds_per_burst} rounds, and {arm.rounds} are left", "bursts")
    moves = deed.movements.get(deed.actor, Movement.STATIONARY) != Movement.STATIONARY
    if moves and deed.actor.holds_aim and Option.CAREFUL_AIM in situation.options:
        raise RefusedError("careful aim is not possible: moving spoils it", "options")


def pay(turn: Turn, deed: Deed) -> str:
    if not deed.costs_action:
        return ""
    shots = deed.arm.row.weapon.rate_of_fire if deed.arm and deed.situation.kind == Kind.FIRE else 0
    return turns.spend(turn, deed.actor.number, deed.situation.options, shots)


def _remember(fight: Fight, deed: Deed) -> None:
    actor, situation = deed.actor, deed.situation
    for fighter, movement in deed.movements.items():
        by_hand.move(fight, fighter, movement)
    for fighter, posture in deed.postures.items():
        by_hand.pose(fight, fighter, posture)
    if deed.arm:
        fight.set(actor.row, weapon=deed.arm.row.number)
    if situation.kind in ATTACKS:
        range_m = actor.habit.range_m if situation.range_m is None else situation.range_m
        habit = Habit(
            kind=situation.kind, target=deed.target.number if deed.target else None, range_m=range_m, secret=deed.secret
        )
        grips = {grip: getattr(situation.attacker, grip) for grip in GRIPS}
        fight.set(actor.row, habit=habit.model_dump(mode="json"), **grips)


def take_aim(fight: Fight, deed: Deed) -> None:
    """Declares careful aim for a shot, which the form offers again when the figure's point comes."""
    if Option.CAREFUL_AIM not in deed.situation.options:
        raise RefusedError("choose careful aim first", "options")
    _remember(fight, deed)
    turns.take_aim(fight, deed.actor)


def roll(fight: Fight, deed: Deed, dice: Dice) -> Result:
    fight.require_running()
    require_possible(deed)
    result = resolve(deed.situation, fight.scene.book, dice)
    with fight.turning() as turn:
        up = turn.current
        pay(turn, deed)
        if deed.secret and up and up.figure != deed.actor.number and turn.ready(up):
            # The players' marker must not jump to someone who acts in secret.
            turn.up = up.id
    _remember(fight, deed)

    paid = len(fight.effects)
    aftermath = consequences.apply(fight, deed.situation, result, deed.arm)
    caused = fight.effects[paid:]

    if deed.arm and deed.arm.trouble:
        with fight.turning() as turn:
            # A weapon that can no longer fire ends the action's remaining shots.
            if (action := turn.next_of(deed.actor.number)) and action.shots:
                turn.finish(action)
    story = {"situation": deed.situation, "result": result, "aftermath": aftermath, "inputs": deed.inputs}
    fight.say(kind=Entry.Kind.ROLL, secret=deed.secret, consequences=caused, **story)
    return result
