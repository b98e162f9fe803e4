"""How good a place and a posture would be for a skirmisher: the harm that it could do there, and might take."""

from collections.abc import Hashable
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

from campaign.cache import Cache
from campaign.terms import Light
from combat.engine.actions.blast import Blast
from combat.engine.actions.close_range import REACH_M
from combat.engine.actions.fire import Fire
from combat.engine.board import cover, facing, light, objects, shields, sightings
from combat.engine.board.ground import hexes_between
from combat.engine.state.belongings import Carried
from combat.engine.tactics import chances
from combat.engine.tactics.chances import Chance, Party
from combat.engine.tactics.prospects import Outlook
from combat.engine.tactics.threats import Pose, Threat
from combat.geometry.hexes import Hex
from combat.geometry.sight import Eye
from combat.rules.situation import Armour
from combat.rules.terms import Kind, Movement, Posture, Ring

# What is left of a shot's worth when a friend is in the line.
_PAST_A_FRIEND = 0.25

Cover = tuple[Armour, ...]


class Line(NamedTuple):
    """Between the skirmisher and one enemy."""

    is_clear: bool
    range_m: Decimal
    own_cover: Cover = ()
    their_cover: Cover = ()


class Stance(NamedTuple):
    # None with no map.
    place: Hex | None
    posture: Posture
    movement: Movement
    aims: bool = False


class Shot(NamedTuple):
    # How much of putting an enemy out the whole action is expected to do, from 0 to 1.
    worth: float
    # The chance that it wounds at all.
    hurt: float
    threat: Threat
    gun: Carried
    line: Line
    is_past_a_friend: bool
    # The share of the action's shots that the target is not expected to live to take.
    left_over: float


class Weighed(NamedTuple):
    stance: Stance
    shot: Shot | None
    # The shot's worth, and that of any left over for a second enemy.
    harm: float
    # As a shot's `worth` and `hurt`, but of what the enemies would do before the skirmisher's next action.
    danger: float
    hurt: float
    # How many enemies would see it there, and the name of what would cover it from the nearest of them.
    watchers: int
    behind: str

    @property
    def is_exposed(self) -> bool:
        return self.watchers > 0


_LINES: Cache[Line] = Cache(lambda line: 700 + 400 * len(line.own_cover + line.their_cover))


