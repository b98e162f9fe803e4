"""A collision, or a tackle. Only a tackle costs an action."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import takewhile
from math import ceil
from typing import Any, Self

from campaign.terms import RefusedError, plain
from combat.engine.actions import consequences, controls, drive, notice
from combat.engine.actions.charge import Charge
from combat.engine.actions.controls import Control, Tab
from combat.engine.actions.cost import FREE, Cost
from combat.engine.actions.intent import Intent
from combat.engine.actions.knock_back import drop_behind, edge_behind, knock_back
from combat.engine.actions.move import Move
from combat.engine.actions.report import Report
from combat.engine.actions.roll import Roll
from combat.engine.board import facing, pace, room, routes, watching, zones
from combat.engine.board.ground import Ground
from combat.engine.board.routes import Route
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.objection import Objection
from combat.engine.state.turn import Turn
from combat.engine.state.wording import Words
from combat.geometry import hexes, shapes
from combat.geometry.hexes import Face, Heading, Hex
from combat.rules import collision
from combat.rules.result import Result
from combat.rules.situation import Count, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Knock, Movement, Posture

# On a coarser map, one hex is far more than a knock-back.
COARSEST_HEX_M = Decimal(2)


def _speed(fight: Fight, figure: Figure | None, movement: Movement) -> int:
    if movement == Movement.STATIONARY:
        return 0
    if figure and figure.inanimate:
        return collision.ramming_speed(figure.speed_m, fight.book)
    row, gait = ("walking_speed", "walk") if movement == Movement.WALKING else ("running_speed", "run")
    usual_m = fight.book.number(f"{gait}_m")
    # In proportion, for a sheet with a walk or a run of its own.
    share = figure.sheet.paces[gait] / usual_m if figure and usual_m else 1
    return min(ceil(fight.book.whole(row) * share), 99)


def _closing_in(fight: Fight, mover: Figure, other: Figure) -> Hex | None:
    """A collision happens next to the figure who is struck, wherever the charge began."""
    ground = Ground(fight)
    ends = ground.ends(mover, other)
    if ends is None or mover.vehicle or ground.wall_between(mover, other) or hexes.distance(*ends) == 1:
        return None
    (start, end), lurkers = ends, room.lurkers(fight, mover)
    if mover.hex and len(fight.hexes_of(mover)) > 1:
        way = routes.straight(ground, mover.hex, end)
        clear = list(takewhile(lambda at: other not in room.met_at(fight, mover, at), way))[1:]
        return next((at for at in clear[-1:] if not room.obstacle(fight, mover, at, ignoring=lurkers)), None)
    beside = (at for at in map(end.step, hexes.directions(end, start)) if not ground.hindrance(at, end))
    return next((at for at in beside if not room.obstacle(fight, mover, at, ignoring=lurkers)), None)


def _contact(fight: Fight, mover: Figure, start: Hex, own_facing: int, other: Figure) -> tuple[Hex, Hex]:
    """The hexes by which the two meet, with the mover's middle at `start`."""
    own = fight.hexes_of(mover) if start == mover.hex else room.hexes_at(fight, mover, start, own_facing)
    return shapes.nearest_pair(own, fight.hexes_of(other))


