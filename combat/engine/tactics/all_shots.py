"""Fires the rest of an action in one go."""

import random
from collections.abc import Collection, Iterator

from campaign.terms import RefusedError
from combat.engine.actions.cost import Cost
from combat.engine.actions.fire import Fire
from combat.engine.actions.intent import Intent
from combat.engine.play import Ask, assess, play
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.entry import LogEntry
from combat.engine.state.fight import Fight
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.tactics import is_allowed
from combat.rules.dice import Dice

# State that the first shot has set. Set again, it would stand up a target whom that shot knocked down.
_SET_ONCE = {"attacker_movement", "target_movement", "target_posture"}
# What was chosen about the firer rather than the target.
_FOR_ANY_TARGET = {
    *("actor", "weapon", "secret", "hasty", "careful_aim", "attacker_wrong_hand", "attacker_two_weapons"),
    *("attacker_picked", "own_attacker_label", "own_attacker_value"),
}


def _loaded(weapon: Carried, shots: int) -> int:
    return shots if weapon.loaded is None else min(shots, weapon.loaded)


def shots_left(fight: Fight, shot: Intent) -> int:
    """In the action that this shot would be part of, counting it. Only aimed fire has any."""
    if not isinstance(shot, Fire):
        return 0
    actor, weapon = fight.figure(shot.actor), shot.carried(fight)
    if weapon is None or weapon.trouble or not Fire.suits(weapon) or actor.next_action is None:
        return 0
    if (actor.two_weapons or shot.attacker_two_weapons) and (pair := shot.completed(fight).pair(fight)):
        return sum(_loaded(gun, two_weapons.attacks_left(actor, gun)) for gun in pair if Fire.suits(gun))
    return _loaded(weapon, weapon.item.rate_of_fire - actor.shots_fired)


def _keeping(shot: Fire, names: Collection[str], **changes: object) -> Fire:
    kept = {name: getattr(shot, name) for name in shot.model_fields_set if name in names}
    return Fire.model_validate(kept | changes)


def _at_another(fight: Fight, shot: Fire, unseen: Collection[int]) -> Fire | None:
    """Nobody has chosen this shot, so it is taken only if it is open, and risks no friend."""
    actor, weapon = fight.figure(shot.actor), shot.carried(fight)
    if weapon is None:
        return None
    outlook = Outlook(fight, actor)
    others = (other for other in fight.present if other.number not in unseen and outlook.is_enemy(other))
    prospects = outlook.shots(weapon, filter(outlook.sees, others))
    best = outlook.best(prospect for prospect in prospects if not outlook.endangers(prospect))
    return _keeping(shot, _FOR_ANY_TARGET, target=best[0].target.number) if best else None


def _is_in_range(fight: Fight, shot: Fire) -> bool:
    """The weapon in the other hand may not carry as far."""
    try:
        assess(fight, shot)
    except RefusedError:
        return False
    return True


class AllShots(Intent):
    """`shot`, and those left after it. Only the first can be refused.

    When the target falls, the firer moves on to the best enemy, or with none stops and keeps the shots that are left.
    """

    kind = "all_shots"
    summed_up = True

    shot: Fire
    # The figures whom the chooser cannot see, and so does not move on to.
    unseen: tuple[int, ...] = ()

    def require_possible(self, fight: Fight) -> None:
        self.shot.completed(fight).require_possible(fight)

    def objections(self, fight: Fight) -> list[Objection]:
        return self.shot.completed(fight).objections(fight)

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return self.shot.completed(fight).pay(fight, turn)

    def has_dice_for(self, step: Intent) -> bool:
        return step is self.shot

    def steps(self, fight: Fight) -> Iterator[Intent]:
        shot = self.shot
        actor, target = fight.figure(shot.actor), shot.require_opponent(fight)
        while True:
            was = target.sheet.fallen
            yield shot
            if not actor.shots_fired:
                return
            if actor.habit.used:
                weapon = two_weapons.next_weapon(actor)
                if weapon is None or not Fire.suits(weapon):
                    return
                shot = shot.model_copy(update={"weapon": weapon.number})
            if target.sheet.fallen == was:
                shot = _keeping(shot, shot.model_fields_set - _SET_ONCE)
                if actor.habit.used and not _is_in_range(fight, shot):
                    return
            elif (other := _at_another(fight, shot, self.unseen)) and is_allowed(fight, other):
                shot, target = other, other.require_opponent(fight)
            else:
                return

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        raise RefusedError("the shots are fired one at a time")


def fire_all(
    fight: Fight,
    shot: Intent,
    rng: random.Random,
    unseen: Collection[int] = (),
    first: Dice | None = None,
    ask: Ask | None = None,
) -> list[LogEntry]:
    """Plays them as one Undo, and returns their entries.

    `first` may hold typed dice for the first shot. With `ask`, that gives the dice of every shot instead.
    """
    if not isinstance(shot, Fire):
        raise RefusedError("only aimed fire has several shots")
    logged = len(fight.entries)
    dice = None if ask else first or Dice(rng=rng)
    play(fight, AllShots(shot=shot, unseen=tuple(unseen), overrule=shot.overrule), dice, ask=ask)
    return [entry for entry in fight.entries[logged:] if entry.story.situation]
