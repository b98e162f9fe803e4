"""A run that ends in a strike with a weapon. It is played as those two steps."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

from campaign.terms import RefusedError, plain
from combat.engine.actions.controls import Control, Options, modifier
from combat.engine.actions.intent import Intent
from combat.engine.actions.melee import Strike
from combat.engine.actions.move import Move
from combat.engine.board import facing, pace, room, routes, zones
from combat.engine.board.ground import Ground
from combat.engine.board.routes import Gait, Route
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.rules import melee
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Posture


def in_brief(book: Rulebook, route: Route | None) -> str:
    """What a charge gains and costs, for the odds."""
    run = f" of {plain(route.metres)} m" if route and route.steps else ""
    blocks = modifier(book, Kind.CHARGE, "charged")
    return f"A charge{run}: DPV +{plain(book.number('charge_dpv'))}, then blocks {blocks}"


class Charge(Strike):
    kind = Kind.CHARGE
    choosable: ClassVar[tuple[str, ...]] = tuple(name for name in Strike.choosable if name != "hasty")
    while_held = False
    travels = True
    out_of_reach = None
    button = "Charge"
    threat = "charges at"

    charge: bool = True
    # As for a move.
    ignoring: tuple[int, ...] = ()

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        weapon = next((weapon.number for weapon in cls.weapons(actor)), 0)
        return super().usual(fight, actor, target).model_copy(update={"weapon": weapon})

    def route(self, fight: Fight) -> Route | None:
        """None unless the map follows the run."""
        actor, target = fight.figure(self.actor), self.opponent(fight)
        if target is None or not (pace.follows_map(fight, actor) and Ground(fight).ends(actor, target)):
            return None
        return routes.up_to(fight, actor, target, self.ignoring)

    def _on_arrival(self, fight: Fight) -> Fight:
        """The fight as the strike will find it. Read-only."""
        route = self.route(fight)
        if not (route and route.steps):
            return fight
        arrived = fight.copy()
        arrived.set(arrived.figure(self.actor), hex=route.path[-1])
        facing.face_enemies(arrived)
        return arrived

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        return super().suggestions(fight) | {"charge": True, "attacker_movement": Movement.RUNNING}

    def from_map(self, fight: Fight) -> dict[str, Any]:
        return super().from_map(self._on_arrival(fight))

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        self.require_weapon(fight, "weapon to charge with")
        self.require_free_to_move(fight)
        self.require_whole_action(fight)
        if self.hasty and fight.figure(self.actor).shift != "hasty":
            raise RefusedError("a charge cannot be hasty, since the run comes first", "hasty")
        # What the rules would refuse of the strike, they refuse before the run.
        melee.plan(self.situation(fight), fight.book)

    def objections(self, fight: Fight) -> list[Objection]:
        actor, route = fight.figure(self.actor), self.route(fight)
        if actor.effective_posture != Posture.STANDING:
            return [Objection("down", f"{actor.label} is {actor.effective_posture}, and must stand up to charge.")]
        if actor.vehicle or routes.at_most(actor, Gait.RUN) != Gait.RUN:
            return [Objection("allowance", f"{actor.label} cannot run.")]
        if route and route.objections:
            return list(route.objections)
        if route and not route.steps:
            return [Objection("reach", f"{self.require_opponent(fight).label} is too near for a charge.")]
        return super().objections(self._on_arrival(fight))

    def fire_drawn(self, fight: Fight) -> list[zones.Crossed]:
        actor = fight.figure(self.actor)
        route = self.route(fight) if zones.all_covered(fight) and pace.is_up(fight, actor) else None
        return zones.crossed_by(fight, actor, route.path) if route else []

    def steps(self, fight: Fight) -> Iterator[Intent]:
        """There is no strike if fire fells the runner, or someone unseen is in the way."""
        actor, route = fight.figure(self.actor), self.route(fight)
        if route and route.steps:
            end, was_down = route.path[-1], actor.down
            ignoring = (*self.ignoring, *(lurker.number for lurker in room.met_at(fight, actor, end)))
            run = Move(actor=self.actor, secret=self.secret, place=end, ignoring=ignoring, charging=True)
            yield from run.steps(fight)
            if actor.hex != end or not actor.able or actor.down > was_down:
                return
        yield Strike.model_validate(self.model_dump(exclude_unset=True, exclude={"ignoring"}) | {"charge": True})

    def has_dice_for(self, step: Intent) -> bool:
        return isinstance(step, Strike)

    @classmethod
    def is_usable(cls, actor: Figure) -> bool:
        """A gunner who also carries a knife gets no tab for it."""
        return actor.melee_weapon is not None

    @classmethod
    def is_called_for(cls, fight: Fight, actor: Figure) -> bool:
        if actor.in_a_hold or actor.vehicle or actor.shots_fired or actor.effective_posture != Posture.STANDING:
            return False
        if not pace.follows_map(fight, actor):
            return True
        enemies = (other for other in fight.present if other.hex and other.threatens(actor))
        return not all(Ground(fight).within_reach(actor, enemy) for enemy in enemies)

    @classmethod
    def is_in_calculator(cls) -> bool:
        return False

    @classmethod
    def weapon_options(cls, actor: Figure) -> Options:
        return tuple(option for option in super().weapon_options(actor) if option[0])

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        return (control for control in super().rule_controls(book) if control.name not in ("hasty", "charge"))

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        return ""

    @classmethod
    def menu_entry_with(cls, weapon: Carried, name: str) -> str:
        return f"Charge: {name}"

    def request_words(self, fight: Fight) -> str:
        return f"charge {self.require_opponent(fight).label}"