class Scales:
    """Weighs stances for one decision."""

    def __init__(self, outlook: Outlook, threats: list[Threat]) -> None:
        self.outlook, self.threats, self.fight, self.actor = outlook, threats, outlook.fight, outlook.actor
        fight, encounter = self.fight, self.fight.encounter
        self.size_m = cover.size_m_of(fight, self.actor)
        self.guns = outlook.guns()
        self._is_flat = not fight.is_uneven
        self._site = (fight.site.token, objects.key(fight)) if fight.shapes else fight.site.token
        self._is_murky = bool(outlook.here and (encounter.sources or encounter.time_of_day == "night"))
        self._run_m, self._closing = fight.book.number("run_m"), float(fight.book.number("closing_share"))
        unseen = sightings.unseen_by(fight, self.actor) if outlook.here else frozenset()
        known = ((place, other) for place, other in fight.placed.items() if other.number not in unseen)
        self._spared = {place for place, other in known if outlook.is_spared(other)}
        self._parties: dict[Hashable, Party] = {}

    def eye(self, pose: Pose) -> Eye:
        return Eye(pose.place, pose.body.eye[pose.posture] * pose.size_m)

    def _drawn(self, own: Pose, theirs: Pose) -> Line:
        fight, range_m = self.fight, self.outlook.ground.range_m(own.place, theirs.place)
        if own.place == theirs.place:
            return Line(True, range_m)
        eye, their_eye = self.eye(own), self.eye(theirs)
        if not cover.is_clear(fight, eye, their_eye):
            return Line(False, range_m)
        return Line(True, range_m, cover.cover_at(fight, their_eye, *own), cover.cover_at(fight, eye, *theirs))

    def line(self, stance: Stance, threat: Threat) -> Line:
        if stance.place is None or threat.pose is None:
            return Line(True, self.outlook.range_to(threat.figure))
        own, theirs = Pose(stance.place, stance.posture, self.size_m, self.actor.sheet.anatomy), threat.pose
        key = (own.place, theirs.place, own.body, theirs.body) if self._is_flat else (own, theirs)
        line = _LINES.get((self._site, key), lambda: self._drawn(own, theirs))
        sight_m = self.fight.encounter.sight_m
        if sight_m is not None and self.outlook.ground.metres(own.place, theirs.place) > sight_m:
            return Line(False, line.range_m)
        return line

    def _murk(self, stance: Stance, threat: Threat) -> str:
        """What hides the enemy from there."""
        if not (self._is_murky and stance.place and threat.pose):
            return ""
        figure = threat.figure if threat.seen else None
        return light.hidden_by(self.fight, self.actor, stance.place, figure, threat.pose.place)

    def _chance(self, kind: Kind, attacker: Party, target: Party, range_m: Decimal) -> Chance:
        if kind == Kind.MELEE:
            return chances.chance(kind, attacker, target, None, 1, Ring.INNER)
        return chances.chance(kind, attacker, target, chances.band_end(attacker, range_m), 1, Ring.INNER)

    def _shot(self, stance: Stance, threat: Threat, line: Line, gun: Carried) -> Shot | None:
        outlook, parties, is_blast = self.outlook, self._parties, Blast.suits(gun)
        if is_blast and not outlook.is_safe_to_blast(gun, threat.figure, line.range_m):
            return None
        kind, behind = (Blast, ()) if is_blast else (Fire, line.their_cover)
        if threat.figure.shielded and not is_blast:
            behind += shields.cover(self.fight, threat.figure, stance.place)
        shell = not is_blast and threat.seen and facing.shows_its_shell(threat.figure, stance.place)
        means, aim = (gun, stance.movement, stance.aims), (threat.figure, behind, shell)
        if means not in parties:
            parties[means] = chances.as_attacker(self.fight, self.actor, kind, *means)
        if aim not in parties:
            parties[aim] = chances.as_target(self.fight, threat.figure, True, behind, threat.is_dim, None, shell)
        firer, victim, shots = parties[means], parties[aim], outlook.attacks_left(gun)
        if is_blast:
            one = self._chance(Kind.BLAST, firer, victim, line.range_m)
        else:
            one, _ = chances.best_call(firer, victim, chances.band_end(firer, line.range_m))
        worth = 1 - (1 - one.worth) ** shots
        if not worth:
            return None
        way = hexes_between(stance.place, threat.pose.place) if stance.place and threat.pose else ()
        is_risky = not self._spared.isdisjoint(way)
        return Shot(
            worth * (_PAST_A_FRIEND if is_risky else 1),
            1 - (1 - one.hurt) ** shots,
            threat,
            gun,
            line,
            is_risky,
            1 - worth / (shots * one.worth),
        )

    def _best_shot(self, stance: Stance, in_view: list[tuple[Threat, Line]]) -> tuple[Shot | None, float]:
        shots = (self._shot(stance, threat, line, gun) for threat, line in in_view for gun in self.guns)
        ranked = sorted(filter(None, shots), key=attrgetter("worth"), reverse=True)
        if not ranked:
            return None, 0
        best = ranked[0]
        second = next((shot for shot in ranked[1:] if shot.gun is best.gun), None)
        return best, best.worth + (best.left_over * second.worth / (1 - second.left_over) if second else 0)

    def _suffered(self, stance: Stance, threat: Threat, range_m: Decimal, behind: Cover, is_dim: bool) -> Chance:
        actor, movement = self.actor, stance.movement
        if actor.cover and stance.place == self.outlook.here:
            behind = (actor.cover, *behind)
        if threat.kind == Kind.MELEE:
            movement, behind, is_dim = Movement.WALKING, (), False
        key = (stance.posture, movement, behind, is_dim)
        if key not in self._parties:
            self._parties[key] = chances.as_target(self.fight, actor, True, behind, is_dim, (stance.posture, movement))
        return self._chance(threat.kind, threat.attacker, self._parties[key], range_m)

    def weigh(self, stance: Stance, shoots: bool = True) -> Weighed:
        """Enemies are supposed to see in the dark as well as the skirmisher does."""
        sights = [
            (threat, line := self.line(stance, threat), line.is_clear and self._murk(stance, threat))
            for threat in self.threats
        ]
        in_view = [
            (threat, line) for threat, line, murk in sights if shoots and threat.seen and line.is_clear and not murk
        ]
        best, harm = self._best_shot(stance, in_view)
        lit = light.on(self.fight, self.actor, self.actor, stance.place)
        is_unlit = lit == Light.DARK and not (best and best.gun.item.is_a_gun and not best.gun.item.quiet)
        whole = unhurt = 1.0
        watchers, behind = 0, ""
        for threat, line, murk in sights:
            is_seen = line.is_clear and murk != "smoke" and not (is_unlit and line.range_m > REACH_M)
            share = float(is_seen)
            if threat.kind == Kind.MELEE and line.range_m > REACH_M:
                share *= self._closing if line.range_m <= self._run_m else 0
            if share and threat.attacks:
                one = self._suffered(stance, threat, line.range_m, line.own_cover, lit != Light.BRIGHT)
                # The skirmisher's own shot comes first, unless it is a careful one.
                share *= 1 - best.worth if best and best.threat is threat and not stance.aims else 1
                whole *= 1 - share * (1 - (1 - one.worth) ** threat.attacks)
                unhurt *= 1 - share * (1 - (1 - one.hurt) ** threat.attacks)
            if is_seen and not watchers and line.own_cover:
                behind = line.own_cover[-1].name
            watchers += is_seen
        return Weighed(stance, best, harm, 1 - whole, 1 - unhurt, watchers, behind)
