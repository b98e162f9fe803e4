"""What a figure on tactics does next, and when a fight is over.

The choice follows from the fight alone, and uses only what its side can see or last saw.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import lru_cache

from campaign.locations import Location
from campaign.terms import RefusedError, Tactic
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.close_range import REACH_M, CloseRange
from combat.engine.actions.collision import COARSEST_HEX_M, Collision
from combat.engine.actions.get_up import GetUp
from combat.engine.actions.grapple import BreakFree
from combat.engine.actions.intent import Intent
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import ChangePosture, Move
from combat.engine.actions.order import Pass
from combat.engine.actions.reload import Reload
from combat.engine.actions.roll import Roll
from combat.engine.actions.unjam import Unjam
from combat.engine.board import fog, pace, zones
from combat.engine.board.sightings import can_fight
from combat.engine.edits import by_hand
from combat.engine.play import assess, objections_to
from combat.engine.state import two_weapons
from combat.engine.state.answers import per_cast
from combat.engine.state.belongings import Carried
from combat.engine.state.conditions import top_pace
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.tactics import guarding, search
from combat.engine.tactics.approach import Approach, Decision, Manner
from combat.engine.tactics.prospects import Outlook, Prospect, targets_of
from combat.engine.tactics.skirmish import Skirmisher
from combat.geometry import hexes
from combat.rules.odds import success_chance
from combat.rules.terms import Kind, Movement, Pace, Posture

# A fight that is still open after this many turns is a draw.
MOST_TURNS = 20
_CHARGING: Manner = (("charging", True),)


def tactic_of(figure: Figure) -> Tactic:
    """The figure's own, else its sheet's. With neither, the party is played by hand and others have their usual one."""
    if chosen := figure.tactic or figure.sheet.tactic:
        return chosen
    return Tactic.BY_HAND if fog.belongs_to_players(figure) else figure.usual_tactic


def is_on_tactics(figure: Figure) -> bool:
    """A player's character is never on tactics at the table, though it is in a forecast."""
    return figure.acts and not figure.is_players and tactic_of(figure) != Tactic.BY_HAND


def is_unplaced(fight: Fight, figure: Figure) -> bool:
    """On a map, nothing says what such a figure could see or reach, so tactics leave it out."""
    return bool(fight.encounter.columns) and figure.hex is None


def waiting_to_be_placed(fight: Fight) -> list[Figure]:
    return [figure for figure in fight.present if is_unplaced(fight, figure) and can_fight(figure)]


def lies_in_wait(figure: Figure) -> bool:
    """Only the GM springs an ambush."""
    return figure.unseen and not figure.sprung and is_on_tactics(figure) and can_fight(figure)


def keeps_side_fighting(figure: Figure) -> bool:
    """A side has not lost while it has such a figure."""
    return can_fight(figure) or figure.is_to_come


@per_cast
def is_decided(fight: Fight, leaving_out: tuple[Figure, ...] = (), /) -> bool:
    """Whether no two sides that oppose each other can both still fight."""
    left: dict[str, Figure] = {}
    for figure in fight.figures.values():
        if figure.side not in left and keeps_side_fighting(figure) and figure not in leaving_out:
            if any(figure.opposes(other) for other in left.values()):
                return False
            left[figure.side] = figure
    return True


def is_allowed(fight: Fight, intent: Intent) -> bool:
    try:
        return not objections_to(fight, intent)
    except RefusedError:
        return False


def _can_succeed(fight: Fight, roll: Roll) -> bool:
    odds = assess(fight, roll, paid=True).odds
    return bool(odds and success_chance(odds.checks))


def _remedy(fight: Fight, figure: Figure, weapon: Carried) -> Decision | None:
    if weapon.trouble == "empty" and weapon.short:
        return Decision(Reload(actor=figure.number, weapon=weapon.number), f"the {weapon.name} is empty")
    if weapon.trouble == "jammed":
        unjam = Unjam(actor=figure.number, weapon=weapon.number)
        if _can_succeed(fight, unjam):
            return Decision(unjam, f"the {weapon.name} is jammed")
    return None


def _any_remedy(fight: Fight, figure: Figure) -> Decision | None:
    useful = (weapon for weapon in figure.weapons if weapon.trouble and not weapon.item.harmless)
    return next(filter(None, (_remedy(fight, figure, weapon) for weapon in useful)), None)


