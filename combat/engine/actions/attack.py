"""What aimed fire, area fire and strikes share."""

from decimal import Decimal
from typing import Any

from campaign.models import Wound
from campaign.terms import RefusedError, WoundLevel
from combat.engine import consequences, facing, pace
from combat.engine.actions.roll import Roll
from combat.engine.cost import Cost, spend
from combat.engine.fight import Fight
from combat.engine.figure import Figure
from combat.engine.ground import Ground
from combat.engine.intent import Objection
from combat.engine.turn import Turn
from combat.models import Words
from combat.models.encounter import Habit
from combat.rules.result import Result
from combat.rules.situation import Measure, Profile, Situation
from combat.rules.terms import FumbleEffect, Movement, Option

# The radius of an area, or of where a blind shot may land, until the GM gives another.
ZONE_M = Decimal(3)


def known_range(fight: Fight, actor: Figure, opponent: Figure | None) -> Decimal:
    """With no map: the range at which the two last exchanged fire, else his last, else the opening one."""
    own = actor.habit
    if opponent and own.target != opponent.number:
        theirs = opponent.habit
        if theirs.target == actor.number and theirs.range_m is not None:
            return theirs.range_m
    return fight.encounter.range_m if own.range_m is None else own.range_m


class Attack(Roll):
    attacks = True

    hasty: bool = False
    bystanders: tuple[int, ...] = ()
    attacker_wrong_hand: bool = False
    attacker_two_weapons: bool = False

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        actor = fight.figure(self.actor)
        habit = actor.habit
        ticked = habit.bystanders if habit.target == self.target else None
        return {
            **super().suggestions(fight),
            "hasty": actor.shift == "hasty",
            "attacker_wrong_hand": actor.row.wrong_hand,
            "attacker_two_weapons": actor.row.two_weapons,
            "bystanders": self.usual_bystanders(fight) if ticked is None else self.numbers(fight.among(ticked)),
        }

    def usual_bystanders(self, fight: Fight) -> tuple[int, ...]:
        """With no map, and none ticked before."""
        return ()

    def numbers(self, figures: list[Figure]) -> tuple[int, ...]:
        """Of those who are neither the attacker nor his target."""
        return tuple(figure.number for figure in figures if figure.number not in (self.actor, self.target))

    def objections(self, fight: Fight) -> list[Objection]:
        if Ground(fight).wall_between(fight.figure(self.actor), self.opponent(fight)):
            return [Objection("wall", "A wall is in the way.")]
        return []

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        return spend(turn, self.actor, self.hasty)

    def options(self) -> tuple[Option, ...]:
        """Each option is a field of the same name, in the kinds of attack that have it."""
        return tuple(option for option in Option if vars(self).get(option))

    def grips(self) -> dict[str, bool]:
        return {"wrong_hand": self.attacker_wrong_hand, "two_weapons": self.attacker_two_weapons}

    def bystander_profiles(self, fight: Fight, aimed_at: list[Profile]) -> tuple[Profile, ...]:
        involved = {self.actor, *(profile.key for profile in aimed_at)}
        return tuple(figure.profile(None) for figure in fight.among(self.bystanders) if figure.number not in involved)

    def habit(self, fight: Fight) -> dict[str, Any]:
        """The fields of the habit that this attack leaves."""
        before = fight.figure(self.actor).habit
        ticked = before.bystanders if before.target == self.target else None
        if "bystanders" in self.model_fields_set:
            ticked = self.bystanders
        turn = fight.encounter.turn
        earlier = before.attacked if before.turn == turn else ()
        return {
            "turn": turn,
            "attacked": (*earlier, self.target) if self.target else earlier,
            "kind": self.kind,
            "target": self.target,
            "range_m": before.range_m,
            "secret": self.secret,
            "bystanders": ticked,
        }

    def declare(self, fight: Fight) -> None:
        super().declare(fight)
        habit = Habit(**self.habit(fight)).model_dump(mode="json", exclude_defaults=True)
        fight.set(fight.figure(self.actor).row, habit=habit, **self.grips())
        self._turn_to_target(fight)

    def _turn_to_target(self, fight: Fight) -> None:
        actor, target = fight.figure(self.actor), self.opponent(fight)
        if target is None or not pace.follows_map(fight, actor):
            return
        # A token that the players see must not point out a secret.
        unseen = facing.concealed(fight)
        if actor.number in unseen or not (self.secret or target.number in unseen):
            facing.turn_toward(fight, actor, target)

    def rounds_used(self, fight: Fight) -> int:
        return 0

    def _wear_weapon(self, fight: Fight, result: Result) -> None:
        weapon = self.carried(fight)
        if weapon is None:
            return
        if weapon.rounds is not None:
            fight.set(weapon.row, rounds=max(0, weapon.rounds - self.rounds_used(fight)))
        if result.fumble and result.fumble.effect == FumbleEffect.JAMMED:
            fight.set(weapon.row, jammed=True)
        if result.fumble and result.fumble.effect == FumbleEffect.BROKEN:
            fight.set(weapon.row, dam=result.fumble.dam)
        if weapon.trouble:
            with fight.turning() as turn:
                # A weapon that can no longer fire ends the action's remaining shots.
                if (action := turn.next_of(self.actor)) and action.shots:
                    turn.finish(action)

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        self._wear_weapon(fight, result)
        aftermath = []
        for hit in result.hits:
            if hit.location and hit.wound != WoundLevel.NONE:
                wound = Wound(location=hit.location.value, level=hit.wound.value, shock=hit.shock, stun=hit.stun)
                aftermath += consequences.inflict(fight, fight.figures[hit.figure], wound, hit.knocks_down)
        return aftermath


class Firing(Attack):
    conditions = ("rolls", "fire")

    range_m: Measure = Decimal(0)
    blind: bool = False
    zone_m: Measure = ZONE_M

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        range_m = known_range(fight, fight.figure(self.actor), self.opponent(fight))
        return {**super().suggestions(fight), "range_m": range_m, **self.from_map(fight)}

    def movement_of(self, fight: Fight, target: Figure) -> Movement:
        return pace.under_fire(fight, target)

    def require_rounds(self, fight: Fight, wanted: str) -> None:
        weapon = self.require_weapon(fight, wanted)
        if weapon.trouble == "empty":
            raise RefusedError(f"the {weapon.name} is empty", "weapon")

    def objections(self, fight: Fight) -> list[Objection]:
        if self.blind:
            return []
        objections = super().objections(fight)
        if not objections and not Ground(fight).sees(fight.figure(self.actor), self.opponent(fight)):
            return [Objection("wall", "The target is beyond the sight range.")]
        return objections

    def habit(self, fight: Fight) -> dict[str, Any]:
        return {**super().habit(fight), "range_m": self.range_m}
