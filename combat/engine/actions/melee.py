"""A strike, which the defender may block."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, Literal, Self

from campaign.locations import HUMAN, Location
from campaign.terms import RefusedError, plain
from combat.engine.actions import controls
from combat.engine.actions.attack import Attack
from combat.engine.actions.controls import Control, Options, Tab
from combat.engine.actions.report import Report
from combat.engine.board import pace, watching
from combat.engine.board.ground import Ground
from combat.engine.state.answers import per_arrangement, per_roster
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.wording import Words
from combat.geometry import hexes
from combat.geometry.hexes import Face, Hex
from combat.rules.result import Result
from combat.rules.situation import Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Option, Posture


def _higher(attacker: Posture, target: Posture) -> Literal["attacker", "target"] | None:
    """Whoever stands over someone who kneels or lies."""
    if (attacker == Posture.STANDING) == (target == Posture.STANDING):
        return None
    return "attacker" if attacker == Posture.STANDING else "target"


@per_arrangement
def _on_the_map(fight: Fight, actor: Figure, defender: Figure) -> tuple[dict[str, Any], tuple[Hex, Hex] | None]:
    """The bystanders and the higher ground, and the hexes that the blow passes between."""
    ground = Ground(fight)
    ends = ground.ends(actor, defender)
    if ends is None:
        return {}, None
    beside = [other.number for other in ground.around(ends[0], 1) if other is not actor and other is not defender]
    facts: dict[str, Any] = {"bystanders": tuple(beside)}
    rise = ground.rise(*ends) if ground.layout.relief and not defender.inanimate else None
    if rise and abs(rise) >= fight.book.number("higher_m"):
        facts["higher"] = "target" if rise > 0 else "attacker"
    return facts, ends


@per_roster
def _in_holds(fight: Fight) -> set[int]:
    return {number for figure in fight.figures.values() if figure.held_by for number in (figure.number, figure.held_by)}


def _has_run_up(fight: Fight, actor: Figure, target: Figure) -> bool:
    """On a map, in this very action. With none, in the action before, by closing the range."""
    if actor.shots_fired:
        return False
    if not pace.follows_map(fight, actor):
        return actor.habit.closing and actor.habit.target == target.number and actor.movement == Movement.RUNNING
    stride = pace.in_next_action(fight, actor)
    return stride.movement == Movement.RUNNING and stride.steps > 0 and not stride.attacked


class Strike(Attack):
    kind = Kind.MELEE
    conditions = ("rolls", "melee")
    choosable: ClassVar[tuple[str, ...]] = (*Attack.choosable, "called")
    while_held = True
    needs_hands = True
    out_of_reach: ClassVar[Kind | None] = Kind.CHARGE
    tab = Tab("Strike", "3")
    target_modifier = "Own modifier on the block"
    threat = "strikes at"

    called: Location | None = None
    higher: Literal["attacker", "target"] | None = None
    behind: bool = False
    surprise: bool = False
    close_combat: bool = False
    no_block: bool = False
    charge: bool = False
    attacker_one_handed: bool = False
    attacker_grounded: bool = False
    target_grounded: bool = False
    target_shield: bool = False
    target_guarding: bool = False
    target_charged: bool = False
    target_wrong_hand: bool = False
    target_one_handed: bool = False

    @classmethod
    def suits(cls, weapon: Carried) -> bool:
        return not weapon.item.fires

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        strike = super().usual(fight, actor, target)
        weapon = strike.carried(fight)
        brawls = not actor.weapon and actor.habit.kind == Kind.MELEE
        if brawls or (weapon and weapon.trouble == "broken"):
            return strike.model_copy(update={"weapon": 0})
        return strike

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values = super().suggestions(fight)
        actor = fight.figure(self.actor)
        values["behind"], values["attacker_one_handed"] = False, actor.one_handed
        own_posture = actor.effective_posture
        values["attacker_grounded"] = own_posture == Posture.LYING
        if defender := self.opponent(fight):
            posture = self.target_posture or defender.effective_posture
            values["higher"] = None if defender.inanimate else _higher(own_posture, posture)
            values["target_grounded"] = posture == Posture.LYING
            values["close_combat"] = not _in_holds(fight).isdisjoint((actor.number, defender.number))
            values["surprise"] = defender.unaware and watching.can_be_surprised(defender)
            values["target_shield"] = defender.shielded
            values["target_guarding"], values["target_charged"] = pace.is_on_guard(defender), defender.stride.charged
            values["charge"] = self.weapon > 0 and _has_run_up(fight, actor, defender)
            values["target_wrong_hand"] = defender.wrong_hand
            values["target_one_handed"] = defender.one_handed
        values |= self.from_map(fight)
        return values

    def from_map(self, fight: Fight) -> dict[str, Any]:
        defender = self.opponent(fight)
        facts, ends = _on_the_map(fight, fight.figure(self.actor), defender) if defender else ({}, None)
        if ends is None or defender is None:
            return {}
        return facts | {"behind": hexes.face_toward(defender.hex or ends[1], defender.facing, ends[0]) == Face.REAR}

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        weapon = self.require_weapon(fight, "such weapon to strike with") if self.weapon else None
        if weapon and weapon.trouble == "empty":
            raise RefusedError(f"the {weapon.name} has been thrown", "weapon")

    def objections(self, fight: Fight) -> list[Objection]:
        objections = super().objections(fight)
        ground, actor, defender = Ground(fight), fight.figure(self.actor), self.require_opponent(fight)
        ends = ground.ends(actor, defender)
        if ends and (apart := hexes.distance(*ends)) > 1:
            near = ", ".join(figure.label for figure in ground.next_to(actor))
            why = f"{defender.label} is {apart} hexes away. Within reach: {near or 'nobody'}."
            objections.append(Objection("reach", why))
        elif ends and ground.is_too_high(*ends):
            objections.append(Objection("reach", f"No strike reaches {defender.label} across that height."))
        return objections

    def grips(self) -> dict[str, bool]:
        return {**super().grips(), "one_handed": self.attacker_one_handed}

    def situation(self, fight: Fight) -> Situation:
        defender = self.target_profile(
            fight,
            rolls_too=True,
            higher=self.higher == "target",
            grounded=self.target_grounded,
            shield=self.target_shield,
            guarding=self.target_guarding,
            charged=self.target_charged,
            wrong_hand=self.target_wrong_hand,
            one_handed=self.target_one_handed,
        )
        return Situation(
            kind=self.kind,
            attacker=self.attacker_profile(
                fight, higher=self.higher == "attacker", grounded=self.attacker_grounded, **self.as_gripped(fight)
            ),
            target=defender,
            bystanders=self.bystanders_if_needed(fight, defender),
            called=self.called,
            block=not self.no_block,
            options=self.options(),
        )

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        if self.charge:
            pace.note_charge(fight, fight.figure(self.actor))
        return super().consequences(fight, situation, result)

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        return not actor.inanimate

    @classmethod
    def weapon_options(cls, actor: Figure) -> Options:
        return (*super().weapon_options(actor), (0, "Bare hands"))

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        value = partial(controls.modifier, book, cls.kind)
        high = value("higher")
        ground = (("", "Level"), ("attacker", f"Attacker higher {high}"), ("target", f"Defender higher {high}"))
        if "called" in cls.choosable:
            yield controls.called(book.body(HUMAN))
        yield Control("main", "higher", "Ground", options=ground, required=False)
        yield Control("chips", "behind", "From behind", value("behind"))
        yield Control("chips", "surprise", "Surprise", value("surprise"))
        yield Control("chips", "hasty", "Hasty", controls.harder(book, "hasty"))
        yield Control("chips", "close_combat", "Close combat")
        yield Control("chips", "no_block", "No block")
        if not cls.harmless:
            yield Control("grips", "charge", "Ends a charge", f"DPV +{plain(book.number('charge_dpv'))}")
        yield from cls.grip_controls(book)
        yield Control("grips", "attacker_one_handed", "One hand only")
        yield Control("grips", "attacker_grounded", "On the ground", value("grounded"))
        yield Control("grips", "target_grounded", "Defender on the ground", value("grounded"))
        yield Control("grips", "target_shield", "Defender's shield", value("shield"))
        yield Control("grips", "target_guarding", "Defender on guard", value("guarding"))
        yield Control("grips", "target_charged", "Defender has charged", value("charged"))
        yield Control("grips", "target_wrong_hand", "Defender's wrong hand", value("wrong_hand"))
        yield Control("grips", "target_one_handed", "Defender's one hand only")

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        return "Bare hands"

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        return name

    @classmethod
    def players_aim(cls, situation: Situation) -> str:
        return "to hit, unblocked"

    def request_words(self, fight: Fight) -> str:
        return f"strike {self.require_opponent(fight).label}"

    def request_details(self, fight: Fight) -> list[str]:
        return [*super().request_details(fight), *([f"called: {self.called.label}"] if self.called else [])]

    @classmethod
    def headline(cls, report: Report) -> str:
        verb = "charges and strikes" if Option.CHARGE in report.situation.options else "strikes"
        return f"{verb} at {report.target}{report.means}: {report.result.outcome}"