def _get_ready(fight: Fight, figure: Figure) -> Decision | None:
    if figure.down:
        return Decision(GetUp(actor=figure.number), "he is knocked down")
    held = figure.in_hand
    if held and not held.trouble:
        return None
    if held and not held.item.harmless and (remedy := _remedy(fight, figure, held)):
        return remedy
    if spare := next((weapon for weapon in figure.weapons if not (weapon.trouble or weapon.item.harmless)), None):
        why = f"the {held.name} is {held.trouble}" if held else "his hands are empty"
        return Decision(by_hand.Draw(actor=figure.number, weapon=spare.number), why)
    return _any_remedy(fight, figure)


def _attack(outlook: Outlook, prospects: list[Prospect], sidesteps: bool = False) -> Decision | None:
    best = outlook.best(prospects)
    if best is None:
        return None
    prospect, why = best
    if sidesteps and outlook.endangers(prospect) and pace.follows_map(outlook.fight, outlook.actor):
        step = Approach(outlook).sidestep(prospect.target)
        if step:
            return step
    held = outlook.actor.in_hand
    puts_gun_by = held != prospect.weapon and held in outlook.guns()
    if held and puts_gun_by and held not in outlook.guns_that_could_wound(prospect.target):
        why += f", and the {held.name} cannot get through that armour"
    if prospect.called:
        why += f", and a {'blow' if prospect.kind is Strike else 'shot'} at the {prospect.called.label} pays best"
    return Decision(_intent(outlook, prospect), why)


def _intent(outlook: Outlook, prospect: Prospect) -> Intent:
    actor, weapon = outlook.actor, prospect.weapon.number if prospect.weapon else 0
    bursts = prospect.bursts if prospect.kind is AreaFire else None
    movement = outlook.movement if outlook.slows_down else None
    return _made(prospect.kind, actor.number, prospect.target.number, weapon, bursts, movement, prospect.called)


@lru_cache(1024)
def _made(
    kind: Callable[..., Intent],
    actor: int,
    target: int,
    weapon: int,
    bursts: int | None,
    movement: Movement | None,
    called: Location | None,
) -> Intent:
    """An intent never changes, and a forecast makes the same few in run after run."""
    unusual = {
        name: value
        for name, value in {"bursts": bursts, "attacker_movement": movement, "called": called}.items()
        if value
    }
    return kind(actor=actor, target=target, weapon=weapon, **unusual)


def _targets(outlook: Outlook) -> list[Figure]:
    return targets_of(outlook.fight, outlook.actor)


def _with(outlook: Outlook, weapon: Carried, targets: list[Figure]) -> list[Prospect]:
    if not weapon.item.fires:
        return [strike for strike in outlook.strikes(targets) if strike.weapon == weapon]
    return [*outlook.shots(weapon, targets), *outlook.throws(weapon, targets)]


def _keep_firing(outlook: Outlook) -> Decision | None:
    """With the same weapon, and then with the one in the other hand."""
    fight, figure = outlook.fight, outlook.actor
    weapon, stride = two_weapons.next_weapon(figure), pace.in_next_action(fight, figure)
    walked_since = pace.follows_map(fight, figure) and stride.steps and not stride.moved_first
    if weapon is None or weapon.trouble or walked_since:
        return None
    last = fight.figures.get(figure.habit.target or 0)
    if last and outlook.is_enemy(last) and outlook.sees(last) and (same := _with(outlook, weapon, [last])):
        doing = "firing at" if weapon.item.fires else "striking at"
        return Decision(_intent(outlook, same[0]), f"he keeps {doing} {last.label}")
    return _attack(outlook, _with(outlook, weapon, _targets(outlook)))


def _struggle(outlook: Outlook) -> Decision | None:
    """A held figure can feel whether there is any hope of breaking free."""
    figure = outlook.actor
    escape = BreakFree(actor=figure.number)
    if _can_succeed(outlook.fight, escape):
        return Decision(escape, "he is held")
    return _attack(outlook, outlook.strikes(_targets(outlook)))


def _can_be_floored(target: Figure) -> bool:
    return target.effective_posture != Posture.LYING and not (target.riding_in and not target.exposed)


def _rush_ends_in_friendly_fire(outlook: Outlook, target: Figure) -> bool:
    ends = outlook.ground.ends(outlook.actor, target)
    beside = [ends[1].step(side) for side in hexes.directions(ends[1], ends[0])] if ends else []
    return any(zones.friendly(outlook.actor, zones.met_at(outlook.fight, outlook.actor, place)) for place in beside)


