"""What every action with a roll shares."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from campaign.terms import RefusedError, Term
from combat.engine.actions import consequences
from combat.engine.actions.controls import Control
from combat.engine.actions.described import Described
from combat.engine.board import pace, watching
from combat.engine.board.ground import Ground
from combat.engine.board.zones import Crossed
from combat.engine.state.belongings import Carried
from combat.engine.state.entry import EntryKind
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import FRIENDLY_SIDES
from combat.engine.state.wording import Words
from combat.engine.upkeep import alarms
from combat.engine.upkeep.turning import turning
from combat.geometry import hexes
from combat.rules.dice import Dice
from combat.rules.procedures import traits_of
from combat.rules.resolution import resolve
from combat.rules.result import Result
from combat.rules.situation import Extra, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Movement, Posture

Modifier = Annotated[int, Field(ge=-99, le=99)]


def usual_target(fight: Fight, actor: Figure, enemies_only: bool = False) -> Figure | None:
    """An enemy who is still standing and in view: the last target if that will do, else the nearest.

    With none left it is a beaten one, so that a key pressed once too often never shoots a friend, nor
    someone whom the party has not seen.
    """
    if grappling := actor.holder or actor.holding:
        return grappling
    ground, last = Ground(fight), actor.habit.target
    is_with_party = actor.side in FRIENDLY_SIDES

    def unlikeliness(other: Figure) -> tuple[object, ...]:
        beaten = other.gave_up or other.wrecked or bool(other.sheet.fallen)
        wanted = (other.number == last and not enemies_only) or actor.opposes(other)
        unknown = is_with_party and other.hidden and other.number != last
        ends = ground.ends(actor, other)
        apart = hexes.distance(*ends) if ends else 2 * hexes.MAX_SIDE
        # Nothing on the map is in the way of someone who has fled it, so he would pass for the one in view.
        has_left = beaten and actor.hex is not None and ends is None
        return other.reserve, not wanted, unknown, beaten, has_left, other.number != last, other.hidden, apart

    others = sorted((other for other in fight.present if other is not actor), key=unlikeliness)
    # Lines of sight are the costly part, so they are tried in order and only among equals.
    likely = (other for other in others if unlikeliness(other)[:5] == unlikeliness(others[0])[:5])
    in_view = (other for other in likely if ground.has_line(actor, other))
    return next(in_view, others[0] if others else None)


class Roll(Described):
    """The fields have the names that the roll form gives them."""

    # The conditions that modify it, by their `applies`.
    conditions: ClassVar[tuple[str, ...]] = ("rolls",)

    target: int | None = None
    # The number of a carried weapon; 0 is bare hands.
    weapon: int = 0

    # State that the GM sets on the way, and that stays set.
    attacker_movement: Movement | None = None
    target_movement: Movement | None = None
    target_posture: Posture | None = None

    # The GM's say on this roll alone: house rows, a modifier, and modifiers set aside as "figure:key".
    attacker_picked: tuple[str, ...] = ()
    own_attacker_label: str = ""
    own_attacker_value: Modifier = 0
    target_picked: tuple[str, ...] = ()
    own_target_label: str = ""
    own_target_value: Modifier = 0
    waived: tuple[str, ...] = ()

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        """The actor's likeliest roll of this kind."""
        if target is None or target is actor:
            target = usual_target(fight, actor)
        weapon = next((weapon.number for weapon in cls.weapons(actor)), 0)
        return cls(actor=actor.number, target=target.number if target else None, weapon=weapon)

    def carried(self, fight: Fight) -> Carried | None:
        return fight.figure(self.actor).find_weapon(self.weapon) if self.weapon else None

    def weapon_name(self, fight: Fight) -> str:
        weapon = self.carried(fight)
        return weapon.name if weapon else "bare hands"

    def opponent(self, fight: Fight) -> Figure | None:
        target = fight.figures.get(self.target or 0)
        return target if target and target.present and target.number != self.actor else None

    def require_opponent(self, fight: Fight) -> Figure:
        opponent = self.opponent(fight)
        if opponent is None:
            raise RefusedError("choose another figure as the target", "target")
        if opponent.reserve:
            raise RefusedError(f"{opponent.label} is in reserve: bring the figure in first", "target")
        return opponent

    def require_weapon(self, fight: Fight, wanted: str) -> Carried:
        weapon = self.carried(fight)
        if weapon is None or not self.suits(weapon):
            raise RefusedError(f"{fight.figure(self.actor).label} has no {wanted}", "weapon")
        return weapon

    def from_map(self, fight: Fight) -> dict[str, Any]:
        """The suggestions that come from where the figures stand."""
        return {}

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values = super().suggestions(fight)
        values["attacker_movement"] = pace.as_actor(fight, fight.figure(self.actor))
        if opponent := self.opponent(fight):
            values["target_movement"] = self.movement_of(fight, opponent)
            values["target_posture"] = opponent.effective_posture
        return values

    def movement_of(self, fight: Fight, target: Figure) -> Movement:
        return pace.as_target(fight, target)

    def waived_for(self, figure: Figure) -> tuple[str, ...]:
        prefix = f"{figure.number}:"
        return tuple(item.removeprefix(prefix) for item in self.waived if item.startswith(prefix))

    def _gms_say(self, fight: Fight, figure: Figure, picked: tuple[str, ...], label: str, value: int) -> dict[str, Any]:
        extras = fight.extras(figure, *self.conditions)
        if not (extras or picked or value or self.waived):
            return {}
        table = traits_of(self.kind).table
        offered = {row.key for row in fight.book.own_modifiers(table)} if table and picked else set()
        return {
            "extras": (*extras, Extra(label or "GM's modifier", value)) if value else extras,
            "picked": tuple(key for key in picked if key in offered),
            "waived": self.waived_for(figure),
        }

    def attacker_profile(self, fight: Fight, **facts: Any) -> Profile:
        actor = fight.figures[self.actor]
        say = self._gms_say(fight, actor, self.attacker_picked, self.own_attacker_label, self.own_attacker_value)
        return actor.profile(self.carried(fight), movement=self.attacker_movement, **say, **facts)

    def target_profile(self, fight: Fight, rolls_too: bool = False, **facts: Any) -> Profile:
        target = self.require_opponent(fight)
        if rolls_too:
            facts |= self._gms_say(fight, target, self.target_picked, self.own_target_label, self.own_target_value)
        facts["movement"], facts["posture"] = self.target_movement, self.target_posture
        return target.profile(target.melee_weapon, against=fight.extras(target, "against"), **facts)

    @abstractmethod
    def situation(self, fight: Fight) -> Situation: ...

    def declare(self, fight: Fight) -> None:
        """Stores the state that was set on the way."""
        actor, opponent = fight.figures[self.actor], self.opponent(fight)
        chosen = self.model_fields_set
        own = self.attacker_movement if "attacker_movement" in chosen else None
        if own and own != pace.latest(fight, actor):
            consequences.set_movement(fight, actor, own)
        targets = self.target_movement if "target_movement" in chosen else None
        if opponent and targets and targets != self.movement_of(fight, opponent):
            consequences.set_movement(fight, opponent, targets)
        if opponent and self.target_posture and self.target_posture != opponent.effective_posture:
            consequences.set_posture(fight, opponent, self.target_posture)
        if actor.weapon != self.weapon and self.takes_in_hand(fight):
            fight.set(actor, weapon=self.weapon)

    def takes_in_hand(self, fight: Fight) -> bool:
        """Whether the weapon is the one in hand afterwards."""
        return self.carried(fight) is not None

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        """Applies the result, and returns what the log should add to its sentence."""
        return []

    def conclude(self, fight: Fight, situation: Situation, result: Result) -> dict[str, Any]:
        """Everything after the cost. Returns the fields of the roll's story, if there is a log."""
        self.declare(fight)
        declared = len(fight.effects)
        aftermath = self.consequences(fight, situation, result)
        if situation.traits.ranged and fight.encounter.columns and (fired := self.carried(fight)):
            alarms.give_away(fight, fight.figures[self.actor], fired.item, situation, result)
        if watching.sentries(fight) and situation.traits.table:
            weapon = self.carried(fight)
            item = weapon.item if weapon else None
            aftermath += alarms.after_attack(fight, fight.figures[self.actor], item, situation, result)
        if not fight.keeps_log:
            return {}
        wounds = [effect for effect in fight.effects[declared:] if effect.key.startswith("wound:")]
        return {"situation": situation, "result": result, "aftermath": aftermath, "consequences": wounds}

    def carry_out(self, fight: Fight, dice: Dice) -> None:
        situation = self.situation(fight)
        result = resolve(situation, fight.book, dice)
        self.spend(fight)
        fight.rolls_made += 1
        story = self.conclude(fight, situation, result)
        if fight.keeps_log:
            self.say(fight, kind=EntryKind.ROLL, **story)

    def spend_regardless(self, fight: Fight) -> None:
        """In a correction the roll has happened, even if it could no longer have been hurried or delayed."""
        actor = fight.figure(self.actor)
        as_it_stands = self.model_copy(update={"hasty": actor.shift == "hasty", "careful_aim": actor.holds_aim})
        for roll in (self, as_it_stands):
            with suppress(RefusedError):
                roll.spend(fight)
                return
        with turning(fight) as turn:
            turn.finish_next(self.actor)
        pace.note_action(fight, turn, self.attacks)

    def waits_until(self, fight: Fight) -> int | None:
        """The point in the turn at which it would be rolled, if careful aim lets others act first."""
        return None

    def fire_drawn(self, fight: Fight) -> list[Crossed]:
        """The areas under fire that the actor crosses on the way to the target."""
        return []

    def bursts_left(self, fight: Fight) -> int:
        return 0

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        """One for each field that the action adds. An offer has settled all but those with a list of terms."""
        for name, field in cls.model_fields.items():
            if name not in Roll.model_fields and (isinstance(field.default, Term) or not cls.ready_made):
                section = "chips" if isinstance(field.default, bool) else "main"
                yield Control(section, name, field.title or name.replace("_", " ").capitalize(), required=False)

    def request_words(self, fight: Fight) -> str:
        target = self.opponent(fight)
        return f"{self.kind.label} at {target.label}" if target else self.kind.label


class LoneRoll(Roll):
    """One that needs neither a target nor a weapon."""

    choosable: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        return cls(actor=actor.number)
