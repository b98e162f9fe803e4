"""The attacks that a figure could make now, and which of them it prefers."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

from campaign.locations import Location
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.attack import ZONE_M, Attack, known_range
from combat.engine.actions.blast import Blast
from combat.engine.actions.close_range import REACH_M
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.board import cover, facing, landings, light, pace, shields, sightings
from combat.engine.board.ground import Ground, hexes_between, living_with
from combat.engine.state import two_weapons
from combat.engine.state.answers import per_arrangement, per_cast
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.engine.state.sides import ENEMIES_OF, Side
from combat.engine.tactics import chances
from combat.engine.tactics.chances import Chance, Party
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules import blast
from combat.rules.terms import Kind, Movement, Ring

# A prospect is about as good as the best when it is worth this share of it.
ABOUT_AS_GOOD = 0.8
_WORTH = attrgetter("worth")


class Prospect(NamedTuple):
    kind: type[Attack]
    weapon: Carried | None
    target: Figure
    # Over the whole action, and everyone in an area.
    worth: float
    bursts: int = 1
    called: Location | None = None


def _are_brawling(first: Figure, second: Figure) -> bool:
    """With no map, this is what says that two figures stand together."""
    return any(
        one.habit.kind in (Kind.MELEE, Kind.GRAPPLE) and one.habit.target == other.number
        for one, other in ((first, second), (second, first))
    )


@per_cast
def _enemies_of(fight: Fight, side: Side) -> dict[Figure, None]:
    """In order, those who are not hidden or waiting to be placed, and can still fight."""
    opposed, has_map = ENEMIES_OF[side], fight.encounter.columns
    others = (other for other in fight.present if other.side in opposed and (other.hex or not has_map))
    return {other: None for other in others if not other.hidden and sightings.can_fight(other)}


@per_cast
def _fighters_of(fight: Fight, side: Side) -> list[Figure]:
    others = (other for other in fight.present if other.side == side and (other.hex or not fight.encounter.columns))
    return [other for other in others if other.acts and other.able and not other.unaware]


@per_arrangement
def targets_of(fight: Fight, actor: Figure) -> list[Figure]:
    """The enemies whom it sees."""
    enemies = _enemies_of(fight, actor.effective_side)
    return [other for other in enemies if sightings.in_sight(fight, actor, actor.hex, other, other.hex)]


def is_spared(actor: Figure, other: Figure) -> bool:
    """A friend or an onlooker, as far as the actor knows."""
    if other is actor or other.inanimate or actor.opposes(other):
        return False
    return not other.hidden or other.side == actor.side


@per_cast
def _holds_a_friend(fight: Fight, actor: Figure, there: Figure) -> bool:
    return any(is_spared(actor, other) for other in living_with(fight, there))


@per_arrangement
def friend_in_line(fight: Fight, actor: Figure, start: Hex, end: Hex) -> bool:
    placed = fight.placed
    taken = placed.keys() & hexes_between(start, end).keys()
    return any(_holds_a_friend(fight, actor, placed[place]) for place in taken)


@per_arrangement
def _around(fight: Fight, centre: Hex) -> list[Figure]:
    ground = Ground(fight)
    return ground.around(centre, ground.radius(ZONE_M))


@per_arrangement
def _under_bursts(fight: Fight, actor: Figure, centre: Figure) -> list[Figure]:
    """Those whom the actor's bursts at a figure would reach. Empty if that would endanger a friend."""
    ground = Ground(fight)
    ends = ground.ends(actor, centre)
    near = _around(fight, ends[1]) if ends else [centre]
    inside = [other for other in near if other is centre or ground.has_line(actor, other)]
    return [] if any(is_spared(actor, other) for other in inside) else inside