def _tackle(outlook: Outlook, targets: list[Figure]) -> Decision | None:
    """For an enemy whom no strike would hurt, or on a map where there is no other way to close in."""
    fight, figure = outlook.fight, outlook.actor
    can_rush = not fight.encounter.movement_follows_map and fight.encounter.hex_m <= COARSEST_HEX_M
    for target in sorted(targets, key=outlook.range_to):
        rushes = can_rush and outlook.ground.ends(figure, target) and not _rush_ends_in_friendly_fire(outlook, target)
        near = outlook.within_reach(target) or (rushes and outlook.range_to(target) <= outlook.actor.sheet.paces["run"])
        tackle = Collision(actor=figure.number, target=target.number, attacker_tackling=True)
        if near and _can_be_floored(target) and is_allowed(fight, tackle):
            return Decision(tackle, f"he has no other way to get at {target.label}")
    return None


def may_move(figure: Figure, tactic: Tactic) -> bool:
    if figure.conditions and (figure.has_condition("held") or top_pace(figure.conditions) == Pace.STILL):
        return False
    return not (tactic == Tactic.HOLD or figure.in_a_hold or figure.riding)


def _move(
    outlook: Outlook, wanted: Callable[[Figure], bool], to_shoot: bool = False, manner: Manner = ()
) -> Decision | None:
    if not pace.follows_map(outlook.fight, outlook.actor):
        return None
    approach = Approach(outlook)
    step = approach.next_step(wanted, to_shoot, manner)
    if step is None and to_shoot:
        step = approach.find_an_angle()
    return step or search.look_further(approach)


def _throwing_range(outlook: Outlook, target: Figure) -> Decimal:
    """With no map, the first range at which a blast would wound the target and spare the thrower."""
    now, run_m = int(outlook.range_to(target)), int(outlook.actor.sheet.paces["run"])
    nearer = map(Decimal, range(now - 1, max(0, now - run_m - 1), -1))
    return next((range_m for range_m in nearer if outlook.can_hit(target, range_m, Movement.WALKING)), REACH_M)


def _close_range(outlook: Outlook, targets: list[Figure]) -> Decision | None:
    if outlook.here or not targets or any(map(outlook.within_reach, targets)):
        return None
    made = outlook.attacks_this_turn()
    nearest = min(
        targets, key=lambda other: (outlook.range_to(other), not outlook.attacked_by(other), made.count(other.number))
    )
    stop = {"within_m": _throwing_range(outlook, nearest)} if outlook.needs_a_blast(nearest) else {}
    run = CloseRange.model_validate({"actor": outlook.actor.number, "target": nearest.number, **stop})
    return Decision(run, "he has no attack at this range")


def _advance(outlook: Outlook, targets: list[Figure]) -> Decision | None:
    wanted = outlook.gains_by_closing
    return _move(outlook, wanted, to_shoot=bool(outlook.guns())) or _close_range(outlook, list(filter(wanted, targets)))


def _charge(outlook: Outlook, targets: list[Figure]) -> Decision | None:
    if strike := _attack(outlook, outlook.strikes(targets)):
        return strike
    if step := _move(outlook, outlook.strike_could_wound, manner=_CHARGING):
        return step
    if soft := list(filter(outlook.strike_could_wound, targets)):
        choice = _tackle(outlook, soft) or _attack(outlook, outlook.attacks(targets)) or _close_range(outlook, soft)
        return choice or _tackle(outlook, targets)
    # No blow would hurt any enemy in sight. Failing a shot too, a tackle can still knock one down.
    return (
        _attack(outlook, outlook.attacks(targets))
        or _any_remedy(outlook.fight, outlook.actor)
        or _advance(outlook, targets)
        or _tackle(outlook, targets)
        or _move(outlook, _can_be_floored)
        or _close_range(outlook, list(filter(_can_be_floored, targets)))
    )


def _engage(outlook: Outlook, tactic: Tactic) -> Decision | None:
    fight, figure, targets = outlook.fight, outlook.actor, _targets(outlook)
    moves = may_move(figure, tactic)
    if tactic == Tactic.CHARGE and moves:
        return _charge(outlook, targets)
    choice = _attack(outlook, outlook.attacks(targets), moves) or _any_remedy(fight, figure)
    if choice or not moves:
        return choice
    return _advance(outlook, targets)


