"""How good each attack looks to the figure who would make it.

He knows his own numbers. Of his target he knows only what shows: size, posture, pace, armour, cover and what is in his
hands. For the rest he supposes an ordinary, unhurt man, as deft as himself.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from campaign.cache import Cache
from campaign.terms import RefusedError, WoundLevel
from combat.engine.actions.area_fire import AreaFire
from combat.engine.actions.attack import ZONE_M, Attack, known_range
from combat.engine.actions.blast import Blast
from combat.engine.actions.close_range import REACH_M
from combat.engine.actions.fire import Fire
from combat.engine.actions.melee import Strike
from combat.engine.board import landings, pace, sightings
from combat.engine.board.ground import Ground
from combat.engine.state import two_weapons
from combat.engine.state.belongings import Carried
from combat.engine.state.fight import Fight
from combat.engine.state.figure import Figure
from combat.geometry import hexes
from combat.geometry.hexes import Hex
from combat.rules import area_fire, blast, fire, melee, wounds
from combat.rules.odds import success_chance, wound_chances
from combat.rules.situation import Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import Kind, Movement, Option, Posture, Ring
from combat.rules.values import changed

# A prospect is about as good as the best when it is worth this share of it.
ABOUT_AS_GOOD = 0.8
_ORDINARY_MASS_KG = 80


class Chance(NamedTuple):
    hit: float
    # How much of putting an ordinary man out one roll is expected to do, from 0 to 1.
    worth: float
    # The same, if it hits.
    harm: float


@dataclass(frozen=True, eq=False)
class _Attacker:
    """One object for equal profiles, so that a key holds it by identity and is quick to compare."""

    profile: Profile
    options: tuple[Option, ...]


class Prospect(NamedTuple):
    kind: type[Attack]
    weapon: Carried | None
    target: Figure
    hit: float
    # Over the whole action, and everyone in an area.
    worth: float
    bursts: int = 1


_NO_CHANCE = Chance(0, 0, 0)
_attackers: Cache[_Attacker] = Cache(lambda attacker: 5000)
_chances: Cache[Chance] = Cache(lambda chance: 1200)
_harms: Cache[float] = Cache(lambda harm: 2500)


def _harm(situation: Situation, blow: wounds.Blow, book: Rulebook) -> float:
    victim = situation.aimed_at[0]
    enough = max(1, _ORDINARY_MASS_KG // book.whole("consciousness_mass"))
    harm = 0.0
    for level, chance in wound_chances(situation, victim, blow, book).items():
        points = enough if level == WoundLevel.KILL else sum(wounds.points(level, enough, False, book))
        harm += float(chance) * min(1, points / enough)
    return harm


def _chance(fight: Fight, situation: Situation) -> Chance:
    book = fight.book
    try:
        if situation.kind == Kind.FIRE:
            shot = fire.plan(situation, book)
            hit, blow = shot.check.chance, shot.blow
        elif situation.kind == Kind.AREA_FIRE:
            volley = area_fire.plan(situation, book)
            hit, blow = volley.checks[0].chance, volley.blow
        elif situation.kind == Kind.BLAST:
            victim = situation.targets[0]
            assert victim.ring is not None
            hit = blast.plan(situation, book).check.chance * blast.caught_check(victim, victim.ring, book).chance
            blow = blast.blow_in(victim.ring, situation, book)
        else:
            exchange = melee.plan(situation, book)
            hit, blow = success_chance(tuple(filter(None, (exchange.strike, exchange.block)))), exchange.blow
    except RefusedError:
        return _NO_CHANCE
    key = (fight.book_digest, blow, situation.aimed_at[0].armour)
    harm = _harms.get(key, lambda: _harm(situation, blow, book))
    return Chance(float(hit), float(hit) * harm, harm)


def _are_brawling(first: Figure, second: Figure) -> bool:
    """With no map, this is what says that two figures stand together."""
    return any(
        one.habit.kind in (Kind.MELEE, Kind.GRAPPLE) and one.habit.target == other.number
        for one, other in ((first, second), (second, first))
    )


class Outlook:
    """One figure's view of the fight as it stands. Make another after any change."""

    def __init__(self, fight: Fight, actor: Figure) -> None:
        self.fight, self.actor = fight, actor
        self.ground = Ground(fight)
        self.here = actor.hex if fight.encounter.columns else None
        self.movement = pace.as_actor(fight, actor)
        if actor.habit.closing and self.movement == Movement.RUNNING and not pace.follows_map(fight, actor):
            # He ran to close the range, and that run is over once he attacks.
            self.movement = Movement.WALKING
        self._attackers: dict[Hashable, _Attacker] = {}
        self._looks: dict[int, tuple[Any, ...]] = {}
        self._lines: dict[tuple[Hex, Hex], bool] = {}

    def is_enemy(self, other: Figure) -> bool:
        """One who is not hidden or waiting to be placed, and can still fight."""
        is_there = not other.hidden and (other.hex is not None or not self.fight.encounter.columns)
        return is_there and self.actor.opposes(other) and sightings.can_fight(other)

    def sees(self, other: Figure) -> bool:
        return sightings.in_sight(self.fight, self.here, other.hex)

    def _is_spared(self, other: Figure) -> bool:
        """A friend or an onlooker, as far as he knows."""
        if other is self.actor or other.inanimate or self.actor.opposes(other):
            return False
        return not other.hidden or other.side == self.actor.side

    def friend_in_line(self, start: Hex | None, end: Hex | None) -> bool:
        if start is None or end is None or start == end:
            return False
        if (start, end) not in self._lines:
            self._lines[start, end] = any(map(self._is_spared, self.ground.in_line(start, end)))
        return self._lines[start, end]

    def _attacker(self, kind: type[Attack], weapon: Carried | None, movement: Movement) -> _Attacker:
        aimed = kind in (Fire, Blast) and self.actor.holds_aim
        means = (kind.conditions, weapon.number if weapon else 0, movement, aimed)
        if means not in self._attackers:
            options: tuple[Option, ...] = ()
            if self.actor.shift == "hasty":
                options = (Option.HASTY,)
            elif aimed:
                options = (Option.CAREFUL_AIM,)
            extras = self.fight.extras(self.actor, *kind.conditions)
            grounded = self.actor.effective_posture == Posture.LYING
            profile = self.actor.profile(weapon, key=0, name="", movement=movement, extras=extras, grounded=grounded)
            self._attackers[means] = _attackers.get((profile, options), lambda: _Attacker(profile, options))
        return self._attackers[means]

    def _look(self, target: Figure) -> tuple[Any, ...]:
        """All that `_stranger` reads, as a key."""
        if target.number not in self._looks:
            row, held = target, target.melee_weapon
            pieces = (worn.item for worn in target.sheet.worn)
            self._looks[target.number] = (
                (row.posture, pace.under_fire(self.fight, target), row.speed_m, target.sheet.height_m),
                (target.shielded, bool(held and held.item.long), self.fight.extras(target, "against")),
                *target.all_cover,
                *((piece.value, piece.rigid, *piece.covers) for piece in pieces),
            )
        return self._looks[target.number]

    def _stranger(self, target: Figure, dexterity: int) -> Profile:
        real = target.profile(target.melee_weapon)
        stranger = Profile(
            name="",
            dexterity=dexterity,
            posture=real.posture,
            movement=pace.under_fire(self.fight, target),
            speed_m=real.speed_m,
            size_m=real.size_m,
            armour=real.armour,
            shield=target.shielded,
            grounded=real.posture == Posture.LYING,
            against=self.fight.extras(target, "against"),
        )
        return changed(stranger, weapon=changed(stranger.weapon, long=real.weapon.long))

    def chance(
        self,
        kind: type[Attack],
        weapon: Carried | None,
        target: Figure,
        range_m: Decimal | None = None,
        bursts: int = 1,
        movement: Movement | None = None,
        ring: Ring = Ring.INNER,
    ) -> Chance:
        """Of a blast, it is the chance that it lands on target and hits someone in `ring`."""
        attacker = self._attacker(kind, weapon, movement or self.movement)

        def work_out() -> Chance:
            stranger = self._stranger(target, attacker.profile.dexterity)
            aimed_at: dict[str, Any] = {"target": stranger}
            if kind in (AreaFire, Blast):
                aimed_at = {"targets": (changed(stranger, ring=ring),)}
            facts: dict[str, Any] = {
                "attacker": attacker.profile,
                "range_m": range_m,
                "bursts": bursts,
                "options": attacker.options,
            }
            return _chance(self.fight, Situation(kind=kind.kind, **facts, **aimed_at))

        key = (self.fight.book_digest, kind, attacker, self._look(target), range_m, bursts, ring)
        return _chances.get(key, work_out)

    def range_to(self, target: Figure) -> Decimal:
        ends = self.ground.ends(self.actor, target)
        return self.ground.metres(*ends) if ends else known_range(self.fight, self.actor, target)

    def within_reach(self, target: Figure) -> bool:
        if target.held_by == self.actor.number or self.actor.held_by == target.number:
            return True
        if ends := self.ground.ends(self.actor, target):
            return hexes.distance(*ends) == 1
        return _are_brawling(self.actor, target) or self.range_to(target) <= REACH_M

    def guns(self) -> list[Carried]:
        """All that works at a distance, grenades too."""
        return [weapon for weapon in self.actor.weapons if weapon.item.ranged and not weapon.trouble]

    def _hand_weapons(self) -> list[Carried | None]:
        """The last is his bare hands."""
        return [*(weapon for weapon in self.actor.weapons if Strike.suits(weapon) and not weapon.trouble), None]

    def strike_could_wound(self, target: Figure) -> bool:
        return any(self.chance(Strike, weapon, target).harm for weapon in self._hand_weapons())

    def guns_that_could_wound(self, target: Figure) -> list[Carried]:
        """From close by, where they do the most."""
        kinds = ((Blast if Blast.suits(gun) else Fire, gun) for gun in self.guns())
        return [gun for kind, gun in kinds if self.chance(kind, gun, target, REACH_M).harm]

    def could_wound(self, target: Figure) -> bool:
        """Whether anything that he has gets through the other's armour and cover."""
        return bool(self.guns_that_could_wound(target)) or self.strike_could_wound(target)

    def needs_a_blast(self, target: Figure) -> bool:
        """Whether nothing else would wound, so that he must keep his distance."""
        guns = self.guns_that_could_wound(target)
        return bool(guns) and all(map(Blast.suits, guns)) and not self.strike_could_wound(target)

    def is_in_blast_range(self, target: Figure) -> bool:
        """Whether a throw from here could wound him, whoever else it caught."""
        range_m, launchers = self.range_to(target), filter(Blast.suits, self.guns())
        return self.sees(target) and any(self.chance(Blast, gun, target, range_m).worth for gun in launchers)

    def gains_by_closing(self, target: Figure) -> bool:
        return self.could_wound(target) and not (self.needs_a_blast(target) and self.is_in_blast_range(target))

    def can_hit(self, target: Figure, range_m: Decimal, movement: Movement) -> bool:
        """From somewhere else. He does not get so near as to be in his own blast."""
        for gun in self.guns():
            kind = Blast if Blast.suits(gun) else Fire
            is_safe = kind is Fire or range_m > self._danger_m(gun, range_m)
            if is_safe and self.chance(kind, gun, target, range_m, movement=movement).worth:
                return True
        return False

    def _attacks_left(self, weapon: Carried) -> int:
        if self.actor.habit.used and self.actor.shots_fired:
            left = two_weapons.attacks_left(self.actor, weapon)
        else:
            left = weapon.item.rate_of_fire - self.actor.shots_fired
        return left if weapon.loaded is None else min(left, weapon.loaded)

    def shots(self, weapon: Carried, targets: Iterable[Figure]) -> Iterator[Prospect]:
        left = self._attacks_left(weapon) if Fire.suits(weapon) else 0
        for target in targets if left > 0 else ():
            hit, worth, _ = self.chance(Fire, weapon, target, self.range_to(target))
            if worth:
                yield Prospect(Fire, weapon, target, hit, 1 - (1 - worth) ** left)

    def _in_area(self, centre: Figure) -> list[Figure]:
        ground, ends = self.ground, self.ground.ends(self.actor, centre)
        if ends is None:
            return [centre]
        inside = ground.around(ends[1], ground.radius(ZONE_M))
        return [other for other in inside if other is centre or not ground.wall_between(self.actor, other)]

    def bursts(self, weapon: Carried, targets: list[Figure]) -> Iterator[Prospect]:
        if not AreaFire.suits(weapon) or not (bursts := weapon.most_bursts):
            return
        for centre in targets:
            range_m = self.range_to(centre)
            hit, worth, _ = self.chance(AreaFire, weapon, centre, range_m, bursts)
            if not worth:
                continue
            inside = self._in_area(centre)
            if any(map(self._is_spared, inside)):
                continue
            unhurt = 1.0
            for other in inside:
                if other in targets:
                    unhurt *= 1 - self.chance(AreaFire, weapon, other, range_m, bursts).worth
            yield Prospect(AreaFire, weapon, centre, hit, 1 - unhurt, bursts)

    def _danger_m(self, weapon: Carried, range_m: Decimal) -> Decimal:
        """How far from the spot he allows for: the blast, and a near miss."""
        return (weapon.item.blast_m or 0) + blast.scatter_m(1, range_m, self.fight.book)

    def _in_blast(self, weapon: Carried, centre: Figure) -> dict[Figure, Ring] | None:
        """None if it would endanger a friend, or himself."""
        range_m = self.range_to(centre)
        danger_m = self._danger_m(weapon, range_m)
        if range_m <= danger_m or self.within_reach(centre):
            return None
        ends = self.ground.ends(self.actor, centre)
        if ends is None:
            brawling = (other for other in self.fight.present if _are_brawling(other, centre))
            return None if any(map(self._is_spared, brawling)) else {centre: Ring.INNER}
        if any(map(self._is_spared, landings.caught(self.fight, ends[1], danger_m))):
            return None
        return landings.caught(self.fight, ends[1], weapon.item.blast_m or Decimal(0))

    def throws(self, weapon: Carried, targets: list[Figure]) -> Iterator[Prospect]:
        if not Blast.suits(weapon) or self._attacks_left(weapon) < 1:
            return
        for centre in targets:
            range_m = self.range_to(centre)
            hit, worth, _ = self.chance(Blast, weapon, centre, range_m)
            rings = self._in_blast(weapon, centre) if worth else None
            if not rings:
                continue
            # They all depend on the one throw, so each is weighed as if it had hit the first.
            unhurt = 1.0
            for other in (other for other in rings if other in targets):
                unhurt *= 1 - min(1, self.chance(Blast, weapon, other, range_m, ring=rings[other]).worth / hit)
            yield Prospect(Blast, weapon, centre, hit, hit * (1 - unhurt))

    def strikes(self, targets: Iterable[Figure]) -> Iterator[Prospect]:
        for target in filter(self.within_reach, targets):
            for weapon in self._hand_weapons():
                hit, worth, _ = self.chance(Strike, weapon, target)
                if worth:
                    yield Prospect(Strike, weapon, target, hit, worth)

    def attacks(self, targets: list[Figure]) -> list[Prospect]:
        found = list(self.strikes(targets))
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
        """The target of each attack that his side has made."""
        side, turn = self.actor.side, self.fight.encounter.turn
        habits = (other.habit for other in self.fight.figures.values() if other.side == side)
        return [target for habit in habits if habit.turn == turn for target in habit.attacked]

    def endangers(self, prospect: Prospect) -> bool:
        return prospect.kind is not Strike and self.friend_in_line(self.here, prospect.target.hex)

    def best(self, prospects: Iterable[Prospect]) -> tuple[Prospect, str] | None:
        """With the reason for it."""
        ranked = sorted(prospects, key=lambda prospect: -prospect.worth)
        if not ranked:
            return None
        if any(prospect.kind is not Strike and not self.endangers(prospect) for prospect in ranked):
            return self._preferred(ranked, lambda prospect: not self.endangers(prospect))
        return self._preferred(ranked, lambda prospect: True)

    def _preferred(self, ranked: list[Prospect], allowed: Callable[[Prospect], bool]) -> tuple[Prospect, str]:
        top = next(filter(allowed, ranked))
        good = [prospect for prospect in ranked if prospect.worth >= ABOUT_AS_GOOD * top.worth]
        made = self.attacks_this_turn()
        good.sort(key=lambda prospect: (not self.attacked_by(prospect.target), made.count(prospect.target.number)))
        chosen = next(filter(allowed, good))
        name = chosen.target.label
        if chosen.target is not top.target and self.attacked_by(chosen.target):
            return chosen, f"{name} attacked him"
        if chosen.target is not top.target:
            return chosen, f"his side has attacked {name} least this turn"
        if top.worth < ranked[0].worth:
            return chosen, f"{name} is the best target with no friend in the line of fire"
        if all(prospect.target is chosen.target for prospect in ranked):
            return chosen, f"{name} is his only target"
        return chosen, f"{name} is the likeliest to be put out"