class Outlook:
    """One figure's view of the fight as it stands. Make another after any change."""

    def __init__(self, fight: Fight, actor: Figure, is_skirmisher: bool = False) -> None:
        self.fight, self.actor, self.is_skirmisher = fight, actor, is_skirmisher
        self.ground = Ground(fight)
        self.here = actor.hex if fight.encounter.columns else None
        movement = pace.as_actor(fight, actor)
        # A run to close the range is over once the actor attacks.
        self.slows_down = actor.habit.closing and movement == Movement.RUNNING and not pace.follows_map(fight, actor)
        self.movement = Movement.WALKING if self.slows_down else movement
        self._attackers: dict[Hashable, Party] = {}
        self._targets: dict[Hashable, Party] = {}
        self._beside = hexes.neighbours(self.here) if self.here else ()

    def is_enemy(self, other: Figure) -> bool:
        return other in _enemies_of(self.fight, self.actor.effective_side)

    def sees(self, other: Figure) -> bool:
        return sightings.in_sight(self.fight, self.actor, self.here, other, other.hex)

    def friends(self) -> list[Figure]:
        """The others of its side who can fight. Counting on a hidden one would show the players that it is there."""
        actor, side = self.actor, _fighters_of(self.fight, self.actor.side)
        return [other for other in side if other is not actor and (actor.hidden or not other.hidden)]

    def is_spared(self, other: Figure) -> bool:
        return is_spared(self.actor, other)

    def friend_in_line(self, start: Hex | None, end: Hex | None) -> bool:
        if start is None or end is None or start == end:
            return False
        return friend_in_line(self.fight, self.actor, start, end)

    def chance(
        self,
        kind: type[Attack],
        weapon: Carried | None,
        target: Figure,
        range_m: Decimal | None = None,
        bursts: int = 1,
        movement: Movement | None = None,
        ring: Ring = Ring.INNER,
        start: Hex | None = None,
    ) -> Chance:
        """With `start`, the ground covers the target as it would against a shot from there."""
        attacker, victim = self._attacker(kind, weapon, movement), self._victim(kind, target, start)
        return chances.chance(kind.kind, attacker, victim, range_m, bursts, ring)

    def _attacker(self, kind: type[Attack], weapon: Carried | None, movement: Movement | None) -> Party:
        means = (kind, weapon, movement or self.movement)
        if (attacker := self._attackers.get(means)) is None:
            attacker = self._attackers[means] = chances.as_attacker(self.fight, self.actor, *means)
        return attacker

    def _victim(self, kind: type[Attack], target: Figure, start: Hex | None) -> Party:
        aim = (target, kind is Strike, kind is Blast, start)
        if (victim := self._targets.get(aim)) is None:
            behind = cover.cover_against(self.fight, self.actor, target, start) if start else ()
            if start or not (self.here or kind in (Strike, Blast)):
                behind += shields.cover(self.fight, target, start)
            is_dim = light.is_dim_to(self.fight, self.actor, target)
            shell = kind is not Blast and facing.shows_its_shell(target, start or self.here)
            victim = chances.as_target(self.fight, target, kind is not Strike, behind, is_dim, None, shell)
            self._targets[aim] = victim
        return victim

    def range_to(self, target: Figure) -> Decimal:
        if self.here and target.hex and target.hex != self.here:
            ends = self.ground.ends(self.actor, target) if self.fight.shapes else None
            return self.ground.range_m(*ends) if ends else self.ground.range_m(self.here, target.hex)
        return known_range(self.fight, self.actor, target)

    def within_reach(self, target: Figure) -> bool:
        if target.held_by == self.actor.number or self.actor.held_by == target.number:
            return True
        if self.here and target.hex and target.hex != self.here:
            if self.fight.shapes:
                return self.ground.within_reach(self.actor, target)
            return target.hex in self._beside and not self.ground.is_too_high(self.here, target.hex)
        return _are_brawling(self.actor, target) or self.range_to(target) <= REACH_M

    def guns(self) -> list[Carried]:
        """All that works at a distance, grenades too."""
        return [
            weapon
            for weapon in self.actor.weapons
            if weapon.item.ranged and not (weapon.trouble or weapon.item.harmless)
        ]

    def _hand_weapons(self) -> list[Carried | None]:
        """The last, None, is bare hands."""
        return [*[weapon for weapon in self.actor.weapons if not (weapon.item.fires or weapon.trouble)], None]

    def strike_could_wound(self, target: Figure) -> bool:
        return any(self.chance(Strike, weapon, target).harm for weapon in self._hand_weapons())

    def guns_that_could_wound(self, target: Figure) -> list[Carried]:
        """From close by, where they do the most."""
        kinds = ((Blast if Blast.suits(gun) else Fire, gun) for gun in self.guns())
        return [gun for kind, gun in kinds if self.chance(kind, gun, target, REACH_M).harm]

    def could_wound(self, target: Figure) -> bool:
        """Whether any of the actor's weapons gets through the target's armour and cover."""
        return bool(self.guns_that_could_wound(target)) or self.strike_could_wound(target)

    def needs_a_blast(self, target: Figure) -> bool:
        """Whether nothing else would wound, so that the actor must keep its distance."""
        guns = self.guns_that_could_wound(target)
        return bool(guns) and all(map(Blast.suits, guns)) and not self.strike_could_wound(target)

    def is_in_blast_range(self, target: Figure) -> bool:
        """Whether a throw from here could wound the target, whoever else it caught."""
        range_m, launchers = self.range_to(target), filter(Blast.suits, self.guns())
        return self.sees(target) and any(self.chance(Blast, gun, target, range_m).worth for gun in launchers)

    def gains_by_closing(self, target: Figure) -> bool:
        return self.could_wound(target) and not (self.needs_a_blast(target) and self.is_in_blast_range(target))

    def can_hit(self, target: Figure, range_m: Decimal, movement: Movement, start: Hex | None = None) -> bool:
        """From another range or hex, at which the actor would not be in its own blast."""
        for gun in self.guns():
            kind = Blast if Blast.suits(gun) else Fire
            is_safe = kind is Fire or range_m > self._danger_m(gun, range_m)
            line = start if kind is Fire else None
            if is_safe and self.chance(kind, gun, target, range_m, movement=movement, start=line).worth:
                return True
        return False

    def attacks_left(self, weapon: Carried) -> int:
        if self.actor.habit.used and self.actor.shots_fired:
            left = two_weapons.attacks_left(self.actor, weapon)
        else:
            left = weapon.item.rate_of_fire - self.actor.shots_fired
        return left if weapon.loaded is None else min(left, weapon.loaded)

    def shots(self, weapon: Carried, targets: Iterable[Figure]) -> Iterator[Prospect]:
        left = self.attacks_left(weapon) if Fire.suits(weapon) else 0
        for target in targets if left > 0 else ():
            if self.is_skirmisher:
                firer, victim = self._attacker(Fire, weapon, None), self._victim(Fire, target, self.here)
                one, called = chances.best_call(firer, victim, chances.band_end(firer, self.range_to(target)))
            else:
                one, called = self.chance(Fire, weapon, target, self.range_to(target), start=self.here), None
            if one.worth:
                yield Prospect(Fire, weapon, target, 1 - (1 - one.worth) ** left, called=called)

    def bursts(self, weapon: Carried, targets: list[Figure]) -> Iterator[Prospect]:
        if not AreaFire.suits(weapon) or not (bursts := weapon.most_bursts):
            return
        for centre in targets:
            range_m = self.range_to(centre)
            worth = self.chance(AreaFire, weapon, centre, range_m, bursts, start=self.here).worth
            inside = _under_bursts(self.fight, self.actor, centre) if worth else None
            if not inside:
                continue
            unhurt = 1.0
            for other in inside:
                if other is centre:
                    unhurt *= 1 - worth
                elif other in targets:
                    unhurt *= 1 - self.chance(AreaFire, weapon, other, range_m, bursts, start=self.here).worth
            yield Prospect(AreaFire, weapon, centre, 1 - unhurt, bursts)

    def _danger_m(self, weapon: Carried, range_m: Decimal) -> Decimal:
        """How far from the spot is unsafe: the blast, and a near miss."""
        return (weapon.item.blast_m or 0) + blast.scatter_m(1, range_m, self.fight.book)

    def is_safe_to_blast(self, weapon: Carried, centre: Figure, range_m: Decimal) -> bool:
        return self._in_blast(weapon, centre, range_m) is not None

    def _in_blast(self, weapon: Carried, centre: Figure, range_m: Decimal) -> dict[Figure, Ring] | None:
        """None if it would endanger the actor or a friend."""
        danger_m = self._danger_m(weapon, range_m)
        if range_m <= danger_m or self.within_reach(centre):
            return None
        ends = self.ground.ends(self.actor, centre)
        if ends is None:
            brawling = (other for other in self.fight.present if _are_brawling(other, centre))
            return None if any(map(self.is_spared, brawling)) else {centre: Ring.INNER}
        if any(map(self.is_spared, landings.caught(self.fight, ends[1], danger_m))):
            return None
        return landings.caught(self.fight, ends[1], weapon.item.blast_m or Decimal(0))

    def throws(self, weapon: Carried, targets: list[Figure]) -> Iterator[Prospect]:
        if not Blast.suits(weapon) or self.attacks_left(weapon) < 1:
            return
        for centre in targets:
            range_m = self.range_to(centre)
            hit, worth, *_ = self.chance(Blast, weapon, centre, range_m)
            rings = self._in_blast(weapon, centre, range_m) if worth else None
            if not rings:
                continue
            # They all depend on the one throw, so each is weighed as if it had hit the first.
            unhurt = 1.0
            for other in (other for other in rings if other in targets):
                unhurt *= 1 - min(1, self.chance(Blast, weapon, other, range_m, ring=rings[other]).worth / hit)
            yield Prospect(Blast, weapon, centre, hit * (1 - unhurt))

    def strikes(self, targets: Iterable[Figure]) -> list[Prospect]:
        found, near = [], list(filter(self.within_reach, targets))
        weapons = self._hand_weapons() if near else ()
        attackers = [(weapon, self._attacker(Strike, weapon, None)) for weapon in weapons]
        for target in near:
            victim = self._victim(Strike, target, None)
            for weapon, attacker in attackers:
                one, called = chances.best_call(attacker, victim, None)
                if one.worth:
                    found.append(Prospect(Strike, weapon, target, one.worth, called=called))
        return found

    def attacks(self, targets: list[Figure]) -> list[Prospect]:
        if not targets:
            return []
        found = self.strikes(targets)
        for weapon in self.guns():
            found += self.shots(weapon, targets)
            found += self.bursts(weapon, targets)
            found += self.throws(weapon, targets)
        return found

    def attacked_by(self, other: Figure) -> bool:
        habit = other.habit
        if habit.kind and habit.target == self.actor.number:
            return True
        return self.actor.number in habit.attacked

    def attacks_this_turn(self) -> list[int]:
        """The target of each attack that the actor's side has made."""
        side, turn = self.actor.side, self.fight.encounter.turn
        habits = (other.habit for other in self.fight.figures.values() if other.side == side)
        return [target for habit in habits if habit.turn == turn for target in habit.attacked]

    def endangers(self, prospect: Prospect) -> bool:
        if prospect.kind is Strike:
            return False
        ends = self.ground.ends(self.actor, prospect.target) if self.fight.shapes else None
        return self.friend_in_line(*ends) if ends else self.friend_in_line(self.here, prospect.target.hex)

    def best(self, prospects: Iterable[Prospect]) -> tuple[Prospect, str] | None:
        """With the reason for it."""
        ranked = sorted(prospects, key=_WORTH, reverse=True)
        if len(ranked) < 2:
            return (ranked[0], f"{ranked[0].target.label} is his only target") if ranked else None
        if any(prospect.kind is not Strike and not self.endangers(prospect) for prospect in ranked):
            return self._preferred(ranked, lambda prospect: not self.endangers(prospect))
        return self._preferred(ranked, None)

    def _preferred(self, ranked: list[Prospect], allowed: Callable[[Prospect], bool] | None) -> tuple[Prospect, str]:
        top = next(filter(allowed, ranked))
        good = [prospect for prospect in ranked if prospect.worth >= ABOUT_AS_GOOD * top.worth]
        if self.is_skirmisher:
            # Wounds add up, so it joins in on an enemy whom its side has begun with.
            made = self.attacks_this_turn()
            good.sort(key=lambda prospect: prospect.target.number not in made)
        elif len({prospect.target for prospect in good}) > 1:
            made = self.attacks_this_turn()
            good.sort(key=lambda prospect: (not self.attacked_by(prospect.target), made.count(prospect.target.number)))
        chosen = next(filter(allowed, good))
        name = chosen.target.label
        if chosen.target is not top.target and self.is_skirmisher:
            return chosen, f"his side is concentrating on {name}"
        if chosen.target is not top.target and self.attacked_by(chosen.target):
            return chosen, f"{name} attacked him"
        if chosen.target is not top.target:
            return chosen, f"his side has attacked {name} least this turn"
        if top.worth < ranked[0].worth:
            return chosen, f"{name} is the best target with no friend in the line of fire"
        if all(prospect.target is chosen.target for prospect in ranked):
            return chosen, f"{name} is his only target"
        return chosen, f"{name} is the likeliest to be put out"