def _first_allowed(fight: Fight, choices: Iterable[Decision]) -> Decision | None:
    """Moves and postures are offered only where they are allowed, and checking them again would be slow."""
    return next(
        (one for one in choices if isinstance(one.intent, Move | ChangePosture) or is_allowed(fight, one.intent)), None
    )


def _skirmish(outlook: Outlook) -> Decision | None:
    fight, figure = outlook.fight, outlook.actor
    moves = may_move(figure, Tactic.SKIRMISH)
    if ready := _get_ready(fight, figure):
        if not isinstance(ready.intent, Reload | Unjam):
            return ready
        purpose = " to reload" if isinstance(ready.intent, Reload) else " to clear the jam"
        return _first_allowed(fight, Skirmisher(outlook, moves, shoots=False).choices(purpose)) or ready
    if all(gun.item.thrown for gun in outlook.guns()):
        return _engage(outlook, Tactic.ADVANCE)
    targets = _targets(outlook)
    if figure.holds_aim and (
        shot := _attack(outlook, [one for gun in outlook.guns() for one in outlook.shots(gun, targets)])
    ):
        return shot
    return _first_allowed(fight, Skirmisher(outlook, moves).choices()) or _engage(outlook, Tactic.ADVANCE)


def _why_armour_stops(outlook: Outlook) -> str:
    """Empty unless armour protects every enemy in sight."""
    targets = _targets(outlook)
    if not targets or any(map(outlook.gains_by_closing, targets)):
        return ""
    if blasted := next(filter(outlook.could_wound, targets), None):
        return f"only a blast can get through {blasted.label}'s armour, and it would endanger him or a friend"
    whose = f"{targets[0].label}'s armour" if len(targets) == 1 else "the armour of any enemy whom he sees"
    return f"nothing that he can use gets through {whose}"


def _why_idle(outlook: Outlook, tactic: Tactic) -> str:
    fight, figure = outlook.fight, outlook.actor
    if figure.shots_fired:
        return "he has nobody left to fire at"
    if figure.held_by:
        return "he is held, and can neither break free nor strike"
    if armour := _why_armour_stops(outlook):
        return armour
    if tactic == Tactic.HOLD:
        return "he holds his ground, and has no attack that could succeed"
    if outlook.here and zones.friendly(figure, zones.threats_to(fight, figure)):
        return "he has no attack, and keeps out of a friend's covering fire"
    if outlook.here and not fight.encounter.movement_follows_map:
        return "he has no attack, and cannot move himself while movement does not follow the map"
    if pace.in_next_action(fight, figure).steps:
        return "he has no attack from where he has got to" if _targets(outlook) else "he sees no enemy from there"
    remembers = any(figure.side in other.last_seen for other in fight.present)
    if remembers or _targets(outlook):
        return "he has no attack that could succeed, and can get no nearer"
    return "he knows of no enemy" + (", and sees nowhere to search" if outlook.here else "")


def _is_plain(figure: Figure) -> bool:
    """An action that was hurried, delayed or begun with anything but a shot allows less than usual."""
    if not figure.shots_fired:
        return not figure.shift
    if figure.habit.used and not (figure.shift or figure.held_by):
        weapon = two_weapons.next_weapon(figure)
        return weapon is not None and not weapon.item.ranged
    held = figure.in_hand
    is_a_gun = held is not None and held.item.fires and not held.item.blast_m
    return is_a_gun and figure.habit.kind == Kind.FIRE and not (figure.shift or figure.habit.used or figure.held_by)


def choose(fight: Fight, figure: Figure, tactic: Tactic | None = None) -> Decision:
    """The next intent of the figure who is up, by its own tactic or the one given. It changes nothing.

    One who is played by hand is taken to advance.
    """
    if not can_fight(figure):
        return Decision(Pass(actor=figure.number), "he is out of the fight")
    if is_unplaced(fight, figure):
        return Decision(Pass(actor=figure.number), "he is waiting to be placed on the map")
    tactic = tactic or tactic_of(figure)
    outlook = Outlook(fight, figure, is_skirmisher=tactic == Tactic.SKIRMISH)
    if figure.shots_fired:
        choice = _keep_firing(outlook)
    elif figure.held_by:
        choice = _struggle(outlook)
    elif tactic == Tactic.SKIRMISH:
        choice = _skirmish(outlook)
    else:
        choice = _get_ready(fight, figure) or _engage(outlook, tactic)
    if choice and (_is_plain(figure) or is_allowed(fight, choice.intent)):
        return choice
    return guarding.instead_of_passing(outlook, _why_idle(outlook, tactic))
