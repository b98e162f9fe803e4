"""Aimed fire: one shot of those that an action allows."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, ClassVar, Self

from pydantic import ValidationError

from campaign.locations import HUMAN, Location
from campaign.terms import RefusedError
from combat.engine.actions import controls
from combat.engine.actions.attack import Firing
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.cost import WHOLE_ACTION, Shots
from combat.engine.actions.report import Report
from combat.engine.board import facing, pace
from combat.engine.board.ground import Ground
from combat.engine.state.answers import per_arrangement
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure, FigureRole
from combat.engine.state.objection import Objection
from combat.geometry.hexes import Hex
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement

# What is declared with careful aim, and holds for every shot of that action.
_DECLARED = {
    *("called", "crowd", "behind", "range_m", "place", "inner", "outer"),
    *("attacker_picked", "own_attacker_label", "own_attacker_value", "waived"),
}


@per_arrangement
def _on_the_map(
    fight: Fight, actor: Figure, target: Figure, blind_within_m: Decimal | None
) -> tuple[dict[str, Any], Hex | None]:
    """The range and the bystanders, and the hex that the shot comes from."""
    ground = Ground(fight)
    ends = ground.ends(actor, target)
    if ends is None:
        # Two who share a hex are in one vehicle, or one is the vehicle.
        together = fight.encounter.columns and actor.hex and actor.hex == target.hex
        return {"range_m": Decimal(0)} if together else {}, None
    start, end = ends
    near = ground.in_line(start, end) if blind_within_m is None else ground.around(end, ground.radius(blind_within_m))
    bystanders = tuple([other.number for other in near if other is not actor and other is not target])
    return {"range_m": ground.range_m(start, end), "bystanders": bystanders}, start


class Fire(Firing):
    kind = Kind.FIRE
    tab = Tab("Fire", "1")
    choosable: ClassVar[tuple[str, ...]] = (*Firing.choosable, "careful_aim", "called", "crowd", "all_shots")
    # For the refusal when the actor has none.
    wanted: ClassVar[str] = "firearm"

    called: Location | None = None
    careful_aim: bool = False
    crowd: bool = False

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return weapon.item.ranged and not weapon.item.blast_m

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        shot, habit = super().usual(fight, actor, target), actor.habit
        if not (actor.in_mid_action and habit.kind == cls.kind and habit.target in (None, shot.target)):
            return shot
        try:
            return cls.model_validate(habit.declared | shot.model_dump(exclude_unset=True))
        except ValidationError:
            # An archive may hold anything here, and a form is still better than none.
            return shot

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values = super().suggestions(fight)
        values["careful_aim"] = fight.figure(self.actor).holds_aim
        return values

    def usual_bystanders(self, fight: Fight) -> tuple[int, ...]:
        if not self.crowd:
            return ()
        crowd = (figure for figure in fight.present if figure.role == FigureRole.BYSTANDER)
        return self.numbers([figure for figure in crowd if figure.sheet.fallen != "dead"])

    def from_map(self, fight: Fight) -> dict[str, Any]:
        actor, target = fight.figure(self.actor), self.opponent(fight)
        if target is None:
            return {}
        facts, start = _on_the_map(fight, actor, target, self.zone_m if self.blind else None)
        if start and target.sheet.anatomy.has_a_shell:
            return facts | {"behind": facing.shows_its_shell(target, start)}
        return facts

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_rounds(fight, self.wanted)
        actor = fight.figure(self.actor)
        moves = self.attacker_movement not in (pace.as_actor(fight, actor), Movement.STATIONARY)
        if moves and self.careful_aim and actor.holds_aim:
            raise RefusedError("careful aim is not possible: moving spoils it", "options")

    def waits_until(self, fight: Fight) -> int | None:
        """The point at which the shot would come, if aim has yet to be taken and others come before that."""
        if not self.careful_aim or fight.figure(self.actor).holds_aim:
            return None
        turn = fight.turn()
        action = turn.next_of(self.actor)
        if action is None or action.shots or action.shift == "hasty" or not turn.ready(action):
            return None
        action = turn.take_aim(action)
        return None if turn.up == action.id else action.point

    def objections_to_moving(self, fight: Fight) -> list[Objection]:
        actor = fight.figure(self.actor)
        stride = pace.in_next_action(fight, actor) if pace.follows_map(fight, actor) and actor.next_action else None
        if stride is None or not stride.steps:
            return []
        if stride.attacked and not stride.moved_first:
            return [Objection("late", f"{actor.label} has walked since firing, which ends the shots of this action.")]
        if self.careful_aim:
            return [Objection("late", f"{actor.label} has moved in this action, and careful aim needs stillness.")]
        return []

    def objections(self, fight: Fight) -> list[Objection]:
        objections = super().objections(fight) + self.objections_to_moving(fight)
        if (point := self.waits_until(fight)) is not None:
            objections.append(Objection("aim", f"With careful aim he fires at point {point}, after others."))
        return objections

    def shots_with_one(self, fight: Fight) -> Shots:
        weapon = self.carried(fight)
        if weapon is None:
            return WHOLE_ACTION
        return Shots(weapon.item.rate_of_fire, follows_on=fight.figure(self.actor).habit.kind == self.kind)

    def situation(self, fight: Fight) -> Situation:
        target = self.target_profile(fight, **self.in_line_of_fire(fight, self.require_opponent(fight)))
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(fight, **self.as_gripped(fight)),
            target=target,
            bystanders=self.bystanders_if_needed(fight, target),
            range_m=self.range_m,
            called=self.called,
            options=self.options(),
        )

    def habit(self, fight: Fight) -> dict[str, Any]:
        habit = super().habit(fight)
        if self.careful_aim:
            chosen = _DECLARED & self.model_fields_set
            habit["declared"] = self.model_dump(mode="json", include=chosen, exclude_defaults=True)
        return habit

    def rounds_used(self, fight: Fight) -> int:
        return 1

    def as_declared(self, fight: Fight) -> Self:
        usual = self.usual(fight, fight.figure(self.actor), self.opponent(fight))
        return self.model_validate(usual.model_dump(exclude_unset=True) | self.model_dump(exclude_unset=True))

    @classmethod
    def aiming_controls(cls, fight: Fight, actor: Figure, others: Options) -> Iterator[Control]:
        yield from super().aiming_controls(fight, actor, others)
        yield from cls.zone_controls(fight, actor, "Radius if blind (m)")

    @classmethod
    def shot_controls(cls, book: Rulebook) -> Iterator[Control]:
        is_bullet = "called" in cls.choosable
        if is_bullet:
            yield controls.called(book.body(HUMAN))
        yield Control("chips", "careful_aim", "Careful aim")
        yield from super().shot_controls(book)
        if is_bullet:
            yield Control("chips", "crowd", "Crowd", controls.modifier(book, cls.kind, "crowd"))

    @classmethod
    def weapon_remark(cls, weapon: Carried) -> str:
        return "(thrown)" if weapon.item.thrown else ""

    def is_a_throw(self, fight: Fight) -> bool:
        weapon = self.carried(fight)
        return weapon is not None and weapon.item.thrown

    def gms_button(self, fight: Fight, situation: Situation | None) -> str:
        return "Throw" if self.is_a_throw(fight) else self.button

    def progress(self, fight: Fight) -> str:
        actor, weapon = fight.figure(self.actor), self.carried(fight)
        if weapon and actor.shots_fired and actor.habit.kind == self.kind and not self.pair(fight):
            return f"Shot {actor.shots_fired + 1} of {weapon.item.rate_of_fire}"
        return super().progress(fight)

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        return name if weapon.item.fires else f"Throw: {name}"

    @classmethod
    def players_button(cls, actor: Figure, weapon: Carried | None) -> str:
        if weapon and weapon.item.thrown:
            return "Throw"
        return f"Roll shot {actor.shots_fired + 1}" if weapon and actor.shots_fired else cls.button

    def request_words(self, fight: Fight) -> str:
        return f"fire at {self.aimed_at(fight)}"

    def request_details(self, fight: Fight) -> list[str]:
        called = [f"called: {self.called.label}"] if self.called else []
        return [*super().request_details(fight), *called, *(["into a crowd"] if self.crowd else [])]

    @classmethod
    def headline(cls, report: Report) -> str:
        verb = "throws" if report.situation.attacker.weapon.thrown else "fires"
        return f"{verb} at {report.target}{report.means}: {report.result.outcome}"
