"""Exact odds, worked out stage by stage from the same plans that `resolve` rolls."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

from campaign.terms import WoundLevel
from combat.rules import area_fire, blast, collision, fire, fumble, melee, task
from combat.rules.bodies import Body
from combat.rules.dice import D10, PERCENTILE
from combat.rules.result import Check, Impact
from combat.rules.situation import Armour, Landing, Profile, Situation
from combat.rules.tables import Rulebook
from combat.rules.terms import FumbleEffect, Kind, Knock, Outcome, Procedure, Ring
from combat.rules.wounds import COVER, Blow, force_of, shifted, structure_lost, survives_a_kill

FACE = Fraction(1, len(D10))

# Every outcome, in the order that a bar shows them.
OUTCOMES = {
    "kill": "Kill",
    "serious": "Serious",
    "light": "Light",
    "graze": "Graze",
    "none": "No wound",
    "cover": "Hits cover",
    "wrecked": "Wrecked",
    "damaged": "Damaged",
    "undamaged": "No damage",
    "hit": "Hit",
    "held": "Held",
    "cleared": "Cleared",
    "success": "Success",
    "knocked_down": "Knocked down",
    "knocked_back": "Knocked back",
    "bystander": "Bystander hit",
    "blocked": "Blocked",
    "stands": "Stands",
    "miss": "Miss",
    "jammed": "Still jammed",
    "failure": "Failure",
    "fumble_no_effect": "Fumble, no effect",
    "fumble_stray": "Fumble, stray",
    "fumble_jammed": "Fumble, jam",
    "fumble_broken": "Fumble, broken",
}


@dataclass(frozen=True)
class Bar:
    """The chances of what happens to one figure. They add up to 1."""

    name: str
    chances: dict[str, Fraction]
    # In a blast: whose bar it is, as an index of `Situation.exposed`. The first bar is the throw's own.
    exposed: int | None = None
    # The chance of a hit on a part that nothing covers.
    clear: Fraction = Fraction(0)
    # The chance that the weapon gives its condition.
    afflicted: Fraction = Fraction(0)


@dataclass(frozen=True)
class Odds:
    bars: tuple[Bar, ...]
    checks: tuple[Check, ...] = ()
    impacts: tuple[Impact, ...] = ()
    band: str = ""


def on_object(victim: Profile, blow: Blow) -> str:
    """The outcome of a hit, which takes no further die."""
    if not victim.structure:
        return Outcome.HIT
    lost = structure_lost(blow, victim)
    if lost == victim.structure:
        return "wrecked"
    return "damaged" if lost else "undamaged"


class _Chances(defaultdict[str, Fraction]):
    def __init__(self, situation: Situation, book: Rulebook) -> None:
        super().__init__(Fraction)
        self.situation = situation
        self.book = book
        self.uncovered = self.afflicted = Fraction(0)

    def wounds(self, chance: Fraction, victim: Profile, blow: Blow) -> None:
        weapon = self.situation.attacker.weapon
        if victim.inanimate:
            self[on_object(victim, blow)] += chance
            return
        if not blow.damage:
            self[Outcome.HIT] += chance
            self.uncovered += chance
            self.afflicted += chance if weapon.condition and not weapon.only_on_a_wound else 0
            return
        # Counted in whole hundredths, as (location face, wound face) pairs.
        pairs: dict[str, int] = defaultdict(int)
        uncovered, body = 0, self.book.body(victim.body)
        for face in D10:
            force = force_of(blow, victim, body.by_face[shifted(face, blow, body)], self.book)
            uncovered += force.cover is None
            if force.stopped:
                pairs[COVER] += len(D10)
                continue
            keeps = len(D10) if force.keeps_on is None else min(force.keeps_on, len(D10))
            lives = force.level == WoundLevel.KILL and survives_a_kill(force, victim, self.book)
            pairs[WoundLevel.SERIOUS if lives else force.level] += keeps
            pairs[force.level.shifted(-1)] += len(D10) - keeps
        self.uncovered += chance * uncovered * FACE
        for level, count in pairs.items():
            self[level] += chance * count * FACE * FACE
            if weapon.condition and level != COVER and not (weapon.only_on_a_wound and level == WoundLevel.NONE):
                self.afflicted += chance * count * FACE * FACE

    def fumbles(self, check: Check) -> Fraction:
        """Adds the fumbles, and returns the chance of an ordinary miss."""
        chance = check.natural * FACE
        if self.book.ruling("fumble_rule") == "simple":
            self[f"fumble_{FumbleEffect.STRAY}"] += chance
        else:
            for face in D10:
                self[f"fumble_{fumble.on_table(face, self.situation.attacker, self.book).effect}"] += chance * FACE
        return 1 - chance - check.chance

    def bar(self, name: str, exposed: int | None = None) -> Bar:
        chances = {outcome: self[outcome] for outcome in OUTCOMES if self.get(outcome)}
        return Bar(name, chances, exposed, self.uncovered, self.afflicted)


def _fire(situation: Situation, book: Rulebook) -> Odds:
    shot, chances = fire.plan(situation, book), _Chances(situation, book)
    if situation.target is None:
        chances[Outcome.MISS] = chances.fumbles(shot.check) + shot.check.chance
        return Odds((chances.bar(situation.attacker.name),), (shot.check,), band=shot.band.label)
    on_target = shot.check.chance / len(fire.may_be_hit(situation))
    chances.wounds(on_target, situation.opponent, shot.blow)
    miss = chances.fumbles(shot.check)
    strays = Fraction(0)
    if fire.may_stray(situation):
        strays = miss * Fraction(book.whole("crowd_chance"), len(PERCENTILE))
    chances["bystander"] = shot.check.chance - on_target + strays
    chances[Outcome.MISS] = miss - strays
    return Odds((chances.bar(situation.opponent.name),), (shot.check,), band=shot.band.label)


def _area_fire(situation: Situation, book: Rulebook) -> Odds:
    volley = area_fire.plan(situation, book)
    bars: list[Bar] = []
    for target, check in zip(situation.targets, volley.checks, strict=True):
        chances = _Chances(situation, book)
        chances.wounds(check.chance, target, volley.blow)
        fumbles = area_fire.can_fumble(situation) and not bars
        chances[Outcome.MISS] = chances.fumbles(check) if fumbles else 1 - check.chance
        bars.append(chances.bar(target.name))
    return Odds(tuple(bars), volley.checks, band=volley.band.label)


def landing_chances(situation: Situation, book: Rulebook) -> list[tuple[Fraction, Landing]]:
    """Of a blast. What they leave over is the chance of a dud."""
    check, chances = blast.plan(situation, book).check, _Chances(situation, book)
    chances.fumbles(check)
    strays = chances[f"fumble_{FumbleEffect.STRAY}"] if situation.bystanders else Fraction(0)
    fumbled_wide = chances[f"fumble_{FumbleEffect.NO_EFFECT}"] + chances[f"fumble_{FumbleEffect.STRAY}"] - strays
    cases = [(check.chance, [blast.on_target(situation)]), (strays, blast.astray(situation))]
    for face in range(D10.start, min(check.lowest_success, D10.stop)):
        chance = fumbled_wide / check.natural if face <= check.natural else FACE
        cases.append((chance, blast.wide(situation, blast.missed_by(check, face))))
    return [(chance / len(landings), landing) for chance, landings in cases if chance for landing in landings]


def _blast(situation: Situation, book: Rulebook) -> Odds:
    throw, chances = blast.plan(situation, book), _Chances(situation, book)
    chances[Outcome.HIT] = throw.check.chance
    chances[Outcome.MISS] = chances.fumbles(throw.check)
    bars = [chances.bar(situation.attacker.name)]
    caught: dict[int, dict[tuple[Ring, Profile], Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for chance, landing in () if situation.attacker.weapon.touches_nobody else landing_chances(situation, book):
        for place, ring in landing.rings:
            caught[place][ring, situation.caught_by(landing, place)] += chance
    for place in sorted(caught):
        chances = _Chances(situation, book)
        for (ring, figure), chance in caught[place].items():
            hit = chance * blast.caught_check(figure, ring, book).chance
            chances.wounds(hit, figure, blast.blow_in(ring, situation, book))
        chances[Outcome.MISS] = Fraction(1) - sum(chances.values())
        bars.append(chances.bar(situation.exposed[place].name, place))
    return Odds(tuple(bars), (throw.check,), band=throw.band.label)


def _melee(situation: Situation, book: Rulebook) -> Odds:
    situation = melee.as_fought(situation)
    exchange, chances = melee.plan(situation, book), _Chances(situation, book)
    strike, block = exchange.strike, exchange.block
    chances[Outcome.BLOCKED] = strike.chance * (block.chance if block else 0)
    unblocked = strike.chance - chances[Outcome.BLOCKED]
    if situation.kind == Kind.GRAPPLE:
        chances[Outcome.HELD] = unblocked
    else:
        chances.wounds(unblocked, situation.opponent, exchange.blow)
    chances[Outcome.MISS] = chances.fumbles(strike)
    return Odds((chances.bar(situation.opponent.name),), (strike, block) if block else (strike,))


def _collision(situation: Situation, book: Rulebook) -> Odds:
    impacts = collision.plan(situation, book)
    bars = []
    for impact in impacts:
        chances = _Chances(situation, book)
        down, back = (Fraction(entry + 1, len(PERCENTILE)) for entry in (impact.knock_down, impact.knock_back))
        down = back if impact.drop_m else down
        chances.update({Knock.DOWN: down, Knock.BACK: back - down, Knock.STANDS: 1 - back})
        bars.append(chances.bar(impact.name))
    return Odds(tuple(bars), impacts=tuple(impacts))


def _plain_roll(situation: Situation, book: Rulebook, check: Check, passed: Outcome, failed: Outcome) -> Odds:
    chances = _Chances(situation, book)
    chances.update({passed: check.chance, failed: 1 - check.chance})
    return Odds((chances.bar(check.name),), (check,))


def odds(situation: Situation, book: Rulebook) -> Odds:
    match procedure := situation.kind.procedure:
        case Procedure.FIRE:
            return _fire(situation, book)
        case Procedure.AREA_FIRE:
            return _area_fire(situation, book)
        case Procedure.BLAST:
            return _blast(situation, book)
        case Procedure.MELEE:
            return _melee(situation, book)
        case Procedure.COLLISION:
            return _collision(situation, book)
        case Procedure.UNJAM:
            return _plain_roll(situation, book, fumble.plan_unjam(situation, book), Outcome.CLEARED, Outcome.JAMMED)
        case Procedure.TASK:
            return _plain_roll(situation, book, task.plan(situation, book), Outcome.SUCCESS, Outcome.FAILURE)
        case _:
            assert_never(procedure)


def success_chance(checks: tuple[Check, ...]) -> Fraction:
    """That the first roll succeeds and a block, if there is one, fails."""
    attack, *block = checks
    return attack.chance * (1 - block[0].chance if block else 1)


def wound_chances(situation: Situation, victim: Profile, blow: Blow, book: Rulebook) -> dict[WoundLevel, Fraction]:
    """For a blow that has hit."""
    chances = _Chances(situation, book)
    chances.wounds(Fraction(1), victim, blow)
    chances[WoundLevel.NONE] += chances[COVER] + chances[Outcome.HIT]
    return {level: chances[level] for level in WoundLevel}


def share_covered(cover: tuple[Armour, ...], body: Body) -> Fraction:
    """The chance that a hit which was not called lands on a covered part."""
    parts = {part for piece in cover for part in piece.covers}
    return sum(body.by_face[face].location in parts for face in D10) * FACE
