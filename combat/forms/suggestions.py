"""What the roll form can fill in from the sheets, the fight and the map."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils.safestring import SafeString

from campaign.numbers import written
from combat.display import hexmap
from combat.forms.roll import FIRING
from combat.models.encounter import GRIPS
from combat.rules import hexes
from combat.rules.hexes import Hex
from combat.rules.terms import Face, Heading, Kind, Movement
from combat.scene.fighter import Fighter
from combat.scene.ground import Ground
from combat.scene.scene import Scene
from combat.scene.sheet import Arm

ZONE_M = Decimal(3)


def arms_for(actor: Fighter, kind: Kind) -> list[Arm]:
    """The weapons that suit a kind of roll, the one in hand first."""
    suits = {
        Kind.FIRE: lambda arm: arm.row.weapon.fires,
        Kind.AREA_FIRE: lambda arm: arm.row.weapon.fires and arm.row.weapon.afv,
        Kind.MELEE: lambda arm: not arm.row.weapon.fires,
        Kind.UNJAM: lambda arm: arm.trouble == "jammed",
    }.get(kind)
    return sorted(filter(suits, actor.sheet.arms), key=lambda arm: arm.row.number != actor.row.weapon) if suits else []


def usual_kind(actor: Fighter) -> Kind:
    arm, habit = actor.arm, actor.habit.kind
    if actor.inanimate:
        return Kind.COLLISION
    if arm and arm.trouble == "jammed":
        return Kind.UNJAM
    if arm and arm.row.weapon.fires:
        return Kind.AREA_FIRE if habit == Kind.AREA_FIRE and arm.row.weapon.afv else Kind.FIRE
    return Kind.FIRE if not arm and habit != Kind.MELEE and arms_for(actor, Kind.FIRE) else Kind.MELEE


def usual_target(scene: Scene, actor: Fighter) -> Fighter | None:
    """His last target if still standing, else the nearest enemy."""
    last = actor.habit.target

    def unlikeliness(other: Fighter) -> tuple[object, ...]:
        apart = hexes.distance(actor.hex, other.hex) if actor.hex and other.hex else 2 * hexes.MAX_SIDE
        fled = any(condition.name in ("fled", "surrendered") for condition in other.conditions)
        return bool(other.sheet.fallen) or fled, other.number != last, not actor.opposes(other), other.row.hidden, apart

    return min((other for other in scene.present if other is not actor), key=unlikeliness, default=None)


@dataclass
class Suggestions:
    scene: Scene
    kind: Kind
    actor: Fighter
    target: Fighter | None
    values: dict[str, Any] = field(default_factory=dict)
    # The fields whose values came from the map.
    mapped: set[str] = field(default_factory=set)
    hints: list[str] = field(default_factory=list)
    walled: bool = False
    overlay: SafeString | None = None

    def from_state(self) -> None:
        actor, target = self.actor, self.target
        self.values |= {
            "attacker_movement": actor.row.movement,
            "hasty": actor.next_action.get("shift") == "hasty",
            "careful_aim": actor.holds_aim,
            "secret": bool(actor.next_action.get("shots")) and actor.habit.secret,
            "range_m": written(self._known_range()),
            "bystanders": [],
            "behind": False,
            **{f"attacker_{grip}": getattr(actor.row, grip) for grip in GRIPS},
        }
        if target:
            self.values |= {f"target_{grip}": getattr(target.row, grip) for grip in GRIPS}
            self.values |= {"target_movement": target.movement, "target_posture": target.posture}
            self.values["targets"] = [target.number]
        for side in ("attacker", "target"):
            self.values |= {f"{side}_heading": Heading.FORWARD, f"{side}_struck_on": Face.FRONT}

    def _known_range(self) -> Decimal:
        own = self.actor.habit
        if self.target and own.target != self.target.number:
            theirs = self.target.habit
            if theirs.target == self.actor.number and theirs.range_m is not None:
                return theirs.range_m
        return self.scene.encounter.range_m if own.range_m is None else own.range_m

    def from_movement(self, side: str, movement: str | None) -> None:
        key = "walking_speed" if movement == Movement.WALKING else "running_speed"
        self.values[f"{side}_speed"] = 0 if movement == Movement.STATIONARY else self.scene.book.whole(key)

    def from_map(self, blind: bool, zone_m: Decimal) -> None:
        ground = Ground(self.scene)
        ends = ground.ends(self.actor, self.target)
        if not (ends and self.target):
            return
        start, end = ends
        self.walled = hexes.blocked(start, end, ground)
        found: dict[str, Any] = {}
        others: list[Fighter] = []
        zone = ground.radius(zone_m) if blind or self.kind == Kind.AREA_FIRE else None
        if self.kind in FIRING:
            found["range_m"] = written(ground.metres(start, end))
            others = ground.in_line(start, end)
            inside = [] if zone is None else [f for f in ground.around(end, zone) if f is not self.actor]
            if self.kind == Kind.AREA_FIRE:
                exposed = [f for f in inside if f.hex and (blind or not hexes.blocked(start, f.hex, ground))]
                exposed.sort(key=lambda fighter: fighter is not self.target)
                found["targets"] = [fighter.number for fighter in exposed]
                others = [fighter for fighter in others if fighter not in exposed]
            elif blind:
                others = inside
        elif self.kind == Kind.MELEE:
            others = self._melee(ground, start, end, found)
        else:
            for side, fighter, here, there in (
                ("attacker", self.actor, start, end),
                ("target", self.target, end, start),
            ):
                found[f"{side}_heading"] = hexes.heading_toward(here, fighter.row.facing, there)
                found[f"{side}_struck_on"] = hexes.face_toward(here, fighter.row.facing, there)
        others = [fighter for fighter in others if fighter not in (self.actor, self.target)]
        found["bystanders"] = [fighter.number for fighter in others]
        self.values |= found
        self.mapped = set(found)
        self.overlay = hexmap.overlay(start, end, (f.hex for f in others if f.hex), zone, self.walled)

    def _melee(self, ground: Ground, start: Hex, end: Hex, found: dict[str, Any]) -> list[Fighter]:
        assert self.target is not None
        found["behind"] = hexes.face_toward(end, self.target.row.facing, start) == Face.REAR
        near = [fighter for fighter in ground.around(start, 1) if fighter is not self.actor]
        if (apart := hexes.distance(start, end)) > 1:
            reach = ", ".join(fighter.label for fighter in near) or "nobody"
            self.hints.append(f"{self.target.label} is {apart} hexes away. Within reach: {reach}.")
        return near