class Collision(Roll):
    kind = Kind.COLLISION
    conditions = ("collision",)
    tab = Tab("Collide", "4")
    preset = {"attacker_tackling": True}
    travels = True
    target_modifier = "Own modifier on the target's CR"
    aim = "to knock down"
    threat = "collides with"

    attacker_tackling: bool = False
    attacker_speed: Count = 0
    attacker_heading: Heading = Heading.FORWARD
    attacker_struck_on: Face = Face.FRONT
    attacker_unaware: bool = False
    target_speed: Count = 0
    target_heading: Heading = Heading.FORWARD
    target_struck_on: Face = Face.FRONT
    target_unaware: bool = False
    # As for a move.
    ignoring: tuple[int, ...] = ()

    @classmethod
    def usual(cls, fight: Fight, actor: Figure, target: Figure | None = None) -> Self:
        """A holder cannot move, and can only throw down the held figure."""
        if held := actor.holding:
            return cls(actor=actor.number, target=held.number, attacker_tackling=True)
        return super().usual(fight, actor, target)

    def route(self, fight: Fight) -> Route | None:
        """The mover's route up to the target, if movement follows the map. With any steps in it, it is a charge."""
        mover, other = fight.figure(self.actor), self.opponent(fight)
        follows_map = pace.follows_map(fight, mover) or drive.follows_map(fight, mover)
        if other is None or not follows_map or not Ground(fight).ends(mover, other):
            return None
        return routes.up_to(fight, mover, other, self.ignoring)

    def suggestions(self, fight: Fight) -> dict[str, Any]:
        values, mover = super().suggestions(fight), fight.figure(self.actor)
        if not self.attacker_tackling and not pace.is_up(fight, mover):
            # It takes no action, so the mover keeps the pace of the latest one.
            values["attacker_movement"] = pace.latest(fight, mover)
        values |= self.from_map(fight)
        other = self.opponent(fight)
        values["target_unaware"] = other is not None and watching.can_be_surprised(other)
        values["attacker_speed"] = _speed(fight, mover, self.attacker_movement or values["attacker_movement"])
        values["target_speed"] = _speed(
            fight, other, self.target_movement or values.get("target_movement", Movement.STATIONARY)
        )
        for side in ("attacker", "target"):
            values.setdefault(f"{side}_heading", Heading.FORWARD)
            values.setdefault(f"{side}_struck_on", Face.FRONT)
        return values

    def from_map(self, fight: Fight) -> dict[str, Any]:
        mover, other = fight.figure(self.actor), self.opponent(fight)
        ends = Ground(fight).ends(mover, other)
        if ends is None or other is None or mover.hex is None or other.hex is None:
            return {}
        start, end, route = mover.hex, other.hex, self.route(fight)
        own_facing, others_facing = mover.facing, other.facing
        values: dict[str, Any] = {}
        if route and route.steps:
            start = route.path[-1]
            own_facing = room.facing_after(mover, route.path)
            values["attacker_movement"] = mover.pace_when_driven if mover.inanimate else mover.at_most(Movement.RUNNING)
            if self._turns_to_meet(fight, other):
                others_facing = hexes.direction(end, start)
        # A face is reckoned from a figure's middle to the hex that touches it.
        near, far = _contact(fight, mover, start, own_facing, other) if fight.shapes else (start, end)
        if route and route.steps:
            own_facing = hexes.direction(start, far)
        return values | {
            "attacker_heading": hexes.heading_toward(start, own_facing, far),
            "attacker_struck_on": hexes.face_toward(start, own_facing, far),
            "target_heading": hexes.heading_toward(end, others_facing, near),
            "target_struck_on": hexes.face_toward(end, others_facing, near),
        }

    def _turns_to_meet(self, fight: Fight, other: Figure) -> bool:
        """A figure that nobody has turned, and that has no enemy to face, turns to meet an open charge."""
        if other.turned or other.inanimate or other.unaware or not other.able or fight.figure(self.actor).hidden:
            return False
        return not facing.has_enemy_to_face(fight, other)

    def require_possible(self, fight: Fight) -> None:
        super().require_possible(fight)
        mover, other = fight.figure(self.actor), self.opponent(fight)
        # A holder may throw down the held figure.
        if other is None or other.holder is not mover:
            self.require_free_to_move(fight)
        if other and mover.vehicle == other.number:
            raise RefusedError(f"{mover.label} is riding in {other.label}", "target")
        if other and other.sheet.fallen:
            raise RefusedError(f"{other.label} is {other.sheet.fallen}, and cannot be charged or tackled", "actor")

    def fire_drawn(self, fight: Fight) -> list[zones.Crossed]:
        """Out of turn a figure is only repositioned, which draws none. A vehicle has no turn."""
        mover = fight.figure(self.actor)
        charges = (self.attacker_speed or self.attacker_tackling) and zones.all_covered(fight)
        route = self.route(fight) if charges and (mover.inanimate or pace.is_up(fight, mover)) else None
        return drive.fire_met(fight, mover, route.path) if route else []

    def steps(self, fight: Fight) -> Iterator[Intent]:
        """A charge draws fire like any other move, and ends where the mover falls or the vehicle is wrecked."""
        mover = fight.figure(self.actor)
        way = watching.sentries(fight) and pace.is_up(fight, mover) and self.route(fight)
        if way and (self.attacker_speed or self.attacker_tackling):
            yield from notice.past_sentries(fight, mover, way.path, halts=False)
        route = self.route(fight) if self.fire_drawn(fight) else None
        if route is None:
            # A copy is completed afresh, since the target may no longer be unaware.
            yield self.model_copy() if self.target_unaware and not self.require_opponent(fight).unaware else self
            return
        if mover.inanimate:
            run_up = drive.Drive(actor=self.actor, place=route.path[-1]).under_fire(fight)
        else:
            move = Move(actor=self.actor, secret=self.secret, place=route.path[-1], ignoring=self.ignoring)
            run_up = move.under_fire(fight, Movement.RUNNING)
        if (yield from run_up):
            yield self.model_copy(update={"attacker_movement": self.attacker_movement})

    def objections(self, fight: Fight) -> list[Objection]:
        mover = fight.figure(self.actor)
        if route := self.route(fight):
            if route.steps and mover.effective_posture != Posture.STANDING and not mover.down:
                return [Objection("down", f"{mover.label} is {mover.effective_posture}, and must stand up to charge.")]
            if route.objections:
                return list(route.objections)
        elif Ground(fight).wall_between(mover, self.opponent(fight)):
            return [Objection("wall", "A wall is in the way.")]
        _, ends = self._meeting(fight) or (None, None)
        if ends and hexes.distance(*ends) == 1 and (what := Ground(fight).hindrance(*ends)):
            return [Objection("wall", f"The collision is stopped by {what}.")]
        return []

    def _meeting(self, fight: Fight) -> tuple[Hex, tuple[Hex, Hex]] | None:
        """On uneven ground, the mover's middle as the two collide, and the hexes by which they meet."""
        ground, mover, other = Ground(fight), fight.figure(self.actor), self.opponent(fight)
        ends = ground.ends(mover, other)
        if ends is None or other is None or mover.hex is None or not ground.layout.relief:
            return None
        start, own_facing = mover.hex, mover.facing
        if self.attacker_speed or self.attacker_tackling:
            route = self.route(fight)
            start = route.path[-1] if route else _closing_in(fight, mover, other) or start
            own_facing = room.facing_after(mover, route.path) if route else own_facing
        return start, _contact(fight, mover, start, own_facing, other)

    def _behind_each(self, fight: Fight) -> list[dict[str, Any]]:
        """For the mover's profile and the target's, what a knock-back would lead to."""
        meeting = self._meeting(fight) if fight.encounter.hex_m <= COARSEST_HEX_M else None
        if meeting is None:
            return [{}, {}]
        mover, other, (start, (near, far)) = fight.figure(self.actor), self.require_opponent(fight), meeting
        knocks = (mover, start, far), (other, other.hex or far, near)
        return [{"drop_m": drop_behind(fight, *knock), "at_the_edge": edge_behind(fight, *knock)} for knock in knocks]

    def pay(self, fight: Fight, turn: Turn) -> Cost:
        if turn.exploring and self.attacker_tackling:
            turn.start_count(self.actor)
        return super().pay(fight, turn) if self.attacker_tackling else FREE

    def situation(self, fight: Fight) -> Situation:
        behind_mover, behind_other = self._behind_each(fight)
        mover = self.attacker_profile(
            fight,
            **behind_mover,
            tackling=self.attacker_tackling,
            speed=self.attacker_speed,
            heading=self.attacker_heading,
            struck_on=self.attacker_struck_on,
            unaware=self.attacker_unaware,
        )
        other = self.target_profile(
            fight,
            rolls_too=True,
            **behind_other,
            speed=self.target_speed,
            heading=self.target_heading,
            struck_on=self.target_struck_on,
            unaware=self.target_unaware,
        )
        route = self.route(fight) if self.attacker_speed or self.attacker_tackling else None
        charge_m = route.metres if route and route.steps else None
        return Situation(kind=self.kind, attacker=mover, target=other, charge_m=charge_m)

    def _charge(self, fight: Fight, route: Route, mover: Figure, other: Figure) -> list[Words]:
        if not route.steps:
            return []
        if pace.is_up(fight, mover) and not self.attacker_tackling:
            consequences.start_moving(fight, mover)
        if mover.inanimate:
            fight.set(mover, facing=room.facing_after(mover, route.path))
        aftermath = consequences.push_into(fight, mover, route.path[-1])
        if mover.inanimate:
            fight.set(mover, movement=mover.pace_when_driven)
            zones.end_drive(fight, mover)
        else:
            routes.count(fight, mover, route.path)
            pace.record(fight, mover, movement=self.attacker_movement or Movement.RUNNING)
        facing.turn_toward(fight, mover, other)
        if self._turns_to_meet(fight, other):
            facing.turn_toward(fight, other, mover)
        return aftermath

    def consequences(self, fight: Fight, situation: Situation, result: Result) -> list[Words]:
        profiles = situation.attacker, situation.opponent
        first, second = (fight.figures[profile.key] for profile in profiles)
        tokens_move = fight.encounter.hex_m <= COARSEST_HEX_M
        aftermath = []
        if situation.attacker.speed or situation.attacker.tackling:
            if route := self.route(fight):
                aftermath += self._charge(fight, route, first, second)
            elif tokens_move and (beside := _closing_in(fight, first, second)):
                aftermath += consequences.push_into(fight, first, beside)
        near, far = first.hex, second.hex
        if fight.shapes and near and far and near != far:
            near, far = _contact(fight, first, near, first.facing, second)
        for impact, profile, figure, other in zip(result.impacts, profiles, (first, second), (far, near), strict=True):
            if impact.knock != Knock.STANDS or profile.speed or profile.tackling:
                aftermath += consequences.disturb(fight, figure)
            if impact.knock != Knock.STANDS:
                consequences.lose_hold(fight, figure)
            if impact.knock != Knock.STANDS and tokens_move:
                aftermath += knock_back(fight, figure, other)
            if impact.knock == Knock.DOWN:
                consequences.knock_down(fight, figure, impact.phases or fight.book.whole("wound_recovery"))
        return aftermath + consequences.take_hits(fight, result.hits)

    def weapon_to_charge_with(self, fight: Fight) -> Carried | None:
        """A figure that is dragged onto an enemy collides. One that is armed may rather strike."""
        actor, target = fight.figure(self.actor), self.opponent(fight)
        if not (target and actor.acts and actor.opposes(target) and Charge.is_called_for(fight, actor)):
            return None
        return next((weapon for weapon in Charge.weapons(actor) if not weapon.trouble), None)

    @classmethod
    def hints(cls, situation: Situation) -> list[str]:
        hints = []
        for figure in (situation.attacker, situation.opponent):
            if figure.at_the_edge:
                hints.append(f"Knocked back, {figure.name} would go over the edge.")
            elif figure.drop_m:
                hints.append(f"Knocked back, {figure.name} would fall {plain(figure.drop_m)} m.")
        return hints

    @classmethod
    def target_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield from super().target_controls(fight, actor)
        yield from cls.target_state_controls(fight.book, "main")

    @classmethod
    def means_controls(cls, fight: Fight, actor: Figure) -> Iterator[Control]:
        yield cls.movement_control(fight, actor)

    @classmethod
    def rule_controls(cls, book: Rulebook) -> Iterator[Control]:
        value = partial(controls.modifier, book, cls.kind)
        headings = tuple((key, f"{name} {value(f'heading_{key}')}") for key, name in Heading.choices())
        faces = tuple((key, f"{name} {value(f'hits_{key}')}") for key, name in Face.choices())
        yield Control("main", "target_speed", "Target's speed", high=999)
        yield Control("main", "attacker_speed", "Speed", high=999)
        yield Control("main", "attacker_heading", "Going", options=headings)
        yield Control("main", "target_struck_on", "Face struck", options=faces)
        yield Control("chips", "attacker_tackling", "Tackle", f"speed {book.whole('tackle_speed')}")
        yield Control("chips", "target_unaware", "Target is unaware", value("other_unaware"))
        yield Control("more", "target_heading", "Target is going", options=headings)
        yield Control("more", "attacker_struck_on", "Mover's face struck", options=faces)
        yield Control("grips", "attacker_unaware", "Mover is unaware", value("other_unaware"))

    @classmethod
    def menu_entry(cls, actor: Figure) -> str:
        if actor.vehicle:
            return ""
        return "Throw down" if actor.holding else "Tackle"

    def request_words(self, fight: Fight) -> str:
        return f"tackle {self.require_opponent(fight).label}"

    @classmethod
    def headline(cls, report: Report) -> str:
        mover, charge_m = report.situation.attacker, report.situation.charge_m
        deed = f"{'tackles' if mover.tackling else 'collides with'} {report.target}"
        if not (charge_m and report.reader.sees(mover.key)):
            return deed
        # The distance would tell the players where the charge began.
        return f"charges {plain(charge_m)} m and {deed}" if report.reader.is_gm else f"charges and {deed}"

    @classmethod
    def outcome(cls, report: Report) -> str:
        knocks = [impact.knock for impact in report.result.impacts if report.reader.sees(impact.figure)]
        return max(knocks, key=list(Knock).index)
