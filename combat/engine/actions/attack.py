"""What fire, blasts and strikes share."""

from collections import UserList
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, ClassVar, cast

from campaign.terms import RefusedError
from combat.engine.actions import consequences, controls
from combat.engine.actions.controls import Control, Options
from combat.engine.actions.cost import WHOLE_ACTION, Cost, Shots, spend
from combat.engine.actions.roll import Roll
from combat.engine.board import cover, facing, light, pace, shields
from combat.engine.board.ground import Ground
from combat.engine.state import two_weapons
from combat.engine.state.activity import Habit
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.engine.upkeep import flashes
from combat.engine.upkeep.turning import turning
from combat.geometry.hexes import Face
from combat.rules.result import Result
from combat.rules.situation import Measure, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import FumbleEffect, Kind, Movement, Option, counted

# The radius of an area, or of where a blind shot may land, until the GM gives another.
ZONE_M = Decimal(3)
_OPTIONS = tuple(Option)


def known_range(fight: Fight, actor: Figure, opponent: Figure | None) -> Decimal:
    """With no map: the range at which the two last exchanged fire, else the actor's last, else the opening one."""
    own = actor.habit
    if opponent and own.target != opponent.number:
        theirs = opponent.habit
        if theirs.target == actor.number and theirs.range_m is not None:
            return theirs.range_m
    return fight.encounter.range_m if own.range_m is None else own.range_m


class _Deferred(UserList[Profile]):
    """Made when it is first read, which must be before the fight changes."""

    def __init__(self, make: Callable[[], Iterable[Profile]]) -> None:
        self._make = make

    @cached_property
    def data(self) -> list[Profile]:  # type: ignore[override]
        return list(self._make())


class Attack(Roll):
    attacks = True
    choosable: ClassVar[tuple[str, ...]] = ("target", "hasty", "weapon")
    aim = "to hit"

    hasty: bool = False
    bystanders: tuple[int, ...] = ()
    attacker_wrong_hand: bool = False
    attacker_two_weapons: bool = False

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        actor = fight.figure(self.actor)
        habit = actor.habit
        ticked = habit.bystanders if habit.target == self.target else None
        values = super().suggestions(fight)
        values["hasty"] = actor.shift == "hasty"
        values["attacker_wrong_hand"], values["attacker_two_weapons"] = actor.wrong_hand, actor.two_weapons
        values["bystanders"] = self.usual_bystanders(fight) if ticked is None else self.numbers(fight.among(ticked))
        return values

    def usual_bystanders(self, fight: Fight) -> tuple[int, ...]:
        """With no map, and none ticked before."""
        return ()

    def numbers(self, figures: list[Figure]) -> tuple[int, ...]:
        """Of those who are neither the attacker nor the target."""
        involved = self.actor, self.target
        return tuple([figure.number for figure in figures if figure.number not in involved])

    def objections(self, fight: Fight) -> list[Objection]:
        ground = Ground(fight)
        ends = ground.ends(fight.figure(self.actor), self.opponent(fight))
        in_the_way = ground.in_the_way(*ends) if ends else ""
        return [Objection("wall", in_the_way)] if in_the_way else []

    def pair(self, fight: Fight) -> tuple[Carried, ...]:
        """The weapons in the attacker's two hands, if this attack is one of theirs."""
        weapon = self.carried(fight) if self.attacker_two_weapons else None
        return two_weapons.pair(fight.figure(self.actor), weapon) if weapon else ()

    def shots_with_one(self, fight: Fight) -> Shots:
        return WHOLE_ACTION

    def shots(self, fight: Fight) -> Shots:
        pair = self.pair(fight)
        if not (pair and (weapon := self.carried(fight))):
            return self.shots_with_one(fight)
        actor = fight.figure(self.actor)
        follows_on = actor.habit.kind != Kind.AREA_FIRE and two_weapons.attacks_left(actor, weapon) > 0
        return Shots(sum(map(two_weapons.attacks_with, pair)), follows_on=follows_on)

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        if turn.exploring:
            turn.start_count(self.actor)
        return spend(turn, self.actor, self.hasty, vars(self).get("careful_aim", False), self.shots(fight))

    def options(self) -> tuple[Option, ...]:
        """Each option is a field of the same name, in the kinds of attack that have it."""
        return tuple(filter(vars(self).get, _OPTIONS))

    def grips(self) -> dict[str, bool]:
        return {"wrong_hand": self.attacker_wrong_hand, "two_weapons": self.attacker_two_weapons}

    def as_gripped(self, fight: Fight) -> dict[str, bool]:
        """With two weapons, neither is in the wrong hand."""
        is_cancelled = self.attacker_wrong_hand and self.pair(fight)
        return self.grips() | {"wrong_hand": False} if is_cancelled else self.grips()

    def takes_in_hand(self, fight: Fight) -> bool:
        """Not the one in the other hand, nor a grenade that has left it."""
        weapon, pair = self.carried(fight), self.pair(fight)
        if weapon is None or (pair and pair[1].number == weapon.number):
            return False
        return not (weapon.item.thrown and weapon.facts().expendable)

    def bystander_profiles(self, fight: Fight, aimed_at: list[Profile]) -> tuple[Profile, ...]:
        if not self.bystanders:
            return ()
        involved = {self.actor, *[profile.key for profile in aimed_at]}
        others = fight.among([number for number in self.bystanders if number not in involved])
        return tuple([figure.profile(None, **self.in_line_of_fire(fight, figure)) for figure in others])

    def bystanders_if_needed(self, fight: Fight, target: Profile) -> tuple[Profile, ...]:
        """Few attacks go astray. With no log to keep, their profiles are made only if the rules ask for them."""
        if fight.keeps_log or not self.bystanders:
            return self.bystander_profiles(fight, [target])
        return cast(tuple[Profile, ...], _Deferred(partial(self.bystander_profiles, fight, [target])))

    def in_line_of_fire(self, fight: Fight, figure: Figure) -> dict[str, Any]:
        """The fields of its profile that say what covers a figure from this attack, and how it is lit."""
        return {}

    def habit(self, fight: Fight) -> dict[str, Any]:
        """The fields of the habit that this attack leaves."""
        actor = fight.figures[self.actor]
        before = actor.habit
        ticked = before.bystanders if before.target == self.target else None
        if "bystanders" in self.model_fields_set:
            ticked = self.bystanders
        turn = fight.encounter.turn
        earlier = before.attacked if before.turn == turn else ()
        used: tuple[int, ...] = ()
        if actor.shots_fired and self.pair(fight):
            # Shots from before the second weapon was taken up were the first one's.
            used = (*(before.used or (actor.weapon,) * actor.shots_fired)[: actor.shots_fired - 1], self.weapon)
        return {
            "used": used,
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
        actor = fight.figures[self.actor]
        fight.set(actor, habit=Habit(**self.habit(fight)), **self.grips())
        if actor.unseen:
            fight.set(actor, sprung=True)
        self._turn_to_target(fight)

    def _turn_to_target(self, fight: Fight) -> None:
        actor, target = fight.figures[self.actor], self.opponent(fight)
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
        if (loaded := weapon.loaded) is not None:
            fight.set(weapon, rounds=max(0, loaded - self.rounds_used(fight)))
        if result.fumble and not weapon.facts().expendable:
            if result.fumble.effect == FumbleEffect.JAMMED:
                fight.set(weapon, jammed=True)
            if result.fumble.effect == FumbleEffect.BROKEN:
                fight.set(weapon, dam=result.fumble.dam)
        if fight.figures[self.actor].shots_fired and not self.can_go_on(fight, weapon):
            with turning(fight) as turn:
                turn.finish_next(self.actor)

    def can_go_on(self, fight: Fight, weapon: Carried) -> bool:
        """A weapon that can no longer fire ends the action's remaining shots, unless another is in hand."""
        if pair := self.pair(fight):
            return any(two_weapons.attacks_left(fight.figure(self.actor), held) for held in pair)
        return not weapon.trouble

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        self._wear_weapon(fight, result)
        return consequences.take_attack(fight, situation, result.hits)

    @classmethod
    def target_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        others = controls.others(fight, actor)
        yield from cls.aiming_controls(fight, actor, others)
        yield Control("lists", "bystanders", "Bystanders", options=others)

    @classmethod
    def aiming_controls(cls, fight: Fight, actor: Figure, others: Options) -> Iterator[Control]:
        yield Control("main", "target", "Target", options=others)
        yield from cls.target_state_controls(fight.book)

    @classmethod
    def means_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield from super().means_controls(fight, actor)
        yield cls.movement_control(fight, actor)

    @classmethod
    def grip_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("grips", "attacker_wrong_hand", "Wrong hand", controls.modifier(book, cls.kind, "wrong_hand"))
        yield Control("grips", "attacker_two_weapons", "Two weapons", controls.modifier(book, cls.kind, "two_weapons"))

    def progress(self, fight: Fight) -> str:
        left = [(held.name, two_weapons.attacks_left(fight.figure(self.actor), held)) for held in self.pair(fight)]
        each = ", ".join(f"{name} {count}" for name, count in left if count)
        return f"{counted(sum(count for _, count in left), 'attack')} left: {each}" if each else ""

    def request_details(self, fight: Fight) -> list[str]:
        return [self.weapon_name(fight), *(["hasty"] if self.hasty else [])]


class Firing(Attack):
    conditions = ("rolls", "fire")
    threat = "fires at"
    noun = "shot"

    range_m: Measure = Decimal(0)
    blind: bool = False
    # Only a shell makes this matter. On a map it is for the target alone, and the others' facing counts for them.
    behind: bool = False
    zone_m: Measure = ZONE_M

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        range_m = known_range(fight, fight.figure(self.actor), self.opponent(fight))
        values = super().suggestions(fight)
        values["range_m"], values["behind"] = range_m, False
        values |= self.from_map(fight)
        return values

    def movement_of(self, fight: Fight, target: Figure) -> Movement:
        return pace.under_fire(fight, target)

    def require_rounds(self, fight: Fight, wanted: str) -> None:
        weapon = self.require_weapon(fight, wanted)
        if weapon.trouble == "empty":
            why = f"there is no {weapon.name} left to throw" if weapon.item.thrown else f"the {weapon.name} is empty"
            raise RefusedError(why, "weapon")

    def objections(self, fight: Fight) -> list[Objection]:
        return [] if self.blind else self.objections_to_line(fight)

    def objections_to_line(self, fight: Fight) -> list[Objection]:
        ground, actor, target = Ground(fight), fight.figure(self.actor), self.opponent(fight)
        if (objections := super().objections(fight)) or target is None or ground.sees(actor, target):
            return objections
        start, end = ground.ends(actor, target) or (None, None)
        if what := cover.hidden_by(fight, cover.eye_of(fight, actor, start), cover.eye_of(fight, target, end)):
            return [Objection("wall", f"The {what} hides {target.label} from {actor.label}.")]
        if murk := ground.murk_over(actor, target):
            return [Objection("wall", f"{murk.capitalize()} hides {target.label} from {actor.label}.")]
        return [Objection("wall", "The target is beyond the sight range.")]

    def in_line_of_fire(self, fight: Fight, figure: Figure) -> dict[str, Any]:
        actor = fight.figure(self.actor)
        behind = cover.cover_against(fight, actor, figure) + shields.cover(fight, figure, actor.hex)
        facts: dict[str, Any] = {"cover": behind, "waived": self.waived_for(figure)} if behind or self.waived else {}
        if figure.sheet.anatomy.has_a_shell and self._comes_from_behind(fight, figure):
            facts["struck_on"] = Face.REAR
        return facts | {"light": "dim"} if light.is_dim_to(fight, actor, figure) else facts

    def _comes_from_behind(self, fight: Fight, figure: Figure) -> bool:
        actor = fight.figure(self.actor)
        if controls.is_on_a_map(fight, actor) and (figure.number != self.target or "place" in self.choosable):
            return facing.shows_its_shell(figure, actor.hex)
        return self.behind

    @classmethod
    def last_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield from super().last_controls(fight, actor)
        on_a_map = controls.is_on_a_map(fight, actor)
        has_a_shell = any(other.sheet.anatomy.has_a_shell for other in fight.present if other is not actor)
        if has_a_shell and not (on_a_map and "place" in cls.choosable):
            yield Control("grips" if on_a_map else "chips", "behind", "From behind")

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        if fight.encounter.time_of_day == "night":
            flashes.fire(fight, fight.figure(self.actor), self.carried(fight))
        return super().consequences(fight, situation, result)

    def habit(self, fight: Fight) -> dict[str, Any]:
        return {**super().habit(fight), "range_m": self.range_m}

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("main", "range_m", "Range (m)")
        yield from cls.shot_controls(book)
        yield from cls.grip_controls(book)

    @classmethod
    def shot_controls(cls, book: Rulebook) -> Iterator[Control]:
        yield Control("chips", "hasty", "Hasty", controls.harder(book, "hasty"))
        yield Control("chips", "blind", "Blind", controls.harder(book, "blind"))

    @classmethod
    def zone_controls(cls, fight: Fight, actor: Figure, label: str) -> Iterator[Control]:
        if controls.is_on_a_map(fight, actor):
            yield Control("more", "zone_m", label, high=1000, required=False)

    def aimed_at(self, fight: Fight) -> str:
        target = self.opponent(fight)
        return target.label if target else "a hex"
